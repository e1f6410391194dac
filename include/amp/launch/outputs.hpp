// The memory that a launch may write, so that it can be saved, put back and compared.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "amp/ir/walk.hpp"
#include "amp/launch/workspace.hpp"
#include "amp/runtime/launch.hpp"
#include "amp/support/describe.hpp"

namespace amp::detail::launch {

class outputs {
 public:
  using contents = std::vector<std::vector<std::byte>>;

  explicit outputs(const workspace& work) {
    const specialisation& specialised = *work.bound.specialised;
    for (std::size_t memory = 0; memory < specialised.memories.size(); ++memory) {
      if (!specialised.memories[memory].written) continue;
      const trace::memory_use& used = work.bound.memory(specialised.memories[memory]);
      for (const trace::view_range& view : used.views)
        if (view.writable)
          parts_.push_back({&used, {view.first_byte, view.bytes, true}, stored_type(specialised.code, memory)});
    }
  }

  [[nodiscard]] contents read() const {
    contents all;
    for (const part& each : parts_) {
      const std::byte* const first = on_host(each);
      all.emplace_back(first, first + each.range.bytes);
    }
    return all;
  }

  void write(const contents& all) const {
    for (std::size_t at = 0; at < parts_.size(); ++at) std::copy(all[at].begin(), all[at].end(), on_host(parts_[at]));
  }

  // Empty if there is none.
  [[nodiscard]] std::string first_difference(const contents& device, const contents& host, double tolerance) const {
    std::string found;
    for (std::size_t at = 0; at < parts_.size() && found.empty(); ++at) {
      const part& compared = parts_[at];
      ir::with_type(compared.type, [&](auto ours) {
        auto theirs = ours;
        for (std::size_t byte = 0; byte + sizeof ours <= compared.range.bytes && found.empty(); byte += sizeof ours) {
          std::memcpy(&ours, &device[at][byte], sizeof ours);
          std::memcpy(&theirs, &host[at][byte], sizeof ours);
          if (!agree(ours, theirs, tolerance))
            found = name_of(compared, byte) + " is " + text_of(ours) + " on the device and " + text_of(theirs) +
                    " on the host.";
        }
      });
    }
    return found;
  }

 private:
  struct part {
    const trace::memory_use* memory;
    runtime::access range;
    ir::scalar type;
  };

  // The type that the kernel stores to a memory; bytes, if it stores several.
  static ir::scalar stored_type(const ir::kernel& code, std::size_t memory) {
    std::optional<ir::scalar> found;
    ir::for_each_statement(code.body, [&](const ir::statement& each) {
      if (!ir::accesses_memory(each.op) || each.op == ir::operation::load || each.immediate != memory) return;
      const ir::scalar type = code.values[each.operands[1]].element;
      found = found.value_or(type) == type ? type : ir::scalar::uint8;
    });
    return found.value_or(ir::scalar::uint8);
  }

  static std::byte* on_host(const part& of) {
    const runtime::buffer_argument whole{of.memory->home, {&of.range, 1}, {}};
    runtime::acquire_on_host({&whole, 1});
    const trace::view_description& view = of.memory->first_view;
    return view.on_host - view.first_byte + of.range.offset;
  }

  template <class T>
  static bool agree(T ours, T theirs, double tolerance) {
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan(ours) && std::isnan(theirs)) return true;
      if (std::isfinite(theirs) &&
          std::abs(double{ours} - theirs) <= tolerance * std::max(1.0, std::abs(double{theirs})))
        return true;
    }
    return ours == theirs;
  }

  template <class T>
  static std::string text_of(T number) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(std::numeric_limits<T>::max_digits10);
    text << +number;
    return text.str();
  }

  static std::string name_of(const part& of, std::size_t byte) {
    const trace::view_description& view = of.memory->first_view;
    const auto size = static_cast<std::int64_t>(view.element_bytes);
    const auto from_view =
        static_cast<std::int64_t>(of.range.offset + byte) - static_cast<std::int64_t>(view.first_byte);
    const std::int64_t within = (from_view % size + size) % size;
    std::int64_t rest = (from_view - within) / size;
    std::vector<int> point;
    for (const std::int64_t stride : view.strides) {
      point.push_back(static_cast<int>(rest / stride));
      rest %= stride;
    }
    const bool whole = view.element_bytes == ir::size_of(of.type);
    return to_string(view.where) + ": " + (whole ? "" : "byte " + std::to_string(within) + " of ") + "element " +
           describe(point) + " of this array or view";
  }

  std::vector<part> parts_;
};

}  // namespace amp::detail::launch
