// Records, for each byte of a home, which locations hold its current value.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

#include "amp/runtime/memory/region.hpp"

namespace amp::detail::runtime {

// A set of memory locations, one bit each: the host's memory, and each device that has a copy of its own.
using locations = std::uint64_t;

inline constexpr locations on_host = 1;

// The value was lost with a device.
inline constexpr locations nowhere = 0;

// No value was ever given, or it was discarded: any copy will do.
inline constexpr locations everywhere = ~locations{0};

class validity_map {
 public:
  explicit validity_map(locations at_first) : pieces_{{0, at_first}} {}

  // Calls `visit(piece, locations)` for the pieces of `range` in order.
  template <class Visitor>
  void for_each(byte_range range, Visitor visit) const {
    auto piece = std::prev(pieces_.upper_bound(range.begin));
    for (std::size_t begin = range.begin; begin < range.end;) {
      const locations holders = piece->second;
      const std::size_t end = ++piece == pieces_.end() ? range.end : std::min(range.end, piece->first);
      visit(byte_range{begin, end}, holders);
      begin = end;
    }
  }

  // The locations that hold all of `range`.
  [[nodiscard]] locations holding(byte_range range) const {
    locations common = everywhere;
    for_each(range, [&](byte_range, locations holders) { common &= holders; });
    return common;
  }

  // Replaces the locations of each piece of `range` by `change(locations)`. Allocates nothing if that changes nothing.
  template <class Change>
  void update(byte_range range, Change change) {
    bool differs = false;
    for_each(range, [&](byte_range, locations holders) { differs = differs || change(holders) != holders; });
    if (!differs) return;
    const auto first = split_at(range.begin);
    const auto last = split_at(range.end);
    for (auto piece = first; piece != last; ++piece) piece->second = change(piece->second);
    for (auto piece = first, stop = std::next(last); piece != stop;) {
      const bool continues = piece != pieces_.begin() && std::prev(piece)->second == piece->second;
      piece = continues ? pieces_.erase(piece) : std::next(piece);
    }
  }

  void assign(byte_range range, locations holders) {
    update(range, [=](locations) { return holders; });
  }

 private:
  using piece_map = std::map<std::size_t, locations>;

  piece_map::iterator split_at(std::size_t offset) {
    const auto after = pieces_.upper_bound(offset);
    return pieces_.try_emplace(after, offset, std::prev(after)->second);
  }

  piece_map pieces_;  // By first byte. Each piece ends where the next begins, and neighbours differ.
};

}  // namespace amp::detail::runtime
