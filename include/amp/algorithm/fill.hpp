// `fill`: one value in every element.
#pragma once

#include "amp/algorithm/arguments.hpp"

namespace amp {
namespace detail::algorithms {

template <class T, int N>
void fill(const array_view<T, N>& out, const T& value) {
  if (out.extent.size() == 0) return;
  parallel_for_each(device_view_for(out), out.extent, [&](const index<N>& point) { out[point] = given(value); });
}

}  // namespace detail::algorithms

/// Sets every element of `out` to `value`.
template <detail::algorithms::writable Out>
void fill(Out&& out, const detail::algorithms::value_in<Out>& value) {
  detail::algorithms::fill(detail::algorithms::as_view(out), value);
}

}  // namespace amp
