// Replaces a comparison by `true` where it holds for every work-item of every launch. That removes most bounds checks
// on tile memory and private arrays.
//
//   i = local_index + 64   (in a tile of 64)
//   ok = i < 128                                ->   ok = true
//
// One walk gives each integer an interval, from the constants and the tile's shape alone. What must hold:
// - A parameter, a load, a read of a variable and anything computed from a floating-point number may have any value of
//   its type.
// - So may a result that could have wrapped round, and a conversion that could have changed the value.
// - A selection may give either operand, unless its condition is settled.
// - The comparison holds for every pair of values from its two intervals.
#pragma once

#include <vector>

#include "amp/analysis/interval.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

class comparison_settler {
 public:
  explicit comparison_settler(ir::kernel& kernel) : kernel_(kernel), bounds_(kernel.values.size()) {}

  void run() {
    ir::for_each_statement(kernel_.body, [&](statement& each) {
      if (each.result == no_value || is_floating(each.result)) return;
      bounds_[each.result] = bounds_of(each);
      if (ir::family_of(each.op) == ir::family::comparison && is_true(each.result))
        each = {.op = operation::constant, .result = each.result, .immediate = 1};
    });
  }

 private:
  [[nodiscard]] bool is_floating(value of) const { return ir::is_floating(kernel_.values[of].element); }
  [[nodiscard]] bool is_true(value condition) const { return bounds_[condition].low == 1; }

  [[nodiscard]] interval bounds_of(const statement& each) const {
    const scalar type = kernel_.values[each.result].element;
    const interval unknown = all_of(type);
    if (each.op == operation::constant) return interval_of_bits(type, each.immediate);
    if (each.op == operation::local_index && each.immediate < kernel_.tile.size())
      return {0, static_cast<double>(kernel_.tile[each.immediate] - 1)};
    if (!ir::is_pure(each.op) || each.operands.empty() || is_floating(each.operands[0])) return unknown;

    const interval first = bounds_[each.operands[0]];
    if (each.op == operation::convert) return fitted_to(type, first);
    if (each.op == operation::select) {
      const interval if_true = bounds_[each.operands[1]];
      return is_true(each.operands[0]) ? if_true : if_true.hull(bounds_[each.operands[2]]);
    }
    if (each.operands.size() != 2) return unknown;
    const interval second = bounds_[each.operands[1]];
    if (ir::family_of(each.op) == ir::family::comparison)
      return always_holds(each.op, first, second) ? interval{1, 1} : unknown;
    return combine(each.op, type, first, second);
  }

  // Checks are made of `<` and `>=`, so no other comparison is tried.
  static bool always_holds(operation op, interval left, interval right) {
    if (!left.is_exact() || !right.is_exact()) return false;
    if (op == operation::less) return left.high < right.low;
    return op == operation::greater_equal && left.low >= right.high;
  }

  ir::kernel& kernel_;
  std::vector<interval> bounds_;  // By value.
};

inline void settle_comparisons(ir::kernel& kernel) { comparison_settler(kernel).run(); }

}  // namespace amp::detail::passes
