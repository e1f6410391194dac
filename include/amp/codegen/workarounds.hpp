// How the text of a kernel changes for a driver with a known fault. support/quirks.hpp describes the faults.
// Workarounds that change the IR are passes in lower/driver/.
#pragma once

#include <string>

#include "amp/analysis/exact_maths.hpp"
#include "amp/codegen/emitter.hpp"
#include "amp/codegen/prelude.hpp"
#include "amp/ir/walk.hpp"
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
  options.unused_addition = quirks.needs_an_addition;
  options.long_formats = quirks.needs_long_formats;
  helpers.atomics_start_from_zero = quirks.reports_harmless_races;
  if (quirks.vectorises_maths_unevenly && plan.lanes == 0 && ir::contains_operation(kernel.body, ir::operation::cos))
    helpers.keep_cosines_apart();
}

// A kernel that hints at a vector type is taken to be vectorised already, and the driver leaves it as it is.
inline std::string workaround_attributes(const driver_quirks& quirks, const passes::launch_plan& plan,
                                         const ir::kernel& kernel) {
  if (!quirks.vectorises_maths_unevenly || plan.lanes > 0) return "";
  const bool is_at_risk = ir::contains(kernel.body, [&](const ir::statement& each) {
    const bool widens = each.op == ir::operation::convert && ir::is_integer(kernel.values[each.result].element) &&
                        ir::size_of(kernel.values[each.result].element) == 8 &&
                        kernel.values[each.operands[0]].element == ir::scalar::int32;
    return widens || passes::calls_maths_library(each);
  });
  return is_at_risk ? "__attribute__((vec_type_hint(float4)))\n" : "";
}

}  // namespace amp::detail::codegen
