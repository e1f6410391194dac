// `inclusive_scan_by_key` and `exclusive_scan_by_key`: running totals that start again at each run of equal keys.
#pragma once

#include <functional>

#include "amp/algorithm/segments/runs.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

// Stores `result(starts, before, through)` at each position: see `runs::scan`.
template <class Keys, class Values, class T, class Op, class Result>
void scan_by_key(const char* algorithm, const Keys& keys, const Values& values, const array_view<T>& out, const Op& op,
                 const Result& result) {
  refuse_test_of_keys<Op, T>();
  require_equal(algorithm, keys.get_extent(), values.get_extent());
  require_equal(algorithm, values.get_extent(), out.extent);
  if (out.extent[0] == 0) return;
  using Total = total_of<T, Op>;
  const workplace place = workplace_for(keys, values, out);
  const Keys labels = apart_from(place, keys, out, sharing::none);
  const Values source = apart_from(place, values, out, sharing::in_place);
  runs_of<T, Total>(place, labels, source, on_totals<T>(op))
      .scan([&](const val<int>& at, const val<bool>& starts, const val<Total>& before, const val<Total>& through) {
        out[at] = result(starts, before, through);
      });
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Sets `out[i]` to `op` over the values up to `values[i]` whose keys are in the same run of equal ones, computed in
/// the type of `out`. `op` must be associative.
template <detail::algorithms::comparable_keys Keys, detail::algorithms::input<1> Values,
          detail::algorithms::writable<1> Out, detail::combines<detail::algorithms::value_in<Out>> Op = std::plus<>>
requires detail::algorithms::holds<Values, detail::algorithms::value_in<Out>>
void inclusive_scan_by_key(const Keys& keys, const Values& values, Out&& out, Op op = {}) {
  namespace algorithms = detail::algorithms;
  algorithms::scan_by_key("inclusive_scan_by_key", algorithms::as_input(keys), algorithms::as_input(values),
                          algorithms::as_view(out), op,
                          [](const auto& /*starts*/, const auto& /*before*/, const auto& through) { return through; });
}

/// The same over `init` and the run's values before `values[i]`.
template <detail::algorithms::comparable_keys Keys, detail::algorithms::input<1> Values,
          detail::algorithms::writable<1> Out, detail::combines<detail::algorithms::value_in<Out>> Op = std::plus<>>
requires detail::algorithms::holds<Values, detail::algorithms::value_in<Out>>
void exclusive_scan_by_key(const Keys& keys, const Values& values, Out&& out,
                           const detail::algorithms::value_in<Out>& init, Op op = {}) {
  namespace algorithms = detail::algorithms;
  using T = algorithms::value_in<Out>;
  using Total = detail::total_of<T, Op>;
  const auto from_init = [&](const val<bool>& starts, const val<Total>& before, const val<Total>& /*through*/) {
    val<Total> total = algorithms::given(init);
    if (!starts) total = detail::call<Total>(detail::on_totals<T>(op), total, before);
    return total;
  };
  algorithms::scan_by_key("exclusive_scan_by_key", algorithms::as_input(keys), algorithms::as_input(values),
                          algorithms::as_view(out), op, from_init);
}

}  // namespace detail::no_adl
}  // namespace amp
