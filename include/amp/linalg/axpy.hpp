// `axpy`: adds a multiple of one array to another.
#pragma once

#include "amp/blas/operands.hpp"

namespace amp {
namespace detail::linalg {

template <class T, class X, int N>
void axpy(T alpha, const X& x, const array_view<T, N>& y) {
  require_equal("axpy", x.get_extent(), y.extent);
  if (y.extent.size() == 0 || alpha == 0) return;
  const workplace place = workplace_for(x, y);
  const auto source = apart_from(place, x, y, sharing::in_place);
  place.launch(y.extent,
               [&](const index<N>& point) { y[point] = quick_fma(as_argument(alpha), source[point], y[point]); });
}

}  // namespace detail::linalg

/// `y += alpha * x`, in any rank, with one rounding. Unequal extents throw `runtime_exception`.
template <detail::linalg::real_output Y, detail::linalg::fusable_like<Y> X>
void axpy(detail::algorithms::value_in<Y> alpha, const X& x, Y&& y) {
  detail::linalg::axpy(alpha, detail::algorithms::as_input(x), detail::algorithms::as_view(y));
}

}  // namespace amp
