// Records, for each byte of a home, which places hold its current value.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

#include "amp/runtime/memory/region.hpp"

namespace amp::detail::runtime {

// A set of places, one bit each: the host's memory, and each device that has a copy of its own.
using places = std::uint64_t;

inline constexpr places on_host = 1;
inline constexpr places nowhere = 0;              // The value was lost with a device.
inline constexpr places everywhere = ~places{0};  // No value was ever given, or it was discarded: any copy will do.

class validity_map {
 public:
  explicit validity_map(places at_first) : pieces_{{0, at_first}} {}

  // Calls `visit(piece, places)` for the pieces of `range` in order.
  template <class Visitor>
  void for_each(byte_range range, Visitor visit) const {
    auto piece = std::prev(pieces_.upper_bound(range.begin));
    for (std::size_t begin = range.begin; begin < range.end;) {
      const places holders = piece->second;
      const std::size_t end = ++piece == pieces_.end() ? range.end : std::min(range.end, piece->first);
      visit(byte_range{begin, end}, holders);
      begin = end;
    }
  }

  // The places that hold all of `range`.
  [[nodiscard]] places holding(byte_range range) const {
    places common = everywhere;
    for_each(range, [&](byte_range, places holders) { common &= holders; });
    return common;
  }

  // Replaces the places of each piece of `range` by `change(places)`. Allocates nothing if that changes nothing.
  template <class Change>
  void update(byte_range range, Change change) {
    bool differs = false;
    for_each(range, [&](byte_range, places holders) { differs = differs || change(holders) != holders; });
    if (!differs) return;
    const auto first = split_at(range.begin);
    const auto last = split_at(range.end);
    for (auto piece = first; piece != last; ++piece) piece->second = change(piece->second);
    for (auto piece = first, stop = std::next(last); piece != stop;) {
      const bool continues = piece != pieces_.begin() && std::prev(piece)->second == piece->second;
      piece = continues ? pieces_.erase(piece) : std::next(piece);
    }
  }

  void assign(byte_range range, places holders) {
    update(range, [=](places) { return holders; });
  }

 private:
  using piece_map = std::map<std::size_t, places>;

  piece_map::iterator split_at(std::size_t offset) {
    const auto after = pieces_.upper_bound(offset);
    return pieces_.try_emplace(after, offset, std::prev(after)->second);
  }

  piece_map pieces_;  // By first byte. Each piece ends where the next begins, and neighbours differ.
};

}  // namespace amp::detail::runtime
