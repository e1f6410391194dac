// Bounds on a kernel's integers at one point in it, for some work-items of a launch whose arguments are known.
//
//   %i: i32 = global_index[0]       [0, 99], for those work-items
//   %before: i32 = subtract %i %one
//   %inside: bool = greater %i %zero
//   branch %inside
//     ...                           here %i is in [1, 99], and %before in [0, 98]
//
// Only what conditions and variables have shown is stored. The rest is worked out from its operands when it is asked
// for, so a condition also narrows what was computed before it. Nothing is assumed about overflow, or about what memory
// holds. The client walks the kernel and reports the conditions, assignments and reads that it passes; see reach.hpp.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "amp/analysis/interval.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"

namespace amp::detail::passes {

// Some of the work-items of one launch.
struct work_items {
  const ir::kernel& kernel;
  std::span<const std::uint64_t> arguments;  // For each parameter.
  std::vector<interval> indices;             // Global, for each dimension. They cover whole tiles.
  std::vector<const statement*> definitions = definitions_in(kernel);
};

class known_bounds {
 public:
  explicit known_bounds(const work_items& items) : items_(&items) {}

  bool is_reached = true;  // False once the conditions so far are known to contradict each other.

  [[nodiscard]] interval of(value number) const {
    int budget = most_steps;
    return evaluate(number, budget);
  }

  // Learns that a condition is true, or that it is false.
  void assume(value condition, bool holds) {
    int budget = most_steps;
    assume(condition, holds, budget);
  }

  // Passes bounds into a variable at an `assign`, or out of it at a `read`.
  void follow(const statement& each) {
    const std::uint64_t variable = first_variable + each.immediate;
    if (!ir::is_integer(type_of(variable))) return;
    if (each.op == operation::assign) {
      facts_[variable] = of(each.operands[0]);
    } else {
      facts_[each.result] = stored(variable);
    }
  }

  // Where two paths through the kernel meet, keeps what holds on both.
  void join(const known_bounds& other) {
    if (!other.is_reached) return;
    if (!is_reached) return static_cast<void>(*this = other);
    std::erase_if(facts_, [&](const auto& fact) { return !other.facts_.contains(fact.first); });
    for (auto& [key, bounds] : facts_) bounds = bounds.hull(other.stored(key));
  }

  // Loosens the bounds that no longer hold after a turn of a loop, and says whether there were any. A bound first moves
  // only half way to the limit of its type. At the limit, adding a step to a counter could wrap, and its other bound
  // would be lost too.
  bool widen(const known_bounds& after_turn) {
    bool changed = false;
    for (auto& [key, bounds] : facts_) {
      const interval next = after_turn.stored(key);
      if (!after_turn.is_reached || bounds.contains(next)) continue;
      const interval all = all_of(type_of(key));
      const interval half = interval{std::ceil(all.low / 2), std::floor(all.high / 2)}.meet({-0x1p50, 0x1p50});
      if (next.low < bounds.low) bounds.low = next.low >= half.low ? half.low : all.low;
      if (next.high > bounds.high) bounds.high = next.high <= half.high ? half.high : all.high;
      changed = true;
    }
    return changed;
  }

  void forget_variable(std::uint64_t variable) { facts_.erase(first_variable + variable); }

 private:
  static constexpr int most_steps = 256;  // Expressions share operands, so a full walk could take exponential time.
  static constexpr std::uint64_t first_variable = std::uint64_t{1} << 32;

  [[nodiscard]] scalar type_of(std::uint64_t key) const {
    const ir::kernel& kernel = items_->kernel;
    return (key < first_variable ? kernel.values[key] : kernel.variables[key - first_variable].of).element;
  }

  [[nodiscard]] interval stored(std::uint64_t key) const {
    const auto found = facts_.find(key);
    return found != facts_.end() ? found->second : all_of(type_of(key));
  }

  // Combines what is stored with what the operands give. If the two contradict each other, this point is never reached,
  // and any answer will do.
  [[nodiscard]] interval evaluate(value number, int& budget) const {
    const interval known = stored(number);
    const statement& each = *items_->definitions[number];
    if (!ir::is_pure(each.op) || (--budget < 0 && !each.operands.empty())) return known;
    const interval both = known.meet(compute(each, budget));
    return both.empty() ? known : both;
  }

  [[nodiscard]] interval compute(const statement& each, int& budget) const {
    const scalar type = type_of(each.result);
    if (each.operands.empty()) return leaf(each, type);
    if (each.op == operation::select) return chosen(each, true, budget).hull(chosen(each, false, budget));
    if (!ir::is_integer(type) || ir::is_floating(type_of(each.operands[0]))) return all_of(type);
    const interval first = evaluate(each.operands[0], budget);
    if (each.op == operation::convert || each.op == operation::reinterpret) return fitted_to(type, first);
    if (each.op == operation::negate) return combine(operation::subtract, type, {0, 0}, first);
    if (each.operands.size() != 2) return all_of(type);
    return combine(each.op, type, first, evaluate(each.operands[1], budget));
  }

