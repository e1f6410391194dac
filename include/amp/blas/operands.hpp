// What the linear algebra routines accept, and `transposed`.
#pragma once

#include <concepts>
#include <string>

#include "amp/algorithm/inputs.hpp"

namespace amp {
namespace detail::linalg {

using namespace algorithms;

template <class T>
concept real = std::same_as<T, float> || std::same_as<T, double>;

// A matrix that is read either as it is stored, or with its rows as columns.
template <real T>
struct matrix {
  template <readable<2> Data>
  requires std::same_as<value_in<Data>, T> matrix(const Data& data, bool transposes = false)
      : stored(data), is_transposed(transposes) {}

  [[nodiscard]] int rows() const { return stored.extent[is_transposed ? 1 : 0]; }
  [[nodiscard]] int columns() const { return stored.extent[is_transposed ? 0 : 1]; }

  val<T> operator()(const val<int>& row, const val<int>& column) const {
    return is_transposed ? stored(column, row) : stored(row, column);
  }

  // The same numbers, where writing `out` cannot change them.
  template <class Out>
  [[nodiscard]] matrix apart_from(const accelerator_view& device_view, const Out& out) const {
    return {algorithms::apart_from(device_view, stored, out, sharing::none), is_transposed};
  }

  [[nodiscard]] std::string text() const {
    return shape_text(extent<2>(rows(), columns())) + (is_transposed ? " as transposed" : "");
  }

  array_view<const T, 2> stored;
  bool is_transposed;
};

// A matrix, perhaps transposed, with the same type of element as Other.
template <class Data, class Other>
concept matrix_like = std::convertible_to<const Data&, matrix<value_in<Other>>>;

template <class Data, class Other>
concept input_like = readable<Data, rank_of<Other>> && std::same_as<value_in<Data>, value_in<Other>>;

// The same, or an expression.
template <class Data, class Other>
concept fusable_like = input<Data, rank_of<Other>> && std::same_as<value_in<Data>, value_in<Other>>;

template <class Data, int Rank = 0>
concept real_input = readable<Data, Rank> && real<value_in<Data>>;

template <class Data, int Rank = 0>
concept real_output = writable<Data, Rank> && real<value_in<Data>>;

}  // namespace detail::linalg

/// Marks an input of `gemm` or `gemv` as transposed. It copies nothing.
template <detail::linalg::real_input<2> Matrix>
[[nodiscard]] auto transposed(const Matrix& matrix) {
  return detail::linalg::matrix<detail::algorithms::value_in<Matrix>>(matrix, true);
}

}  // namespace amp
