// `half`: a 16-bit floating-point type for storage.
//
// The conversions are written once, in integer operations, for plain values and vals alike. They need no extension
// and no subnormal floats, so every device gives the host's bits.
#pragma once

#include <cstdint>

#include "amp/lang/basic_math.hpp"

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

/// An IEEE 754 binary16 number. It converts to and from `float`, rounding to nearest even, and computes as a `float`.
class half {
 public:
  half() = default;

  template <class Plain>
  requires std::is_arithmetic_v<Plain>
  constexpr half(Plain plain)
      : bits_(static_cast<std::uint16_t>(
            detail::half_bits_from_float(std::bit_cast<std::uint32_t>(static_cast<float>(plain))))) {}

  constexpr operator float() const { return detail::float_from_half_bits<std::uint32_t>(bits_); }

  /// The sign, exponent and fraction. `amp::bit_cast<half>` goes the other way.
  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

 private:
  std::uint16_t bits_;
};

// A template, so that a program that never converts a val<half> does not compile these.
template <std::same_as<half> Half>
struct detail::float_encoding<Half> {
  template <scalar_type As>
  static trace::temporary decode(val<Half>& owned) {
    const val<std::uint32_t> bits(trace::take(std::addressof(owned), ir::scalar::uint16, ir::scalar::uint32));
    val<float> widened = detail::float_from_half_bits(bits);
    return detail::take_as<As>(widened);
  }

  template <scalar_type T>
  static trace::temporary encode(val<T>& owned) {
    const val<std::uint32_t> bits = amp::bit_cast<std::uint32_t>(detail::consume<float>(owned));
    val<std::uint32_t> narrowed = detail::half_bits_from_float(bits);
    return detail::take_as<std::uint16_t>(narrowed);
  }
};

}  // namespace amp
