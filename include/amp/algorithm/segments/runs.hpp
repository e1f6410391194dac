// Running totals that start again at each run of equal keys: the core of the scans by key and of `reduce_by_key`.
//
// Operands are never swapped, so the operation need only be associative. It never joins values of different runs.
#pragma once

#include <functional>

#include "amp/algorithm/inputs.hpp"
#include "amp/algorithm/prefix.hpp"
#include "amp/algorithm/selection/run_starts.hpp"

namespace amp::detail::algorithms {

// What a range of positions passes on to those after it.
template <class T>
struct run_tail {
  int starts;  // How many runs start in the range.
  T total;     // Of the range's part of its last run.
};

}  // namespace amp::detail::algorithms

AMP_STRUCT_TEMPLATE((class T), (amp::detail::algorithms::run_tail<T>), starts, total)

namespace amp::detail::algorithms {

template <class Keys>
concept comparable_keys = input<Keys, 1> && function_of_elements < std::equal_to<>,
bool, Keys, Keys > ;

// Values become Terms, and are totalled as Totals.
template <class Term, class Total, class Keys, class Values, class Op>
struct runs {
  using tail = run_tail<Total>;

  workplace place;
  run_starts<Keys> starts_run;
  const Values& values;
  const Op& op;

  [[nodiscard]] val<Total> value_at(const val<int>& at) const { return val<Term>(values[at]); }

  // Takes one more value, or the tail of one more range, into a running total.
  void extend(val<Total>& total, const val<bool>& starts, const val<Total>& next) const {
    if (starts) {
      total = next;
    } else {
      total = call<Total>(op, total, next);
    }
  }

  // For the CPU form: each block's tail, with at most one start counted. A thread walks back from the end of its block
  // to the start of that run, so this reads next to nothing unless runs are as long as blocks.
  [[nodiscard]] array_view<const tail> find_tails(const blocks& split) const {
    const array_view<tail> tails = scratch<tail>(place, extent<1>(split.count()));
    place.launch(split.tiles<1>(), [&](const index<1>& block) {
      const val<int> first = split.first(block[0]);
      val<int> at = split.end(block[0]) - 1;
      val<Total> total = value_at(at);
      for (; at > first && !starts_run.past_first(at); --at) total = call<Total>(op, value_at(at - 1), total);
      tails[block].starts = starts_run(at);
      tails[block].total = total;
    });
    return tails;
  }

  // In a kernel: the running total just before a block, which may be one past the last.
  [[nodiscard]] val<Total> total_before(const array_view<const tail>& tails, const val<int>& block) const {
    val<Total> total;
    for (val<int> each = 0; each < block; ++each) extend(total, tails[each].starts != 0, tails[each].total);
    return total;
  }

  // The GPU form: an ordinary scan of tails. Calls `store(at, before, through)` with the tail of the positions before
  // `at`, and of those up to it.
  template <class Store>
  void scan_in_tiles(const Store& store) const {
    const auto join = [&](const val<tail>& earlier, const val<tail>& later) {
      val<tail> both = earlier;
      both.starts += later.starts;
      extend(both.total, later.starts != 0, later.total);
      return both;
    };
    const auto load = [&](const val<int>& at) {
      val<tail> one;
      one.starts = starts_run(at);
      one.total = value_at(at);
      return one;
    };
    prefix_in_tiles<tail>(
        place, values.get_extent()[0], join, [] { return val<tail>(); }, load, store);
  }

  // Calls `store(at, starts, before, through)` for each position, with the running totals up to the one before it and
  // up to itself. At a start the first of those is not of its run. The value at a position is read before its call.
  template <class Store>
  void scan(const Store& store) const {
    if (!takes_cpu_form(place)) {
      return scan_in_tiles([&](const val<int>& at, const val<tail>& before, const val<tail>& through) {
        store(at, through.starts != before.starts, before.total, through.total);
      });
    }
    const blocks split = blocks::over(values.get_extent()[0], 32768, 256);
    const array_view<const tail> tails = find_tails(split);
    place.launch(split.tiles<1>(), [&](const index<1>& block) {
      val<Total> total = total_before(tails, block[0]);
      val<int> at = split.first(block[0]);
      if (at == 0) {
        total = value_at(at);
        store(at++, val(true), total, total);
      }
      scan_in_order(at, split.end(block[0]), total, store);
    });
  }

  // The CPU form of that, from a position above zero. Each total must wait for the one before it, and within a run it
  // need not also wait for a choice between two.
  template <class Store>
  void scan_in_order(val<int> at, const val<int>& end, val<Total> total, const Store& store) const {
    const auto step = [&](const val<bool>& starts) {
      const val<Total> before = total;
      extend(total, starts, value_at(at));
      store(at++, starts, before, total);
    };
    constexpr int stretch = run_starts<Keys>::stretch;
    while (end - at >= stretch) {
      if (starts_run.any_from(at)) {
        for (val<int> each = 0; each < stretch; ++each) step(starts_run.past_first(at));
      } else {
        for (val<int> each = 0; each < stretch; ++each) step(false);
      }
    }
    while (at < end) step(starts_run.past_first(at));
  }
};

// `op` combines values of type Total. `values` is not empty.
template <class Term, class Total, class Keys, class Values, class Op>
runs<Term, Total, Keys, Values, Op> runs_of(const workplace& place, const Keys& keys, const Values& values,
                                            const Op& op) {
  return {place, run_starts(keys), values, op};
}

}  // namespace amp::detail::algorithms
