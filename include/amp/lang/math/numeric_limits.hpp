// `std::numeric_limits` for vals and for `half`. Without these, its primary template would give zero for every limit.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "amp/lang/math/half.hpp"
#include "amp/lang/memory/tile_static.hpp"

/// The limits of T, as plain values.
template <class T>
class std::numeric_limits<amp::val<T>> : public std::numeric_limits<T> {};

template <class T>
class std::numeric_limits<amp::tile_static<T>> : public std::numeric_limits<T> {};

// For a const type, libc++ 14 would otherwise convert each limit to that type.
template <class T>
class std::numeric_limits<const amp::val<T>> : public std::numeric_limits<T> {};

template <class T>
class std::numeric_limits<const amp::tile_static<T>> : public std::numeric_limits<T> {};

/// Those of IEEE 754's binary16. Whatever is not given here is as for `float`.
template <>
class std::numeric_limits<amp::half> : public std::numeric_limits<float> {
 public:
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr amp::half min() noexcept { return 0x1p-14F; }
  static constexpr amp::half max() noexcept { return 65504.0F; }
  static constexpr amp::half lowest() noexcept { return -65504.0F; }
  static constexpr amp::half epsilon() noexcept { return 0x1p-10F; }
  static constexpr amp::half round_error() noexcept { return 0.5F; }
  static constexpr amp::half denorm_min() noexcept { return 0x1p-24F; }
  static constexpr amp::half infinity() noexcept { return numeric_limits<float>::infinity(); }
  static constexpr amp::half quiet_NaN() noexcept { return numeric_limits<float>::quiet_NaN(); }
  static constexpr amp::half signaling_NaN() noexcept { return std::bit_cast<amp::half>(std::uint16_t{0x7D00}); }
};
