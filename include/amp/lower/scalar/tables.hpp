// Moves a table from constant to global memory if work-items may look up different entries at once. NVIDIA's constant
// cache serves a warp one address at a time.
//
//   memory 0 constant 64                  memory 0 global 64
//   x = load[0] (i & 15)          ->      x = load[0] (i & 15)
//
// Only speed depends on this. It runs while the kernel still has the launch's indices.
#pragma once

#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

inline void make_varying_tables_global(ir::kernel& kernel) {
  const uniformity analysis(kernel);
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.op != operation::load || !analysis.varies(each.operands[0])) return;
    ir::address_space& space = kernel.memories[each.immediate].space;
    if (space == ir::address_space::constant) space = ir::address_space::global;
  });
}

}  // namespace amp::detail::passes
