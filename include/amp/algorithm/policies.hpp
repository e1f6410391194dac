// The sizes of the algorithms' GPU forms. Each fits what OpenCL 1.2 promises of a GPU's tile memory, 32 KB, and has at
// most `widest_tile` work-items. A device that allows fewer gets the CPU forms, whose tiles are narrow.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <type_traits>

namespace amp::detail::algorithms {

inline constexpr int widest_tile = 256;

// The most elements that fit in `bytes`, as a power of two from `least` to `most`.
template <class T>
constexpr int elements_within(std::size_t bytes, std::size_t least, std::size_t most) {
  return static_cast<int>(std::bit_floor(std::clamp(bytes / sizeof(T), least, most)));
}

// A tile in which each work-item has one T of tile memory.
template <class T>
inline constexpr int gpu_tile = elements_within<T>(16384, 2, widest_tile);

// How many adjacent elements a work-item loads at once, which lowering joins into wide loads. Only a wide tile of
// numbers gains enough to be worth the copies of the user's function.
template <class T, int Width>
inline constexpr int adjacent_loads = Width == widest_tile&& std::is_arithmetic_v<T> ? 4 : 1;

template <class T>
struct scan_policy {
  static constexpr int width = elements_within<T>(8192, 1, widest_tile);

  // The adjacent elements that one work-item takes. An odd number keeps neighbours in different banks of tile memory.
  static constexpr int run_length = elements_within<T[width]>(16384, 2, 16) - 1;
};

// For halves on a CPU.
struct narrow_scan_policy {
  static constexpr int width = 16;
  static constexpr int run_length = 16;
};

struct radix_policy {
  static constexpr int keys_ranked = 4096;  // At a time, by one tile. Each takes four bytes of tile memory.
};

template <class Key>
struct merge_policy {
  static constexpr int keys_per_item = 8;

  // Sorted within a tile, which has room for each twice, with its origin. Very large keys leave too few to bother with.
  static constexpr int keys_per_tile =
      elements_within<std::byte[sizeof(Key) + 2]>(12288, 1, widest_tile* keys_per_item);
  static constexpr bool begins_in_tiles = keys_per_tile >= 4 * keys_per_item;
};

}  // namespace amp::detail::algorithms
