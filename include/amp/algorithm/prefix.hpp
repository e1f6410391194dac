// Running totals over a range of positions: the core of the scans and of `copy_if`.
//
// One launch finds the total of each block, and a second runs through each block from the totals before it. Operands
// are never swapped, so the operation need only be associative.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <type_traits>

#include "amp/algorithm/arguments.hpp"
#include "amp/algorithm/blocks.hpp"

namespace amp::detail::algorithms {

// The CPU form: a thread walks through its block.
template <class T, class Op, class Load>
struct serial_prefix {
  static constexpr int width = 1;

  // Adding a few elements up apart from the running total hides the latency of addition, and loading them all first
  // lets them be stored as one vector.
  static constexpr int group = std::is_arithmetic_v<T> && stands_for<Op, std::plus, T> ? 4 : 1;

  const Op& op;
  const Load& load;

  val<T> total(const tiled_index<width>& /*item*/, val<int> at, const val<int>& end) const {
    val<T> sum = call<T>(load, at++);
    walk(at, end, sum, [](const auto&... /*unused*/) {});
    return sum;
  }

  template <class Store>
  void run(const tiled_index<width>& /*item*/, val<int> at, const val<int>& end, val<T>& sum,
           const Store& store) const {
    walk(at, end, sum, store);
  }

 private:
  template <int Group = group, class Store>
  void walk(val<int>& at, const val<int>& end, val<T>& sum, const Store& store) const {
    for (; at <= end - Group; at += Group) {
      const val<T> start = sum;
      std::array<val<T>, Group> loaded;
      for (int each = 0; val<T> & next : loaded) next = call<T>(load, at + each++);
      val<T> part;
      for (int each = 0; each < Group; ++each) {
        const val<T>& next = loaded[static_cast<std::size_t>(each)];
        part = each == 0 ? next : call<T>(op, part, next);
        const val<T> through = call<T>(op, start, part);
        store(at + each, sum, through);
        sum = through;
      }
    }
    if constexpr (Group > 1) walk<1>(at, end, sum, store);
  }
};

// The GPU form: a tile takes one element a work-item at a time, and scans those in tile memory.
template <class T, class Op, class Load>
struct tiled_prefix {
  static constexpr int width = gpu_tile<T>;

  const Op& op;
  const Load& load;

  // The block is made of whole tiles.
  val<T> total(const tiled_index<width>& item, const val<int>& first, const val<int>& end) const {
    tile_static<T[width]> sums;
    val<T> sum;
    for (val<int> at = first; at < end; at += width) {
      scan_tile(item, sums, at, width);
      sum = at == first ? sums[width - 1] : call<T>(op, sum, sums[width - 1]);
    }
    return sum;
  }

  template <class Store>
  void run(const tiled_index<width>& item, val<int> at, const val<int>& end, val<T>& sum, const Store& store) const {
    tile_static<T[width]> sums;
    const val<int> local = item.local[0];
    while (at < end) {
      const val<int> live = amp::min(width, end - at);
      scan_tile(item, sums, at, live);
      if (local < live) {
        const val<T> before = amp::select(local == 0, sum, call<T>(op, sum, sums[amp::max(local - 1, 0)]));
        store(at + local, before, call<T>(op, sum, sums[local]));
      }
      sum = call<T>(op, sum, sums[live - 1]);
      at += live;
    }
  }

 private:
  void scan_tile(const tiled_index<width>& item, tile_static<T[width]>& sums, const val<int>& first,
                 const val<int>& live) const {
    const val<int> local = item.local[0];
    val<T> own = call<T>(load, first + amp::min(local, live - 1));
    for (val<int> distance = 1;; distance *= 2) {
      item.barrier.wait();
      sums[local] = own;
      item.barrier.wait_with_tile_static_memory_fence();
      if (distance >= live) break;
      if ((local >= distance) & (local < live)) own = call<T>(op, sums[local - distance], own);
    }
  }
};

template <class T, class Form, class Seed, class Store>
array_view<T> prefix_in_blocks(const accelerator_view& device_view, const blocks& split, const Form& form,
                               const Seed& seed, const Store& store) {
  constexpr int width = Form::width;
  // The seed, the total of each block but the last, and the grand total.
  const array_view<T> totals = scratch<T>(device_view, extent<1>(split.count() + 1));
  parallel_for_each(device_view, split.tiles<width>(), [&](const tiled_index<width>& item) {
    const val<int> block = item.tile[0];
    if (block > 0) {
      const val<T> total = form.total(item, split.first(block - 1), split.first(block));
      if (item.local[0] == 0) totals[block] = total;
    } else if (item.local[0] == 0) {
      totals[block] = call<T>(seed);
    }
  });
  parallel_for_each(device_view, split.tiles<width>(), [&](const tiled_index<width>& item) {
    const val<int> block = item.tile[0];
    val<T> sum = totals[val(0)];
    for (val<int> each = 1; each <= block; ++each) sum = call<T>(form.op, sum, totals[each]);
    form.run(item, split.first(block), split.end(block), sum, store);
    if (item.global[0] == as_argument(split.count() * width - 1)) totals[block + 1] = sum;
  });
  return totals.section(split.count(), 1);
}

// Calls `store(i, before, through)` for each i below `size`, with `op` over `seed()` and `load` of the positions before
// i, and of those up to i. `seed` runs once, before any store. Gives a view of the grand total.
template <class T, class Op, class Seed, class Load, class Store>
array_view<T> prefix(const accelerator_view& device_view, int size, const Op& op, const Seed& seed, const Load& load,
                     const Store& store) {
  // Totals that stay halves, as under an operation of the user's, are too coarse to take one element at a time.
  if (takes_cpu_form(device_view) && !std::same_as<T, half>)
    return prefix_in_blocks<T>(device_view, blocks::over(size, 32768, 256), serial_prefix<T, Op, Load>{op, load}, seed,
                               store);
  return prefix_in_blocks<T>(device_view, blocks::over(size, 1024, 512), tiled_prefix<T, Op, Load>{op, load}, seed,
                             store);
}

}  // namespace amp::detail::algorithms
