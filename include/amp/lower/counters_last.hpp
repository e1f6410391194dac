// Moves a loop's steps of its integers behind its other assignments. LLVM keeps to the order of the source, and if a
// counter is stepped before its last use, a short loop spends an instruction in seven on copying it.
//
//   k = k + 1;                     sum = sum + a[old_k];
//   sum = sum + a[old_k];    ->    k = k + 1;
//
// Only the assignments to carried variables that end a body change places. Each is to another variable, and their
// operands have been computed before any of them.
#pragma once

#include <algorithm>
#include <functional>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

inline void step_counters_last(ir::kernel& kernel) {
  const auto is_carrying = [&](const statement& each) {
    return each.op == operation::assign && kernel.variables[each.immediate].is_carried();
  };
  const auto is_integral = [&](const statement& each) {
    return ir::is_integer(kernel.variables[each.immediate].of.element);
  };
  ir::for_each_statement(kernel.body, [&](statement& loop) {
    if (loop.op != operation::loop) return;
    const auto first = std::find_if_not(loop.body.rbegin(), loop.body.rend(), is_carrying).base();
    std::stable_partition(first, loop.body.end(), std::not_fn(is_integral));
  });
}

}  // namespace amp::detail::passes
