// Unroll and jam: makes a kernel run four adjacent rows at once, so that they share whatever does not depend on the
// row. In a matrix product, each vector that is loaded from `b` then serves four sums.
//
//   loop over k                             loop over k
//     y = load b[k][column]                   y = load b[k][column]
//     sum += load a[row][k] * y      ->       sum0 += load a[row][k] * y
//                                             ...
//                                             sum3 += load a[row + 3][k] * y
//
// `rows_share_loads` and `rows_overlap` decide whether that pays, and check what must hold:
// - No branch depends on the row, since the four rows share one copy of the control flow.
// - Nothing is printed: a print that does not depend on the row would happen once and not four times.
// - There is no atomic operation. A work-item may use one to wait for another, which cannot get ahead of it here.
// - There is no lane_index. It selects the private arrays of a lane, which the four rows would then share.
//
// The caller sees to it that all four rows exist.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/patterns.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/scalar/work_items.hpp"

namespace amp::detail::passes {

inline constexpr int jammed_rows = 4;
inline constexpr std::size_t most_jammed_statements = 400;  // Before jamming.

inline bool can_jam_rows(const ir::kernel& kernel, axes layout) {
  if (layout.rows < 0 || ir::count_statements(kernel.body) > most_jammed_statements) return false;
  const uniformity by_row = variation_along(kernel, layout.rows);
  return !ir::contains(kernel.body, [&](const statement& each) {
    if (each.op == operation::branch) return by_row.varies(each.operands[0]);
    return each.op == operation::print || each.op == operation::lane_index || ir::is_atomic(each);
  });
}

// Whether rows can be jammed, and the kernel is a filter with its window written out. Adjacent rows' windows then have
// most of their elements in common, which the driver's compiler loads once.
inline bool rows_overlap(const ir::kernel& kernel, axes layout) {
  if (!can_jam_rows(kernel, layout) || ir::contains_operation(kernel.body, operation::loop)) return false;
  const uniformity by_row = variation_along(kernel, layout.rows);
  const std::vector<pattern> by_column = guess_patterns(kernel, variation_along(kernel, layout.columns));
  std::vector<int> loads(kernel.memories.size());
  constexpr int smallest_window = 9;
  return ir::contains(kernel.body, [&](const statement& each) {
    return each.op == operation::load && by_row.varies(each.result) &&
           by_column[each.operands[0]] == pattern::consecutive && ++loads[each.immediate] == smallest_window;
  });
}

// Whether rows can be jammed, and load enough of the same vectors to gain by it: four, or any one in a loop.
inline bool rows_share_loads(const ir::kernel& kernel, axes layout) {
  if (!can_jam_rows(kernel, layout)) return false;
  const uniformity by_row = variation_along(kernel, layout.rows);
  const uniformity by_column = variation_along(kernel, layout.columns);
  const auto is_shared = [&](const statement& each) {
    return each.op == operation::load && by_column.varies(each.result) && !by_row.varies(each.result);
  };
  int shared = 0;
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (is_shared(each)) shared += 1;
    if (each.op == operation::loop && ir::contains(each.body, is_shared)) shared += jammed_rows;
  });
  return shared >= jammed_rows;
}

// Follows each statement that depends on the row with a copy for each later row. Requires `can_jam_rows`.
inline ir::kernel jam_rows(ir::kernel kernel, int row_dimension) {
  const uniformity by_row = variation_along(kernel, row_dimension);
  // By row: its copies of the values and variables. Row 0 uses the originals.
  std::vector<std::unordered_map<value, value>> values(jammed_rows);
  std::vector<std::unordered_map<std::uint64_t, std::uint64_t>> variables(jammed_rows);
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    const bool is_variable = each.op == operation::read || each.op == operation::assign;
    const auto varies = [&](value of) { return of != no_value && by_row.varies(of); };
    const bool has_varying_value =
        varies(each.result) || std::any_of(each.operands.begin(), each.operands.end(), varies);
    const bool depends_on_row = is_variable ? by_row.variable_varies(each.immediate) : has_varying_value;
    if (!depends_on_row) return false;
    build.append(each);
    for (std::size_t row = 1; row < jammed_rows; ++row) {
      if (is_coordinate(each)) {
        values[row][each.result] = build.with(operation::add, each.result, row);
        continue;
      }
      statement copy = each;
      for (value& operand : copy.operands) operand = varies(operand) ? values[row][operand] : operand;
      if (each.result != no_value)
        copy.result = values[row][each.result] = kernel.add_value(build.type_of(each.result));
      if (is_variable) {
        const auto [entry, is_new] = variables[row].try_emplace(each.immediate);
        if (is_new) entry->second = kernel.add_variable(kernel.variables[each.immediate]);
        copy.immediate = entry->second;
      }
      build.append(std::move(copy));
    }
    return true;
  });
  return kernel;
}

}  // namespace amp::detail::passes
