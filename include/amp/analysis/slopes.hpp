// Finds the values of a kernel that can be computed before it runs, and how they grow along a row of work-items.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/speculation.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"

namespace amp::detail::passes {

// By value: what it gains from one column to the next. Empty unless that is exact, and the value is safe to compute
// early.
class slopes {
 public:
  static constexpr std::int64_t steepest = 256;

  slopes(const ir::kernel& kernel, int column_dimension)
      : kernel_(kernel),
        columns_(column_dimension),
        definitions_(definitions_in(kernel)),
        slopes_(kernel.values.size()),
        is_written_(find_written(kernel)) {}

  [[nodiscard]] std::optional<std::int64_t> operator[](value of) const { return slopes_[of]; }
  [[nodiscard]] const statement& definition(value of) const { return *definitions_[of]; }
  void assume(value of, std::optional<std::int64_t> slope) { slopes_[of] = slope; }

  // Call this on statements in program order.
  void derive(const statement& each) {
    if (each.result == no_value) return;
    const std::optional<std::int64_t> slope = slope_of(each);
    // A steep one is more likely a hash that overflows than a coordinate.
    if (slope && std::abs(*slope) <= steepest) slopes_[each.result] = slope;
  }

 private:
  [[nodiscard]] bool is_safe_early(const statement& each) const {
    if (each.op == operation::load) {
      // Only a value that the tile has kept across a barrier is sure to be there. Under a test, an element of tile
      // memory may be out of bounds or never written, and a driver that sees as much drops the code that depends on it.
      const ir::memory& loaded = kernel_.memories[each.immediate];
      return loaded.space == ir::address_space::thread && !is_written_[each.immediate] &&
             loaded.bytes == ir::size_of(kernel_.values[each.result].element);
    }
    if (divides_integers(kernel_, each)) return is_safe_divisor(definition(each.operands[1]));
    return ir::is_pure(each.op) && each.op != operation::lane_index && !truncates_to_integer(kernel_, each);
  }

  [[nodiscard]] std::optional<std::int64_t> slope_of(const statement& each) const {
    if (is_coordinate(each, columns_)) return 1;
    std::vector<std::int64_t> of;
    for (const value operand : each.operands) {
      const std::optional<std::int64_t> slope = slopes_[operand];
      if (!slope) return std::nullopt;
      of.push_back(*slope);
    }
    if (!is_safe_early(each)) return std::nullopt;
    if (std::all_of(of.begin(), of.end(), [](std::int64_t slope) { return slope == 0; })) return 0;

    const scalar result = kernel_.values[each.result].element;
    if (!ir::never_wraps(result)) return std::nullopt;
    if (each.op == operation::add || each.op == operation::subtract) {
      const std::int64_t slope = each.op == operation::add ? of[0] + of[1] : of[0] - of[1];
      // A value with no slope is computed from any one column. If the slopes of widened ints cancel, one of those ints
      // may have overflowed in that column, whose work-item never computes it.
      return slope == 0 && result == scalar::int64 ? std::nullopt : std::optional(slope);
    }
    if (each.op == operation::negate) return -of[0];
    if (each.op == operation::convert && result == scalar::int64) return of[0];
    if (each.op == operation::select && of[1] == of[2]) return of[1];
    if (each.op != operation::multiply) return std::nullopt;
    const statement& factor = definition(each.operands[of[0] == 0 ? 0 : 1]);
    const auto number = static_cast<std::int64_t>(factor.immediate);
    if (factor.op != operation::constant || number < -steepest || number > steepest) return std::nullopt;
    return (of[0] + of[1]) * number;
  }

  const ir::kernel& kernel_;
  int columns_;
  std::vector<const statement*> definitions_;
  std::vector<std::optional<std::int64_t>> slopes_;
  std::vector<bool> is_written_;
};

}  // namespace amp::detail::passes
