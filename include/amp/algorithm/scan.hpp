// `inclusive_scan` and `exclusive_scan`: running totals.
#pragma once

#include <functional>

#include "amp/algorithm/inputs.hpp"
#include "amp/algorithm/prefix.hpp"

namespace amp {
namespace detail::algorithms {

template <class In, class T, class Op>
void inclusive_scan(const In& in, const array_view<T>& out, const Op& op) {
  require_equal("inclusive_scan", in.get_extent(), out.extent);
  if (out.extent[0] == 0) return;
  const workplace place = workplace_for(in, out);
  const auto source = apart_from(place, in, out, sharing::in_place);
  prefix<total_of<T, Op>, /*Ahead=*/1>(
      place, out.extent[0] - 1, on_totals<T>(op), [&] { return out[val(0)] = source[val(0)]; },
      [&](const val<int>& at) -> val<T> { return source[at + 1]; },
      [&](const val<int>& at, const val<T>& /*before*/, const val<T>& through) { out[at + 1] = through; });
}

template <class In, class T, class Op>
void exclusive_scan(const In& in, const array_view<T>& out, const T& init, const Op& op) {
  require_equal("exclusive_scan", in.get_extent(), out.extent);
  if (out.extent[0] == 0) return;
  const workplace place = workplace_for(in, out);
  const auto source = apart_from(place, in, out, sharing::in_place);
  prefix<total_of<T, Op>>(
      place, out.extent[0], on_totals<T>(op), [&] { return given(init); },
      [&](const val<int>& at) -> val<T> { return source[at]; },
      [&](const val<int>& at, const val<T>& before, const val<T>& /*through*/) { out[at] = before; });
}

}  // namespace detail::algorithms

/// Sets `out[i]` to `op` over `in[0]` to `in[i]`, computed in the type of `out`. `op` must be associative.
template <detail::algorithms::input<1> In, detail::algorithms::writable<1> Out,
          detail::combines<detail::algorithms::value_in<Out>> Op = std::plus<>>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
void inclusive_scan(const In& in, Out&& out, Op op = {}) {
  detail::algorithms::inclusive_scan(detail::algorithms::as_input(in), detail::algorithms::as_view(out), op);
}

/// Sets `out[i]` to `op` over `init` and the elements before `in[i]`, computed in the type of `out`. `op` must be
/// associative.
template <detail::algorithms::input<1> In, detail::algorithms::writable<1> Out,
          detail::combines<detail::algorithms::value_in<Out>> Op = std::plus<>>
requires detail::algorithms::holds<In, detail::algorithms::value_in<Out>>
void exclusive_scan(const In& in, Out&& out, const detail::algorithms::value_in<Out>& init, Op op = {}) {
  detail::algorithms::exclusive_scan(detail::algorithms::as_input(in), detail::algorithms::as_view(out), init, op);
}

}  // namespace amp
