// The functions of <complex> for `std::complex<val<T>>`.
//
// They overload the standard's, so that `std::abs(z)` works as well as `abs(z)`. What the standard's own templates do
// with a part that is not a floating-point type is unspecified.
#pragma once

#include <complex>
#include <limits>
#include <numbers>

#include "amp/lang/math/complex.hpp"
#include "amp/lang/math/math_exact.hpp"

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

// An argument of exp, sinh or cosh, lowered until the function cannot overflow. The product of the function and a sine
// or a cosine may be finite although the function is not, and must be zero where the sine is.
template <class T>
class lowered_exponent {
 public:
  // Two steps are enough: past them, even a product with the least subnormal number overflows.
  explicit lowered_exponent(const val<T>& exponent) : rest_(exponent) {
    for (val<T>& factor : factors_) {
      const val<bool> is_high = rest_ > highest;
      factor = amp::select(is_high, exp_of_step, T{1});
      rest_ = amp::select(is_high, rest_ - step, rest_);
    }
    rest_ = amp::min(rest_, highest);
  }

  [[nodiscard]] const val<T>& rest() const { return rest_; }

  // `wave` times the function of the whole exponent, given the function of the rest.
  [[nodiscard]] val<T> times(const val<T>& wave, const val<T>& of_rest) const {
    return wave * of_rest * factors_[0] * factors_[1];
  }

  // A result that vanishes needs no angle, and that of a power may have overflowed.
  [[nodiscard]] complex_val<T> polar(const val<T>& of_rest, const val<T>& angle) const {
    const val<T> turn = amp::select(detail::both(of_rest == 0, !amp::isfinite(angle)), 0, angle);
    return {times(amp::cos(turn), of_rest), times(amp::sin(turn), of_rest)};
  }

 private:
  // What a step leaves is still so large that sinh and cosh are half of exp, to the last bit.
  static constexpr T highest = sizeof(T) == 4 ? 88 : 709;
  static constexpr T step = sizeof(T) == 4 ? 64 : 640;
  static constexpr T exp_of_step = static_cast<T>(sizeof(T) == 4 ? 6.235149080811617e27 : 8.881133903158873e277);

  val<T> rest_;
  val<T> factors_[2];
};

// The logarithm of |z|, which is finite even where |z| overflows, and accurate where that is subnormal or near 1.
template <class T>
val<T> log_of_magnitude(const complex_val<T>& z) {
  const val<T> x = amp::abs(z.real());
  const val<T> y = amp::abs(z.imag());
  const val<bool> is_steep = x < y;
  const val<T> larger = amp::select(is_steep, y, x);
  const val<T> ratio = amp::select(x == y, 1, amp::select(is_steep, x, y) / larger);
  return amp::log(larger) + amp::log1p(ratio * ratio) / 2;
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
  const amp::detail::lowered_exponent<T> exponent(z.real());
  return exponent.polar(amp::exp(exponent.rest()), z.imag());
}

template <class T>
amp::detail::complex_val<T> log(const amp::detail::complex_val<T>& z) {
  return {amp::detail::log_of_magnitude(z), std::arg(z)};
}

template <class T>
amp::detail::complex_val<T> log10(const amp::detail::complex_val<T>& z) {
  return std::log(z) * numbers::log10e_v<T>;
}

// The larger part of the root is found first, since its formula does not cancel.
template <class T>
amp::detail::complex_val<T> sqrt(const amp::detail::complex_val<T>& z) {
  using limits = numeric_limits<T>;
  // Scaling by the square of a power of two keeps |z| from overflowing, and from losing digits as a subnormal number.
  const amp::val<T> size = amp::max(amp::abs(z.real()), amp::abs(z.imag()));
  const amp::val<T> scale =
      amp::select(size > limits::max() / 4, T{0.5}, amp::select(size < 4 * limits::min(), 1 / limits::epsilon(), T{1}));
  const amp::detail::complex_val<T> scaled = z * (scale * scale);
  const amp::val<T> larger = amp::sqrt((std::abs(scaled) + amp::abs(scaled.real())) / 2) / scale;
  const amp::val<T> smaller = amp::select(larger == 0, 0, amp::abs(z.imag()) / (2 * larger));
  const amp::val<bool> right = z.real() >= 0;
  return {amp::select(right, larger, smaller), amp::copysign(amp::select(right, smaller, larger), z.imag())};
}

