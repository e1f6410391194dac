// Divides vectors of 32-bit integers as doubles. CPUs have no vector instruction for the integers, so a driver would
// divide lane by lane.
//
//   q = a / b     ->     q = int(double(a) / double(b))
//   r = a % b     ->     r = a - int(double(a) / double(b)) * b
//
// This is exact. A quotient that is not whole is at least 1 / |b| from the nearest whole number, and the division of
// the doubles is off by at most |a / b| * 2^-53, which is less than 2^-21 / |b|.
//
// What must hold:
// - The integers have 32 bits. A double cannot hold every integer of 64.
// - The device has doubles, and `make_divisions_safe` has run. A division by zero, or of INT_MIN by -1, would give a
//   double that the integer type cannot hold.
//
// Scalars are left alone, and so is a division by a constant, which a driver turns into a multiplication.
#pragma once

#include <vector>

#include "amp/analysis/speculation.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

inline void divide_vectors_as_doubles(ir::kernel& kernel) {
  std::vector<bool> is_constant(kernel.values.size());
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (each.op == operation::constant) is_constant[each.result] = true;
    if (each.op == operation::broadcast) is_constant[each.result] = is_constant[each.operands[0]];
    if (!divides_integers(kernel, each) || is_constant[each.operands[1]]) return false;
    const ir::type of = build.type_of(each.result);
    if (of.lanes == 1 || ir::size_of(of.element) != 4) return false;
    const value dividend = build.convert(scalar::float64, each.operands[0]);
    const value divisor = build.convert(scalar::float64, each.operands[1]);
    value result = build.convert(of.element, build.binary(operation::divide, dividend, divisor));
    if (each.op == operation::modulo) {
      const value multiple = build.binary(operation::multiply, result, each.operands[1]);
      result = build.binary(operation::subtract, each.operands[0], multiple);
    }
    define_as(build, each, result);
    return true;
  });
}

}  // namespace amp::detail::passes
