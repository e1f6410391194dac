// The rows or the columns of a matrix, as a batch of signals. Every transform is of such a batch.
#pragma once

#include <complex>
#include <cstddef>

#include "amp/algorithm/arguments.hpp"

namespace amp::detail::fourier {

enum class direction { forward, inverse };

// The factor for imaginary parts that conjugates them in the inverse transform.
template <class T>
T sign_of(direction way) {
  return way == direction::forward ? 1 : -1;
}

template <class T>
T scale_of(direction way, int length) {
  return way == direction::forward ? 1 : static_cast<T>(1.0 / length);
}

// Point is a std::complex, which is const in a batch that is only read.
template <class Point>
struct batch_of {
  array_view<Point, 2> matrix;
  bool in_columns;

  [[nodiscard]] int count() const { return matrix.extent[in_columns ? 1 : 0]; }
  [[nodiscard]] int length() const { return matrix.extent[in_columns ? 0 : 1]; }
  [[nodiscard]] batch_of<const Point> read_only() const { return {matrix, in_columns}; }

  [[nodiscard]] batch_of part(int first, int signals) const {
    return {in_columns ? matrix.section(0, first, length(), signals) : matrix.section(first, 0, signals, length()),
            in_columns};
  }

  // As many signals, lying the same way, whose first contents do not matter.
  [[nodiscard]] batch_of scratch(const accelerator_view& device_view, int points) const {
    const extent<2> shape = in_columns ? extent<2>(points, count()) : extent<2>(count(), points);
    return {algorithms::scratch<Point>(device_view, shape), in_columns};
  }
};

template <class T>
using batch = batch_of<std::complex<T>>;

// What a transform reads. It is either the very batch that is written, or lies apart from that.
template <class T>
using source_batch = batch_of<const std::complex<T>>;

// For a method that works only in place.
template <class T>
void bring_into(const batch<T>& data, const source_batch<T>& source) {
  if (memory_footprint(source.matrix) != memory_footprint(data.matrix)) amp::copy(source.matrix, data.matrix);
}

// A batch as a kernel sees it, which is the same for rows and for columns.
template <class Point>
struct device_batch {
  // `second_row` is 1, or 0 if the matrix has only one.
  device_batch(const array_view<Point, 2>& matrix, const val<int>& second_row, const val<bool>& in_columns)
      : origin(&matrix(val(0), 0)) {
    const val<std::ptrdiff_t> pitch = &matrix(second_row, 0) - origin;
    signal_step = amp::select(in_columns, 1, pitch);
    point_step = amp::select(in_columns, pitch, 1);
  }

  [[nodiscard]] val<std::ptrdiff_t> offset(const val<int>& signal, const val<int>& point) const {
    return signal * signal_step + point * point_step;
  }

  val<Point*> origin;
  val<std::ptrdiff_t> signal_step;
  val<std::ptrdiff_t> point_step;
};

}  // namespace amp::detail::fourier
