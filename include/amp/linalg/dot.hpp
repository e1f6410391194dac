// `dot`: the sum of the products of two arrays' elements.
#pragma once

#include <functional>

#include "amp/algorithm/fold.hpp"
#include "amp/blas/operands.hpp"

namespace amp {
namespace detail::linalg {

template <class T, int N>
T dot(const array_view<const T, N>& x, const array_view<const T, N>& y) {
  require_equal("dot", x.extent, y.extent);
  if constexpr (N == 1) {
    return fold_numbers<std::plus<>, std::multiplies<>>(x.extent, T{}, x, y);
  } else {
    return fold_from(device_view_for(x, y), x.extent, T{}, std::plus<>{},
                     [&](const index<N>& point) { return x[point] * y[point]; });
  }
}

}  // namespace detail::linalg

/// The sum of `x[i] * y[i]`, in any rank. Unequal extents throw `runtime_exception`.
template <detail::linalg::real_input X, detail::linalg::input_like<X> Y>
[[nodiscard]] detail::algorithms::value_in<X> dot(const X& x, const Y& y) {
  return detail::linalg::dot(detail::algorithms::input_view<X>(x), detail::algorithms::input_view<Y>(y));
}

}  // namespace amp
