// Finds how many columns of a tile have anything to do, where all effects are under tests such as `local < stride`, as
// in a reduction. The loop over a row of the tile can then end early.
//
//   for (x = 0; x < 256; ++x)              for (x = 0; x < min(max(1, stride), 256); ++x)
//     if (x < stride)                        if (x < stride)
//       sums[x] += sums[x + stride];           sums[x] += sums[x + stride];
//
// For columns to be skipped:
// - Every store, atomic operation and print must be in the first arm of a branch that bounds the column from above.
//   The exception is a store that every work-item makes alike, for which the first column always runs.
// - The bound must be the same along the row, and safe to compute before the body: its slope must be zero.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/slopes.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/cpu/item_copier.hpp"

namespace amp::detail::passes {

class guard_finder {
 public:
  // Memories from `first_uniform_memory` on get the same stores from every work-item.
  guard_finder(const ir::kernel& body, int column_dimension, std::size_t first_uniform_memory)
      : body_(body),
        columns_(column_dimension),
        first_uniform_(first_uniform_memory),
        linear_(body),
        slopes_(body, linear_, column_dimension) {
    ir::for_each_statement(body.body, [&](const statement& each) { slopes_.derive(each); });
  }

  // A number of columns, from one to `width`, beyond which nothing happens in the row at `index`.
  value busy_columns(builder& build, const std::vector<value>& index, value width) {
    if (!is_guarded(body_.body)) return width;
    item_copier early(body_, build, index);
    value busy = build.int64(1);
    for (const auto& [limit, inclusive] : limits_) {
      const value end = build.with(operation::add, build.convert(scalar::int64, early(limit)), inclusive);
      busy = build.binary(operation::maximum, busy, end);
    }
    return build.binary(operation::minimum, busy, width);
  }

 private:
  struct column_limit {
    value limit = no_value;
    bool is_inclusive = false;
  };

  [[nodiscard]] bool is_column(value number) const { return is_coordinate(linear_.definition(number), columns_); }

  // Whether a condition holds only up to some column. If so, records that limit.
  bool limits_column(value condition) {
    const statement& test = linear_.definition(condition);
    if (test.op == operation::bit_and) return limits_column(test.operands[0]) || limits_column(test.operands[1]);
    if (ir::family_of(test.op) != ir::family::comparison) return false;
    const bool on_left = is_column(test.operands[0]);
    if (!on_left && !is_column(test.operands[1])) return false;
    const value limit = test.operands[on_left ? 1 : 0];
    if (slopes_[limit] != 0) return false;
    const operation strict = on_left ? operation::less : operation::greater;
    const operation inclusive = on_left ? operation::less_equal : operation::greater_equal;
    if (test.op != strict && test.op != inclusive && test.op != operation::equal) return false;
    limits_.push_back({limit, test.op != strict});
    return true;
  }

  // Whether every effect in the region is under a limit, or is the same in all work-items.
  bool is_guarded(const region& statements) {
    return std::all_of(statements.begin(), statements.end(), [&](const statement& each) {
      if (each.op == operation::print || ir::writes_memory(each)) {
        return each.op == operation::store && each.immediate >= first_uniform_;
      }
      if (!is_guarded(each.otherwise)) return false;
      return (each.op == operation::branch && limits_column(each.operands[0])) || is_guarded(each.body);
    });
  }

  const ir::kernel& body_;
  int columns_;
  std::size_t first_uniform_;
  linear_analysis linear_;
  slopes slopes_;
  std::vector<column_limit> limits_;
};

}  // namespace amp::detail::passes
