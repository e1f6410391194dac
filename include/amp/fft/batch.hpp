// The rows or the columns of a matrix, as a batch of signals. Every transform is of such a batch.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>

#include "amp/algorithm/arguments.hpp"

namespace amp::detail::fourier {

enum class direction { forward, inverse };

// In a kernel, the factor for imaginary parts that conjugates them in the inverse transform.
template <class T>
val<T> sign_of(direction way) {
  return as_argument<T>(way == direction::forward ? 1 : -1);
}

template <class T>
T scale_of(direction way, int length) {
  return way == direction::forward ? 1 : static_cast<T>(1.0 / length);
}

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
  [[nodiscard]] batch scratch(const accelerator_view& device_view, int points) const {
    const extent<2> shape = in_columns ? extent<2>(points, count()) : extent<2>(count(), points);
    return {algorithms::scratch<std::complex<T>>(device_view, shape), in_columns};
  }
};

// A batch as a kernel sees it, which is the same for rows and for columns.
template <class T>
struct device_batch {
  explicit device_batch(const batch<T>& signals) : origin(&signals.matrix(val(0), 0)) {
    const val<int> second_row = as_argument(std::min(signals.matrix.extent[0] - 1, 1));
    const val<std::ptrdiff_t> pitch = &signals.matrix(second_row, 0) - origin;
    const val<bool> in_columns = as_argument(signals.in_columns);
    signal_step = amp::select(in_columns, 1, pitch);
    point_step = amp::select(in_columns, pitch, 1);
  }

  [[nodiscard]] val<std::ptrdiff_t> offset(const val<int>& signal, const val<int>& point) const {
    return signal * signal_step + point * point_step;
  }

  val<std::complex<T>*> origin;
  val<std::ptrdiff_t> signal_step;
  val<std::ptrdiff_t> point_step;
};

}  // namespace amp::detail::fourier
