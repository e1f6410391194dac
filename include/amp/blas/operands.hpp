// What the linear algebra routines accept, and `transposed`.
#pragma once

#include <concepts>
#include <string>
#include <utility>

#include "amp/algorithm/inputs.hpp"

namespace amp {
namespace detail::linalg {

using namespace algorithms;

template <class T>
concept real = std::same_as<T, float> || std::same_as<T, double>;

// A matrix, or a batch of them, that is read either as it is stored or with its rows as columns. Stored is a read-only
// view or an expression.
template <class Stored>
struct oriented {
  using value_type = value_in<Stored>;
  static constexpr int rank = Stored::rank;

  template <input<rank> Data>
  requires std::convertible_to<const Data&, Stored> oriented(const Data& data, bool transposes = false)
      : stored(data), is_transposed(transposes) {}

  [[nodiscard]] int rows() const { return stored.get_extent()[is_transposed ? rank - 1 : rank - 2]; }
  [[nodiscard]] int columns() const { return stored.get_extent()[is_transposed ? rank - 2 : rank - 1]; }

  [[nodiscard]] extent<rank> shape() const {
    extent<rank> sides = stored.get_extent();
    if (is_transposed) std::swap(sides[rank - 2], sides[rank - 1]);
    return sides;
  }

  val<value_type> operator()(const val<int>& row, const val<int>& column) const {
    return is_transposed ? stored(column, row) : stored(row, column);
  }

  val<value_type> operator()(const val<int>& which, const val<int>& row, const val<int>& column) const {
    return is_transposed ? stored(which, column, row) : stored(which, row, column);
  }

  // The same numbers, where writing `out` cannot change them.
  template <class Out>
  [[nodiscard]] oriented apart_from(const accelerator_view& device_view, const Out& out) const {
    return {algorithms::apart_from(device_view, stored, out, sharing::none), is_transposed};
  }

  [[nodiscard]] oriented<input_view<Stored>> in_memory(const accelerator_view& device_view) const {
    return {algorithms::in_memory(device_view, stored), is_transposed};
  }

  [[nodiscard]] std::string text() const { return shape_text(shape()) + (is_transposed ? " as transposed" : ""); }

  Stored stored;
  bool is_transposed;
};

template <input Data>
oriented(const Data& data, bool = false) -> oriented<decltype(algorithms::as_input(data))>;

template <class T>
using matrix = oriented<array_view<const T, 2>>;

template <class T>
using matrices = oriented<array_view<const T, 3>>;

// An array, a view or an expression, perhaps transposed, with the same type of element as Other.
template <class Data, class Other, int Rank = rank_of<Other>>
concept factor_for = requires(const Data& data) {
  oriented(data);
}
&&rank_of<Data> == Rank&& std::same_as<value_in<Data>, value_in<Other>>;

// The same in two dimensions, and not an expression.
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

/// Marks an input matrix of `gemm` or `gemv`, or each of a batch, as transposed. It copies nothing.
template <detail::algorithms::input Matrix>
requires detail::linalg::real<detail::algorithms::value_in<Matrix>> &&(Matrix::rank == 2 || Matrix::rank == 3)
    [[nodiscard]] auto transposed(const Matrix& matrix) {
  return detail::linalg::oriented(matrix, true);
}

}  // namespace amp
