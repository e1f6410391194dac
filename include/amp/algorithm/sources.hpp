// What is known of an expression without running it: the arrays that it reads, and roughly how it is put together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "amp/algorithm/arguments.hpp"

namespace amp::detail::algorithms {

// A number that differs from type to type.
template <class>
std::uintptr_t identity_of() {
  static char tag;
  return reinterpret_cast<std::uintptr_t>(&tag);
}

struct sources {
  struct read {
    memory_footprint footprint;
    bool is_displaced;  // Whether an element of the result may come from another index.
  };

  std::vector<read> reads;
  std::optional<accelerator_view> device_view;  // Of the first array on an OpenCL device.
  std::uint64_t structure = 0;                  // A hash, which only speed depends on.

  void note(std::uint64_t part) {
    structure = (structure + part + 1) * 0x9E3779B97F4A7C15U;
    structure ^= structure >> 29;
  }

  // The number of families is bounded so that the table of kernels is.
  [[nodiscard]] std::size_t family() const { return static_cast<std::size_t>(structure % 1024); }

  void add(const sources& more) {
    note(more.structure);
    reads.insert(reads.end(), more.reads.begin(), more.reads.end());
    if (!device_view) device_view = more.device_view;
  }

  [[nodiscard]] sources displaced(std::uint64_t how) const {
    sources moved = *this;
    moved.note(how);
    for (read& each : moved.reads) each.is_displaced = true;
    return moved;
  }

  [[nodiscard]] bool is_spoiled_by(const memory_footprint& written, sharing allowed) const {
    return std::any_of(reads.begin(), reads.end(), [&](const read& each) {
      return spoils(written, each.footprint, each.is_displaced ? sharing::none : allowed);
    });
  }

  template <class... Views>
  [[nodiscard]] accelerator_view device_view_with(const Views&... outputs) const {
    return device_view ? *device_view : device_view_for(outputs...);
  }
};

// An expression has a function of this name too.
template <class T, int N>
sources sources_of(const array_view<T, N>& view) {
  sources from{{{memory_footprint(view), false}}, {}, identity_of<std::remove_const_t<T>>()};
  if (!view.source_accelerator_view.accelerator.is_emulated) from.device_view = view.source_accelerator_view;
  return from;
}

}  // namespace amp::detail::algorithms
