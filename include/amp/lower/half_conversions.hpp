// Chooses how halves are converted. The tracer records each conversion twice over: in integer operations, which give
// the right bits anywhere and which a CPU vectorises, and as a `half_conversion`, which a GPU does in one instruction.
//
//                                              on a GPU:    x = half_conversion bits
//   y = integer operations on bits;     ->
//   x = half_conversion bits, y                 on a CPU:    x = y
//
// This runs before any other pass, so that on a CPU none of them has to look through a `half_conversion`.
#pragma once

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

inline void choose_half_conversions(ir::kernel& kernel, bool by_device) {
  rewrite(kernel, kernel.body, [&](builder& build, statement& each) {
    if (each.op != operation::half_conversion) return false;
    if (by_device) {
      each.operands.resize(1);
    } else {
      define_as(build, each, each.operands[1]);
    }
    return !by_device;
  });
}

}  // namespace amp::detail::passes
