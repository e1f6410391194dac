// Spells each routine's arguments as CLBlast wants them.
#pragma once

#include <cstddef>
#include <tuple>

#include "amp/blas/product.hpp"
#include "amp/clblast/opencl/calls.hpp"

namespace amp::detail::clblast {

template <class T>
CLBlastTranspose transposition(const matrix<T>& of) {
  return of.is_transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
}

auto sizes(std::same_as<int> auto... each) { return std::tuple(static_cast<std::size_t>(each)...); }

template <class T>
void gemm(const product<T>& work) {
  const lent a(work.device_view, work.a.stored), b(work.device_view, work.b.stored), c(work.device_view, work.c);
  call_for<T>(work.device_view, "gemm", CLBlastSgemm, CLBlastDgemm,
              std::tuple(CLBlastLayoutRowMajor, transposition(work.a), transposition(work.b)),
              sizes(work.a.rows(), work.b.columns(), work.a.columns()), std::tuple(work.alpha), a.arguments(),
              b.arguments(), std::tuple(work.beta), c.arguments());
}

template <class T>
void gemv(const matrix<T>& given_a, const array_view<const T>& given_x, const array_view<T>& y, T alpha, T beta) {
  const auto device_view = prepare_product(given_a, given_x, y, alpha, beta);
  if (!device_view) return;
  const matrix<T> a = given_a.apart_from(*device_view, y);
  const auto x = apart_from(*device_view, given_x, y, sharing::none);
  const lent lent_a(*device_view, a.stored);
  const lent lent_x(*device_view, x), lent_y(*device_view, y);
  // CLBlast reads `y` even if `beta` is zero, and would keep a NaN.
  if (beta == 0) clear<T>(*device_view, "gemv", lent_y, y.extent[0]);
  call_for<T>(*device_view, "gemv", CLBlastSgemv, CLBlastDgemv, std::tuple(CLBlastLayoutRowMajor, transposition(a)),
              sizes(a.stored.extent[0], a.stored.extent[1]), std::tuple(alpha), lent_a.arguments(), lent_x.arguments(),
              std::tuple(beta), lent_y.arguments());
}

template <class T>
void axpy(T alpha, const array_view<const T>& x, const array_view<T>& y) {
  require_equal("axpy", x.extent, y.extent);
  if (y.extent[0] == 0 || alpha == 0) return;
  const accelerator_view device_view = device_view_for(x, y);
  const auto source = apart_from(device_view, x, y, sharing::none);
  const lent lent_x(device_view, source), lent_y(device_view, y);
  call_for<T>(device_view, "axpy", CLBlastSaxpy, CLBlastDaxpy, sizes(y.extent[0]), std::tuple(alpha),
              lent_x.arguments(), lent_y.arguments());
}

template <class T>
T dot(const array_view<const T>& x, const array_view<const T>& y) {
  require_equal("dot", x.extent, y.extent);
  if (x.extent[0] == 0) return 0;
  const accelerator_view device_view = device_view_for(x, y);
  const array_view<T> result = scratch<T>(device_view, extent<1>(1));
  {
    const lent lent_x(device_view, x), lent_y(device_view, y);
    const opencl::loan lent_result(device_view, result);
    call_for<T>(device_view, "dot", CLBlastSdot, CLBlastDdot, sizes(x.extent[0]),
                std::tuple(lent_result.buffer(), lent_result.offset()), lent_x.arguments(), lent_y.arguments());
  }
  return result[0];
}

}  // namespace amp::detail::clblast