  [[nodiscard]] interval leaf(const statement& each, scalar type) const {
    if (each.op == operation::constant) return interval_of_bits(type, each.immediate);
    if (each.op == operation::parameter) return interval_of_bits(type, items_->arguments[each.immediate]);
    if (each.op == operation::global_index) return items_->indices[each.immediate];
    if (each.op != operation::local_index && each.op != operation::tile_index) return all_of(type);
    const double side = items_->kernel.tile[each.immediate];
    if (each.op == operation::local_index) return {0, side - 1};
    return intervals::quotient(items_->indices[each.immediate], {side, side});
  }

  // Bounds on one arm of a `select`, given that it is taken. If it never is, the other arm's bounds stand in.
  [[nodiscard]] interval chosen(const statement& select, bool holds, int& budget) const {
    known_bounds there = *this;
    there.assume(select.operands[0], holds, budget);
    return there.is_reached ? there.evaluate(select.operands[holds ? 1 : 2], budget)
                            : evaluate(select.operands[holds ? 2 : 1], budget);
  }

  void assume(value condition, bool holds, int& budget) {
    const statement& test = *items_->definitions[condition];
    if (--budget < 0) return;
    if (test.op == operation::constant || test.op == operation::parameter) {
      is_reached = is_reached && (leaf(test, scalar::boolean).low != 0) == holds;
    } else if (test.op == operation::logical_not) {
      assume(test.operands[0], !holds, budget);
    } else if (test.op == (holds ? operation::bit_and : operation::bit_or)) {
      for (const value operand : test.operands) assume(operand, holds, budget);
    } else if (test.op == operation::convert && !holds && ir::is_integer(type_of(test.operands[0]))) {
      narrow(test.operands[0], {0, 0}, budget);
    } else if (ir::family_of(test.op) == ir::family::comparison && ir::is_integer(type_of(test.operands[0]))) {
      compare(holds ? test.op : ir::opposite(test.op), test.operands[0], test.operands[1], budget);
    }
  }

  void compare(operation op, value left, value right, int& budget) {
    if (op == operation::greater) return compare(operation::less, right, left, budget);
    if (op == operation::greater_equal) return compare(operation::less_equal, right, left, budget);
    const interval a = evaluate(left, budget), b = evaluate(right, budget);
    if (op == operation::equal) {
      narrow(left, b, budget);
      narrow(right, a, budget);
    } else if (op == operation::not_equal) {
      narrow(left, without(a, b), budget);
      narrow(right, without(b, a), budget);
    } else {
      const double gap = op == operation::less ? 1 : 0;
      narrow(left, {a.low, b.high > interval::exact_limit ? b.high : b.high - gap}, budget);
      narrow(right, {a.low < -interval::exact_limit ? a.low : a.low + gap, b.high}, budget);
    }
  }

  // Bounds on a number in `all` that differs from one in `one`. Only an end of the interval can be taken off.
  static interval without(interval all, interval one) {
    if (!one.is_one_number()) return all;
    return {all.low == one.low ? all.low + 1 : all.low, all.high == one.high ? all.high - 1 : all.high};
  }

  // Learns that a number lies in `to`. That also bounds the operands of a conversion, a sum or a difference, unless it
  // may have wrapped.
  void narrow(value number, interval to, int& budget) {
    const interval before = evaluate(number, budget), now = before.meet(to);
    is_reached = is_reached && !now.empty();
    if (!is_reached || now.contains(before)) return;
    facts_[number] = now;
    const statement& each = *items_->definitions[number];
    const scalar type = type_of(number);
    if (each.op == operation::convert && ir::is_integer(type_of(each.operands[0]))) {
      const scalar from = type_of(each.operands[0]);
      const bool keeps_value = all_of(type).contains(evaluate(each.operands[0], budget));
      const bool is_one_to_one = ir::size_of(type) >= ir::size_of(from) && now.is_exact() && all_of(from).contains(now);
      if ((keeps_value && now.is_exact()) || is_one_to_one) narrow(each.operands[0], now, budget);
    } else if (each.op == operation::add || each.op == operation::subtract) {
      const interval a = evaluate(each.operands[0], budget), b = evaluate(each.operands[1], budget);
      const bool adds = each.op == operation::add;
      const interval result = adds ? a + b : a - b;
      if (!a.is_exact() || !b.is_exact() || !result.is_exact() || !all_of(type).contains(result)) return;
      narrow(each.operands[0], adds ? now - b : now + b, budget);
      narrow(each.operands[1], adds ? now - a : a - now, budget);
    }
  }

  const work_items* items_;
  std::map<std::uint64_t, interval> facts_;  // By value, or by `first_variable` plus a variable.
};

}  // namespace amp::detail::passes
