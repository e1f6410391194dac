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
  // Such a kernel has barriers and local memory, so its body cannot move into a function that the driver leaves alone.
  const bool needs_drivers_tiles = plan.lanes == 0 && plan.is_tiled();
  options.body_apart = quirks.mangles_regions && !needs_drivers_tiles;
  options.volatile_memory = quirks.mangles_regions && needs_drivers_tiles;
  options.volatile_values = quirks.needs_volatile_values && needs_drivers_tiles;
  helpers.guesses_blindly = quirks.reports_harmless_races;
}

}  // namespace amp::detail::codegen
