// How the text of a kernel changes for a driver with a known fault. support/quirks.hpp describes the faults.
// Workarounds that change the IR are passes in lower/driver/.
#pragma once

#include <string>

#include "amp/codegen/emitter.hpp"
#include "amp/codegen/prelude.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/driver/driver_maths.hpp"
#include "amp/lower/plan.hpp"
#include "amp/support/quirks.hpp"

namespace amp::detail::codegen {

inline void apply_workarounds(const driver_quirks& quirks, const passes::launch_plan& plan, const ir::kernel& kernel,
                              emitter_options& options, prelude& helpers) {
  // A tiled kernel in the scalar form uses the driver's own barriers and local memory, so its body cannot move into a
  // function that the driver leaves alone.
  const bool uses_work_groups = plan.lanes == 0 && plan.is_tiled();
  options.body_apart = quirks.mangles_regions && !uses_work_groups;
  options.volatile_memory = quirks.mangles_regions && uses_work_groups;
  options.volatile_values = quirks.needs_volatile_values && uses_work_groups;
  helpers.atomics_start_from_zero = quirks.reports_harmless_races;
  if (quirks.vectorises_maths_unevenly && plan.lanes == 0 && ir::contains_operation(kernel.body, ir::operation::cos))
    helpers.keep_cosines_apart();
}

// A kernel that hints at a vector type is taken to be vectorised already, and the driver leaves it as it is.
inline std::string workaround_attributes(const driver_quirks& quirks, const passes::launch_plan& plan,
                                         const ir::kernel& kernel) {
  if (!quirks.vectorises_maths_unevenly || plan.lanes > 0) return "";
  bool calls_maths = false;
  ir::for_each_statement(kernel.body,
                         [&](const ir::statement& each) { calls_maths |= passes::calls_maths_library(each); });
  return calls_maths ? "__attribute__((vec_type_hint(float4)))\n" : "";
}

}  // namespace amp::detail::codegen
