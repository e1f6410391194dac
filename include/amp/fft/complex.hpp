// Chooses the method for a batch of complex signals.
#pragma once

#include <algorithm>
#include <complex>

#include "amp/fft/bluestein.hpp"
#include "amp/fft/short_convolutions.hpp"
#include "amp/fft/stockham.hpp"

namespace amp::detail::fourier {

template <class T, int N>
array_view<T, 2> as_rows(const array_view<T, N>& data) {
  if constexpr (N == 1) {
    return data.view_as(extent<2>(1, data.extent[0]));
  } else {
    return data;
  }
}

// A part of the batch at a time, which bounds the scratch memory and keeps it in cache.
template <class Method, class T>
void transform_in_parts(const accelerator_view& device_view, const source_batch<T>& source, const batch<T>& data,
                        direction way) {
  constexpr int points_in_part = 1 << 22;
  constexpr int columns_in_part = 16;
  const int signals =
      std::min(data.count(), std::max(points_in_part / data.length(), data.in_columns ? columns_in_part : 1));
  const Method method(device_view, data.part(0, signals));
  for (int left = data.count(); left > 0; left -= signals) {
    const int first = data.count() - left, count = std::min(signals, left);
    method(source.part(first, count), data.part(first, count), way);
  }
}

template <class T>
void transform_into(const accelerator_view& device_view, const source_batch<T>& source, const batch<T>& data,
                    direction way) {
  if (data.matrix.extent.size() == 0) return;
  if (data.length() == 1) return bring_into(data, source);
  if (is_smooth(data.length())) return transform_in_parts<stockham<T>>(device_view, source, data, way);
  if (algorithms::takes_cpu_form(device_view) && !data.in_columns && row_plan<T>::suits(padded_length(data.length())))
    return convolve_short_rows(device_view, source.matrix, data.matrix, way);
  transform_in_parts<bluestein<T>>(device_view, source, data, way);
}

template <class T>
void transform_in_place(const accelerator_view& device_view, const batch<T>& data, direction way) {
  transform_into(device_view, data.read_only(), data, way);
}

template <class T>
void transform_each(const array_view<std::complex<T>, 2>& matrix, bool in_columns, direction way) {
  transform_in_place(algorithms::device_view_for(matrix), batch<T>{matrix, in_columns}, way);
}

// Along each dimension.
template <class T, int N>
void transform(const array_view<std::complex<T>, N>& data, direction way) {
  transform_each(as_rows(data), false, way);
  if constexpr (N == 2) transform_each(data, true, way);
}

}  // namespace amp::detail::fourier
