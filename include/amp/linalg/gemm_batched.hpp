// `gemm` in three dimensions: a product for each matrix of a batch.
#pragma once

#include <algorithm>
#include <string>

#include "amp/linalg/gemm.hpp"

namespace amp {
namespace detail::linalg {

// The matrices of a batch, stored by rows.
template <class T>
matrices<T> straightened(const accelerator_view& device_view, const matrices<T>& given) {
  if (!given.is_transposed) return given;
  const array_view<T, 3> copied = scratch<T>(device_view, given.shape());
  parallel_for_each(device_view, copied.extent,
                    [&](const index<3>& point) { copied[point] = given(point[0], point[1], point[2]); });
  return copied;
}

// One launch for the whole batch. A work-item takes a strip of one column, whose elements share their loads from `b`.
// Its neighbours take the next columns, and share its loads from `a`. That suits a CPU's vectors and a GPU alike.
template <class T>
void multiply_all(const accelerator_view& device_view, const matrices<T>& a, const matrices<T>& b,
                  const array_view<T, 3>& c, T alpha, T beta) {
  constexpr int strip_rows = 4;
  const extent<3> strips(c.extent[0], divide_up(c.extent[1], strip_rows), c.extent[2]);
  parallel_for_each(device_view, strips, [&](const index<3>& point) {
    const val<int> first_row = point[1] * strip_rows;
    const val<int> height = amp::min(strip_rows, as_argument(c.extent[1]) - first_row);
    val<int> rows[strip_rows];  // The last row stands in for any that are missing.
    for (int each = 0; each < strip_rows; ++each) rows[each] = first_row + amp::min(each, height - 1);
    val<T> sums[strip_rows];
    for (val<int> term = 0; term < as_argument(a.columns()); ++term) {
      const val<T> factor = b(point[0], term, point[2]);
      for (int each = 0; each < strip_rows; ++each)
        sums[each] = quick_fma(a(point[0], rows[each], term), factor, sums[each]);
    }
    // As `update`, with one test of `beta` for all the rows. A row that stands in for others is stored again, the same.
    val<T> kept[strip_rows];
    if (const val<T> scale = as_argument(beta); scale != 0)
      for (int each = 0; each < strip_rows; ++each) kept[each] = scale * c(point[0], rows[each], point[2]);
    for (int each = 0; each < strip_rows; ++each)
      c(point[0], rows[each], point[2]) = quick_fma(as_argument(alpha), sums[each], kept[each]);
  });
}

template <class T>
void gemm_each(matrices<T> a, matrices<T> b, const array_view<T, 3>& c, T alpha, T beta) {
  const extent<3> left = a.shape(), right = b.shape();
  if (left[0] != right[0] || left[2] != right[1])
    throw runtime_exception("gemm cannot multiply " + a.text() + " by " + b.text() +
                            ": they need as many matrices, and the first as many columns as the second has rows.");
  if (const extent<3> shape(left[0], left[1], right[2]); c.extent != shape)
    throw runtime_exception("gemm of " + a.text() + " and " + b.text() + " gives " + shape_text(shape) +
                            ", and the output has the extent " + shape_text(c.extent) + '.');
  if (c.extent.size() == 0) return;
  const accelerator_view device_view = device_view_for(a.stored, b.stored, c);
  if (left[2] == 0 || alpha == 0) return scale(device_view, c, beta);
  a = a.apart_from(device_view, c);
  b = b.apart_from(device_view, c);

  // A matrix this large is worth a launch of the blocked kernels to itself.
  constexpr double most_multiplications = 1 << 24;
  if (1.0 * left[1] * left[2] * right[2] > most_multiplications) {
    for (int which = 0; which < left[0]; ++which)
      linalg::gemm<T>({a.stored[which], a.is_transposed}, {b.stored[which], b.is_transposed}, c[which], alpha, beta);
  } else {
    // Reading across the stored rows of `b` is slow, so a copy pays if several strips would do so.
    multiply_all(device_view, a, left[1] > 16 ? straightened(device_view, b) : b, c, alpha, beta);
  }
}

}  // namespace detail::linalg

/// `c[i] = alpha * a[i] * b[i] + beta * c[i]` for each i, under the rules of a single product.
template <detail::linalg::real_output<3> C, detail::linalg::factor_for<C> A, detail::linalg::factor_for<C> B>
void gemm(const A& a, const B& b, C&& c, detail::algorithms::value_in<C> alpha = 1,
          detail::algorithms::value_in<C> beta = 0) {
  namespace linalg = detail::linalg;
  const auto out = linalg::as_view(c);
  const auto [left, right] = linalg::factors_in_memory(linalg::oriented(a), linalg::oriented(b), out);
  linalg::gemm_each(left, right, out, alpha, beta);
}

}  // namespace amp
