// Discrete Fourier transforms of any length, of complex or real arrays and views. See docs/fft.md.
#pragma once

#include "amp/support/header_begin.inc"

#include <complex>
#include <concepts>

#include "amp/algorithm/inputs.hpp"
#include "amp/fft/complex.hpp"
#include "amp/fft/real.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::fourier {

// A writable array or view of std::complex<float> or std::complex<double>.
template <class Data, int Rank>
concept complex_data = algorithms::writable<Data, Rank> &&
    (std::same_as<algorithms::value_in<Data>, std::complex<float>> ||
     std::same_as<algorithms::value_in<Data>, std::complex<double>>);

template <class Data>
concept signal_or_image = complex_data<Data, 1> || complex_data<Data, 2>;

// A signal or a matrix of float or double.
template <class Data, int Rank = 0>
concept real_data = algorithms::input<Data, Rank> && algorithms::rank_of<Data>
<= 2 && (std::same_as<algorithms::value_in<Data>, float> || std::same_as<algorithms::value_in<Data>, double>);

// Has the rank of Real, and complex numbers of its precision.
template <class Data, class Real>
concept spectrum_of = algorithms::input<Data, algorithms::rank_of<Real>> &&
    std::same_as<algorithms::value_in<Data>, std::complex<algorithms::value_in<Real>>>;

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

namespace detail::no_adl {

/// Sets `spectrum` to the frequencies 0 to n / 2 of `fft` of a real signal of n points. The others are their
/// conjugates. A matrix gets the two-dimensional transform, of which the first n / 2 + 1 columns are kept. Extents that
/// do not fit throw `runtime_exception`.
template <detail::fourier::real_data Signal, detail::fourier::spectrum_of<Signal> Spectrum>
requires detail::algorithms::writable<Spectrum>
void real_fft(const Signal& signal, Spectrum&& spectrum) {
  detail::fourier::real_to_complex("real_fft", detail::algorithms::as_input(signal),
                                   detail::algorithms::as_view(spectrum), detail::algorithms::rank_of<Signal> == 2);
}

/// Undoes `real_fft`, and leaves `spectrum` as it is. The extent of `signal` gives n.
template <detail::fourier::real_data Signal, detail::fourier::spectrum_of<Signal> Spectrum>
requires detail::algorithms::writable<Signal>
void inverse_real_fft(const Spectrum& spectrum, Signal&& signal) {
  detail::fourier::complex_to_real("inverse_real_fft", detail::algorithms::as_input(spectrum),
                                   detail::algorithms::as_view(signal), detail::algorithms::rank_of<Signal> == 2);
}

/// `real_fft` of each row.
template <detail::fourier::real_data<2> Signals, detail::fourier::spectrum_of<Signals> Spectra>
requires detail::algorithms::writable<Spectra>
void real_fft_rows(const Signals& signals, Spectra&& spectra) {
  detail::fourier::real_to_complex("real_fft_rows", detail::algorithms::as_input(signals),
                                   detail::algorithms::as_view(spectra), false);
}

/// `inverse_real_fft` of each row.
template <detail::fourier::real_data<2> Signals, detail::fourier::spectrum_of<Signals> Spectra>
requires detail::algorithms::writable<Signals>
void inverse_real_fft_rows(const Spectra& spectra, Signals&& signals) {
  detail::fourier::complex_to_real("inverse_real_fft_rows", detail::algorithms::as_input(spectra),
                                   detail::algorithms::as_view(signals), false);
}

}  // namespace detail::no_adl
}  // namespace amp

#include "amp/support/header_end.inc"
