// Takes the liberties that `amp::relaxed` allows. The tracer has marked the arithmetic that it recorded there.
//
//   t = a * b;  r = t + c;     ->     r = multiply_add(a, b, c)
//
// What must hold:
// - A product and a sum are fused only if both are marked. An `fma` is marked only by the library's own
//   `quick_fma`, and is split only if it is of floats and the device lacks one.
// - This runs before any pass that copies code, and fuses whether or not the product has other uses. Every copy that
//   later passes make of a statement then rounds alike.
// - Division is quick for a whole program or not at all, so one unmarked division or square root of floats forbids it.
#pragma once

#include <cstddef>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

inline bool is_relaxed(const statement& each) {
  return ir::can_be_relaxed(each.op) && each.immediate == ir::relaxed_precision;
}

inline bool allows_quick_division(const ir::kernel& kernel) {
  const auto divides = [&](const statement& each) {
    return (each.op == operation::divide || each.op == operation::sqrt) && each.immediate != ir::fast_precision &&
           kernel.values[each.result].element == scalar::float32;
  };
  return ir::contains(kernel.body, divides) &&
         !ir::contains(kernel.body, [&](const statement& each) { return divides(each) && !is_relaxed(each); });
}

// Also clears the marks.
inline void relax_arithmetic(ir::kernel& kernel, bool has_fma) {
  std::vector<std::vector<value>> factors(kernel.values.size());  // By value, if it is a marked product.
  rewrite(kernel, kernel.body, [&](builder& build, statement& each) {
    if (!is_relaxed(each)) return false;
    each.immediate = 0;
    if (each.op == operation::multiply) factors[each.result] = each.operands;
    if (each.op == operation::fma && !has_fma && build.type_of(each.result).element == scalar::float32)
      each.op = operation::multiply_add;
    if (each.op != operation::add && each.op != operation::subtract) return false;

    const std::size_t side = factors[each.operands[0]].empty() ? 1 : 0;
    std::vector<value> operands = factors[each.operands[side]];
    if (operands.empty()) return false;
    operands.push_back(each.operands[1 - side]);
    if (each.op == operation::subtract) {
      value& subtracted = side == 0 ? operands[2] : operands[0];
      subtracted = build.unary(operation::negate, subtracted);
    }
    each = {.op = operation::multiply_add, .result = each.result, .operands = operands};
    return false;
  });
}

}  // namespace amp::detail::passes
