// How the text of a kernel changes for a driver with a known fault. support/quirks.hpp describes the faults.
// Workarounds that change the IR, and that every driver gets, are passes in lower/driver/.
#pragma once

#include "amp/codegen/emitter.hpp"
#include "amp/codegen/prelude.hpp"
#include "amp/lower/plan.hpp"
#include "amp/support/quirks.hpp"

namespace amp::detail::codegen {

inline void apply_workarounds(const driver_quirks& quirks, const passes::launch_plan& plan, emitter_options& options,
                              prelude& helpers) {
  // A tiled kernel in the scalar form uses the driver's own barriers and local memory, so its body cannot move into a
  // function that the driver leaves alone.
  const bool uses_work_groups = plan.lanes == 0 && plan.is_tiled();
  options.body_apart = quirks.mangles_regions && !uses_work_groups;
  options.volatile_memory = quirks.mangles_regions && uses_work_groups;
  options.volatile_values = quirks.needs_volatile_values && uses_work_groups;
  helpers.atomics_start_from_zero = quirks.reports_harmless_races;
}

}  // namespace amp::detail::codegen
