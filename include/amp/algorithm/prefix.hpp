// Running totals over a range of positions: the core of the scans.
//
// One launch finds the total of each block, and a second runs through each block from the totals before it. Operands
// are never swapped, so the operation need only be associative.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <type_traits>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/inputs.hpp"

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

// The GPU form. A tile brings a *round* of some thousands of elements into tile memory, with adjacent work-items
// loading adjacent elements. Each work-item then scans a *run* of those by itself. The runs' totals are scanned in
// *spans* of 16, which leaves each work-item few enough spans' totals to add up alone. So a round takes five barriers.
template <class T, class Op, class Load, class Policy, int Ahead = 0>
struct tiled_prefix {
  static constexpr int width = Policy::width;
  static constexpr int round_length = width * Policy::run_length;

  const Op& op;
  const Load& load;

  val<T> total(const tiled_index<width>& item, const val<int>& first, const val<int>& end) const {
    tile_static<T[round_length]> values;
    tile_static<T[width]> runs;
    val<T> sum;
    for (val<int> at = first; at < end; at += amp::min(round_length, end - at)) {
      const val<int> live = amp::min(round_length, end - at);
      scan_runs(item, values, runs, at, live);
      if (item.local[0] != 0) continue;
      const val<T> of_round = total_of_runs(runs, runs_in(live));
      sum = at == first ? of_round : call<T>(op, sum, of_round);
    }
    return sum;  // Only the first work-item's is right.
  }

  template <class Store>
  void run(const tiled_index<width>& item, val<int> at, const val<int>& end, val<T>& sum, const Store& store) const {
    tile_static<T[round_length]> values;
    tile_static<T[width]> runs;
    const val<int> local = item.local[0];
    while (at < end) {
      const val<int> live = amp::min(round_length, end - at);
      scan_runs(item, values, runs, at, live);
      if ((local > 0) & (local < runs_in(live))) {
        const val<T> earlier = total_of_runs(runs, local);
        for (val<int> each = local * run_length, stop = amp::min(each + run_length, live); each < stop; ++each)
          values[each] = call<T>(op, earlier, values[each]);
      }
      item.barrier.wait();  // Every load of the round comes before any store.
      // The earlier rounds' total comes in last, since it is the largest, and so each result is rounded coarsely once.
      const auto through = [&](const val<int>& each) { return call<T>(op, sum, values[each]); };
      for (val<int> each = local; each < live; each += width)
        store(at + each, amp::select(each == 0, sum, through(amp::max(each - 1, 0))), through(each));
      sum = through(live - 1);
      at += live;
    }
  }

  template <class OtherLoad>
  tiled_prefix<T, Op, OtherLoad, Policy> loading(const OtherLoad& other) const {
    return {op, other};
  }

 private:
  static constexpr int run_length = Policy::run_length;
  static constexpr int adjacent = adjacent_loads<T, width>;
  static constexpr int span_length = std::min(width, 16);

  static val<int> runs_in(const val<int>& live) { return (live + (run_length - 1)) / run_length; }

  // Leaves in `values` the running totals within each run, and in `runs` those of the runs within each span.
  void scan_runs(const tiled_index<width>& item, tile_static<T[round_length]>& values, tile_static<T[width]>& runs,
                 const val<int>& first, const val<int>& live) const {
    const val<int> local = item.local[0];
    item.barrier.wait_with_tile_static_memory_fence();
    load_round(local, values, first, live);
    item.barrier.wait_with_tile_static_memory_fence();
    if (local < runs_in(live)) runs[local] = scan_alone(values, local * run_length, run_length, live);
    item.barrier.wait_with_tile_static_memory_fence();
    if (local * span_length < runs_in(live)) scan_alone(runs, local * span_length, span_length, runs_in(live));
    item.barrier.wait_with_tile_static_memory_fence();
  }

  void load_round(const val<int>& local, tile_static<T[round_length]>& values, const val<int>& first,
                  const val<int>& live) const {
    if constexpr (adjacent == 1) {
      // With no test in it, a compiler can unroll this loop and have all its loads under way at once.
      for (val<int> step = 0; step < round_length; step += width)
        values[step + local] = call<T>(load, first + amp::min(step + local, live - 1));
    } else {
      // A full round is loaded in groups, except for a few elements at its ends. A short one is all ends.
      const val<int> before_groups = -(first + Ahead) & (adjacent - 1);
      const val<int> in_groups = amp::select(live == round_length, round_length - adjacent, 0);
      if (in_groups > 0) load_groups(local, values, first, before_groups);
      for (val<int> each = local; each < live - in_groups; each += width) {
        const val<int> at = amp::select(each < before_groups, each, each + in_groups);
        values[at] = call<T>(load, first + at);
      }
    }
  }

