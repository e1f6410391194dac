// The order of the passes.
#pragma once

#include "amp/ir/kernel.hpp"
#include "amp/ir/verifier.hpp"
#include "amp/passes/parameter_buffer.hpp"
#include "amp/passes/share_variables.hpp"
#include "amp/passes/simplify.hpp"
#include "amp/passes/work_items.hpp"

namespace amp::detail::passes {

struct lowering_options {
  int column_dimension = 0;
  bool parameters_in_buffer = false;
};

inline void lower(ir::kernel& kernel, const lowering_options& options) {
  ir::verify(kernel);
  if (kernel.tile.empty()) {
    map_items_with_guard(kernel, axes::along(options.column_dimension, kernel.rank));
  } else {
    map_tiles_to_groups(kernel);
  }
  if (options.parameters_in_buffer) move_parameters_to_buffer(kernel);
  simplify(kernel);
  share_variables(kernel);
  ir::verify(kernel);
}

}  // namespace amp::detail::passes
