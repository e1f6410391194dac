// The rows or the columns of a matrix, as a batch of signals. Every transform is of such a batch.
#pragma once

#include <complex>

#include "amp/algorithm/arguments.hpp"

namespace amp::detail::fourier {

enum class direction { forward, inverse };

template <class T>
struct batch {
  array_view<std::complex<T>, 2> matrix;
  bool in_columns;

  [[nodiscard]] int count() const { return matrix.extent[in_columns ? 1 : 0]; }
  [[nodiscard]] int length() const { return matrix.extent[in_columns ? 0 : 1]; }

  [[nodiscard]] batch part(int first, int signals) const {
    return {in_columns ? matrix.section(0, first, length(), signals) : matrix.section(first, 0, signals, length()),
            in_columns};
  }

  // As many signals, lying the same way, whose first contents do not matter.
  [[nodiscard]] batch scratch(const accelerator_view& place, int points) const {
    const extent<2> shape = in_columns ? extent<2>(points, count()) : extent<2>(count(), points);
    return {algorithms::scratch<std::complex<T>>(place, shape), in_columns};
  }

  // In a kernel, which then serves rows and columns alike.
  [[nodiscard]] val<std::complex<T>*> address(const val<int>& signal, const val<int>& point) const {
    const val<bool> is_column = as_argument(in_columns);
    return &matrix(amp::select(is_column, point, signal), amp::select(is_column, signal, point));
  }

  // In a kernel, the distance from one point of a signal to the next.
  [[nodiscard]] val<std::ptrdiff_t> step() const { return address(0, 1) - address(0, 0); }
};

}  // namespace amp::detail::fourier
