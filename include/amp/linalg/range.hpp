// Divides the rows, the columns or the terms of a product among tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include "amp/algorithm/blocks.hpp"

namespace amp::detail::linalg {

using namespace algorithms;

// Blocks of about one length, which is a multiple of `unit`, and at most `longest` rounded up to one.
inline blocks even_blocks(int size, std::int64_t longest, int unit = 1) {
  return {size, as_extent(divide_up(divide_up(size, divide_up(size, longest)), unit) * unit)};
}

// One block, in a kernel. Positions count from `first`, so that stepping past the end cannot overflow.
struct range {
  // Arguments that are equal and come from one line share a parameter until they differ, which costs a build. Hence the
  // caller's line, and the last position rather than the size, which is often the length too.
  range(const blocks& all, const val<int>& which, source_position where = source_position::here())
      : first(which * as_argument(all.length, where)),
        count(amp::min(as_argument(all.length, where), as_argument(all.size - 1, where) - first + 1)) {}

  val<int> first;
  val<int> count;
};

// One tile of Height x Width work-items for each pair of blocks.
template <int Height, int Width>
tiled_extent<Height, Width> tile_for_each(const blocks& down, const blocks& across) {
  return extent<2>(std::int64_t{down.count()} * Height, std::int64_t{across.count()} * Width);
}

}  // namespace amp::detail::linalg
