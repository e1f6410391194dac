// A stable sort by any ordering, which merges runs of twice the length in each pass.
//
// The output is what is divided, not the runs: a binary search finds how much of each run lies before a block, so the
// last passes are as parallel as the first.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/sorting/order.hpp"
#include "amp/algorithm/sorting/records.hpp"

namespace amp::detail::algorithms {

// Writes the positions from `at` to `end` of a pass that merges runs of `length` keys in pairs. `put(at, key, from)`
// moves one record.
template <class KeyAt, class Put, class Less>
void merge_part(const val<int>& size, const val<int>& length, val<int> at, const val<int>& end, const KeyAt& key_at,
                const Put& put, const Less& less) {
  while (at < end) {
    const val<int> first = at & ~(length - 1 + length);
    const val<int> middle = first + amp::min(length, size - first);
    const val<int> last = middle + amp::min(length, size - middle);

    val<int> left = first_past(
        first + amp::max(at - first - (last - middle), 0), amp::min(at, middle),
        [&](const val<int>& probe) { return call<bool>(less, key_at(middle + (at - probe - 1)), key_at(probe)); });
    val<int> right = middle + (at - left);
    for (const val<int> stop = amp::min(last, end); at < stop; ++at) {
      const auto a = key_at(amp::min(left, last - 1));
      const auto b = key_at(amp::min(right, last - 1));
      const val<int> takes_right = (right < last) & ((left == middle) | call<bool>(less, b, a));
      put(at, amp::select(takes_right, b, a), amp::select(takes_right, right, left));
      right += takes_right;
      left += 1 - takes_right;
    }
  }
}

// The first passes on a GPU. They run in tile memory, between the two halves of it, and move each key with the place
// that it came from. So the records themselves move only once.
template <class Key, class Values, class Less>
void sort_in_tiles(const accelerator_view& device_view, const records<Key, Values>& from,
                   const records<Key, Values>& to, const Less& less) {
  using policy = merge_policy<Key>;
  constexpr int most = policy::keys_per_tile, width = most / policy::keys_per_item;
  const blocks split{from.size(), most};
  parallel_for_each(device_view, split.tiles<width>(), [&](const tiled_index<width>& item) {
    tile_static<Key[2 * most]> keys;
    tile_static<std::uint16_t[2 * most]> origins;
    const val<int> local = item.local[0];
    const val<int> first = split.first(item.tile[0]), size = split.end(item.tile[0]) - first;
    for (val<int> at = local; at < size; at += width)
      keys[at] = from.keys[first + at], origins[at] = val<std::uint16_t>(at);
    item.barrier.wait_with_tile_static_memory_fence();

    val<int> half = 0;  // Where the half that holds the keys starts.
    const auto key_at = [&](const val<int>& at) { return val<Key>(keys[half + at]); };
    const auto put = [&](const val<int>& at, const val<Key>& key, const val<int>& source) {
      keys[most - half + at] = key;
      origins[most - half + at] = origins[half + source];
    };
    for (val<int> length = 1; length < size; length *= 2, half = most - half) {
      const val<int> own = local * policy::keys_per_item;
      merge_part(size, length, own, amp::min(own + policy::keys_per_item, size), key_at, put, less);
      item.barrier.wait_with_tile_static_memory_fence();
    }
    for (val<int> at = local; at < size; at += width) to.put(first + at, key_at(at), from, first + origins[half + at]);
  });
}

template <class Key, class Values, class Less>
void merge_sort(const accelerator_view& device_view, const records<Key, Values>& data, const Less& less) {
  using policy = merge_policy<Key>;
  const bool for_cpu = takes_cpu_form(device_view);
  const blocks split = for_cpu ? blocks::over(data.size(), 4096, 256) : blocks{data.size(), policy::keys_per_item};
  const auto doublings = static_cast<int>(std::bit_width(static_cast<unsigned>(data.size() - 1)));
  const bool begins_in_tiles = policy::begins_in_tiles && !for_cpu;
  // Sorting within tiles is one pass, and saves this many others.
  const int skipped = begins_in_tiles ? std::min(doublings, std::countr_zero(unsigned{policy::keys_per_tile})) - 1 : 0;
  data.run_passes(device_view, doublings - skipped, [&](int pass, const auto& from, const auto& to) {
    if constexpr (policy::begins_in_tiles) {
      if (begins_in_tiles && pass == 0) return sort_in_tiles(device_view, from, to, less);
    }
    const auto merge_block = [&](const index<1>& block) {
      const val<int> size = as_argument(from.size());
      const val<int> length = as_argument(1 << (pass + skipped));
      merge_part(
          size, length, split.first(block[0]), split.end(block[0]),
          [&](const val<int>& at) { return val<Key>(from.keys[at]); },
          [&](const val<int>& at, const val<Key>& key, const val<int>& source) { to.put(at, key, from, source); },
          less);
    };
    if (for_cpu) {
      parallel_for_each(device_view, split.tiles<1>(), merge_block);
    } else {
      parallel_for_each(device_view, extent<1>(split.count()), merge_block);
    }
  });
}

}  // namespace amp::detail::algorithms
