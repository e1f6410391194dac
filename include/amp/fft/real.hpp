// Transforms of real signals. One of an even length is taken as a complex signal of half that length (untangle.hpp).
// One of an odd length is given imaginary parts of zero.
#pragma once

#include <complex>
#include <string>

#include "amp/algorithm/fill.hpp"
#include "amp/algorithm/inputs.hpp"
#include "amp/fft/complex.hpp"
#include "amp/fft/short_real_rows.hpp"
#include "amp/fft/untangle.hpp"

namespace amp::detail::fourier {

// Signals of no points may also have spectra of none.
template <int N>
void require_spectrum(const char* name, const extent<N>& signal, const extent<N>& spectrum) {
  extent<N> wanted = signal;
  wanted[N - 1] = signal[N - 1] / 2 + 1;
  if (spectrum != wanted && (signal[N - 1] > 0 || spectrum != signal))
    throw runtime_exception(std::string(name) + " needs a spectrum of the extent " + algorithms::shape_text(wanted) +
                            " for real data of the extent " + algorithms::shape_text(signal) + ", and was given " +
                            algorithms::shape_text(spectrum) + '.');
}

template <class T>
bool has_gaps(const array_view<T, 2>& rows) {
  return rows.extent[0] > 1 && window_of(rows).stride(0) != rows.extent[1];
}

// Rows of an even length with no gaps, as complex numbers.
template <class T>
auto in_pairs(const array_view<T, 2>& rows) {
  using point = const_like<T, std::complex<std::remove_const_t<T>>>;
  return rows.template reinterpret_as<point>().view_as(extent<2>(rows.extent[0], rows.extent[1] / 2));
}

// Here and below, the two matrices lie apart and are not empty.
template <class T>
void transform_even_rows(const accelerator_view& device_view, array_view<const T, 2> signals,
                         const array_view<std::complex<T>, 2>& spectra) {
  const int length = signals.extent[1];
  if (suits_short_real_rows<T>(device_view, length))
    return transform_short_real_rows<T>(device_view, length, signals, spectra);
  if (has_gaps(signals)) {
    const array_view<T, 2> dense = algorithms::scratch<T>(device_view, signals.extent);
    amp::copy(signals, dense);
    signals = dense;
  }
  const batch<T> packed{spectra.section(0, 0, spectra.extent[0], length / 2), false};
  transform_into(device_view, source_batch<T>{in_pairs(signals), false}, packed, direction::forward);
  untangle_rows<T>(device_view, packed.matrix, spectra, direction::forward);
}

template <class T>
void restore_even_rows(const accelerator_view& device_view, const array_view<const std::complex<T>, 2>& spectra,
                       const array_view<T, 2>& signals) {
  const int length = signals.extent[1];
  if (suits_short_real_rows<T>(device_view, length))
    return transform_short_real_rows<T>(device_view, length, spectra, signals);
  const array_view<T, 2> dense = has_gaps(signals) ? algorithms::scratch<T>(device_view, signals.extent) : signals;
  const batch<T> packed{in_pairs(dense), false};
  untangle_rows(device_view, spectra, packed.matrix, direction::inverse);
  transform_in_place(device_view, packed, direction::inverse);
  if (has_gaps(signals)) amp::copy(dense, signals);
}

template <class T>
void transform_odd_rows(const accelerator_view& device_view, const array_view<const T, 2>& signals,
                        const array_view<std::complex<T>, 2>& spectra) {
  const batch<T> whole{algorithms::scratch<std::complex<T>>(device_view, signals.extent), false};
  parallel_for_each(device_view, signals.extent,
                    [&](const index<2>& point) { whole.matrix[point] = complex_val<T>(signals[point]); });
  transform_in_place(device_view, whole, direction::forward);
  parallel_for_each(device_view, spectra.extent, [&](const index<2>& point) {
    const complex_val<T> computed = whole.matrix[point];
    spectra[point] = complex_val<T>(computed.real(), amp::select(point[1] == 0, T{0}, computed.imag()));
  });
}

template <class T>
void restore_odd_rows(const accelerator_view& device_view, const array_view<const std::complex<T>, 2>& spectra,
                      const array_view<T, 2>& signals) {
  const batch<T> whole{algorithms::scratch<std::complex<T>>(device_view, signals.extent), false};
  parallel_for_each(device_view, signals.extent, [&](const index<2>& point) {
    const val<int> k = point[1];
    const val<int> mirror = as_argument(signals.extent[1]) - k;
    const complex_val<T> given = spectra(point[0], amp::min(k, mirror));
    const val<T> imaginary = amp::select(k < mirror, given.imag(), -given.imag());
    whole.matrix[point] = complex_val<T>(given.real(), amp::select(k == 0, T{0}, imaginary));
  });
  transform_in_place(device_view, whole, direction::inverse);
  parallel_for_each(device_view, signals.extent,
                    [&](const index<2>& point) { signals[point] = whole.matrix[point].real(); });
}

template <class In, class T, int N>
void real_to_complex(const char* name, const In& in, const array_view<std::complex<T>, N>& out,
                     bool transforms_columns) {
  require_spectrum(name, in.get_extent(), out.extent);
  if (in.get_extent().size() == 0) return amp::fill(out, {});
  const accelerator_view device_view = algorithms::workplace_for(in, out);
  const array_view<const T, 2> signals = algorithms::apart_from(
      device_view, as_rows(algorithms::in_memory(device_view, in)), out, algorithms::sharing::none);
  const array_view<std::complex<T>, 2> spectra = as_rows(out);
  signals.extent[1] % 2 == 0 ? transform_even_rows(device_view, signals, spectra)
                             : transform_odd_rows(device_view, signals, spectra);
  if (transforms_columns) transform_in_place(device_view, batch<T>{spectra, true}, direction::forward);
}

template <class In, class T, int N>
void complex_to_real(const char* name, const In& in, const array_view<T, N>& out, bool transforms_columns) {
  require_spectrum(name, out.extent, in.get_extent());
  if (out.extent.size() == 0) return;
  const accelerator_view device_view = algorithms::workplace_for(in, out);
  array_view<const std::complex<T>, 2> spectra = as_rows(algorithms::in_memory(device_view, in));
  if (transforms_columns) {
    const batch<T> of_rows{algorithms::scratch<std::complex<T>>(device_view, spectra.extent), true};
    transform_into(device_view, source_batch<T>{spectra, true}, of_rows, direction::inverse);
    spectra = of_rows.matrix;
  }
  spectra = algorithms::apart_from(device_view, spectra, out, algorithms::sharing::none);
  const array_view<T, 2> signals = as_rows(out);
  signals.extent[1] % 2 == 0 ? restore_even_rows(device_view, spectra, signals)
                             : restore_odd_rows(device_view, spectra, signals);
}

}  // namespace amp::detail::fourier
