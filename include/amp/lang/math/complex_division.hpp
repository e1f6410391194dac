// Divides complex numbers without a branch, so that nothing overflows or vanishes unless the quotient does.
#pragma once

#include <limits>

#include "amp/lang/values/basic_math.hpp"

namespace amp::detail {

template <class T>
struct complex_parts {
  val<T> real;
  val<T> imag;

  [[nodiscard]] val<T> larger_size() const { return amp::max(amp::abs(real), amp::abs(imag)); }
  [[nodiscard]] complex_parts times(const val<T>& factor) const { return {real * factor, imag * factor}; }

  [[nodiscard]] complex_parts divided_by_i_if(const val<bool>& condition) const {
    return {amp::select(condition, imag, real), amp::select(condition, -real, imag)};
  }
};

// Smith's method, for a divisor whose real part is the larger. No part may be over half the largest number.
template <class T>
complex_parts<T> smith_quotient(const complex_parts<T>& a, const complex_parts<T>& b) {
  // A ratio that might vanish is kept this many times too large, until it has been multiplied.
  constexpr auto boost = static_cast<T>(sizeof(T) == 4 ? 0x1p96 : 0x1p768);
  const val<T> boosted = b.imag * boost;
  const val<bool> is_boosted = amp::abs(boosted) < amp::abs(b.real);
  // A zero divisor gets a ratio of zero, so that it gives infinities with the sign of its real part.
  const val<bool> is_zero = b.real == 0;
  const val<T> ratio = amp::select(is_zero, b.imag, amp::select(is_boosted, boosted, b.imag) / b.real);
  const val<T> correction = amp::select(is_boosted, 1 / boost, T{1});

  const val<T> divisor = amp::select(is_zero, b.real, b.real + b.imag * ratio * correction);
  return {(a.real + a.imag * ratio * correction) / divisor, (a.imag - a.real * ratio * correction) / divisor};
}

template <class T>
complex_parts<T> complex_quotient(const complex_parts<T>& a, const complex_parts<T>& b) {
  using limits = std::numeric_limits<T>;
  const val<T> a_size = a.larger_size();
  const val<T> b_size = b.larger_size();

  // All the factors are powers of two. Small operands are raised together, away from the subnormal numbers, and a huge
  // one is halved.
  const val<T> raised = amp::select(amp::max(a_size, b_size) < 1, 1 / limits::min(), T{1});
  const val<T> a_halved = amp::select(a_size > limits::max() / 2, T{0.5}, T{1});
  const val<T> b_halved = amp::select(b_size > limits::max() / 2, T{0.5}, T{1});
  const val<T> restored = amp::select(a_size > limits::max() / 2, 2 * b_halved, b_halved);

  const val<bool> is_steep = amp::abs(b.real) < amp::abs(b.imag);
  const complex_parts<T> dividend = a.times(raised * a_halved).divided_by_i_if(is_steep);
  const complex_parts<T> divisor = b.times(raised * b_halved).divided_by_i_if(is_steep);
  return detail::smith_quotient(dividend, divisor).times(restored);
}

}  // namespace amp::detail
