// `axpy`: adds a multiple of one array to another.
#pragma once

#include "amp/blas/operands.hpp"

namespace amp {
namespace detail::linalg {

template <class T, int N>
void axpy(T alpha, const array_view<const T, N>& x, const array_view<T, N>& y) {
  require_equal("axpy", x.extent, y.extent);
  if (y.extent.size() == 0 || alpha == 0) return;
  const accelerator_view device_view = device_view_for(x, y);
  const auto source = apart_from(device_view, x, y, sharing::in_place);
  parallel_for_each(device_view, y.extent,
                    [&](const index<N>& point) { y[point] = quick_fma(as_argument(alpha), source[point], y[point]); });
}

}  // namespace detail::linalg

/// `y += alpha * x`, in any rank, with one rounding. Unequal extents throw `runtime_exception`.
template <detail::linalg::real_output Y, detail::linalg::input_like<Y> X>
void axpy(detail::algorithms::value_in<Y> alpha, const X& x, Y&& y) {
  detail::linalg::axpy(alpha, detail::algorithms::input_view<X>(x), detail::algorithms::as_view(y));
}

}  // namespace amp
