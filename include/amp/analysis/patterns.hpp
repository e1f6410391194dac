// Guesses how each value changes from one lane to the next, so that passes can tell what an access will cost.
//
//   %i: i32 = global_index[0]              consecutive
//   %clamped: i32 = minimum %i %last       consecutive, since that is true of most lanes
//   %row: i32 = multiply %i %width         strided
//   %loaded: i32 = load[0] %i              scattered
//
// It assumes that nothing wraps, and that clamps and remainders seldom take effect. Only speed may depend on a guess.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// From the most regular to the least.
enum class pattern : std::uint8_t {
  uniform,      // The same in all lanes.
  consecutive,  // Each lane's is next to that of the lane before.
  strided,      // Lanes are evenly spaced.
  scattered
};

// The pattern of an integer that varies and has operands, from theirs. `linear` is the step that makes it.
inline pattern pattern_of_result(const statement& each, linear_operation linear, const std::vector<pattern>& patterns) {
  pattern least_regular = pattern::uniform;
  int varying = 0;
  for (std::size_t which = linear == linear_operation::selection ? 1 : 0; which < each.operands.size(); ++which) {
    least_regular = std::max(least_regular, patterns[each.operands[which]]);
    varying += patterns[each.operands[which]] != pattern::uniform ? 1 : 0;
  }
  const pattern at_least_strided = std::max(least_regular, pattern::strided);

  if (linear == linear_operation::sum || linear == linear_operation::difference) {
    return varying == 1 ? least_regular : at_least_strided;
  }
  if (linear == linear_operation::product || linear == linear_operation::negation || each.op == operation::shift_left) {
    return varying == 1 ? at_least_strided : pattern::scattered;
  }
  const bool clamps = each.op == operation::minimum || each.op == operation::maximum;
  if (linear == linear_operation::conversion || linear == linear_operation::selection || clamps) {
    return varying == 0 ? pattern::scattered : least_regular;
  }
  const bool wraps_round = each.op == operation::bit_and || each.op == operation::modulo;
  const bool counts_up = varying == 1 && patterns[each.operands[0]] == pattern::consecutive;
  return wraps_round && counts_up ? pattern::consecutive : pattern::scattered;
}

// By value. Every leaf that varies is taken to count the lanes, and a variable to be as irregular as anything that has
// been assigned to it earlier in the text.
inline std::vector<pattern> guess_patterns(const ir::kernel& kernel, const uniformity& analysis) {
  const linear_analysis linear(kernel);
  std::vector<pattern> values(kernel.values.size(), pattern::uniform);
  std::vector<pattern> variables(kernel.variables.size(), pattern::uniform);
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.op == operation::assign) {
      variables[each.immediate] = std::max(variables[each.immediate], values[each.operands[0]]);
    }
    if (each.result == no_value || !analysis.varies(each.result)) return;
    pattern& guess = values[each.result];
    if (each.op == operation::read) {
      const pattern assigned = variables[each.immediate];
      guess = assigned == pattern::uniform ? pattern::scattered : assigned;
    } else if (each.operands.empty()) {
      guess = pattern::consecutive;
    } else if (ir::is_integer(kernel.values[each.result].element)) {
      guess = pattern_of_result(each, linear.step_of(each.result, exactness::may_wrap).op, values);
    } else {
      guess = pattern::scattered;
    }
  });
  return values;
}

}  // namespace amp::detail::passes
