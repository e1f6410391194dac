// `norm` and `unorm`: floats that are kept within [-1, 1] and [0, 1].
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "amp/lang/values/basic_math.hpp"

namespace amp {
namespace detail {

// The graphics types and their operators have a namespace of their own, so that no other expression meets them.
namespace vectors {
template <bool Signed>
class normalized;
}

template <bool Signed>
inline constexpr bool is_encoded_float<vectors::normalized<Signed>> = true;

// Real is float or a val of it. A NaN becomes zero.
template <bool Signed, class Real>
constexpr Real saturated(const Real& x) {
  if constexpr (Signed) {
    return amp::select(x > -1.0F, amp::min(x, 1.0F), amp::select(x <= -1.0F, -1.0F, 0.0F));
  } else {
    return amp::select(x > 0.0F, amp::min(x, 1.0F), 0.0F);
  }
}

template <bool Signed>
struct float_encoding<vectors::normalized<Signed>> {
  template <scalar_type As>
  static trace::temporary decode(val<vectors::normalized<Signed>>& owned) {
    val<float> real = amp::bit_cast<float>(val<std::uint32_t>(detail::take_as<vectors::normalized<Signed>>(owned)));
    return detail::take_as<As>(real);
  }

  template <scalar_type T>
  static trace::temporary encode(val<T>& owned) {
    val<std::uint32_t> bits = amp::bit_cast<std::uint32_t>(detail::saturated<Signed>(detail::consume<float>(owned)));
    return detail::take_as<std::uint32_t>(bits);
  }
};

namespace vectors {

template <bool Signed>
class normalized {
 public:
  constexpr normalized() = default;

  /// Clamps. Only `unorm` to `norm`, which loses nothing, is implicit.
  template <number Plain>
  constexpr explicit(!std::same_as<Plain, normalized<false>>) normalized(Plain plain)
      : value_(detail::saturated<Signed>(static_cast<float>(plain))) {}

  constexpr operator float() const { return value_; }

  constexpr normalized& operator++() { return *this = normalized(value_ + 1); }
  constexpr normalized& operator--() { return *this = normalized(value_ - 1); }

  constexpr normalized operator++(int) {
    const normalized old = *this;
    ++*this;
    return old;
  }

  constexpr normalized operator--(int) {
    const normalized old = *this;
    --*this;
    return old;
  }

 private:
  float value_ = 0;
};

// Arithmetic between two of these clamps, and is signed if either is. With any other number it is a float's.
// clang-format off
#define AMP_DETAIL_CLAMPING(symbol)                                                                                    \
  template <bool A, bool B>                                                                                            \
  constexpr normalized<A || B> operator symbol(normalized<A> a, normalized<B> b) {                                     \
    return normalized<A || B>(static_cast<float>(a) symbol static_cast<float>(b));                                     \
  }                                                                                                                    \
  template <bool A, bool B>                                                                                            \
  val<normalized<A || B>> operator symbol(val<normalized<A>> a, val<normalized<B>> b) {                                \
    return val<normalized<A || B>>(detail::consume<float>(a) symbol detail::consume<float>(b));                        \
  }                                                                                                                    \
  template <bool A, bool B>                                                                                            \
  val<normalized<A || B>> operator symbol(val<normalized<A>> a, normalized<B> b) {                                     \
    return val<normalized<A || B>>(detail::consume<float>(a) symbol static_cast<float>(b));                            \
  }                                                                                                                    \
  template <bool A, bool B>                                                                                            \
  val<normalized<A || B>> operator symbol(normalized<A> a, val<normalized<B>> b) {                                     \
    return val<normalized<A || B>>(static_cast<float>(a) symbol detail::consume<float>(b));                            \
  }                                                                                                                    \
  template <bool A, number B>                                                                                          \
  constexpr normalized<A>& operator symbol##=(normalized<A>& a, B b) {                                                 \
    return a = normalized<A>(static_cast<float>(a) symbol static_cast<promoted<float, B>>(b));                         \
  }
// clang-format on

AMP_DETAIL_CLAMPING(+)
AMP_DETAIL_CLAMPING(-)
AMP_DETAIL_CLAMPING(*)
AMP_DETAIL_CLAMPING(/)

#undef AMP_DETAIL_CLAMPING

template <bool Signed>
requires Signed constexpr normalized<Signed> operator-(normalized<Signed> a) {
  return normalized<Signed>(-static_cast<float>(a));
}

template <bool Signed>
requires Signed val<normalized<Signed>>
operator-(val<normalized<Signed>> a) { return val<normalized<Signed>>(-detail::consume<float>(a)); }

}  // namespace vectors
}  // namespace detail

namespace graphics {

/// A float within [-1, 1], and zero by default. It is made by a cast, which clamps, and converts to `float`.
using norm = detail::vectors::normalized<true>;

/// The same within [0, 1].
using unorm = detail::vectors::normalized<false>;

}  // namespace graphics
}  // namespace amp

/// Those of `float`, within the range.
template <bool Signed>
class std::numeric_limits<amp::detail::vectors::normalized<Signed>> : public std::numeric_limits<float> {
  using number = amp::detail::vectors::normalized<Signed>;

 public:
  static constexpr bool is_signed = Signed;
  static constexpr bool is_iec559 = false;
  static constexpr bool has_infinity = false;
  static constexpr bool has_quiet_NaN = false;
  static constexpr bool has_signaling_NaN = false;

  static constexpr number max() noexcept { return number(1.0F); }
  static constexpr number lowest() noexcept { return number(-1.0F); }
};
