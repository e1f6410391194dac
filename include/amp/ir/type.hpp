// The types of IR values, and how C++ types map to them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace amp::detail::ir {

// Integers come in pairs, signed first, in order of size.
enum class scalar : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

// Tracing produces one lane; only vectorisation makes more.
struct type {
  scalar element = scalar::int32;
  std::uint8_t lanes = 1;

  friend bool operator==(const type&, const type&) = default;
};

constexpr bool is_floating(scalar of) { return of == scalar::float32 || of == scalar::float64; }
constexpr bool is_integer(scalar of) { return of != scalar::boolean && !is_floating(of); }
constexpr bool is_signed_integer(scalar of) { return is_integer(of) && static_cast<int>(of) % 2 == 1; }

// Bytes in memory. A boolean takes one.
constexpr std::size_t size_of(scalar of) {
  if (is_integer(of)) return std::size_t{1} << ((static_cast<int>(of) - 1) / 2);
  return of == scalar::boolean ? 1 : of == scalar::float32 ? 4 : 8;
}

constexpr scalar integer_of(std::size_t size, bool is_signed) {
  const int pair = size == 1 ? 0 : size == 2 ? 1 : size == 4 ? 2 : 3;
  return static_cast<scalar>(2 * pair + (is_signed ? 1 : 2));
}

// The scalar that holds the arithmetic or enumeration type T.
template <class T>
constexpr scalar scalar_of() {
  if constexpr (std::is_enum_v<T>) {
    return scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return scalar::boolean;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? scalar::float32 : scalar::float64;
  } else {
    return integer_of(sizeof(T), std::is_signed_v<T>);
  }
}

// A constant is kept as 64 bits: a signed integer sign-extended, anything else zero-extended.
template <class T>
std::uint64_t to_bits(T plain) {
  if constexpr (std::is_enum_v<T>) {
    return to_bits(static_cast<std::underlying_type_t<T>>(plain));
  } else if constexpr (std::is_floating_point_v<T>) {
    std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits = 0;
    std::memcpy(&bits, &plain, sizeof bits);
    return bits;
  } else {
    return static_cast<std::uint64_t>(plain);
  }
}

template <class T>
T from_bits(std::uint64_t bits) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto word = static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(bits);
    T plain{};
    std::memcpy(&plain, &word, sizeof plain);
    return plain;
  } else {
    return static_cast<T>(bits);
  }
}

// Calls `action` with a zero of the C++ type that `of` stands for.
template <class Action>
decltype(auto) with_type(scalar of, Action action) {
  // clang-format off
  switch (of) {
    case scalar::boolean: return action(bool{});
    case scalar::int8: return action(std::int8_t{});
    case scalar::uint8: return action(std::uint8_t{});
    case scalar::int16: return action(std::int16_t{});
    case scalar::uint16: return action(std::uint16_t{});
    case scalar::int32: return action(std::int32_t{});
    case scalar::uint32: return action(std::uint32_t{});
    case scalar::int64: return action(std::int64_t{});
    case scalar::uint64: return action(std::uint64_t{});
    case scalar::float32: return action(float{});
    default: return action(double{});
  }
  // clang-format on
}

}  // namespace amp::detail::ir
