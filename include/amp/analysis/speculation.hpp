// Which statements may be run where the kernel would not have run them, and at what cost.
#pragma once

#include <cstddef>
#include <cstdint>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

inline bool divides_integers(const ir::kernel& kernel, const statement& each) {
  return (each.op == operation::divide || each.op == operation::modulo) &&
         ir::is_integer(kernel.values[each.result].element);
}

// Out of range, such a conversion is undefined. A driver that can work out the operand may then drop whatever depends
// on the result, even through an `&` with false. So where the kernel would not have run one, it must be given zero.
inline bool truncates_to_integer(const ir::kernel& kernel, const statement& each) {
  return each.op == operation::convert && ir::is_floating(kernel.values[each.operands[0]].element) &&
         ir::is_integer(kernel.values[each.result].element);
}

// Whether a division by what this statement defines cannot trap.
inline bool is_safe_divisor(const statement& divisor) {
  return divisor.op == operation::constant && divisor.immediate != 0 && divisor.immediate != ~std::uint64_t{0};
}

// Roughly the instructions that a pure statement takes. Anything that must not be run needlessly costs a great deal.
inline std::size_t speculation_cost(const ir::kernel& kernel, const statement& each) {
  constexpr std::size_t prohibitive = 1000;
  if (!ir::is_pure(each.op) || divides_integers(kernel, each)) return prohibitive;
  switch (each.op) {
    case operation::divide:
    case operation::sqrt:
      return 8;
    case operation::fabs:
    case operation::fma:
    case operation::fmax:
    case operation::fmin:
    case operation::floor:
      return 2;
    default:
      const ir::family kind = ir::family_of(each.op);
      return kind == ir::family::leaf ? 0 : kind == ir::family::math ? 40 : 1;
  }
}

inline constexpr std::size_t speculation_budget = 16;

// Appends pure statements that the kernel runs only where `condition` is `holds`.
inline void speculate(builder& build, region statements, value condition, bool holds) {
  for (statement& each : statements) {
    if (truncates_to_integer(build.kernel(), each)) {
      value& operand = each.operands[0];
      const value zero = build.constant(build.type_of(operand), 0);
      operand = holds ? build.select(condition, operand, zero) : build.select(condition, zero, operand);
    }
    build.append(std::move(each));
  }
}

}  // namespace amp::detail::passes
