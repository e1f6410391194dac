// Computes each index as a sum of 64-bit terms, with the constant last. Drivers do not assume that signed arithmetic
// never overflows, so without this they cannot step addresses through a loop or fold offsets into them.
//
//   in[row * width + (x + 1)]     becomes     in[((long)row * (long)width + (long)x) + 1]
//
// A sum, difference, product or conversion is redone in 64 bits only if it is exact (analysis/linear_expressions.hpp).
// Unsigned arithmetic, and a conversion that may lose bits, are computed as they were, and their result is a term.
#pragma once

#include <cstdint>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// Widens one index.
class index_widener {
 public:
  index_widener(builder& build, const linear_analysis& linear) : build_(build), walk_(linear, exactness::exact) {}

  value widen(value index) { return total(visit(index)); }

 private:
  struct sum {
    value terms = no_value;      // An int64, if there are any.
    std::uint64_t constant = 0;  // Unsigned, so that it may wrap as the index would.
  };

  value total(sum of) {
    return build_.with(operation::add, of.terms == no_value ? build_.int64(0) : of.terms, of.constant);
  }

  sum scaled(sum of, std::uint64_t factor) {
    return {of.terms == no_value ? no_value : build_.with(operation::multiply, of.terms, factor), of.constant * factor};
  }

  sum visit(value number) {
    const linear_step step = walk_.open(number);
    const auto combined = [&](operation op) {
      const sum left = visit(step.left);
      return combine(op, left, visit(step.right));
    };
    switch (step.op) {
      case linear_operation::constant:
        return {.constant = static_cast<std::uint64_t>(step.number)};
      case linear_operation::sum:
        return combined(operation::add);
      case linear_operation::difference:
        return combined(operation::subtract);
      case linear_operation::product:
        return combined(operation::multiply);
      case linear_operation::conversion:
        // There is no arithmetic in 8 or 16 bits to be found, and other statements may share the converted value.
        if (ir::size_of(build_.type_of(step.left).element) >= 4) return visit(step.left);
        break;
      default:
        break;
    }
    return {build_.convert(scalar::int64, number)};
  }

  sum combine(operation op, sum left, sum right) {
    if (op == operation::multiply) {
      if (left.terms == no_value) return scaled(right, left.constant);
      if (right.terms == no_value) return scaled(left, right.constant);
      const value factor = total(left);
      return {build_.binary(op, factor, total(right))};
    }
    const std::uint64_t constant =
        op == operation::add ? left.constant + right.constant : left.constant - right.constant;
    if (right.terms == no_value) return {left.terms, constant};
    return {build_.binary(op, left.terms == no_value ? build_.int64(0) : left.terms, right.terms), constant};
  }

  builder& build_;
  linear_walk walk_;
};

inline void widen_indices(ir::kernel& kernel) {
  const ir::kernel original = kernel;
  const linear_analysis linear(original);
  rewrite(kernel, kernel.body, [&](builder& build, statement& each) {
    if (ir::accesses_memory(each) && !ir::is_look_up(kernel, each))
      each.operands[0] = index_widener(build, linear).widen(each.operands[0]);
    return false;
  });
}

}  // namespace amp::detail::passes
