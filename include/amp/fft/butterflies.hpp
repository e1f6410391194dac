// Transforms of 2, 3, 4, 5, 7 and 8 points as straight-line code, from which every longer one is made.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <numbers>

#include "amp/amp.hpp"
#include "amp/fft/roots.hpp"

namespace amp::detail::fourier {

template <class T>
using complex_val = std::complex<val<T>>;

template <class T, std::size_t Radix>
using points = std::array<complex_val<T>, Radix>;

// `a * b`, with two roundings fewer.
template <class T>
complex_val<T> fused_product(const complex_val<T>& a, const complex_val<T>& b) {
  return {quick_fma(a.real(), b.real(), -(a.imag() * b.imag())), quick_fma(a.real(), b.imag(), a.imag() * b.real())};
}

// `a * factor + b`.
template <class T>
complex_val<T> scale_and_add(const complex_val<T>& a, T factor, const complex_val<T>& b) {
  return {quick_fma(a.real(), factor, b.real()), quick_fma(a.imag(), factor, b.imag())};
}

// `a`, or its conjugate if `sign` is -1.
template <class T>
complex_val<T> with_sign(const complex_val<T>& a, const val<T>& sign) {
  return {a.real(), a.imag() * sign};
}

// The same, times `scale`.
template <class T>
complex_val<T> with_sign(const complex_val<T>& a, const val<T>& sign, const val<T>& scale) {
  return {a.real() * scale, a.imag() * (scale * sign)};
}

// `-i * a`.
template <class T>
complex_val<T> turned_back(const complex_val<T>& a) {
  return {a.imag(), -a.real()};
}

template <class T>
points<T, 2> butterfly(const points<T, 2>& x) {
  return {x[0] + x[1], x[0] - x[1]};
}

template <class T>
points<T, 4> butterfly(const points<T, 4>& x) {
  const complex_val<T> even_sum = x[0] + x[2];
  const complex_val<T> even_difference = x[0] - x[2];
  const complex_val<T> odd_sum = x[1] + x[3];
  const complex_val<T> odd_difference = turned_back(x[1] - x[3]);
  return {even_sum + odd_sum, even_difference + odd_difference, even_sum - odd_sum, even_difference - odd_difference};
}

template <class T>
points<T, 8> butterfly(const points<T, 8>& x) {
  constexpr T half_root = std::numbers::sqrt2_v<T> / 2;
  const points<T, 4> even = butterfly(points<T, 4>{x[0], x[2], x[4], x[6]});
  const points<T, 4> odd = butterfly(points<T, 4>{x[1], x[3], x[5], x[7]});
  const complex_val<T> first = turned_back(odd[1]) + odd[1];
  const complex_val<T> second = turned_back(odd[2]);
  const complex_val<T> third = turned_back(odd[3]) - odd[3];
  return {even[0] + odd[0], scale_and_add(first, half_root, even[1]),
          even[2] + second, scale_and_add(third, half_root, even[3]),
          even[0] - odd[0], scale_and_add(first, -half_root, even[1]),
          even[2] - second, scale_and_add(third, -half_root, even[3])};
}

// Points j and Radix - j meet equal cosines and opposite sines, and so do the results k and Radix - k.
template <class T, std::size_t Radix>
requires(Radix % 2 == 1) points<T, Radix> butterfly(const points<T, Radix>& x) {
  constexpr std::size_t pairs = Radix / 2;
  static const auto roots = [] {
    std::array<std::complex<T>, Radix> all;
    for (int power = 0; std::complex<T> & each : all) each = root_of_unity(power++, Radix);
    return all;
  }();
  points<T, pairs> sums;
  points<T, pairs> differences;
  points<T, Radix> result{x[0]};
  for (std::size_t j = 1; j <= pairs; ++j) {
    sums[j - 1] = x[j] + x[Radix - j];
    differences[j - 1] = turned_back(x[Radix - j] - x[j]);
    result[0] += sums[j - 1];
  }
  for (std::size_t k = 1; k <= pairs; ++k) {
    complex_val<T> cosines = scale_and_add(sums[0], roots[k].real(), x[0]);
    complex_val<T> sines = differences[0] * roots[k].imag();
    for (std::size_t j = 2; j <= pairs; ++j) {
      cosines = scale_and_add(sums[j - 1], roots[j * k % Radix].real(), cosines);
      sines = scale_and_add(differences[j - 1], roots[j * k % Radix].imag(), sines);
    }
    result[k] = cosines + sines;
    result[Radix - k] = cosines - sines;
  }
  return result;
}

}  // namespace amp::detail::fourier
