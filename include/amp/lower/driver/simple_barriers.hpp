// Makes a scalar tiled kernel into a loop that runs one of its phases in each turn, between two barriers. CPU drivers
// go wrong where a barrier stands in a branch, or where a jump leads round one; see `needs_simple_barriers` in
// support/quirks.hpp.
//
//   if (c) {                 if (c) { A; next_phase = 1 } else { C }
//     A; barrier; B    ->    while (next_phase != 0) {
//   } else {                   barrier
//     C                        if (next_phase == 1) { next_phase = 0; B }
//   }                          barrier
//                            }
//
// One barrier would be enough, but with either alone PoCL aborts on some kernels.
//
// lower/cpu/phases.hpp finds the phases. Here every work-item has its own copy of all that they keep.
//
// What must hold:
// - The whole tile reaches each barrier or none of it does, so all work-items agree on `next_phase`. One that returns
//   early does so in the tile's last phase, and now waits at the barrier for the others.
// - A new barrier has both fences, and so stands for any of the old.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "amp/ir/builder.hpp"
#include "amp/ir/copier.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/cpu/phases.hpp"

namespace amp::detail::passes {

// Whether barriers stand only in loops, and the only jumps round them are tests that do nothing but leave their loop.
inline bool has_simple_barriers(const region& statements, const statement* loop = nullptr) {
  const auto is_barrier = [](const statement& each) { return each.op == operation::barrier; };
  const auto holds_barrier = [&](const statement& each) {
    return ir::contains(each.body, is_barrier) || ir::contains(each.otherwise, is_barrier);
  };
  const auto only_leaves_loop = [&](const statement& each) {
    return loop != nullptr && each.op == operation::branch && each.otherwise.empty() && each.body.size() == 1 &&
           each.body[0].op == operation::exit && each.body[0].immediate == loop->immediate;
  };
  bool barrier_follows = loop != nullptr;
  return std::all_of(statements.rbegin(), statements.rend(), [&](const statement& each) {
    if (holds_barrier(each) && (each.op != operation::loop || !has_simple_barriers(each.body, &each))) return false;
    barrier_follows = barrier_follows || is_barrier(each) || holds_barrier(each);
    return !barrier_follows || !ir::has_outward_exit(each) || only_leaves_loop(each);
  });
}

inline void loop_over_phases(ir::kernel& kernel) {
  const phased_kernel split = split_at_barriers(kernel);
  kernel = empty_like(split.phases[0].body);
  for (ir::memory& each : kernel.memories) {
    if (each.space == ir::address_space::thread) each.space = ir::address_space::item;
  }
  builder build(kernel, kernel.body);
  const value zero = build.int32(0);
  const auto run = [&](const ir::kernel& body) {
    build.store(split.next_phase, zero, zero);
    copier(body, build).copy_kernel();
    for (const kept_value& each : split.values_stored_by(body))
      build.store(each.current, zero, build.load(each.next, each.of, zero));
  };
  run(split.phases[0].body);
  const ir::label loop = kernel.add_label();
  build.construct(operation::loop, loop, [&] {
    const value next = build.load(split.next_phase, {scalar::int32}, zero);
    build.exit_if(build.with(operation::equal, next, 0), loop);
    build.effect(operation::barrier, {}, ir::tile_fence | ir::global_fence);
    for (std::size_t which = 1; which < split.phases.size(); ++which)
      build.branch(build.with(operation::equal, next, which), [&] { run(split.phases[which].body); });
    build.effect(operation::barrier, {}, ir::tile_fence | ir::global_fence);
  });
}

}  // namespace amp::detail::passes
