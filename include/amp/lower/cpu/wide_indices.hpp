// Computes each scalar index as a sum of 64-bit terms, with the constant last. Drivers do not assume that signed
// arithmetic never overflows, so without this they cannot step addresses through a loop or fold offsets into them.
#pragma once

#include <cstdint>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

class index_widener {
 public:
  index_widener(builder& build, const std::vector<const statement*>& definitions)
      : build_(build), definitions_(definitions) {}

  value widen(value index) { return total(visit(index)); }

 private:
  struct sum {
    value terms = no_value;
    std::uint64_t constant = 0;
  };

  value total(sum of) {
    return build_.with(operation::add, of.terms == no_value ? build_.int64(0) : of.terms, of.constant);
  }

  sum scaled(sum of, std::uint64_t factor) {
    return {of.terms == no_value ? no_value : build_.with(operation::multiply, of.terms, factor), of.constant * factor};
  }

  [[nodiscard]] bool is_exact(value number) const { return ir::never_wraps(build_.type_of(number).element); }

  sum visit(value number) {
    const statement& each = *definitions_[number];
    if (each.op == operation::constant) return {.constant = each.immediate};
    if (--budget_ > 0 && is_exact(number)) {
      if (each.op == operation::add || each.op == operation::subtract || each.op == operation::multiply) {
        const sum left = visit(each.operands[0]);
        return combine(each.op, left, visit(each.operands[1]));
      }
      const bool keeps_value = build_.type_of(number).element == scalar::int64 || each.immediate == ir::value_fits;
      if (each.op == operation::convert && keeps_value && is_exact(each.operands[0])) return visit(each.operands[0]);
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
  const std::vector<const statement*>& definitions_;
  int budget_ = 64;  // Expressions share operands, so a walk without a bound could take exponential time.
};

inline void widen_indices(ir::kernel& kernel) {
  const ir::kernel original = kernel;
  const std::vector<const statement*> definitions = definitions_in(original);
  rewrite(kernel, kernel.body, [&](builder& build, statement& each) {
    if (ir::accesses_memory(each)) each.operands[0] = index_widener(build, definitions).widen(each.operands[0]);
    return false;
  });
}

}  // namespace amp::detail::passes
