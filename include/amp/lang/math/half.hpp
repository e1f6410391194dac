// `half`: a 16-bit floating-point type for storage.
//
// The conversions are written once, in integer operations, for plain values and vals alike. They need no extension
// and no subnormal floats, so every device gives the host's bits. A GPU gets the same from its own instructions.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

#include "amp/lang/values/basic_math.hpp"

namespace amp {
namespace detail {

inline constexpr std::uint32_t half_rebias = (127U - 15U) << 23;

// Word is std::uint32_t or a val of it.
template <class Word>
constexpr auto float_from_half_bits(const Word& bits) {
  const Word magnitude = bits & 0x7FFFU;
  const Word subnormal = amp::bit_cast<std::uint32_t>(result_for<float, Word>(magnitude) * 0x1p-24F);
  const Word other = (magnitude << 13) + amp::select(magnitude < 0x7C00U, half_rebias, 2 * half_rebias);
  return amp::bit_cast<float>(amp::select(magnitude < 0x400U, subnormal, other) | (bits & 0x8000U) << 16);
}

// An integer is not among these: one that a float cannot hold overflows a half however it is rounded.
template <class T>
concept more_precise_than_float = std::floating_point<T> && sizeof(T) > sizeof(float);

// The bits of a float that gives the same half as `exact`, a plain number or a val that is more precise than a float.
// The nearest float will not do, since it may be a tie between two halves where `exact` is not. So this rounds to odd:
// it cuts towards zero, and sets the last bit if anything was lost.
template <class Real>
constexpr auto float_bits_rounded_to_odd(const Real& exact) {
  const auto nearest = static_cast<result_for<float, Real>>(exact);
  const auto rounded = static_cast<Real>(nearest);
  const auto went_outwards = amp::select(exact < 0, rounded < exact, exact < rounded);
  const auto cut = amp::bit_cast<std::uint32_t>(nearest) - amp::select(went_outwards, 1U, 0U);
  return cut | amp::select(rounded != exact, 1U, 0U);
}

template <class Word>
constexpr Word half_bits_from_float(const Word& bits) {
  constexpr std::uint32_t smallest_normal = 0x38800000;
  constexpr std::uint32_t overflow = 0x47800000;
  const Word magnitude = bits & 0x7FFFFFFFU;
  // Floats just above 0.5 lie as far apart as subnormal halves, so the addition rounds.
  const Word subnormal =
      amp::bit_cast<std::uint32_t>(amp::bit_cast<float>(amp::min(magnitude, overflow)) + 0.5F) & 0x7FFU;
  const Word normal = (amp::min(magnitude, overflow) - half_rebias + 0xFFFU + (magnitude >> 13 & 1U)) >> 13;
  const Word number = amp::select(magnitude < smallest_normal, subnormal, normal);
  return amp::select(magnitude > 0x7F800000U, 0x7E00U, number) | (bits >> 16 & 0x8000U);
}

}  // namespace detail

/// An IEEE 754 binary16 number. Any number converts to the nearest one, with ties to even. It computes as a `float`.
class half {
 public:
  half() = default;

  template <class Plain>
  requires std::is_arithmetic_v<Plain>
  constexpr half(Plain plain) : bits_(static_cast<std::uint16_t>(detail::half_bits_from_float(float_bits(plain)))) {}

  constexpr operator float() const { return detail::float_from_half_bits<std::uint32_t>(bits_); }

  /// The sign, exponent and fraction. `amp::bit_cast<half>` goes the other way.
  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

 private:
  template <class Plain>
  static constexpr std::uint32_t float_bits(Plain plain) {
    const auto nearest = std::bit_cast<std::uint32_t>(static_cast<float>(plain));
    if constexpr (detail::more_precise_than_float<Plain>) {
      // Ordering a NaN would raise a floating-point exception, and is not a constant expression.
      const bool is_nan = (nearest & 0x7FFFFFFFU) > 0x7F800000U;
      if (!is_nan) return detail::float_bits_rounded_to_odd(plain);
    }
    return nearest;
  }

  std::uint16_t bits_;
};

// A template, so that a program that never converts a val<half> does not compile these.
template <std::same_as<half> Half>
struct detail::float_encoding<Half> {
  template <scalar_type As>
  static trace::temporary decode(val<Half>& owned) {
    val<std::uint32_t> bits(trace::take(std::addressof(owned), ir::scalar::uint16, ir::scalar::uint32));
    val<float> widened = detail::float_from_half_bits(bits);
    val<float> marked = marked_as_conversion(bits, widened);
    return detail::take_as<As>(marked);
  }

  template <scalar_type T>
  static trace::temporary encode(val<T>& owned) {
    val<std::uint32_t> bits = float_bits(owned);
    val<std::uint32_t> narrowed = detail::half_bits_from_float(bits);
    val<std::uint32_t> marked = marked_as_conversion(bits, narrowed);
    return detail::take_as<std::uint16_t>(marked);
  }

 private:
  // Uses up both operands.
  template <scalar_type T>
  static val<T> marked_as_conversion(val<std::uint32_t>& bits, val<T>& result) {
    const trace::temporary from = detail::take_as<std::uint32_t>(bits);
    return val<T>(trace::apply(ir::operation::half_conversion, ir::scalar_of<T>(), {from, detail::take_as<T>(result)}));
  }

  template <scalar_type T>
  static val<std::uint32_t> float_bits(val<T>& owned) {
    if constexpr (more_precise_than_float<T>) {
      return detail::float_bits_rounded_to_odd(detail::consume<T>(owned));
    } else {
      return amp::bit_cast<std::uint32_t>(detail::consume<float>(owned));
    }
  }
};

}  // namespace amp