  // Each group starts at an element of the input whose index is a multiple of its length.
  void load_groups(const val<int>& local, tile_static<T[round_length]>& values, const val<int>& first,
                   const val<int>& skipped) const {
    constexpr int groups = round_length / adjacent - 1;
    const auto element = [&](const val<int>& index) { return call<T>(load, index - Ahead); };
    const val<int> first_group = (first + skipped + Ahead) / adjacent;
    for (val<int> step = 0; step < groups; step += width) {
      // The loop has a constant count, so that a compiler can unroll it and have all its loads under way at once.
      const val<int> group = step + local;
      if (group >= groups) continue;
      const auto loaded = load_adjacent<T, adjacent>(element, first_group + group);
      for (int each = 0; const val<T>& next : loaded) values[skipped + adjacent * group + each++] = next;
    }
  }

  // Scans `length` elements in place, or those before `end`, and gives their total.
  template <class Array>
  val<T> scan_alone(Array& elements, const val<int>& first, int length, const val<int>& end) const {
    val<T> sum = elements[first];
    for (val<int> each = first + 1, stop = amp::min(first + length, end); each < stop; ++each)
      elements[each] = sum = call<T>(op, sum, elements[each]);
    return sum;
  }

  // Of the first `count` runs, which is at least one.
  val<T> total_of_runs(const tile_static<T[width]>& runs, const val<int>& count) const {
    val<T> sum = runs[count - 1];
    for (val<int> last = ((count - 1) & -span_length) - 1; last >= 0; last -= span_length)
      sum = call<T>(op, runs[last], sum);
    return sum;
  }
};

// Turns the seed and the blocks' totals into the total before each block, in one tile.
template <class T, class Form>
void scan_totals(const accelerator_view& device_view, const array_view<T>& totals, int count, const Form& form) {
  const auto load = [&](const val<int>& at) { return val<T>(totals[at]); };
  const auto of_totals = form.loading(load);
  parallel_for_each(
      device_view, tiled_extent<Form::width>(extent<1>(Form::width)), [&](const tiled_index<Form::width>& item) {
        val<T> sum = totals[val(0)];
        of_totals.run(
            item, 1, as_argument(count), sum,
            [&](const val<int>& at, const val<T>& /*before*/, const val<T>& through) { totals[at] = through; });
      });
}

template <class T, class Form, class Seed, class Store>
void prefix_in_blocks(const workplace& place, const blocks& split, const Form& form, const Seed& seed,
                      const Store& store) {
  constexpr int width = Form::width;
  // The seed, and the total of each block but the last.
  const array_view<T> totals = scratch<T>(place, extent<1>(split.count()));
  place.launch(split.tiles<width>(), [&](const tiled_index<width>& item) {
    const val<int> block = item.tile[0];
    if (block > 0) {
      const val<T> total = form.total(item, split.first(block - 1), split.first(block));
      if (item.local[0] == 0) totals[block] = total;
    } else if (item.local[0] == 0) {
      totals[block] = call<T>(seed);
    }
  });
  // A CPU has few blocks, and each adds up the totals before it.
  constexpr bool scans_totals = requires { Form::round_length; };
  if constexpr (scans_totals) {
    if (split.count() > 1) scan_totals(place, totals, split.count(), form);
  }
  place.launch(split.tiles<width>(), [&](const tiled_index<width>& item) {
    const val<int> block = item.tile[0];
    val<T> sum = totals[scans_totals ? block : val(0)];
    if constexpr (!scans_totals) {
      for (val<int> each = 1; each <= block; ++each) sum = call<T>(form.op, sum, totals[each]);
    }
    form.run(item, split.first(block), split.end(block), sum, store);
  });
}

// The GPU form of `prefix`.
template <class T, int Ahead = 0, class Policy = scan_policy<T>, class Op, class Seed, class Load, class Store>
void prefix_in_tiles(const workplace& place, int size, const Op& op, const Seed& seed, const Load& load,
                     const Store& store) {
  using form = tiled_prefix<T, Op, Load, Policy, Ahead>;
  prefix_in_blocks<T>(place, blocks::of_whole(form::round_length, size, 1024), form{op, load}, seed, store);
}

// Calls `store(i, before, through)` for each i below `size`, with `op` over `seed()` and `load` of the positions before
// i, and of those up to i. `seed` runs once, before any store. If `load(i)` reads element i + Ahead of its input,
// saying so lets a GPU align its loads.
template <class T, int Ahead = 0, class Op, class Seed, class Load, class Store>
void prefix(const workplace& place, int size, const Op& op, const Seed& seed, const Load& load, const Store& store) {
  if (!takes_cpu_form(place)) return prefix_in_tiles<T, Ahead>(place, size, op, seed, load, store);
  if constexpr (std::same_as<T, half>) {
    // Totals that stay halves, as under an operation of the user's, are too coarse to take one element at a time.
    prefix_in_tiles<T, Ahead, narrow_scan_policy>(place, size, op, seed, load, store);
  } else {
    prefix_in_blocks<T>(place, blocks::over(size, 32768, 256), serial_prefix<T, Op, Load>{op, load}, seed, store);
  }
}

}  // namespace amp::detail::algorithms
