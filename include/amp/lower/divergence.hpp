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
#include <vector>

#include "amp/analysis/uniformity.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/simplify.hpp"
#include "amp/simplify/value_numbering.hpp"
#include "amp/support/source_position.hpp"

namespace amp::detail::passes {

struct divergent_barrier {
  source_position barrier;
  source_position cause;  // The branch on a value that differs between work-items.
};

// In program order, the barriers that are not proved to be reached by the whole tile or by none of it.
inline std::vector<divergent_barrier> divergent_barriers_in(const ir::kernel& kernel) {
  const uniformity analysis(kernel);
  std::vector<divergent_barrier> found;
  ir::for_each_statement(kernel.body, [&](const ir::statement& each) {
    if (const ir::statement* divider = analysis.facts(each).divider) found.push_back({each.where, divider->where});
  });
  return found;
}

// The first barrier that may diverge.
inline std::optional<divergent_barrier> find_divergent_barrier(ir::kernel kernel) {
  if (!ir::contains_operation(kernel.body, ir::operation::barrier)) return std::nullopt;
  // Without simplification, a variable would count as varying even if both arms of a branch set it alike.
  ir::kernel simplified = kernel;
  simplify(simplified);
  const std::vector<divergent_barrier> found = divergent_barriers_in(simplified);
  if (found.empty()) return std::nullopt;

  // `simplify` combines nested branches under the source position of the outer one, whose own condition may be
  // uniform. The cause is therefore taken from the kernel with its branches still apart.
  number_values(kernel);
  for (const divergent_barrier& each : divergent_barriers_in(kernel)) {
    if (each.barrier == found.front().barrier) return each;
  }
  return found.front();
}

}  // namespace amp::detail::passes
