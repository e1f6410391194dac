// Replaces a power whose exponent is a small whole constant by multiplications.
//
// They round differently from `pow`, so this must come before a kernel's body is copied: an exponent may be a constant
// in one copy alone, and a work-item's bits must not depend on the copy that runs it.
#pragma once

#include <cstdint>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/passes/builder.hpp"

namespace amp::detail::passes {

inline value whole_power(builder& build, value base, int exponent) {
  if (exponent == 1) return base;
  const value half = whole_power(build, base, exponent / 2);
  const value square = build.binary(operation::multiply, half, half);
  return exponent % 2 == 0 ? square : build.binary(operation::multiply, square, base);
}

// Returns whether there were any.
inline bool expand_whole_powers(ir::kernel& kernel) {
  // Each multiplication adds to the error, which must stay within 16 units in the last place.
  constexpr int highest = 16;
  std::vector<int> exponents(kernel.values.size());
  bool found = false;
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (each.op == operation::constant && ir::is_floating(build.type_of(each.result).element)) {
      const bool is_single = build.type_of(each.result).element == scalar::float32;
      for (int number = 1; number <= highest; ++number) {
        const std::uint64_t bits = is_single ? ir::to_bits(static_cast<float>(number)) : ir::to_bits(1.0 * number);
        if (bits == each.immediate) exponents[each.result] = number;
      }
    }
    if (each.op != operation::pow || exponents[each.operands[1]] == 0) return false;
    define_as(build, each, whole_power(build, each.operands[0], exponents[each.operands[1]]));
    found = true;
    return true;
  });
  return found;
}

}  // namespace amp::detail::passes
