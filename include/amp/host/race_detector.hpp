// Finds two accesses to one scalar, by different work-items and with no barrier between them, that conflict.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "amp/host/access.hpp"
#include "amp/support/source_position.hpp"

namespace amp::detail::host {

struct access_record {
  std::uint64_t tile = 0;   // Zero for no access.
  std::uint64_t epoch = 0;  // How many barriers that order this memory have been passed.
  std::int64_t item = 0;    // In row-major order.
  source_position where{};
  access kind = access::read;
};

// Two accesses are kept for each address and kind of access: the first of all, and the first since the last barrier.
// That is enough, because tiles run one after another, and so do work-items between two barriers. If any earlier access
// conflicts with a new one, one of those two does.
class race_detector {
 public:
  // Records an access, and gives an earlier one that it races with, or null.
  const access_record* record(const void* address, const access_record& made) {
    history& known = histories_[address];
    const access_record* rival = nullptr;
    for (const auto& [first, recent] : known) {
      if (first.tile == 0 || (first.kind == made.kind && made.kind != access::write)) continue;
      if (first.tile != made.tile) rival = &(found_ = first);
      if (recent.epoch == made.epoch && recent.item != made.item) rival = &(found_ = recent);
    }
    auto& [first, recent] = known[static_cast<std::size_t>(made.kind)];
    if (first.tile == 0) first = made;
    if (recent.tile != made.tile || recent.epoch != made.epoch) recent = made;
    return rival;
  }

  [[nodiscard]] bool is_written(const void* address) const {
    const auto found = histories_.find(address);
    return found != histories_.end() && found->second[static_cast<std::size_t>(access::write)].first.tile != 0;
  }

  void clear() { histories_.clear(); }

 private:
  struct accesses {
    access_record first;
    access_record recent;
  };

  using history = std::array<accesses, 3>;  // For each kind of access.

  std::unordered_map<const void*, history> histories_;
  access_record found_;
};

}  // namespace amp::detail::host
