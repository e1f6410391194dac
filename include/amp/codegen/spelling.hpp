// How types, constants and strings are written in OpenCL C. Nothing here depends on the locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "amp/ir/type.hpp"

namespace amp::detail::codegen {

inline constexpr std::string_view hexadecimal_digits = "0123456789abcdef";

// A vector of booleans is a mask: an int a lane, zero or all ones.
inline std::string type_name(ir::type of) {
  constexpr const char* names[] = {"bool", "char", "uchar", "short", "ushort", "int",
                                   "uint", "long", "ulong", "float", "double"};
  if (of.lanes == 1) return names[static_cast<std::size_t>(of.element)];
  return type_name({of.element == ir::scalar::boolean ? ir::scalar::int32 : of.element}) + std::to_string(of.lanes);
}

// OpenCL does not fix the size of a bool.
inline ir::type in_memory(ir::type of) {
  return {of.element == ir::scalar::boolean ? ir::scalar::uint8 : of.element, of.lanes};
}

inline std::string hexadecimal(std::uint64_t number, int digits) {
  std::string text;
  while (digits-- > 0) text += hexadecimal_digits[(number >> (4 * digits)) & 15U];
  return text;
}

// Decimal where a few digits are exact, and otherwise hexadecimal.
inline std::string floating_literal(ir::scalar of, std::uint64_t bits) {
  const bool single = of == ir::scalar::float32;
  const int fraction_bits = single ? 23 : 52;
  const int bias = single ? 127 : 1023;
  const std::uint64_t hidden_bit = std::uint64_t{1} << fraction_bits;
  const std::uint64_t fraction = bits & (hidden_bit - 1);
  const int exponent = (static_cast<int>(bits >> fraction_bits) & (2 * bias + 1)) - bias;
  const std::string sign = (bits >> (single ? 31 : 63)) != 0 ? "-" : "";
  const char* suffix = single ? "f" : "";

  if (exponent == -bias && fraction == 0) return sign + "0.0" + suffix;
  if (exponent == -bias || exponent > bias) {
    return single ? "as_float(0x" + hexadecimal(bits, 8) + "u)" : "as_double(0x" + hexadecimal(bits, 16) + "ul)";
  }
  const int point = fraction_bits - exponent;  // How many bits lie below the binary point.
  constexpr int most_decimals = 6;
  const std::uint64_t significand = hidden_bit | fraction;
  if (point >= 0 && exponent >= -most_decimals) {
    const std::uint64_t below_point = (std::uint64_t{1} << point) - 1;
    std::string text = sign + std::to_string(significand >> point) + '.';
    std::uint64_t rest = significand & below_point;
    for (int decimals = 0; decimals < most_decimals; ++decimals) {
      text += static_cast<char>('0' + (rest * 10 >> point));
      rest = rest * 10 & below_point;
      if (rest == 0) return text + suffix;
    }
  }
  std::string digits = single ? hexadecimal(fraction << 1U, 6) : hexadecimal(fraction, 13);
  while (digits.size() > 1 && digits.back() == '0') digits.pop_back();
  return sign + "0x1." + digits + 'p' + std::to_string(exponent) + suffix;
}

// An expression of exactly the given type, which binds at least as tightly as a cast.
inline std::string literal(ir::type of, std::uint64_t bits) {
  using ir::scalar;
  if (of.lanes > 1) {
    const bool is_mask = of.element == scalar::boolean;
    return '(' + type_name(of) + ")(" + (is_mask ? (bits != 0 ? "-1" : "0") : literal({of.element}, bits)) + ')';
  }
  if (of.element == scalar::boolean) return bits != 0 ? "true" : "false";
  if (ir::is_floating(of.element)) return floating_literal(of.element, bits);
  const std::size_t size = ir::size_of(of.element);
  const auto number = static_cast<std::int64_t>(bits);
  if (size < 4) return '(' + type_name(of) + ')' + std::to_string(number);
  const char* suffix = size == 8 ? "L" : "";
  if (!ir::is_signed_integer(of.element)) return std::to_string(bits) + 'U' + suffix;
  const bool is_lowest = bits == ~std::uint64_t{0} << (8 * size - 1);
  return is_lowest ? '(' + std::to_string(number + 1) + suffix + " - 1)" : std::to_string(number) + suffix;
}

inline std::string string_literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char each : text) {
    const auto code = static_cast<unsigned char>(each);
    if (each == '\n') {
      quoted += "\\n";
    } else if (each == '"' || each == '\\' || each == '?') {  // Two question marks could start a trigraph.
      quoted += {'\\', each};
    } else if (code < ' ' || code > '~') {
      quoted +=
          {'\\', hexadecimal_digits[code / 64U], hexadecimal_digits[code / 8U % 8U], hexadecimal_digits[code % 8U]};
    } else {
      quoted += each;
    }
  }
  return quoted + '"';
}

// A format for `printf` with `%f` for each `%lf`, and likewise for the other conversions of a double.
inline std::string without_long_floats(std::string format) {
  for (std::size_t at = format.find('%'); at != std::string::npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string::npos) break;
    if (format[at] == 'l' && format.find_first_of("fFeEgGaA", at) == at + 1) format.erase(at, 1);
  }
  return format;
}

}  // namespace amp::detail::codegen
