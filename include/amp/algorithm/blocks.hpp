// Divides a range into blocks, each the work of one tile, and picks the form of an algorithm for a device.
//
// A CPU runs a tile on one thread, so it gets tiles of one work-item, or of one vector. The division depends on nothing
// but the size and the form, which is what makes floating-point results repeat.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "amp/amp.hpp"

namespace amp::detail::algorithms {

inline bool takes_cpu_form(const accelerator_view& device_view) {
  return device_view.accelerator.is_cpu && get_vectorize();
}

// As many work-items as every GPU allows, with half of the least tile memory for one T each.
template <class T>
inline constexpr int gpu_tile = static_cast<int>(std::bit_floor(std::clamp<std::size_t>(16384 / sizeof(T), 2, 256)));

constexpr std::int64_t divide_up(std::int64_t amount, std::int64_t unit) { return (amount + unit - 1) / unit; }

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
