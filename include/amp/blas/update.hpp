// The last step of a product: `out = alpha * sum + beta * out`, which does not read `out` if `beta` is zero.
#pragma once

#include "amp/blas/operands.hpp"

namespace amp::detail::linalg {

template <class T>
void update(val<T>& out, const val<T>& alpha, const val<T>& sum, const val<T>& beta) {
  val<T> kept;
  if (beta != 0) kept = beta * out;
  out = quick_fma(alpha, sum, kept);
}

// The same, where there is no sum or `alpha` is zero.
template <class T, int N>
void scale(const accelerator_view& device_view, const array_view<T, N>& out, T beta) {
  if (beta == 1) return;
  parallel_for_each(device_view, out.extent, [&](const index<N>& point) {
    const val<T> factor = as_argument(beta);
    out[point] = factor != 0 ? factor * out[point] : val<T>();
  });
}

}  // namespace amp::detail::linalg
