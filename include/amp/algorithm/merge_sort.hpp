// A stable sort by any ordering, which merges runs of twice the length in each pass.
//
// The output is what is divided, not the runs: a binary search finds how much of each run lies before a block, so the
// last passes are as parallel as the first.
#pragma once

#include <bit>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/records.hpp"

namespace amp::detail::algorithms {

// Writes the positions from `at` to `end` of a pass that merges runs of `run` records in pairs.
template <class Records, class Less>
void merge_part(const Records& from, const Records& to, int run, val<int> at, const val<int>& end, const Less& less) {
  const val<int> size = as_argument(from.size());
  const val<int> length = as_argument(run);
  while (at < end) {
    const val<int> first = at & ~(length - 1 + length);
    const val<int> middle = first + amp::min(length, size - first);
    const val<int> last = middle + amp::min(length, size - middle);

    val<int> left = first + amp::max(at - first - (last - middle), 0);
    for (val<int> bound = amp::min(at, middle); left < bound;) {
      const val<int> probe = left + ((bound - left) >> 1);
      const val<bool> is_past = call<bool>(less, from.keys[middle + (at - probe - 1)], from.keys[probe]);
      bound = amp::select(is_past, probe, bound);
      left = amp::select(is_past, left, probe + 1);
    }

    val<int> right = middle + (at - left);
    for (const val<int> stop = amp::min(last, end); at < stop; ++at) {
      const auto a = from.keys[amp::min(left, last - 1)];
      const auto b = from.keys[amp::min(right, last - 1)];
      const val<int> takes_right = (right < last) & ((left == middle) | call<bool>(less, b, a));
      to.put(at, amp::select(takes_right, b, a), from, amp::select(takes_right, right, left));
      right += takes_right;
      left += 1 - takes_right;
    }
  }
}

template <class Records, class Less>
void merge_sort(const accelerator_view& device_view, const Records& data, const Less& less) {
  const bool for_cpu = takes_cpu_form(device_view);
  const blocks split = for_cpu ? blocks::over(data.size(), 4096, 256) : blocks{data.size(), 8};
  const auto passes = static_cast<int>(std::bit_width(static_cast<unsigned>(data.size() - 1)));
  data.run_passes(device_view, passes, [&](int pass, const Records& from, const Records& to) {
    const auto merge_block = [&](const index<1>& block) {
      merge_part(from, to, 1 << pass, split.first(block[0]), split.end(block[0]), less);
    };
    if (for_cpu) {
      parallel_for_each(device_view, split.tiles<1>(), merge_block);
    } else {
      parallel_for_each(device_view, extent<1>(split.count()), merge_block);
    }
  });
}

}  // namespace amp::detail::algorithms
