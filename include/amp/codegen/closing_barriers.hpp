// Adds a barrier after each loop that has barriers in it, and at the end of each arm of such a branch.
//
//   while (...) { barrier; A }  B     ->   while (...) { barrier; A }  barrier;  B
//   if (c) { barrier; A } else { B }  ->   if (c) { barrier; A; barrier } else { B; barrier }
//
// A CPU driver runs the code between two barriers as a loop over work-items. Some go wrong where such a stretch runs
// on past the end of a construct; see `needs_closing_barriers` in support/quirks.hpp.
//
// What must hold:
// - Every work-item reaches a new barrier, or none does. The whole tile enters a construct that has a barrier, since
//   kernels are refused otherwise. But some work-items may leave it early, and then nothing is added.
// - Only the emitter sees the result. A new barrier may stand between a variable's assignment and its read, which the
//   passes do not allow.
#pragma once

#include <algorithm>
#include <utility>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::codegen {

inline void add_closing_barriers(ir::region& statements) {
  const auto waits = [](const ir::statement& each) { return each.op == ir::operation::barrier && each.immediate != 0; };
  const ir::statement barrier{.op = ir::operation::barrier, .immediate = ir::tile_fence};
  for (ir::statement& each : std::exchange(statements, {})) {
    const bool has_barrier = ir::contains(each.body, waits) || ir::contains(each.otherwise, waits);
    for (ir::region* const arm : {&each.body, &each.otherwise}) {
      if (!has_barrier || arm->empty()) continue;
      add_closing_barriers(*arm);
      if (each.op == ir::operation::branch && !waits(arm->back()) &&
          std::none_of(arm->begin(), arm->end(), ir::has_outward_exit))
        arm->push_back(barrier);
    }
    const bool closes_loop = has_barrier && each.op == ir::operation::loop && !ir::has_outward_exit(each);
    statements.push_back(std::move(each));
    if (closes_loop) statements.push_back(barrier);
  }
}

}  // namespace amp::detail::codegen
