// `philox`: random numbers that are the same on every device and on the host.
//
// Normal draws use no built-in logarithm, root, sine or division, whose last bits differ between devices. They are made
// of multiplications and explicit `fma`s, which every device rounds alike and no compiler can contract further.
#pragma once

#include "amp/support/header_begin.inc"

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "amp/amp.hpp"

namespace amp {
namespace detail::random {

template <class X>
inline constexpr bool is_integer_val = false;
template <std::integral T>
inline constexpr bool is_integer_val<val<T>> = true;

template <class X>
concept counter = std::integral<X> || is_integer_val<X>;

template <class T>
concept real = std::same_as<T, float> || std::same_as<T, double>;

// A val<T> if any of Sources is a val, and otherwise a T.
template <class T, class... Sources>
using like = std::conditional_t<(std::is_arithmetic_v<Sources> && ...), T, val<T>>;

template <class T, class Source>
like<T, Source> to(const Source& source) {
  return static_cast<like<T, Source>>(source);
}

// The functions on real numbers, for X a T or a val<T>, to within a few units in the last place.
template <real T, class X>
struct portable_math {
  static constexpr bool is_single = std::same_as<T, float>;
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  using bits = std::conditional_t<is_single, std::int32_t, std::int64_t>;

  // For x in (0, 1], as 2 atanh((m - 1) / (m + 1)) of a mantissa m between the roots of a half and two.
  static X log(const X& x) {
    const auto exponent = (amp::bit_cast<bits>(x) - std::bit_cast<bits>(std::numbers::sqrt2_v<T> / 2)) >> fraction_bits;
    const X mantissa = amp::bit_cast<T>(amp::bit_cast<bits>(x) - exponent * (bits{1} << fraction_bits));
    const X divisor = mantissa + 1;
    X inverse = amp::fma(divisor, static_cast<T>(-0.2426), T{1});
    for (int step = 0; step < (is_single ? 3 : 4); ++step)
      inverse = amp::fma(amp::fma(-divisor, inverse, T{1}), inverse, inverse);
    const X ratio = (mantissa - 1) * inverse;
    X series = T{0};
    for (int power = is_single ? 9 : 21; power > 0; power -= 2)
      series = amp::fma(series, ratio * ratio, 2 / static_cast<T>(power));
    return amp::fma(to<T>(exponent), std::numbers::ln2_v<T>, ratio * series);
  }

  // For x of +0 or more. Negating and halving the exponent gives the inverse root to 9%, and Newton's method the rest.
  static X sqrt(const X& x) {
    constexpr bits one = std::bit_cast<bits>(T{1});
    X inverse = amp::bit_cast<T>(one + one / 2 - (amp::bit_cast<bits>(x) >> 1));
    for (int step = 0; step < (is_single ? 4 : 5); ++step)
      inverse = inverse * amp::fma(x * inverse * T{-0.5}, inverse, T{1.5});
    return x * inverse;
  }

  // For x within a quarter turn of zero.
  static X sin(const X& x) {
    X series = T{1};
    for (int power = is_single ? 13 : 21; power > 1; power -= 2)
      series = amp::fma(series * (x * x), -1 / static_cast<T>(power * (power - 1)), T{1});
    return x * series;
  }
};

// The leading bits of two words, as many as a T holds, as a whole number.
template <real T, class Word>
auto leading_bits(const Word& first, const Word& second) {
  if constexpr (std::same_as<T, float>) {
    return to<std::int32_t>(first >> 8);
  } else {
    return to<std::int64_t>(to<std::uint64_t>(first) << 21 | second >> 11);
  }
}

}  // namespace detail::random

/// The counter-based generator Philox 4x32-10. It has no state: a draw is a function of the seed, a position and a
/// stream, each of 64 bits. Give each draw a position or stream of its own, such as the work-item and the step.
/// A draw is a `val` if the position or the stream is one, and otherwise a plain number.
class philox {
 public:
  constexpr explicit philox(std::uint64_t seed) : seed_(seed) {}

  /// Four 32-bit words. The position is the low half of Philox's counter, and the stream the high half.
  template <detail::random::counter Position, detail::random::counter Stream = int>
  [[nodiscard]] auto bits(Position position, Stream stream = 0) const {
    using detail::random::to;
    using word = detail::random::like<std::uint32_t, Position, Stream>;
    using wide = detail::random::like<std::uint64_t, Position, Stream>;
    const auto low = [](const wide& both) { return to<std::uint32_t>(both); };
    const auto high = [](const wide& both) { return to<std::uint32_t>(both >> 32); };
    const auto where = static_cast<wide>(position);
    const auto which = static_cast<wide>(stream);
    wide seed = seed_;
    if constexpr (!std::integral<wide>) seed = as_argument(seed_);

    std::array<word, 4> words{low(where), high(where), low(which), high(which)};
    for (std::uint32_t round = 0; round < 10; ++round) {
      const wide first = words[0] * std::uint64_t{0xD2511F53};
      const wide second = words[2] * std::uint64_t{0xCD9E8D57};
      words[0] = high(second) ^ words[1] ^ (low(seed) + round * 0x9E3779B9U);
      words[1] = low(second);
      words[2] = high(first) ^ words[3] ^ (high(seed) + round * 0xBB67AE85U);
      words[3] = low(first);
    }
    return words;
  }

  /// Uniform in [0, 1), from the leading 24 or 53 of `bits(position, stream)`.
  template <detail::random::real T = float, detail::random::counter Position, detail::random::counter Stream = int>
  [[nodiscard]] detail::random::like<T, Position, Stream> uniform(Position position, Stream stream = 0) const {
    const auto words = bits(position, stream);
    return detail::random::to<T>(detail::random::leading_bits<T>(words[0], words[1])) * unit<T>;
  }

  /// Normal, with mean 0 and variance 1, and independent of the uniform draw at the same index.
  template <detail::random::real T = float, detail::random::counter Position, detail::random::counter Stream = int>
  [[nodiscard]] detail::random::like<T, Position, Stream> normal(Position position, Stream stream = 0) const {
    using detail::random::leading_bits, detail::random::to;
    using number = detail::random::like<T, Position, Stream>;
    using math = detail::random::portable_math<T, number>;
    const auto words = philox(seed_ ^ normal_key).bits(position, stream);

    // Box and Muller's method. The sine of half a turn has the distribution of the cosine of a whole one.
    number size;
    if constexpr (std::same_as<T, float>) {
      size = to<T>(words[0] | 1U) * 0x1p-32F;  // All 32 bits, for the sake of the tails.
    } else {
      size = to<T>(leading_bits<T>(words[0], words[1]) | 1) * unit<T>;
    }
    const number turn = amp::fma(to<T>(leading_bits<T>(words[2], words[3]) | 1), unit<T>, T{-0.5});
    return math::sqrt(amp::abs(2 * math::log(size))) * math::sin(turn * std::numbers::pi_v<T>);
  }

 private:
  template <class T>
  static constexpr T unit = std::numeric_limits<T>::epsilon() / 2;

  // Any bits would do that users are unlikely to flip between their own seeds. These are from the root of two.
  static constexpr std::uint64_t normal_key = 0x6A09E667F3BCC908;

  std::uint64_t seed_;
};

}  // namespace amp

#include "amp/support/header_end.inc"
