// Divides a range into blocks, each the work of one tile, and picks the form of an algorithm for a device.
//
// A CPU runs a tile on one thread, so it gets tiles of one work-item, or of one vector. The division depends on nothing
// but the size and the form, which is what makes floating-point results repeat.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "amp/algorithm/arguments.hpp"
#include "amp/algorithm/policies.hpp"
#include "amp/amp.hpp"
#include "amp/support/reciprocal.hpp"

namespace amp::detail::algorithms {

inline bool takes_cpu_form(const accelerator_view& device_view) {
  return (device_view.accelerator.is_cpu && get_vectorize()) || largest_tile_of(device_view) < widest_tile;
}

constexpr std::int64_t divide_up(std::int64_t amount, std::int64_t unit) { return (amount + unit - 1) / unit; }

// `dividend / divisor` for a dividend that is not negative, in a few instructions.
inline val<int> quotient(const val<int>& dividend, int divisor, source_position where = source_position::here()) {
  const reciprocal of(divisor);
  const val<std::uint64_t> product = val<std::uint64_t>(val<unsigned>(dividend)) * as_argument(of.multiplier, where);
  return val<int>(product >> as_argument(of.shift, where));
}

// `load` of the `Count` positions from `Count * group` on. Nothing comes between the loads, so that they can be joined.
template <class T, int Count, class Load>
std::array<val<T>, Count> load_adjacent(const Load& load, const val<int>& group) {
  std::array<val<T>, Count> loaded;
  for (int each = 0; val<T> & next : loaded) next = call<T>(load, Count * group + each++);
  return loaded;
}

struct blocks {
  // `over` makes the length a multiple of this, and so of every tile's width.
  static constexpr int granule = 256;

  int size;
  int length;  // Of each block but the last.

  // Up to `most` blocks, of at least `least` elements.
  static blocks over(int size, int least, int most) {
    const std::int64_t length = std::max<std::int64_t>(least, divide_up(size, most));
    return {size, static_cast<int>(divide_up(length, granule) * granule)};
  }

  // Up to `most` blocks, each a whole number of `unit`s long.
  static blocks of_whole(int unit, int size, int most) {
    return {size, static_cast<int>(std::max<std::int64_t>(divide_up(divide_up(size, most), unit), 1) * unit)};
  }

  // An empty range has one empty block.
  [[nodiscard]] int count() const { return std::max(1, static_cast<int>(divide_up(size, length))); }

  template <int Width>
  [[nodiscard]] tiled_extent<Width> tiles() const {
    return extent<1>(count() * Width);
  }

  [[nodiscard]] val<int> first(const val<int>& block) const { return block * as_argument(length); }

  [[nodiscard]] val<int> end(const val<int>& block) const {
    return first(block) + amp::min(as_argument(length), as_argument(size) - first(block));
  }
};

}  // namespace amp::detail::algorithms
