// `direct3d`: C++ AMP's functions from the HLSL shading language, for plain values and vals alike.
#pragma once

#include <numbers>
#include <type_traits>

#include "amp/lang/math/bits.hpp"
#include "amp/lang/math/math_exact.hpp"

namespace amp {
namespace detail {

template <class X>
concept word_or_val = whole_number_or_val<X> && sizeof(X) <= 4;

}  // namespace detail

namespace direct3d {

using amp::abs, amp::clamp;

/// How many bits are set.
template <detail::word_or_val X>
detail::result_for<unsigned, X> countbits(X x) {
  return static_cast<detail::result_for<unsigned, X>>(amp::popcount(detail::operand_as<unsigned, X>(x)));
}

/// The position of the highest set bit, or of the highest clear bit if x is negative. -1 if there is none.
template <detail::word_or_val X>
detail::result_for<int, X> firstbithigh(X x) {
  const auto word = detail::operand_as<detail::promoted<detail::plain_type<X>>, X>(x);
  if constexpr (std::is_signed_v<detail::plain_type<decltype(word)>>) {
    return 31 - amp::countl_zero(word ^ word >> 31);
  } else {
    return 31 - amp::countl_zero(word);
  }
}

/// The position of the lowest set bit, or -1 if there is none.
template <detail::word_or_val X>
detail::result_for<int, X> firstbitlow(X x) {
  const auto word = detail::operand_as<unsigned, X>(x);
  return 31 - amp::countl_zero(word & (0U - word));
}

/// The 32 bits in the opposite order.
template <detail::word_or_val X>
detail::result_for<unsigned, X> reversebits(X x) {
  auto word = detail::operand_as<unsigned, X>(x);
  unsigned mask = ~0U;
  for (int width = 16; width > 0; width /= 2) {
    mask ^= mask << width;
    word = (word >> width & mask) | (word & mask) << width;
  }
  return word;
}

// clang-format off
#define AMP_DETAIL_TYPED_EXTREME(name, which, type)                                                                    \
  template <detail::whole_number_or_val A, detail::whole_number_or_val B>                                              \
  auto name(A a, B b) { return amp::which(detail::operand_as<type, A>(a), detail::operand_as<type, B>(b)); }
// clang-format on

/// The least or greatest of two `int`s or two `unsigned`s.
AMP_DETAIL_TYPED_EXTREME(imin, min, int)
AMP_DETAIL_TYPED_EXTREME(imax, max, int)
AMP_DETAIL_TYPED_EXTREME(umin, min, unsigned)
AMP_DETAIL_TYPED_EXTREME(umax, max, unsigned)

#undef AMP_DETAIL_TYPED_EXTREME

/// `x * y + z`.
template <detail::number_or_val X, detail::number_or_val Y, detail::number_or_val Z, detail::nothing... None>
auto mad(X x, Y y, Z z, None... /*none*/) {
  return x * y + z;
}

/// -1, 0 or 1.
template <detail::number_or_val X, detail::nothing... None>
detail::result_for<int, X> sign(X x, None... /*none*/) {
  return (x > 0) - (x < 0);
}

/// An angle in degrees, in radians.
template <detail::number_or_val X, detail::nothing... None>
auto radians(X degrees, None... /*none*/) {
  using T = detail::fast_real<X>;
  return detail::operand_as<T, X>(degrees) * static_cast<T>(std::numbers::pi / 180);
}

/// `1 / x`, in floating point.
template <detail::number_or_val X, detail::nothing... None>
auto rcp(X x, None... /*none*/) {
  return 1 / detail::operand_as<detail::fast_real<X>, X>(x);
}

/// x clamped to [0, 1]. A NaN gives 0.
template <detail::number_or_val X, detail::nothing... None>
auto saturate(X x, None... /*none*/) {
  return amp::min(amp::max(0, detail::operand_as<detail::fast_real<X>, X>(x)), 1);
}

/// 0 below `edge`, and 1 from there on.
template <detail::number_or_val Edge, detail::number_or_val X, detail::nothing... None>
auto step(Edge edge, X x, None... /*none*/) {
  using T = detail::fast_real<Edge, X>;
  return amp::select(x >= edge, T{1}, T{0});
}

/// 0 below `low`, 1 above `high`, and a cubic between that is flat at both ends.
template <detail::number_or_val Low, detail::number_or_val High, detail::number_or_val X, detail::nothing... None>
auto smoothstep(Low low, High high, X x, None... /*none*/) {
  using T = detail::fast_real<Low, High, X>;
  const auto start = detail::operand_as<T, Low>(low);
  const auto t =
      direct3d::saturate((detail::operand_as<T, X>(x) - start) / (detail::operand_as<T, High>(high) - start));
  return t * t * (3 - 2 * t);
}

}  // namespace direct3d
}  // namespace amp
