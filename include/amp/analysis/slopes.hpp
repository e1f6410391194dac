// Finds the values that can be computed before a kernel's body runs, and what each gains from one column of work-items
// to the next. That gain is its *slope*.
//
//   %column: i32 = global_index[1]         slope 1
//   %row: i32 = global_index[0]            slope 0
//   %twice: i32 = multiply %column %two    slope 2
//   %sum: i32 = add %twice %row            slope 2
//   %loaded: i32 = load[0] %sum            none
//
// A value with a slope is safe to compute for any work-item, even one that would have skipped it. If the slope is zero,
// every column of a row gets the same result. Otherwise it holds between two columns unless something overflows on the
// way, which the client must rule out; see `linear_analysis::may_hide_overflow`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/speculation.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"

namespace amp::detail::passes {

class slopes {
 public:
  // A steeper value gets no slope. It is more likely a hash that overflows than an index.
  static constexpr std::int64_t steepest = 256;

  slopes(const ir::kernel& kernel, const linear_analysis& linear, int column_dimension)
      : kernel_(kernel),
        linear_(linear),
        columns_(column_dimension),
        slopes_(kernel.values.size()),
        is_written_(find_written(kernel)) {}

  [[nodiscard]] std::optional<std::int64_t> operator[](value of) const { return slopes_[of]; }

  // Call this on statements in program order.
  void derive(const statement& each) {
    if (each.result == no_value) return;
    const std::optional<std::int64_t> slope = slope_of(each);
    if (slope && std::abs(*slope) <= steepest) slopes_[each.result] = slope;
  }

  // Gives a value a slope that the client has made sure of. Statements derived later build on it.
  void assume(value of, std::optional<std::int64_t> slope) { slopes_[of] = slope; }

 private:
  [[nodiscard]] bool is_safe_early(const statement& each) const {
    if (each.op == operation::load) {
      // Only a value that the tile has kept across a barrier is sure to be there. Under a test, an element of tile
      // memory may be out of bounds or never written, and a driver that sees as much drops the code that depends on it.
      const ir::memory& loaded = kernel_.memories[each.immediate];
      return loaded.space == ir::address_space::thread && !is_written_[each.immediate] &&
             loaded.bytes == ir::size_of(kernel_.values[each.result].element);
    }
    if (divides_integers(kernel_, each)) return is_safe_divisor(linear_.definition(each.operands[1]));
    return ir::is_pure(each.op) && each.op != operation::lane_index && !truncates_to_integer(kernel_, each);
  }

  [[nodiscard]] std::optional<std::int64_t> slope_of(const statement& each) const {
    if (is_coordinate(each, columns_)) return 1;
    const auto all_operands = [&](auto test) { return std::all_of(each.operands.begin(), each.operands.end(), test); };
    if (!all_operands([&](value operand) { return slopes_[operand].has_value(); })) return std::nullopt;
    if (!is_safe_early(each)) return std::nullopt;
    if (all_operands([&](value operand) { return slopes_[operand] == 0; })) return 0;

    const std::optional<std::int64_t> slope = slope_of(linear_.step_of(each.result, exactness::exact));
    // A value of slope zero is computed from any one column. If slopes have cancelled to give that zero, an operand may
    // have overflowed in that column and not in the others.
    return slope == 0 && linear_.may_hide_overflow(each.result) ? std::nullopt : slope;
  }

  // Every operand has a slope, and not all of them are zero.
  [[nodiscard]] std::optional<std::int64_t> slope_of(const linear_step& step) const {
    const auto of = [&](value operand) { return slopes_[operand].value_or(0); };
    switch (step.op) {
      case linear_operation::sum:
        return of(step.left) + of(step.right);
      case linear_operation::difference:
        return of(step.left) - of(step.right);
      case linear_operation::negation:
        return -of(step.left);
      case linear_operation::product:
        return of(step.left) == 0 ? scaled(of(step.right), step.left) : scaled(of(step.left), step.right);
      case linear_operation::conversion:
        return of(step.left);
      case linear_operation::selection:
        return of(step.left) == of(step.right) ? slopes_[step.left] : std::nullopt;
      default:
        return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<std::int64_t> scaled(std::int64_t slope, value factor) const {
    const linear_step step = linear_.step_of(factor, exactness::exact);
    const bool is_small = step.op == linear_operation::constant && step.number >= -steepest && step.number <= steepest;
    return is_small ? std::optional(slope * step.number) : std::nullopt;
  }

  const ir::kernel& kernel_;
  const linear_analysis& linear_;
  int columns_;
  std::vector<std::optional<std::int64_t>> slopes_;  // By value.
  std::vector<bool> is_written_;                     // By memory.
};

}  // namespace amp::detail::passes
