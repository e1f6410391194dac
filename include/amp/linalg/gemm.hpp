// `gemm`: the product of two matrices.
#pragma once

#include <utility>

#include "amp/blas/product.hpp"
#include "amp/linalg/gemm_cpu.hpp"
#include "amp/linalg/gemm_gpu.hpp"
#include "amp/linalg/transpose.hpp"
#include "amp/support/process/process.hpp"

namespace amp {
namespace detail::linalg {

// A work-item for each element. The blocked kernels take longer to launch than a small product takes this way.
template <class T>
void multiply_directly(const product<T>& work) {
  parallel_for_each(work.device_view, work.c.extent, [&](const index<2>& point) {
    val<T> sum;
    for (val<int> term = 0; term < as_argument(work.a.columns()); ++term)
      sum = quick_fma(work.a(point[0], term), work.b(term, point[1]), sum);
    update<T>(work.c[point], as_argument(work.alpha), sum, as_argument(work.beta));
  });
}

// The same matrix, stored by rows.
template <class T>
matrix<T> straightened(const accelerator_view& device_view, const matrix<T>& given) {
  if (!given.is_transposed) return given;
  const auto copied = scratch<T>(device_view, extent<2>(given.rows(), given.columns()));
  transpose_apart(device_view, given.stored, copied);
  return copied;
}

template <class T>
void gemm(const matrix<T>& a, const matrix<T>& b, const array_view<T, 2>& c, T alpha, T beta) {
  auto work = prepare_product(a, b, c, alpha, beta);
  if (!work) return;
  const bool for_cpu = takes_cpu_form(work->device_view);
  const auto preferred = immortal<preferred_gpu_product<T>>().run.load();
  if (!for_cpu && preferred != nullptr && preferred(*work)) return;

  constexpr int most_direct_multiplications = 1 << 19;
  if (c.extent.size() <= static_cast<unsigned>(most_direct_multiplications / a.columns()))
    return multiply_directly(*work);
  if (!for_cpu) return multiply_on_gpu(*work);
  // Reading across the stored rows is slow, so a copy pays if they would be read often. Panels absorb much of it for
  // `b`.
  if (b.columns() > 32) work->a = straightened(work->device_view, work->a);
  if (a.rows() > 320) work->b = straightened(work->device_view, work->b);
  multiply_on_cpu(*work);
}

// The inputs of a product into `c`, with any expression computed: each element is read many times.
template <class A, class B, class C>
auto factors_in_memory(const oriented<A>& a, const oriented<B>& b, const C& c) {
  const workplace place = workplace_for(a.stored, b.stored, c);
  return std::pair(a.in_memory(place), b.in_memory(place));
}

}  // namespace detail::linalg

/// `c = alpha * a * b + beta * c`, where either input may be `transposed(...)`. It does not read `c` if `beta` is zero,
/// nor the inputs if `alpha` is. Shapes that do not fit throw `runtime_exception`.
template <detail::linalg::real_output<2> C, detail::linalg::factor_for<C> A, detail::linalg::factor_for<C> B>
void gemm(const A& a, const B& b, C&& c, detail::algorithms::value_in<C> alpha = 1,
          detail::algorithms::value_in<C> beta = 0) {
  namespace linalg = detail::linalg;
  const auto out = linalg::as_view(c);
  const auto [left, right] = linalg::factors_in_memory(linalg::oriented(a), linalg::oriented(b), out);
  linalg::gemm(left, right, out, alpha, beta);
}

}  // namespace amp
