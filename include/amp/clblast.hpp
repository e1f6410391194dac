// CLBlast's routines on arrays and views, in their own buffers and queue. See docs/linear-algebra.md.
//
// Each takes the arguments, and keeps the promises, of the routine of that name in <amp/linalg.hpp>. On the host
// accelerator they throw `runtime_exception`.
#pragma once

#include "amp/support/header_begin.inc"

#include "amp/blas/operands.hpp"
#include "amp/clblast/routines.hpp"

namespace amp::clblast {

/// `c = alpha * a * b + beta * c`.
template <detail::linalg::real_output<2> C, detail::linalg::matrix_like<C> A, detail::linalg::matrix_like<C> B>
void gemm(const A& a, const B& b, C&& c, detail::algorithms::value_in<C> alpha = 1,
          detail::algorithms::value_in<C> beta = 0) {
  using value = detail::algorithms::value_in<C>;
  if (const auto work = detail::linalg::prepare_product<value>(a, b, array_view<value, 2>(c), alpha, beta))
    detail::clblast::gemm(*work);
}

/// `y = alpha * a * x + beta * y`.
template <detail::linalg::real_output<1> Y, detail::linalg::matrix_like<Y> A, detail::linalg::input_like<Y> X>
void gemv(const A& a, const X& x, Y&& y, detail::algorithms::value_in<Y> alpha = 1,
          detail::algorithms::value_in<Y> beta = 0) {
  detail::clblast::gemv<detail::algorithms::value_in<Y>>(a, x, y, alpha, beta);
}

/// `y += alpha * x`, for vectors.
template <detail::linalg::real_output<1> Y, detail::linalg::input_like<Y> X>
void axpy(detail::algorithms::value_in<Y> alpha, const X& x, Y&& y) {
  detail::clblast::axpy<detail::algorithms::value_in<Y>>(alpha, x, y);
}

/// The sum of `x[i] * y[i]`, for vectors.
template <detail::linalg::real_input<1> X, detail::linalg::input_like<X> Y>
[[nodiscard]] detail::algorithms::value_in<X> dot(const X& x, const Y& y) {
  return detail::clblast::dot<detail::algorithms::value_in<X>>(x, y);
}

}  // namespace amp::clblast

#include "amp/support/header_end.inc"
