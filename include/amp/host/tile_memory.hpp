// The `tile_static` variables of the tile that the host is running.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>
#include <vector>

#include "amp/support/declaration.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::host {

struct byte_span {
  const std::byte* first = nullptr;
  std::size_t bytes = 0;

  // Past any size if `address` is before the start.
  [[nodiscard]] std::size_t offset_of(const void* address) const {
    return std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(first);
  }

  [[nodiscard]] bool holds(const void* address) const { return offset_of(address) < bytes; }
};

// Zeroed and aligned bytes.
class aligned_bytes {
 public:
  explicit aligned_bytes(trace::footprint object) : storage_(object.size + object.alignment), bytes_(object.size) {
    void* start = storage_.data();
    std::size_t room = storage_.size();
    first_ = static_cast<std::byte*>(std::align(object.alignment, object.size, start, room));
  }

  [[nodiscard]] std::byte* data() const { return first_; }
  [[nodiscard]] byte_span span() const { return {first_, bytes_}; }

 private:
  std::vector<std::byte> storage_;
  std::size_t bytes_;
  std::byte* first_;
};

struct tile_variable {
  declaration declared;
  aligned_bytes storage;
};

// One work-item's declaration of a variable. A scalar or struct is `in_place`: it is a val on the work-item's own
// stack, and so a private copy. Work-items run one at a time, so it is enough to load that copy from the tile's storage
// when the work-item starts to run, and to save it when the work-item stops.
struct tile_declaration {
  void* owner = nullptr;
  const tile_variable* variable = nullptr;
  bool in_place = false;

  void load() const {
    if (in_place) std::memcpy(owner, variable->storage.data(), variable->storage.span().bytes);
  }

  void save() const {
    if (in_place) std::memcpy(variable->storage.data(), owner, variable->storage.span().bytes);
  }
};

using tile_declarations = std::vector<tile_declaration>;

class tile_memory {
 public:
  // The variable for a declaration: the first from that declaration which this work-item does not already have in
  // scope, or else a new one. So all work-items get the same variable, and nested calls of one function get different
  // ones.
  const tile_variable& find(trace::footprint object, const declaration& where, const tile_declarations& in_scope) {
    for (const tile_variable& each : variables_)
      if (each.declared == where && each.storage.span().bytes == object.size &&
          std::none_of(in_scope.begin(), in_scope.end(), [&](const auto& made) { return made.variable == &each; }))
        return each;
    variables_.push_back({where, aligned_bytes(object)});
    return variables_.back();
  }

 private:
  std::deque<tile_variable> variables_;
};

}  // namespace amp::detail::host
