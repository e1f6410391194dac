// The memories that a kernel's runs touch during one launch, numbered in order of first use.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/support/declaration.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::trace {

using memory_id = std::uint16_t;
inline constexpr memory_id no_memory = 0xFFFF;

// The facts about a memory that the generated code depends on. Launches whose memories have equal shapes can share a
// program.
struct memory_shape {
  ir::address_space space = ir::address_space::global;
  std::size_t bytes = 0;  // Zero for global memory, and for a table whose length may change.
  bool wide = false;      // Offsets need 64 bits.

  friend bool operator==(const memory_shape&, const memory_shape&) = default;
};

// The bytes of a home that one view spans.
struct view_range {
  std::size_t first_byte = 0;
  std::size_t bytes = 0;
  bool writable = false;

  friend bool operator==(const view_range&, const view_range&) = default;
};

// The first view through which a home is used, by which a message can name an element.
struct view_description {
  std::byte* on_host = nullptr;
  std::size_t first_byte = 0;
  std::size_t element_bytes = 0;
  std::vector<std::int64_t> strides{};
  source_position where{};
};

struct memory_use {
  memory_shape shape;
  void* home = nullptr;
  std::size_t home_bytes = 0;
  view_description first_view{};
  std::vector<view_range> views{};
  std::vector<std::byte> table{};  // The contents of constant memory, or what item memory starts as.
  declaration declared{};          // Of tile memory: reusing one variable's storage for another would race.
};

class memory_table {
 public:
  [[nodiscard]] std::size_t size() const { return used_; }
  [[nodiscard]] const memory_use& operator[](memory_id id) const { return memories_[id]; }

  // Keeps the vectors' storage, so that a relaunch allocates nothing.
  void clear() { used_ = 0; }

  memory_id of_view(const view_layout& view, std::size_t element_bytes, source_position where) {
    memory_id id = 0;
    while (id < used_ && (memories_[id].home != view.home || memories_[id].shape.space != ir::address_space::global))
      ++id;
    if (id == used_) {
      memory_use& added = add({.wide = needs_wide_offsets(view)});
      added.home = view.home;
      added.home_bytes = view.home_bytes;
      added.first_view = {view.on_host, view.first_byte, element_bytes, std::move(added.first_view.strides), where};
      added.first_view.strides.assign(view.strides.begin(), view.strides.end());
    }
    note(memories_[id].views, {view.first_byte, view.span_bytes, view.writable});
    return id;
  }

  // The memory for a tile variable, private array or table. It is the first that has this shape, declaration and
  // contents and for which `is_taken(id)` is false, or else a new one.
  template <class IsTaken>
  memory_id of_variable(memory_shape shape, const declaration& declared, std::span<const std::byte> table,
                        IsTaken is_taken) {
    for (memory_id id = 0; id < used_; ++id) {
      const memory_use& known = memories_[id];
      if (known.shape == shape && known.declared == declared && known.table.size() == table.size() &&
          (table.empty() || std::memcmp(known.table.data(), table.data(), table.size()) == 0) && !is_taken(id))
        return id;
    }
    memory_use& added = add(shape);
    added.declared = declared;
    added.table.assign(table.begin(), table.end());
    return static_cast<memory_id>(used_ - 1);
  }

 private:
  memory_use& add(memory_shape shape) {
    if (used_ == memories_.size()) memories_.emplace_back();
    memory_use& added = memories_[used_++];
    added.shape = shape;
    added.home = nullptr;
    added.views.clear();
    added.table.clear();
    added.declared = {};
    return added;
  }

  // Ranges that touch are joined, so that a plain loop over a view's rows leaves one.
  static void note(std::vector<view_range>& views, view_range seen) {
    for (auto known = views.rbegin(); known != views.rend(); ++known) {
      const std::size_t known_end = known->first_byte + known->bytes;
      const std::size_t seen_end = seen.first_byte + seen.bytes;
      if (known->writable != seen.writable || seen.first_byte > known_end || known->first_byte > seen_end) continue;
      known->first_byte = std::min(known->first_byte, seen.first_byte);
      known->bytes = std::max(known_end, seen_end) - known->first_byte;
      return;
    }
    views.push_back(seen);
  }

  std::vector<memory_use> memories_;
  std::size_t used_ = 0;
};

}  // namespace amp::detail::trace
