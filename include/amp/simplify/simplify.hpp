// Repeats the three clean-up passes until they stop making the kernel smaller. The tracer and the other passes build
// naive code and leave it to this one, and each of the three uncovers work for the others:
//
//   if (c) r = a + 1; else r = a + 1;   ->   r = c ? a + 1 : a + 1;   ->   out[i] = a + 1;
//   out[i] = r;                              out[i] = r;
//
// It is safe where `number_values`, `remove_dead_code` and `tidy_control_flow` are. A caller that holds only one phase
// of a tiled kernel must say so, or the stores that later phases need are removed.
#pragma once

#include <algorithm>
#include <cstddef>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/control_flow.hpp"
#include "amp/simplify/dead_code.hpp"
#include "amp/simplify/value_numbering.hpp"

namespace amp::detail::passes {

inline void simplify(ir::kernel& kernel, scope covered = scope::whole_kernel) {
  std::size_t size = ir::count_statements(kernel.body);
  // A round that removes nothing may still have rearranged the code for the next, so it takes two such rounds to stop.
  for (int idle_rounds = 0; idle_rounds < 2;) {
    number_values(kernel);
    remove_dead_code(kernel, covered);
    tidy_control_flow(kernel);
    const std::size_t reached = ir::count_statements(kernel.body);
    idle_rounds = reached < size ? 0 : idle_rounds + 1;
    size = std::min(size, reached);
  }
  number_values(kernel);
  remove_dead_code(kernel, covered);
}

}  // namespace amp::detail::passes