template <class T>
amp::detail::complex_val<T> pow(const amp::detail::complex_val<T>& base, const amp::detail::complex_val<T>& power) {
  using limits = numeric_limits<T>;
  // A power of zero has no angle unless it is 0 or 1, and no size either if its exponent is imaginary.
  const amp::val<T> unbounded = amp::select(power.real() < 0, limits::infinity(), limits::quiet_NaN());
  const amp::val<bool> is_one = power == 0;
  const amp::detail::complex_val<T> of_zero =
      amp::select(is_one | (power.real() > 0), amp::detail::complex_val<T>(is_one),
                  amp::detail::complex_val<T>(unbounded, limits::quiet_NaN()));
  return amp::select(base == 0, of_zero, std::exp(power * std::log(base)));
}

// The real `pow` is the more accurate. The logarithm serves where the base's size or the result's is out of range.
template <class T>
amp::detail::complex_val<T> pow(const amp::detail::complex_val<T>& base, const amp::val<T>& power) {
  const amp::val<T> size = std::abs(base);
  const amp::val<T> radius = amp::pow(size, power);
  const amp::val<bool> is_size_accurate = amp::isnormal(size) | (base.real() == 0) | (base.imag() == 0);
  const amp::val<bool> is_in_range = amp::detail::both(is_size_accurate, amp::isfinite(radius));
  const amp::detail::lowered_exponent<T> exponent(
      amp::select(is_in_range, 0, power * amp::detail::log_of_magnitude(base)));
  const amp::val<T> rest = amp::select(is_in_range, radius, amp::exp(exponent.rest()));
  return exponent.polar(rest, power * std::arg(base));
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
  if (power < 0) {
    const auto is_finite = [](const auto& z) {
      return amp::detail::both(amp::isfinite(z.real()), amp::isfinite(z.imag()));
    };
    const amp::detail::complex_val<T> divisor = std::pow(base, -(power + 1)) * base;
    const amp::val<bool> overflows = amp::detail::both(is_finite(base), !is_finite(divisor));
    return amp::select(overflows, amp::detail::complex_val<T>(0), 1 / divisor);
  }
  if (power < 2) return power == 0 ? amp::detail::complex_val<T>(1) : base;
  const amp::detail::complex_val<T> even = std::pow(base * base, power / 2);
  return power % 2 == 0 ? even : even * base;
}

template <class T>
amp::detail::complex_val<T> sinh(const amp::detail::complex_val<T>& z) {
  const amp::detail::lowered_exponent<T> exponent(amp::abs(z.real()));
  const amp::val<T> x = amp::copysign(exponent.rest(), z.real());
  return {exponent.times(amp::cos(z.imag()), amp::sinh(x)), exponent.times(amp::sin(z.imag()), amp::cosh(x))};
}

template <class T>
amp::detail::complex_val<T> cosh(const amp::detail::complex_val<T>& z) {
  const amp::detail::lowered_exponent<T> exponent(amp::abs(z.real()));
  const amp::val<T> x = amp::copysign(exponent.rest(), z.real());
  return {exponent.times(amp::cos(z.imag()), amp::cosh(x)), exponent.times(amp::sin(z.imag()), amp::sinh(x))};
}

// tanh(x + iy) = (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels.
template <class T>
amp::detail::complex_val<T> tanh(const amp::detail::complex_val<T>& z) {
  // Past this the real part is 1 or -1, and the imaginary part only decays.
  constexpr T flat = 20;
  const amp::val<T> x = amp::clamp(z.real(), -flat, flat);
  const amp::val<T> decay = amp::exp(-2 * amp::abs(z.real() - x));
  const amp::val<T> growth = amp::sinh(x);
  const amp::val<T> cosine = amp::cos(z.imag());
  const amp::val<T> divisor = growth * growth + cosine * cosine;
  return {growth * amp::sqrt(1 + growth * growth) / divisor, amp::sin(z.imag()) * cosine / divisor * decay};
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
