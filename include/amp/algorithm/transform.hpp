// `transform`: a function of each element.
#pragma once

#include "amp/algorithm/arguments.hpp"

namespace amp {
namespace detail::algorithms {

template <class In, class Out, int N, class Function>
void transform(const array_view<const In, N>& in, const array_view<Out, N>& out, const Function& function) {
  require_equal("transform", in.extent, out.extent);
  if (out.extent.size() == 0) return;
  const accelerator_view device_view = device_view_for(in, out);
  const auto source = apart_from(device_view, in, out, sharing::in_place);
  parallel_for_each(device_view, out.extent,
                    [&](const index<N>& point) { out[point] = call<Out>(function, source[point]); });
}

}  // namespace detail::algorithms

/// Sets each element of `out` to `function` of the same element of `in`.
template <detail::algorithms::readable In, detail::algorithms::writable<detail::algorithms::rank_of<In>> Out,
          detail::function_of<detail::algorithms::value_in<Out>, detail::algorithms::value_in<In>> Function>
void transform(const In& in, Out&& out, Function function) {
  detail::algorithms::transform(detail::algorithms::input_view<In>(in), detail::algorithms::as_view(out), function);
}

}  // namespace amp
