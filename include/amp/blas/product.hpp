// What every way of multiplying shares: the checks of the shapes, and the cases with nothing to multiply.
#pragma once

#include <atomic>
#include <optional>

#include "amp/blas/operands.hpp"
#include "amp/blas/update.hpp"

namespace amp::detail::linalg {

// `c = alpha * a * b + beta * c`. No matrix is empty, `alpha` is not zero, and `c` overlaps neither input.
template <class T>
struct product {
  accelerator_view device_view;
  matrix<T> a;
  matrix<T> b;
  array_view<T, 2> c;
  T alpha;
  T beta;
};

// Empty if `c` is complete already.
template <class T>
std::optional<product<T>> prepare_product(const matrix<T>& a, const matrix<T>& b, const array_view<T, 2>& c, T alpha,
                                          T beta) {
  if (a.columns() != b.rows())
    throw runtime_exception("gemm cannot multiply " + a.text() + " by " + b.text() +
                            ": the first needs as many columns as the second has rows.");
  if (const extent<2> shape(a.rows(), b.columns()); c.extent != shape)
    throw runtime_exception("gemm of " + a.text() + " and " + b.text() + " gives " + shape_text(shape) +
                            ", and the output has the extent " + shape_text(c.extent) + '.');
  if (c.extent.size() == 0) return {};
  const accelerator_view device_view = device_view_for(a.stored, b.stored, c);
  if (a.columns() > 0 && alpha != 0)
    return product<T>{device_view, a.apart_from(device_view, c), b.apart_from(device_view, c), c, alpha, beta};
  scale(device_view, c, beta);
  return {};
}

// The same for `y = alpha * a * x + beta * y`. Gives the view to multiply on.
template <class T>
std::optional<accelerator_view> prepare_product(const matrix<T>& a, const array_view<const T>& x,
                                                const array_view<T>& y, T alpha, T beta) {
  if (a.columns() != x.extent[0])
    throw runtime_exception("gemv cannot multiply " + a.text() + " by " + shape_text(x.extent) +
                            ": the vector needs an element for each column.");
  if (a.rows() != y.extent[0])
    throw runtime_exception("gemv of " + a.text() + " and " + shape_text(x.extent) + " gives " +
                            shape_text(extent<1>(a.rows())) + ", and the output has the extent " +
                            shape_text(y.extent) + '.');
  if (a.rows() == 0) return {};
  const accelerator_view device_view = device_view_for(a.stored, x, y);
  if (a.columns() > 0 && alpha != 0) return device_view;
  scale(device_view, y, beta);
  return {};
}

// Another library's product for GPUs, which gives false if it declines. Being set at run time, and not by a macro, it
// leaves `gemm` with one definition in a program whose parts were built with and without that library.
template <class T>
struct preferred_gpu_product {
  std::atomic<bool (*)(const product<T>&)> run{nullptr};
};

}  // namespace amp::detail::linalg
