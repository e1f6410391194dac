// The queued commands that may still be reading or writing a home, so that later work can wait for just those.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/memory/region.hpp"
#include "amp/runtime/memory/validity_map.hpp"

namespace amp::detail::runtime {

// Reading or writing some bytes of one copy of a home.
struct touch {
  locations location = nowhere;
  byte_range bytes;
  bool writes = false;

  [[nodiscard]] bool conflicts_with(const touch& other) const {
    return (location & other.location) != 0 && (writes || other.writes) && bytes.overlaps(other.bytes);
  }
};

struct use {
  touch what;
  command_pointer by;
};

class use_list {
 public:
  // Drops each earlier use on the same stream that the new one covers, since waiting for the new one does as well. When
  // the list is crowded, the new use is widened to cover more of them, which bounds the list.
  void add(touch what, const command_pointer& by) {
    const bool crowded = uses_.size() >= max_precise_uses;
    std::erase_if(uses_, [&](const use& earlier) {
      if (earlier.by->is_known_done()) return true;
      if (earlier.by->on != by->on || earlier.what.location != what.location) return false;
      if (crowded && earlier.what.writes == what.writes) what.bytes = what.bytes.hull(earlier.what.bytes);
      return what.bytes.contains(earlier.what.bytes) && (what.writes || !earlier.what.writes);
    });
    uses_.push_back({what, by});
  }

  // Waits for the uses that `chosen` picks and forgets them. Calls `failed(use)` for each whose command failed.
  template <class Predicate, class Handler>
  void settle(Predicate chosen, Handler failed) {
    std::erase_if(uses_, [&](const use& each) {
      if (!chosen(each)) return false;
      if (!each.by->succeeds()) failed(each);
      return true;
    });
  }

  [[nodiscard]] const std::vector<use>& all() const { return uses_; }

 private:
  static constexpr std::size_t max_precise_uses = 16;

  std::vector<use> uses_;
};

}  // namespace amp::detail::runtime
