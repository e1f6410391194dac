// The functions of <complex> for `std::complex<val<T>>`.
//
// They overload the standard's, so that `std::abs(z)` works as well as `abs(z)`. What the standard's own templates do
// with a part that is not a floating-point type is unspecified.
#pragma once

#include <complex>
#include <numbers>

#include "amp/lang/complex.hpp"
#include "amp/lang/math_exact.hpp"

namespace amp::detail {

template <class T>
using complex_val = std::complex<val<T>>;

// z times i, and z divided by i.
template <class T>
complex_val<T> turn_left(const complex_val<T>& z) {
  return {-z.imag(), z.real()};
}

template <class T>
complex_val<T> turn_right(const complex_val<T>& z) {
  return {z.imag(), -z.real()};
}

}  // namespace amp::detail

namespace std {

template <class T>
amp::val<T> abs(const amp::detail::complex_val<T>& z) {
  return amp::hypot(z.real(), z.imag());
}

template <class T>
amp::val<T> arg(const amp::detail::complex_val<T>& z) {
  return amp::atan2(z.imag(), z.real());
}

template <class T>
amp::val<T> norm(const amp::detail::complex_val<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

template <class T>
amp::detail::complex_val<T> conj(const amp::detail::complex_val<T>& z) {
  return {z.real(), -z.imag()};
}

template <class T>
amp::detail::complex_val<T> polar(const amp::val<T>& radius, const amp::val<T>& angle) {
  return {radius * amp::cos(angle), radius * amp::sin(angle)};
}

template <class T, amp::detail::number Plain>
amp::detail::complex_val<T> polar(Plain radius, const amp::val<T>& angle) {
  return std::polar(amp::val<T>(radius), angle);
}

template <class T, amp::detail::number Plain>
amp::detail::complex_val<T> polar(const amp::val<T>& radius, Plain angle) {
  return std::polar(radius, amp::val<T>(angle));
}

template <class T>
amp::detail::complex_val<T> exp(const amp::detail::complex_val<T>& z) {
  return std::polar(amp::exp(z.real()), z.imag());
}

template <class T>
amp::detail::complex_val<T> log(const amp::detail::complex_val<T>& z) {
  return {amp::log(std::abs(z)), std::arg(z)};
}

template <class T>
amp::detail::complex_val<T> log10(const amp::detail::complex_val<T>& z) {
  return std::log(z) * numbers::log10e_v<T>;
}

// The larger part of the root is found first, since its formula does not cancel.
template <class T>
amp::detail::complex_val<T> sqrt(const amp::detail::complex_val<T>& z) {
  const amp::val<T> larger = amp::sqrt(std::abs(z) / 2 + amp::abs(z.real()) / 2);
  const amp::val<T> smaller = amp::select(larger == 0, 0, amp::abs(z.imag()) / (2 * larger));
  const amp::val<bool> right = z.real() >= 0;
  return {amp::select(right, larger, smaller), amp::copysign(amp::select(right, smaller, larger), z.imag())};
}

template <class T>
amp::detail::complex_val<T> pow(const amp::detail::complex_val<T>& base, const amp::detail::complex_val<T>& power) {
  return amp::select(base == 0, amp::detail::complex_val<T>(power == 0), std::exp(power * std::log(base)));
}

template <class T>
amp::detail::complex_val<T> pow(const amp::detail::complex_val<T>& base, const amp::val<T>& power) {
  return std::polar(amp::pow(std::abs(base), power), power * std::arg(base));
}

template <class T, amp::detail::other_real<T> Real>
amp::detail::complex_val<T> pow(const amp::detail::complex_val<T>& base, const Real& power) {
  return std::pow(base, amp::val<T>(power));
}

template <class T>
amp::detail::complex_val<T> pow(const amp::val<T>& base, const amp::detail::complex_val<T>& power) {
  return std::pow(amp::detail::complex_val<T>(base), power);
}

template <class T, amp::detail::other_real<T> Real>
amp::detail::complex_val<T> pow(const Real& base, const amp::detail::complex_val<T>& power) {
  return std::pow(amp::val<T>(base), power);
}

// A plain integer power multiplies, by repeated squaring.
template <class T>
amp::detail::complex_val<T> pow(const amp::detail::complex_val<T>& base, int power) {
  if (power < 0) return 1 / (std::pow(base, -(power + 1)) * base);
  if (power < 2) return power == 0 ? amp::detail::complex_val<T>(1) : base;
  const amp::detail::complex_val<T> even = std::pow(base * base, power / 2);
  return power % 2 == 0 ? even : even * base;
}

template <class T>
amp::detail::complex_val<T> sinh(const amp::detail::complex_val<T>& z) {
  return {amp::sinh(z.real()) * amp::cos(z.imag()), amp::cosh(z.real()) * amp::sin(z.imag())};
}

template <class T>
amp::detail::complex_val<T> cosh(const amp::detail::complex_val<T>& z) {
  return {amp::cosh(z.real()) * amp::cos(z.imag()), amp::sinh(z.real()) * amp::sin(z.imag())};
}

// By the addition formula, which unlike sinh / cosh does not overflow.
template <class T>
amp::detail::complex_val<T> tanh(const amp::detail::complex_val<T>& z) {
  const amp::detail::complex_val<T> parts(amp::tanh(z.real()), amp::tan(z.imag()));
  return parts / amp::detail::complex_val<T>(1, parts.real() * parts.imag());
}

template <class T>
amp::detail::complex_val<T> sin(const amp::detail::complex_val<T>& z) {
  return amp::detail::turn_right(std::sinh(amp::detail::turn_left(z)));
}

template <class T>
amp::detail::complex_val<T> cos(const amp::detail::complex_val<T>& z) {
  return std::cosh(amp::detail::turn_left(z));
}

template <class T>
amp::detail::complex_val<T> tan(const amp::detail::complex_val<T>& z) {
  return amp::detail::turn_right(std::tanh(amp::detail::turn_left(z)));
}

}  // namespace std
