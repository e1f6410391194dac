// Computes a power by multiplications if its exponent is a whole number from 1 to 16.
//
//   pow(x, 3.0f)   becomes   x * x * x
//   pow(x, y)      becomes   y is such a number ? the same products, chosen by its bits : pow(x, y)
//
// The products round differently from `pow`. An exponent that is not a constant is therefore tested as the kernel runs,
// so that a result does not depend on whether its exponent was a literal, an argument or an element.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// Each multiplication adds to the error, which must stay within 16 units in the last place.
inline constexpr unsigned highest_whole_power = 16;

inline value whole_power(builder& build, value base, unsigned exponent) {
  if (exponent == 1) return base;
  const value half = whole_power(build, base, exponent / 2);
  const value square = build.binary(operation::multiply, half, half);
  return exponent % 2 == 0 ? square : build.binary(operation::multiply, square, base);
}

// The products of `whole_power`, for an exponent that is an int32. Its leading zeros only multiply by one.
inline value variable_whole_power(builder& build, value base, value exponent) {
  const value one = build.constant(build.type_of(base), 1);
  const auto factor_for = [&](unsigned bit) {
    return build.select(build.with(operation::not_equal, build.with(operation::bit_and, exponent, bit), 0), base, one);
  };
  unsigned bit = std::bit_floor(highest_whole_power);
  value power = factor_for(bit);
  while ((bit /= 2) != 0) {
    const value square = build.binary(operation::multiply, power, power);
    power = build.binary(operation::multiply, square, factor_for(bit));
  }
  return power;
}

inline value whole_power_or_call(builder& build, const statement& call) {
  const value exponent = call.operands[1];
  const ir::type of = build.type_of(exponent);
  const value one = build.constant(of, 1);
  const value highest = build.constant(of, highest_whole_power);
  // Bounding comes first, since the conversion of a NaN or a huge number is undefined.
  value bounded = build.select(build.binary(operation::greater, exponent, one), exponent, one);
  bounded = build.select(build.binary(operation::less, bounded, highest), bounded, highest);
  const value whole = build.convert(scalar::int32, bounded);
  return build.choose(
      build.binary(operation::equal, build.convert(of.element, whole), exponent), of,
      [&] { return variable_whole_power(build, call.operands[0], whole); },
      [&] { return build.emit(operation::pow, of, call.operands, call.immediate); });
}

// For a floating-point constant: the number if it is one to multiply out, and otherwise zero.
inline unsigned whole_exponent(scalar of, std::uint64_t bits) {
  for (unsigned number = 1; number <= highest_whole_power; ++number) {
    if (bits == (of == scalar::float32 ? ir::to_bits(static_cast<float>(number)) : ir::to_bits(1.0 * number)))
      return number;
  }
  return 0;
}

// Returns whether anything changed.
inline bool expand_whole_powers(ir::kernel& kernel) {
  std::vector<std::optional<std::uint64_t>> constants(kernel.values.size());
  bool changed = false;
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (each.op == operation::constant) constants[each.result] = each.immediate;
    if (each.op != operation::pow) return false;
    const std::optional<std::uint64_t> bits = constants[each.operands[1]];
    const unsigned exponent = bits ? whole_exponent(build.type_of(each.result).element, *bits) : 0;
    if (bits && exponent == 0) return false;
    define_as(build, each, bits ? whole_power(build, each.operands[0], exponent) : whole_power_or_call(build, each));
    changed = true;
    return true;
  });
  return changed;
}

}  // namespace amp::detail::passes
