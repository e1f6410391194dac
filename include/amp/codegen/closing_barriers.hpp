// Adds a barrier after each loop that has barriers in it.
//
//   while (...) { barrier; A }  B     ->   while (...) { barrier; A }  barrier;  B
//
// A CPU driver runs the code between two barriers as a loop over work-items. Some go wrong where such a stretch runs
// on past the end of a loop; see `needs_closing_barriers` in support/quirks.hpp.
//
// What must hold:
// - The whole tile reaches the end of such a loop. On these drivers lower/driver/simple_barriers.hpp has left no jump
//   that leads out of one.
// - Only the emitter sees the result. A new barrier may stand between a variable's assignment and its read, which the
//   passes do not allow.
#pragma once

#include <utility>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::codegen {

inline void add_closing_barriers(ir::region& statements) {
  const auto waits = [](const ir::statement& each) { return each.op == ir::operation::barrier && each.immediate != 0; };
  for (ir::statement& each : std::exchange(statements, {})) {
    const bool needs_one =
        each.op == ir::operation::loop && ir::contains(each.body, waits) && !ir::has_outward_exit(each);
    if (needs_one) add_closing_barriers(each.body);
    statements.push_back(std::move(each));
    if (needs_one) statements.push_back({.op = ir::operation::barrier, .immediate = ir::tile_fence});
  }
}

}  // namespace amp::detail::codegen
