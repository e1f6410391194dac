// Finds which statements may be run speculatively, that is, where the kernel as written would have skipped them, and
// what that costs. Passes ask before they move a statement out of a branch or a loop, or run it for idle lanes.
//
//   if (c) r = x * y + 1;     may become   r = c ? x * y + 1 : r
//   if (c) r = int(f);        may become   r = c ? int(c ? f : 0) : r
//   if (c) r = n / d;         stays, since the division may trap
//   if (c) r = a[i];          stays, since the index may be out of bounds
//
// It assumes that every other pure operation is harmless on any operands, as long as its result is then ignored:
// floating-point operations do not trap, a shift takes its count modulo the width, and an overflow spoils only the
// value that overflows.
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

// Whether a statement converts a floating-point number to an integer, which is undefined if the number is out of range.
// A driver that can work out the operand may then drop whatever depends on the result, even through an `&` with false.
// So wherever the kernel would have skipped such a conversion, its operand must be replaced by zero.
inline bool truncates_to_integer(const ir::kernel& kernel, const statement& each) {
  return each.op == operation::convert && ir::is_floating(kernel.values[each.operands[0]].element) &&
         ir::is_integer(kernel.values[each.result].element);
}

// Whether no integer division by this statement's result can trap: it is a constant, and neither 0 nor -1.
inline bool is_safe_divisor(const statement& divisor) {
  return divisor.op == operation::constant && divisor.immediate != 0 && divisor.immediate != ~std::uint64_t{0};
}

// Roughly how many instructions a statement takes. One that is unsafe to speculate costs more than any budget.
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

// The most that may be spent on speculation to save one branch.
inline constexpr std::size_t speculation_budget = 16;

// Appends, with no branch around them, pure statements that the kernel ran only where `condition` had the value
// `holds`. Elsewhere, their conversions to integers are given zero.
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
