// `gemm`: the product of two matrices.
#pragma once

#include "amp/linalg/gemm_cpu.hpp"
#include "amp/linalg/gemm_gpu.hpp"
#include "amp/linalg/product.hpp"

namespace amp {
namespace detail::linalg {

template <class T>
void gemm(const matrix<T>& a, const matrix<T>& b, const array_view<T, 2>& c, T alpha, T beta) {
  const auto work = prepare_product(a, b, c, alpha, beta);
  if (!work) return;
  if (takes_cpu_form(work->place)) return cpu_multiplier<T>(*work).launch();
  const auto preferred = preferred_gpu_product<T>.load();
  if (preferred == nullptr || !preferred(*work)) gpu_multiplier<T>(*work).launch();
}

}  // namespace detail::linalg

/// `c = alpha * a * b + beta * c`, where either input may be `transposed(...)`. It does not read `c` if `beta` is zero,
/// nor the inputs if `alpha` is. Shapes that do not fit throw `runtime_exception`.
template <detail::linalg::real_output<2> C, detail::linalg::matrix_like<C> A, detail::linalg::matrix_like<C> B>
void gemm(const A& a, const B& b, C&& c, detail::algorithms::value_in<C> alpha = 1,
          detail::algorithms::value_in<C> beta = 0) {
  detail::linalg::gemm<detail::algorithms::value_in<C>>(a, b, c, alpha, beta);
}

}  // namespace amp
