// Discrete Fourier transforms of any length, in place on arrays and views of `std::complex`. See docs/fft.md.
#pragma once

#include "amp/support/header_begin.inc"

#include <algorithm>
#include <complex>
#include <concepts>

#include "amp/algorithm/arguments.hpp"
#include "amp/fft/bluestein.hpp"
#include "amp/fft/stockham.hpp"

namespace amp {
namespace detail::fourier {

// A writable array or view of std::complex<float> or std::complex<double>.
template <class Data, int Rank>
concept complex_data = algorithms::writable<Data, Rank> &&
    (std::same_as<algorithms::value_in<Data>, std::complex<float>> ||
     std::same_as<algorithms::value_in<Data>, std::complex<double>>);

template <class Data>
concept signal_or_image = complex_data<Data, 1> || complex_data<Data, 2>;

// A part of the batch at a time, which bounds the scratch memory and keeps it in cache.
template <class Method, class T>
void transform_in_parts(const batch<T>& data, direction way) {
  constexpr int points_in_part = 1 << 22;
  constexpr int columns_in_part = 16;
  const int signals =
      std::min(data.count(), std::max(points_in_part / data.length(), data.in_columns ? columns_in_part : 1));
  const Method method(algorithms::device_view_for(data.matrix), data.part(0, signals));
  for (int left = data.count(); left > 0; left -= signals)
    method(data.part(data.count() - left, std::min(signals, left)), way);
}

template <class T>
void transform_each(const array_view<std::complex<T>, 2>& matrix, bool in_columns, direction way) {
  const batch<T> data{matrix, in_columns};
  if (data.count() == 0 || data.length() < 2) return;
  if (is_smooth(data.length())) return transform_in_parts<stockham<T>>(data, way);
  transform_in_parts<bluestein<T>>(data, way);
}

template <class T>
void transform(const array_view<std::complex<T>, 1>& signal, direction way) {
  transform_each(signal.view_as(extent<2>(1, signal.extent[0])), false, way);
}

template <class T>
void transform(const array_view<std::complex<T>, 2>& image, direction way) {
  transform_each(image, false, way);
  transform_each(image, true, way);
}

}  // namespace detail::fourier

/// Replaces x, of n points, by X[k] = the sum of x[j] exp(-2 pi i j k / n). A matrix gets the two-dimensional
/// transform.
template <detail::fourier::signal_or_image Data>
void fft(Data&& data) {
  detail::fourier::transform(detail::algorithms::as_view(data), detail::fourier::direction::forward);
}

/// Undoes `fft`: the exponent is positive, and the result is divided by the number of elements.
template <detail::fourier::signal_or_image Data>
void inverse_fft(Data&& data) {
  detail::fourier::transform(detail::algorithms::as_view(data), detail::fourier::direction::inverse);
}

/// `fft` of each row.
template <detail::fourier::complex_data<2> Matrix>
void fft_rows(Matrix&& matrix) {
  detail::fourier::transform_each(detail::algorithms::as_view(matrix), false, detail::fourier::direction::forward);
}

/// `inverse_fft` of each row.
template <detail::fourier::complex_data<2> Matrix>
void inverse_fft_rows(Matrix&& matrix) {
  detail::fourier::transform_each(detail::algorithms::as_view(matrix), false, detail::fourier::direction::inverse);
}

/// `fft` of each column.
template <detail::fourier::complex_data<2> Matrix>
void fft_columns(Matrix&& matrix) {
  detail::fourier::transform_each(detail::algorithms::as_view(matrix), true, detail::fourier::direction::forward);
}

/// `inverse_fft` of each column.
template <detail::fourier::complex_data<2> Matrix>
void inverse_fft_columns(Matrix&& matrix) {
  detail::fourier::transform_each(detail::algorithms::as_view(matrix), true, detail::fourier::direction::inverse);
}

}  // namespace amp

#include "amp/support/header_end.inc"
