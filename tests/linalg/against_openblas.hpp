// Runs a routine on sections of larger matrices, and compares the whole of its output's parent with OpenBLAS's.
#pragma once

#include <cblas.h>

#include <algorithm>
#include <amp/linalg.hpp>
#include <cmath>
#include <cstddef>
#include <limits>
#include <tuple>
#include <vector>

#include "algorithm/samples.hpp"
#include "support/catch.hpp"

// Numbers in [-1, 1) inside a border of NaNs, which shows any access that strays.
template <class T>
class bordered {
 public:
  static constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

  bordered(int rows, int columns, unsigned seed, bool is_all_nan = false) : shape_(rows, columns) {
    for (int row = 0; row < (is_all_nan ? 0 : rows); ++row)
      for (int column = 0; column < columns; ++column) {
        const auto at =
            static_cast<std::size_t>(row) * static_cast<std::size_t>(pitch()) + static_cast<std::size_t>(column);
        first()[at] = static_cast<T>(scattered(at + (std::size_t{seed} << 28)) / 2147483648.0 - 1);
      }
  }

  [[nodiscard]] int pitch() const { return shape_[1] + 3; }
  T* first() { return all_.data() + pitch() + 1; }
  amp::array_view<T, 2> view() {
    return amp::array_view<T, 2>(shape_[0] + 2, pitch(), all_).section(1, 1, shape_[0], shape_[1]);
  }
  amp::array_view<T> first_row() { return view()[0]; }

  // The same elements, as `count` matrices that lie one below another.
  amp::array_view<T, 3> batch(int count, int rows) {
    return amp::array_view<T, 3>(count, rows, pitch(), first()).section(0, 0, 0, count, rows, shape_[1]);
  }

  // Each sum of `terms` products may be off by a few roundings of a number of its usual size, the root of `terms`.
  // Unlike the worst case, that bound is well below one missing term at every size here.
  [[nodiscard]] bool is_near(const bordered& other, int terms) const { return is_within(rounding_bound(terms), other); }
  [[nodiscard]] bool equals(const bordered& other) const { return is_within(0, other); }

  static double rounding_bound(int terms) { return 64 * std::numeric_limits<T>::epsilon() * std::sqrt(terms + 1.0); }

 private:
  [[nodiscard]] bool is_within(double bound, const bordered& other) const {
    for (std::size_t at = 0; at < all_.size(); ++at)
      if (std::isnan(other.all_[at]) ? !std::isnan(all_[at]) : !(std::abs(all_[at] - other.all_[at]) <= bound))
        return false;
    return true;
  }

  amp::extent<2> shape_;
  std::vector<T> all_ = std::vector<T>(amp::extent<2>(shape_[0] + 2, pitch()).size(), not_a_number);
};

template <class T>
auto blas_for(auto* for_float, auto* for_double) {
  return std::get < std::same_as<T, float> ? 0 : 1 > (std::tuple(for_float, for_double));
}

inline CBLAS_TRANSPOSE blas_transposition(bool transposes) { return transposes ? CblasTrans : CblasNoTrans; }

template <class T, int N, class Action>
void with_transposition(const amp::array_view<T, N>& matrix, bool transposes, Action action) {
  if (transposes) return action(amp::transposed(matrix));
  action(matrix);
}

struct product_case {
  int rows;
  int columns;  // Of the result. A matrix times a vector ignores this.
  int terms;
  double alpha = 1;
  double beta = 0;  // If it is zero, the output starts as NaNs.
};

template <class T, class Gemm>
void check_gemm(Gemm gemm, product_case given, bool transposes_a = false, bool transposes_b = false) {
  const int m = given.rows, n = given.columns, k = given.terms;
  const auto alpha = static_cast<T>(given.alpha), beta = static_cast<T>(given.beta);
  CAPTURE(sizeof(T), m, n, k, alpha, beta, transposes_a, transposes_b);
  bordered<T> a(transposes_a ? k : m, transposes_a ? m : k, 1), b(transposes_b ? n : k, transposes_b ? k : n, 2);
  bordered<T> c(m, n, 3, beta == 0), expected(m, n, 3);
  blas_for<T>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, blas_transposition(transposes_a),
                                        blas_transposition(transposes_b), m, n, k, alpha, a.first(), a.pitch(),
                                        b.first(), b.pitch(), beta, expected.first(), expected.pitch());
  with_transposition(a.view(), transposes_a, [&](const auto& left) {
    with_transposition(b.view(), transposes_b, [&](const auto& right) { gemm(left, right, c.view(), alpha, beta); });
  });
  CHECK(c.is_near(expected, k));
}

template <class T, class Gemv>
void check_gemv(Gemv gemv, product_case given, bool transposes) {
  const int m = given.rows, k = given.terms;
  const auto alpha = static_cast<T>(given.alpha), beta = static_cast<T>(given.beta);
  CAPTURE(sizeof(T), m, k, alpha, beta, transposes);
  bordered<T> a(transposes ? k : m, transposes ? m : k, 1), x(1, k, 2), y(1, m, 3, beta == 0), expected(1, m, 3);
  // With no terms, BLAS's gemv leaves its output unscaled, and its gemm does not.
  blas_for<T>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, blas_transposition(transposes), CblasNoTrans, m, 1, k, alpha,
                                        a.first(), a.pitch(), x.first(), 1, beta, expected.first(), 1);
  with_transposition(a.view(), transposes,
                     [&](const auto& left) { gemv(left, x.first_row(), y.first_row(), alpha, beta); });
  CHECK(y.is_near(expected, k));
}

template <class T, class Axpy, class Dot>
void check_axpy_and_dot(Axpy axpy, Dot dot, int size) {
  CAPTURE(sizeof(T), size);
  bordered<T> x(1, size, 1), y(1, size, 2), expected(1, size, 2);
  long double product = 0;  // In pieces, since OpenBLAS's own error over 2^24 terms would exceed the bound.
  for (int done = 0; done < size; done += 4096)
    product +=
        blas_for<T>(cblas_dsdot, cblas_ddot)(std::min(4096, size - done), x.first() + done, 1, y.first() + done, 1);
  CHECK(std::abs(dot(x.first_row(), y.first_row()) - product) <= bordered<T>::rounding_bound(size));
  blas_for<T>(cblas_saxpy, cblas_daxpy)(size, T{-1.5}, x.first(), 1, expected.first(), 1);
  axpy(T{-1.5}, x.first_row(), y.first_row());
  CHECK(y.is_near(expected, 1));
}
