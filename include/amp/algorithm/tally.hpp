// Counts how many positions of each block fall in each bin, in tile memory: the core of `histogram` and radix sort.
#pragma once

#include <array>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/inputs.hpp"

namespace amp::detail::algorithms {

// `bin_of(position)` is below `bins`, which is at most Capacity. Calls `report(block, bin, count)` for every bin.
template <int Width, int Capacity, class BinOf, class Report>
void tally(const workplace& place, const blocks& split, int bins, const BinOf& bin_of, const Report& report) {
  place.launch(split.tiles<Width>(), [&](const tiled_index<Width>& item) {
    tile_static<int[Capacity]> counts;
    const val<int> local = item.local[0];
    const val<int> used = as_argument(bins);
    const val<int> first = split.first(item.tile[0]);
    const val<int> length = split.end(item.tile[0]) - first;
    for (val<int> bin = local; bin < used; bin += Width) counts[bin] = 0;
    item.barrier.wait_with_tile_static_memory_fence();
    val<int> at = local;
    if constexpr (Width == 1) {
      // Finding several bins before counting any keeps the loads from waiting on the stores.
      constexpr int group = 4;
      std::array<val<int>, group> bins_ahead;
      for (; length - at >= group; at += group) {
        for (int each = 0; val<int> & bin : bins_ahead) bin = bin_of(first + at + each++);
        for (const val<int>& bin : bins_ahead) ++counts[bin];
      }
    }
    for (; at < length; at += Width) atomic_fetch_inc(&counts[bin_of(first + at)]);
    item.barrier.wait_with_tile_static_memory_fence();
    for (val<int> bin = local; bin < used; bin += Width) report(item.tile[0], bin, counts[bin]);
  });
}

}  // namespace amp::detail::algorithms
