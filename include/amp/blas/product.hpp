// What every way of multiplying shares: the checks of the shapes, and the cases with nothing to multiply.
#pragma once

#include <atomic>
#include <optional>
#include <string>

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

// Checks the vectors of `y = a * x`, for a matrix of the given shape. `text` describes that.
inline void require_fit(const extent<2>& shape, const std::string& text, const extent<1>& x, const extent<1>& y) {
  if (shape[1] != x[0])
    throw runtime_exception("gemv cannot multiply " + text + " by " + shape_text(x) +
                            ": the vector needs an element for each column.");
  if (shape[0] != y[0])
    throw runtime_exception("gemv of " + text + " and " + shape_text(x) + " gives " + shape_text(extent<1>(shape[0])) +
                            ", and the output has the extent " + shape_text(y) + '.');
}

// `prepare_product` for `y = alpha * a * x + beta * y`. Gives the place to multiply.
template <class T, class Stored, class X>
std::optional<workplace> prepare_product(const oriented<Stored>& a, const X& x, const array_view<T>& y, T alpha,
                                         T beta) {
  require_fit(a.shape(), a.text(), x.get_extent(), y.extent);
  if (a.rows() == 0) return {};
  const workplace place = workplace_for(a.stored, x, y);
  if (a.columns() > 0 && alpha != 0) return place;
  scale(place, y, beta);
  return {};
}

// Another library's product for GPUs, which gives false if it declines. Being set at run time, and not by a macro, it
// leaves `gemm` with one definition in a program whose parts were built with and without that library.
template <class T>
struct preferred_gpu_product {
  std::atomic<bool (*)(const product<T>&)> run{nullptr};
};

}  // namespace amp::detail::linalg
