// The small square matrices, such as `float_3x3`, and their vals.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "amp/graphics/vector.hpp"

namespace amp {
namespace detail {
namespace vectors {

// N rows, each a short vector of N components of type C. With C a val, this is the base of `val<matrix<T, N>>`.
template <class C, int N>
class matrix {
  using row = vector_of<C, N>;

 public:
  using value_type = C;
  static constexpr int size = N;

  constexpr matrix() = default;

  /// Row by row. These take braces too: `float_2x2({1, 2}, {3, 4})`.
  constexpr matrix(const row& x, const row& y) requires(N == 2) : rows_{x, y} {}
  constexpr matrix(const row& x, const row& y, const row& z) requires(N == 3) : rows_{x, y, z} {}
  constexpr matrix(const row& x, const row& y, const row& z, const row& w) requires(N == 4) : rows_{x, y, z, w} {}

  template <number_or_val... Parts>
  requires(sizeof...(Parts) == N) matrix(Parts...)
  = delete;  // Give a vector for each row, or every element.

  /// One number for each element, in row-major order.
  template <castable_to<C>... Parts>
  requires(sizeof...(Parts) == N * N) constexpr matrix(Parts... parts)
      : matrix(generated{}, [&]<int Row>(lane<Row>) {
          return row(generated{}, [&]<int Column>(lane<Column>) {
            return static_cast<C>(vectors::nth<Row * N + Column>(parts...));
          });
        }) {
    vectors::drop_vals(parts...);
  }

  /// From a matrix of the same size. Another type of element needs a cast.
  template <castable_to<C> Other>
  constexpr explicit(!std::same_as<plain_type<Other>, plain_type<C>>) matrix(const matrix<Other, N>& source)
      : matrix(generated{}, [&](int at) { return row(source[at]); }) {}

  // Row r is `make(lane<r>())`.
  template <class Make>
  constexpr matrix(generated /*tag*/, Make make) : matrix(make, std::make_integer_sequence<int, N>()) {}

  [[nodiscard]] static constexpr result_for<matrix<plain_type<C>, N>, C> identity() {
    return {generated{}, [](int at) { return row(generated{}, [&](int column) { return C(column == at ? 1 : 0); }); }};
  }

  /// A row, by a plain number.
  constexpr row& operator[](int at) { return rows_[at]; }
  constexpr const row& operator[](int at) const { return rows_[at]; }

  /// An element, by plain numbers.
  constexpr C& operator()(int at, int column) { return element(rows_[at], column); }
  constexpr const C& operator()(int at, int column) const { return element(rows_[at], column); }

 private:
  template <class Make, int... Row>
  constexpr matrix(Make& make, std::integer_sequence<int, Row...> /*all*/) : rows_{make(lane<Row>())...} {}

  template <int From = 0, class Row>
  static constexpr auto& element(Row& of, int column) {
    if constexpr (From + 1 < N) {
      if (column != From) return element<From + 1>(of, column);
    }
    return vectors::member_of(of, lane<From>());
  }

  row rows_[static_cast<std::size_t>(N)]{};
};

}  // namespace vectors

template <class T, int N>
struct structure<vectors::matrix<T, N>> {
  template <class Object, class Visit>
  static auto members(Object& object, Visit visit) {
    return [&]<int... Row>(std::integer_sequence<int, Row...>) { return visit(object[Row]...); }
    (std::make_integer_sequence<int, N>());
  }
};

}  // namespace detail

/// A matrix whose elements are vals. It has the constructors, members and operators of the plain matrix.
template <class T, int N>
class val<detail::vectors::matrix<T, N>> : public detail::vectors::matrix<val<T>, N> {
  using base = detail::vectors::matrix<val<T>, N>;

 public:
  using value_type = detail::vectors::matrix<T, N>;

  using base::base;
  val() = default;
  explicit val(detail::unrecorded tag)
      : base(detail::generated{}, [tag](int /*at*/) { return detail::vectors::vector_of<val<T>, N>(tag); }) {}

  /// The plain matrix. Inside a kernel this throws kernel_error, unless the val was made outside.
  [[nodiscard]] value_type value(detail::source_position where = detail::source_position::here()) const {
    return detail::peek_struct(*this, where);
  }
};

namespace graphics {

/// Packed in row-major order, and zero by default.
using float_2x2 = detail::vectors::matrix<float, 2>;
using float_3x3 = detail::vectors::matrix<float, 3>;
using float_4x4 = detail::vectors::matrix<float, 4>;
using double_2x2 = detail::vectors::matrix<double, 2>;
using double_3x3 = detail::vectors::matrix<double, 3>;
using double_4x4 = detail::vectors::matrix<double, 4>;

}  // namespace graphics
}  // namespace amp
