// `segmented_reduce`: one value for each range between adjacent offsets.
#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "amp/algorithm/segments/segments.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

template <class In, class Offsets, class T, class Op>
void segmented_reduce(const In& in, const Offsets& offsets, const array_view<T>& out, const T& init, const Op& op) {
  if (out.extent[0] != std::max(offsets.get_extent()[0] - 1, 0))
    throw runtime_exception(
        "segmented_reduce needs one more offset than results, and was given offsets of the extent " +
        shape_text(offsets.get_extent()) + " and an output of the extent " + shape_text(out.extent) + '.');
  if (out.extent[0] == 0) return;
  using Total = total_of<T, Op>;
  const int size = in.get_extent()[0];
  const workplace place = workplace_for(in, offsets, out);
  const int longest = check_offsets(place, "segmented_reduce", offsets, size);
  const Offsets limits = apart_from(place, offsets, out, sharing::none);
  const In source = apart_from(place, in, out, sharing::none);
  segments(place, limits, size, longest)
      .reduce(
          Total(init), on_totals<T>(op), [&](const val<int>& at) -> val<Total> { return val<T>(source[at]); },
          [&](const val<int>& segment, const val<Total>& total) { out[segment] = total; });
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Sets `out[i]` to `op` over `init` and the elements from `in[offsets[i]]` up to, but without, `in[offsets[i + 1]]`,
/// computed in the type of `out`. `op` must be associative and commutative. Offsets that fall or lie outside `in` throw
/// `runtime_exception`, and nothing is written.
template <detail::algorithms::input<1> In, detail::algorithms::integers Offsets, detail::algorithms::writable<1> Out,
          detail::combines<detail::algorithms::value_in<Out>> Op = std::plus<>>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
void segmented_reduce(const In& in, const Offsets& offsets, Out&& out, const detail::algorithms::value_in<Out>& init,
                      Op op = {}) {
  namespace algorithms = detail::algorithms;
  algorithms::segmented_reduce(algorithms::as_input(in), algorithms::as_input(offsets), algorithms::as_view(out), init,
                               op);
}

}  // namespace detail::no_adl
}  // namespace amp
