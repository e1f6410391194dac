// Divides vectors of 32-bit integers, for which CPUs have no instruction.
#pragma once

#include <vector>

#include "amp/analysis/speculation.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// The quotient of two doubles is close enough to truncate to the right one.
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
