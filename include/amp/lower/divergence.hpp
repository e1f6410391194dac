// Checks that each barrier is reached by a whole tile or by none of it.
#pragma once

#include <optional>

#include "amp/analysis/uniformity.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/simplify.hpp"
#include "amp/support/source_position.hpp"

namespace amp::detail::passes {

struct divergent_barrier {
  source_position barrier;
  source_position cause;  // The branch on a value that differs between work-items.
};

// The first barrier that is not provably uniform.
inline std::optional<divergent_barrier> find_divergent_barrier(ir::kernel kernel) {
  if (!ir::contains_operation(kernel.body, ir::operation::barrier)) return std::nullopt;
  simplify(kernel);  // A variable that every path sets to one uniform value must not count as varying.
  const uniformity analysis(kernel);
  std::optional<divergent_barrier> first;
  ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
    const ir::statement* divider = analysis.facts(each).divider;
    if (divider != nullptr && !first) first = divergent_barrier{each.where, divider->where};
  });
  return first;
}

}  // namespace amp::detail::passes
