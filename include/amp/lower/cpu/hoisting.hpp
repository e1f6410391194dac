// Moves what a loop's first test needs out of the loop, if it never changes. A driver cannot do that once the loads are
// under a mask.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_set>
#include <utility>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// Only statements before the first construct or effect move, since every entry to the loop runs those.
inline void hoist_loop_invariants(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [](builder& build, statement& loop) {
    if (loop.op != operation::loop) return false;
    const auto may_change = [&](std::uint64_t memory) {
      return ir::contains(loop.body, [&](const statement& each) {
        return ir::is_atomic(each) || each.op == operation::barrier || each.op == operation::fence ||
               (each.op == operation::store && each.immediate == memory);
      });
    };
    std::unordered_set<value> changing;
    region kept;
    bool always_runs = true;
    for (statement& each : loop.body) {
      always_runs = always_runs && ir::family_of(each.op) <= ir::family::state;
      const auto changes = [&](value operand) { return changing.contains(operand); };
      if (always_runs && each.op != operation::read &&
          std::none_of(each.operands.begin(), each.operands.end(), changes) &&
          (each.op != operation::load || !may_change(each.immediate))) {
        build.append(std::move(each));
      } else {
        changing.insert(each.result);
        kept.push_back(std::move(each));
      }
    }
    loop.body = std::move(kept);
    return false;
  });
}

}  // namespace amp::detail::passes
