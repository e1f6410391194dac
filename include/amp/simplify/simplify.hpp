// Runs the clean-up passes until they stop making the kernel smaller.
#pragma once

#include <algorithm>
#include <cstddef>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/control_flow.hpp"
#include "amp/simplify/dead_code.hpp"
#include "amp/simplify/value_numbering.hpp"

namespace amp::detail::passes {

inline void simplify(ir::kernel& kernel, scope extent = scope::whole_kernel) {
  std::size_t size = ir::count_statements(kernel.body);
  // A round may only prepare the next one, so one idle round is allowed.
  for (int idle_rounds = 0; idle_rounds < 2;) {
    number_values(kernel);
    remove_dead_code(kernel, extent);
    tidy_control_flow(kernel);
    const std::size_t reached = ir::count_statements(kernel.body);
    idle_rounds = reached < size ? 0 : idle_rounds + 1;
    size = std::min(size, reached);
  }
  number_values(kernel);
  remove_dead_code(kernel, extent);
}

}  // namespace amp::detail::passes
