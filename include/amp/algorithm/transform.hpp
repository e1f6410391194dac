// `transform`: a function of each element, or of each pair of elements.
#pragma once

#include "amp/algorithm/inputs.hpp"

namespace amp {
namespace detail::algorithms {

template <class Out, int N, class Function, class... In>
void transform_into(const array_view<Out, N>& out, const Function& function, const In&... in) {
  (require_equal("transform", in.get_extent(), out.extent), ...);
  if (out.extent.size() == 0) return;
  const workplace place = workplace_for(in..., out);
  const bool needs_temporary = (is_spoiled_by(in, out, sharing::in_place) || ...);
  const array_view<Out, N> target = needs_temporary ? scratch<Out>(place, out.extent) : out;
  place.launch(out.extent, [&](const index<N>& point) { target[point] = call_at<Out>(point, function, in...); });
  if (needs_temporary) amp::copy(target, out);
}

}  // namespace detail::algorithms

/// Sets each element of `out` to `function` of the same element of `in`.
template <detail::algorithms::array_like In, detail::algorithms::writable<detail::algorithms::rank_of<In>> Out,
          detail::algorithms::function_of_elements<detail::algorithms::value_in<Out>, In> Function>
void transform(const In& in, Out&& out, Function function) {
  namespace algorithms = detail::algorithms;
  algorithms::transform_into(algorithms::as_view(out), function, algorithms::as_input(in));
}

/// Sets `out[i]` to `function(a[i], b[i])`.
template <detail::algorithms::array_like A, detail::algorithms::array_like<detail::algorithms::rank_of<A>> B,
          detail::algorithms::writable<detail::algorithms::rank_of<A>> Out,
          detail::algorithms::function_of_elements<detail::algorithms::value_in<Out>, A, B> Function>
void transform(const A& a, const B& b, Out&& out, Function function) {
  namespace algorithms = detail::algorithms;
  algorithms::transform_into(algorithms::as_view(out), function, algorithms::as_input(a), algorithms::as_input(b));
}

}  // namespace amp
