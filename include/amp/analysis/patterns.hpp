// Guesses how each value changes from one lane to the next. Only speed may depend on a guess.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

enum class pattern : std::uint8_t {
  uniform,
  consecutive,  // Mostly: an index that is clamped or wrapped round counts.
  strided,
  scattered
};

inline pattern pattern_of_result(const statement& each, pattern first, pattern highest, int varying_operands) {
  switch (each.op) {
    case operation::add:
    case operation::subtract:
      return varying_operands == 1 ? highest : std::max(highest, pattern::strided);
    case operation::convert:
    case operation::minimum:
    case operation::maximum:
    case operation::select:
      return highest == pattern::uniform ? pattern::scattered : highest;
    case operation::bit_and:
    case operation::modulo:
      return varying_operands == 1 && first == pattern::consecutive ? first : pattern::scattered;
    case operation::multiply:
    case operation::negate:
    case operation::shift_left:
      return varying_operands == 1 ? std::max(highest, pattern::strided) : pattern::scattered;
    default:
      return pattern::scattered;
  }
}

// By value. Every leaf that varies is taken to count the lanes.
inline std::vector<pattern> guess_patterns(const ir::kernel& kernel, const uniformity& analysis) {
  std::vector<pattern> values(kernel.values.size(), pattern::uniform);
  std::vector<pattern> variables(kernel.variables.size(), pattern::uniform);
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.op == operation::assign) {
      variables[each.immediate] = std::max(variables[each.immediate], values[each.operands[0]]);
    }
    if (each.result == no_value || !analysis.varies(each.result)) return;
    if (each.op == operation::read) {
      const pattern assigned = variables[each.immediate];
      values[each.result] = assigned == pattern::uniform ? pattern::scattered : assigned;
    } else if (each.operands.empty()) {
      values[each.result] = pattern::consecutive;
    } else {
      pattern highest = pattern::uniform;
      int varying = 0;
      for (std::size_t which = each.op == operation::select ? 1 : 0; which < each.operands.size(); ++which) {
        highest = std::max(highest, values[each.operands[which]]);
        varying += analysis.varies(each.operands[which]) ? 1 : 0;
      }
      const bool is_integer = ir::is_integer(kernel.values[each.result].element);
      values[each.result] =
          is_integer ? pattern_of_result(each, values[each.operands[0]], highest, varying) : pattern::scattered;
    }
  });
  return values;
}

}  // namespace amp::detail::passes
