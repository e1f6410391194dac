// Finds a barrier that some work-items of a tile may reach while others do not. OpenCL leaves that undefined, so such a
// kernel is refused.
//
//   if (tile_index > 0) barrier;              accepted
//   if (local_index > 0) return; barrier;     found, with the `if` as its cause
//
// It errs on the side of refusing: a barrier passes only if analysis/uniformity.hpp proves that all branches on the way
// to it go the same way for the whole tile.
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

// The first barrier that is not proved to be reached by the whole tile or by none of it.
inline std::optional<divergent_barrier> find_divergent_barrier(ir::kernel kernel) {
  if (!ir::contains_operation(kernel.body, ir::operation::barrier)) return std::nullopt;
  simplify(kernel);  // Otherwise a variable would count as varying even if both arms of a branch set it alike.
  const uniformity analysis(kernel);
  std::optional<divergent_barrier> first;
  ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
    const ir::statement* divider = analysis.facts(each).divider;
    if (divider != nullptr && !first) first = divergent_barrier{each.where, divider->where};
  });
  return first;
}

}  // namespace amp::detail::passes
