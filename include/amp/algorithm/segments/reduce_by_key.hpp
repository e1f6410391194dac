// `reduce_by_key`: one key and one total for each run of equal keys.
//
// The position that starts a run writes its key, and the total of the run before it.
#pragma once

#include <functional>

#include "amp/algorithm/segments/range_jobs.hpp"
#include "amp/algorithm/segments/runs.hpp"
#include "amp/algorithm/selection/selection.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

// A thread's way through its block. It is at position `at`, with the `total` so far of the run before number `next`,
// and has the runs up to `limit` to start. `write(run, at, total)` stores that run's key and the total before it.
template <class Total>
struct run_walk {
  val<int> at;
  val<int> end;
  val<int> next;
  val<int> limit;
  val<Total> total;

  // With no branch: every position stores, and what is not final is overwritten by the next.
  template <class Runs, class Write>
  void through_short(const Runs& runs, const Write& write) {
    for (; next < limit && at < end; ++at) {
      const val<bool> is_start = runs.starts_run.past_first(at);
      const val<Total> value = runs.value_at(at);
      write(next, at, total);
      runs.extend(total, is_start, value);
      next += is_start;
    }
  }

  // Adds up the whole stretches that lie within a run, and then steps to its end.
  template <class Runs, class Write>
  void through_long(const Runs& runs, const Write& write) {
    const auto& starts_run = runs.starts_run;
    while (next < limit && at < end) {
      const val<int> first = at;
      while (end - at > starts_run.stretch && !starts_run.any_from(at)) at += starts_run.stretch;
      add_in_order(runs.op, total, first, at, [&](const val<int>& each) { return runs.value_at(each); });
      for (; at < end - 1 && !starts_run.past_first(at); ++at) total = call<Total>(runs.op, total, runs.value_at(at));
      write(next++, at, total);
      total = runs.value_at(at++);
    }
  }
};

template <class Total, class Runs, class Starts, class Keys, class Key, class T>
void write_runs_on_cpu(const Runs& runs, const Starts& starts, const Keys& keys, const array_view<Key>& out_keys,
                       const array_view<T>& out_values) {
  const blocks& split = starts.split();
  const auto tails = runs.find_tails(split);
  const auto write = [&](const val<int>& run, const val<int>& at, const val<Total>& total_before) {
    out_keys[run] = keys[at];
    out_values[run - 1] = total_before;
  };
  runs.place.launch(split.template tiles<1>(), [&](const index<1>& block) {
    run_walk<Total> walk{split.first(block[0]), split.end(block[0]), starts.kept_before(block[0]),
                         starts.kept_before(block[0] + 1), runs.total_before(tails, block[0])};
    if (walk.at == 0) {  // The first run has none before it, and the last has none after it.
      out_keys[walk.next++] = keys[walk.at];
      out_values[as_argument(starts.total() - 1)] = runs.total_before(tails, as_argument(split.count()));
      walk.total = runs.value_at(walk.at++);
    }
    constexpr int shortest_long_run = 12;  // On average. The end of each costs a mispredicted branch.
    if (walk.limit - walk.next < (walk.end - walk.at) / shortest_long_run) {
      walk.through_long(runs, write);
    } else {
      walk.through_short(runs, write);
    }
  });
}

template <class Runs, class Keys, class Key, class T>
void write_runs_on_gpu(const Runs& runs, int count, const Keys& keys, const array_view<Key>& out_keys,
                       const array_view<T>& out_values) {
  runs.scan_in_tiles([&](const val<int>& at, const auto& before, const auto& through) {
    if ((through.starts != before.starts) & (before.starts < as_argument(count))) {
      out_keys[before.starts] = keys[at];
      if (at > 0) out_values[before.starts - 1] = before.total;
    }
    if (at == as_argument(keys.get_extent()[0] - 1)) out_values[as_argument(count - 1)] = through.total;
  });
}

template <class Keys, class Values, class Key, class T, class Op>
int reduce_by_key(const Keys& keys, const Values& values, const array_view<Key>& out_keys,
                  const array_view<T>& out_values, const Op& op) {
  refuse_test_of_keys<Op, T>();
  require_equal("reduce_by_key", keys.get_extent(), values.get_extent());
  require_apart("reduce_by_key", "outputs", out_keys, out_values);
  const int size = keys.get_extent()[0];
  if (size == 0) return 0;
  const workplace place = workplace_for(keys, values, out_keys, out_values);
  const auto apart_from_outputs = [&](const auto& in) {
    return apart_from(place, apart_from(place, in, out_keys, sharing::none), out_values, sharing::none);
  };
  const Keys labels = apart_from_outputs(keys);
  const Values source = apart_from_outputs(values);
  const selection starts(place, size, run_starts(labels));
  starts.require_room("reduce_by_key", out_keys.extent);
  starts.require_room("reduce_by_key", out_values.extent);
  const auto& combine = on_totals<T>(op);
  using Total = total_of<T, Op>;
  const auto runs = runs_of<T, Total>(place, labels, source, combine);
  if (takes_cpu_form(place)) {
    write_runs_on_cpu<Total>(runs, starts, labels, out_keys, out_values);
  } else {
    write_runs_on_gpu(runs, starts.total(), labels, out_keys, out_values);
  }
  return starts.total();
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// For each run of equal keys, writes its first key to `out_keys` and `op` over its values to `out_values`, in whose
/// type that is computed. Returns the number of runs, and leaves the rest of the outputs as they are. `op` must be
/// associative. Throws `runtime_exception` if the runs do not fit, or the outputs overlap each other.
template <detail::algorithms::comparable_keys Keys, detail::algorithms::input<1> Values,
          detail::algorithms::writable<1> OutKeys, detail::algorithms::writable<1> OutValues,
          detail::combines<detail::algorithms::value_in<OutValues>> Op = std::plus<>>
requires detail::algorithms::holds<Keys, detail::algorithms::value_in<OutKeys>> &&
    detail::algorithms::holds<Values, detail::algorithms::value_in<OutValues>>
int reduce_by_key(const Keys& keys, const Values& values, OutKeys&& out_keys, OutValues&& out_values, Op op = {}) {
  namespace algorithms = detail::algorithms;
  return algorithms::reduce_by_key(algorithms::as_input(keys), algorithms::as_input(values),
                                   algorithms::as_view(out_keys), algorithms::as_view(out_values), op);
}

}  // namespace detail::no_adl
}  // namespace amp
