// The operators and functions of small matrices. They take plain operands and vals in any mix, and never branch.
#pragma once

#include <bit>
#include <concepts>
#include <iosfwd>
#include <utility>

#include "amp/graphics/matrix.hpp"
#include "amp/graphics/vector_functions.hpp"

namespace amp::detail::vectors {

template <class A, class B>
concept same_scalar = std::same_as<plain_type<A>, plain_type<B>>;

// A vector or swizzle that a `matrix<C, N>` can multiply.
template <class X, class C, int N>
concept column_for = vector_like<X> && suits<X, vector<plain_type<C>, N>>;

// The matrix whose row r is `make(lane<r>())`.
template <class Make, class Row = shape_of<decltype(std::declval<Make>()(lane<0>()))>>
constexpr result_for<matrix<typename Row::scalar, Row::size>, typename Row::component> from_rows(Make make) {
  return {generated{}, make};
}

/// The product with a column vector.
template <class C, int N, column_for<C, N> X>
constexpr auto operator*(const matrix<C, N>& m, const X& column) {
  return typename joint<vector_of<C, N>, X>::type(generated{}, [&](int at) { return vectors::dot(m[at], column); });
}

/// The product of a row vector with a matrix.
template <class C, int N, column_for<C, N> X>
constexpr auto operator*(const X& row, const matrix<C, N>& m) {
  return [&]<int... Row>(std::integer_sequence<int, Row...>) {
    return (... + (m[Row] * vectors::component_of(row, lane<Row>())));
  }
  (std::make_integer_sequence<int, N>());
}

template <class C, int N, column_for<C, N> X>
requires updatable_by<X, vector_of<C, N>>
constexpr X& operator*=(X& row, const matrix<C, N>& m) {
  row = row * m;
  return row;
}

template <class A, same_scalar<A> B, int N>
constexpr auto operator*(const matrix<A, N>& a, const matrix<B, N>& b) {
  return vectors::from_rows([&](int at) { return a[at] * b; });
}

template <class A, same_scalar<A> B, int N>
constexpr auto operator+(const matrix<A, N>& a, const matrix<B, N>& b) {
  return vectors::from_rows([&](int at) { return a[at] + b[at]; });
}

template <class A, same_scalar<A> B, int N>
constexpr auto operator-(const matrix<A, N>& a, const matrix<B, N>& b) {
  return vectors::from_rows([&](int at) { return a[at] - b[at]; });
}

template <class C, int N>
constexpr auto operator-(const matrix<C, N>& m) {
  return vectors::from_rows([&](int at) { return -m[at]; });
}

template <class C, int N, number_or_val Scalar>
constexpr auto operator*(const matrix<C, N>& m, const Scalar& factor) {
  return vectors::from_rows([&](int at) { return m[at] * factor; });
}

template <class C, int N, number_or_val Scalar>
constexpr auto operator*(const Scalar& factor, const matrix<C, N>& m) {
  return m * factor;
}

template <class C, int N, number_or_val Scalar>
constexpr auto operator/(const matrix<C, N>& m, const Scalar& divisor) {
  return vectors::from_rows([&](int at) { return m[at] / divisor; });
}

template <class C, int N>
void as_matrix(matrix<C, N>&);

// clang-format off
#define AMP_DETAIL_MATRIX_UPDATE(symbol)                                                                               \
  template <class Matrix, class X>                                                                                     \
  requires requires(Matrix& m, const X& x) { vectors::as_matrix(m); m = m symbol x; }                                  \
  constexpr Matrix& operator symbol##=(Matrix& m, const X& x) { return m = m symbol x; }
// clang-format on

AMP_DETAIL_MATRIX_UPDATE(+)
AMP_DETAIL_MATRIX_UPDATE(-)
AMP_DETAIL_MATRIX_UPDATE(*)
AMP_DETAIL_MATRIX_UPDATE(/)

#undef AMP_DETAIL_MATRIX_UPDATE

/// Whether all elements are equal: a `bool`, or a `val<bool>` that is made without a branch.
template <class A, same_scalar<A> B, int N>
constexpr result_for<bool, A, B> operator==(const matrix<A, N>& a, const matrix<B, N>& b) {
  result_for<bool, A, B> same = true;
  for_each_lane<N>([&](int at) { same = amp::select(a[at] == b[at], same, false); });
  return same;
}

template <class A, same_scalar<A> B, int N>
constexpr result_for<bool, A, B> operator!=(const matrix<A, N>& a, const matrix<B, N>& b) {
  return !(a == b);
}

/// Prints "((1, 2), (3, 4))".
template <class Char, class Traits, std::floating_point T, int N>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const matrix<T, N>& printed) {
  for (int at = 0; at < N; ++at) out << (at == 0 ? "(" : ", ") << printed[at];
  return out << ")";
}

template <class C, int N>
constexpr auto transpose(const matrix<C, N>& m) {
  return vectors::from_rows(
      [&](int at) { return vector_of<C, N>(generated{}, [&](int column) { return m(column, at); }); });
}

// The determinant of the rows and columns whose bits are set, by expansion along the first of those rows. `Left` has
// the columns whose terms are still to come, with alternating signs.
template <unsigned Rows, unsigned Columns, unsigned Left = Columns, class C, int N>
constexpr C expansion(const matrix<C, N>& m) {
  constexpr int row = std::countr_zero(Rows);
  constexpr int column = std::countr_zero(Left);
  constexpr unsigned its_bit = 1U << column;
  if constexpr (Columns == its_bit) {
    return m(row, column);
  } else if constexpr (Left == its_bit) {
    return m(row, column) * vectors::expansion<Rows ^ (1U << row), Columns ^ its_bit>(m);
  } else {
    return vectors::expansion<Rows, Columns, its_bit>(m) - vectors::expansion<Rows, Columns, Left ^ its_bit>(m);
  }
}

template <int Row, int Column, class C, int N>
constexpr C cofactor(const matrix<C, N>& m) {
  constexpr unsigned all = (1U << N) - 1;
  const C rest = vectors::expansion<all ^ (1U << Row), all ^ (1U << Column)>(m);
  return (Row + Column) % 2 == 0 ? +rest : -rest;
}

template <class C, int N>
constexpr C determinant(const matrix<C, N>& m) {
  constexpr unsigned all = (1U << N) - 1;
  return vectors::expansion<all, all>(m);
}

/// By cofactors, with no pivoting. A singular matrix gives infinities or NaNs.
template <class C, int N>
constexpr auto inverse(const matrix<C, N>& m) {
  const auto adjugate = vectors::from_rows([&]<int Row>(lane<Row>) {
    return vector_of<C, N>(generated{}, [&]<int Column>(lane<Column>) { return vectors::cofactor<Column, Row>(m); });
  });
  return adjugate * (1 / vectors::determinant(m));
}

}  // namespace amp::detail::vectors
