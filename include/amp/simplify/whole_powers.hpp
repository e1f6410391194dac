// Computes a power by multiplications if its exponent is a whole number from 1 to 16, which is much quicker than `pow`.
//
//   pow(x, 3.0f)   ->   x * x * x
//   pow(x, y)      ->   y is such a number ? the same products, chosen by the bits of y : pow(x, y)
//
// What must hold:
// - The exponent is at most 16, so that the products stay within OpenCL's error bound for `pow`.
// - A result does not depend on whether the exponent was a literal, an argument or an element. The products round
//   differently from `pow`, so an exponent that is not a constant is tested as the kernel runs, and both ways multiply
//   in the same order.
// - That test converts no NaN or huge number to an integer, which would be undefined.
// - The kernel is not yet vectorised, since the test is a branch.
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

// Exponentiation by squaring, from the exponent's highest bit down.
inline value whole_power(builder& build, value base, unsigned exponent) {
  if (exponent == 1) return base;
  const value half = whole_power(build, base, exponent / 2);
  const value square = build.binary(operation::multiply, half, half);
  return exponent % 2 == 0 ? square : build.binary(operation::multiply, square, base);
}

// The same for an int32 exponent that is known only as the kernel runs. A bit that is zero multiplies by one, which is
// exact, so the result has the same bits as that of `whole_power`.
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

// Replaces a call of `pow` whose exponent is not a constant.
inline value whole_power_or_call(builder& build, const statement& call) {
  const value exponent = call.operands[1];
  const ir::type of = build.type_of(exponent);
  const value one = build.constant(of, 1);
  const value highest = build.constant(of, highest_whole_power);
  // Clamp the exponent before converting it. A NaN fails the first comparison, and so becomes one.
  value bounded = build.select(build.binary(operation::greater, exponent, one), exponent, one);
  bounded = build.select(build.binary(operation::less, bounded, highest), bounded, highest);
  const value whole = build.convert(scalar::int32, bounded);
  return build.choose(
      build.binary(operation::equal, build.convert(of.element, whole), exponent), of,
      [&] { return variable_whole_power(build, call.operands[0], whole); },
      [&] { return build.emit(operation::pow, of, call.operands, call.immediate); });
}

// The floating-point constant with these bits if it is a whole number from 1 to 16, and otherwise zero.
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
