// Moves invariant statements from the start of a loop to before it. These are mostly what the loop's first test needs,
// such as a bound in memory. A driver cannot do this itself once the vectoriser has put the loads under a mask.
//
//   loop                                  end = load ends[i]
//     k = read counter                    loop
//     end = load ends[i]           ->       k = read counter
//     if (k >= end) exit                    if (k >= end) exit
//
// A statement moves only if:
// - no construct, effect or atomic operation stands before it in the body. Every entry to the loop then runs it, so
//   moving it adds no load or division that the kernel would have skipped;
// - it does not read a variable, and none of its operands stays in the loop;
// - where it is a load, the loop has no store to that memory. Nor has the loop a barrier, a fence or an atomic
//   operation, after which the load could see the store of another work-item.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_set>
#include <utility>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

inline void hoist_loop_invariants(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [](builder& build, statement& loop) {
    if (loop.op != operation::loop) return false;
    const auto may_change = [&](std::uint64_t memory) {
      return ir::contains(loop.body, [&](const statement& each) {
        return ir::is_atomic(each) || each.op == operation::barrier || each.op == operation::fence ||
               (each.op == operation::store && each.immediate == memory);
      });
    };
    std::unordered_set<value> changing;  // The results of the statements that stay.
    region kept;
    bool always_runs = true;
    for (statement& each : loop.body) {
      always_runs = always_runs && ir::family_of(each.op) <= ir::family::state;
      const auto changes = [&](value operand) { return changing.contains(operand); };
      const bool moves = always_runs && each.op != operation::read &&
                         std::none_of(each.operands.begin(), each.operands.end(), changes) &&
                         (each.op != operation::load || !may_change(each.immediate));
      if (moves) {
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
