// The two passes that turn a kernel into a thread of the CPU form. Each first decides the thread's shape, and records
// it in the launch plan: the lanes (width.hpp, wide_groups.hpp), the rows that run at once (jam.hpp) and the advice to
// the cache (streaming.hpp). Then it has threads.hpp build the thread, where the before and after are shown.
//
//   store c[i] = load a[i] * 2     ->     16 lanes, 1 row at once, `c` written past the cache in a large launch
//
// Most of these choices affect only speed. What must hold:
// - The private arrays of all lanes fit on the thread's stack.
// - Private arrays are given to the lanes before jamming is considered, so that `rows_share_loads` sees them.
// - Rows are jammed only with several lanes, since a single lane gets no fast copy to run them in.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/cpu/jam.hpp"
#include "amp/lower/cpu/streaming.hpp"
#include "amp/lower/cpu/threads.hpp"
#include "amp/lower/cpu/wide_groups.hpp"
#include "amp/lower/cpu/width.hpp"
#include "amp/lower/pass_observer.hpp"
#include "amp/lower/plan.hpp"

namespace amp::detail::passes {

inline constexpr int fewest_tile_lanes = 4;

// Each lane needs its own copy of the private arrays, so a kernel with large ones gets a single lane.
inline int lanes_that_fit(const ir::kernel& kernel, int lanes) {
  const std::size_t bytes = bytes_used(kernel, ir::address_space::item);
  return bytes * static_cast<std::size_t>(lanes) <= most_private_bytes / 4 ? lanes : 1;
}

inline void widen_groups(const ir::kernel& kernel, launch_plan& plan, const target& cpu, pass_observer& observer) {
  const axes layout = plan.layout();
  const ir::kernel jammed = plan.rows_at_once > 1 ? jam_rows(kernel, layout.rows) : kernel;
  plan.lanes = cpu.forced_group != 0 ? cpu.forced_group
                                     : group_widener(jammed, layout.columns).widened(plan.lanes, cpu.processor());
  if (plan.lanes > most_lanes) observer.applied("wide_groups", nullptr);
}

// Makes a kernel without tiles into one that runs a chunk of its launch, and records in `plan` how.
inline void build_chunk_thread(ir::kernel& kernel, launch_plan& plan, const target& cpu, pass_observer& observer) {
  const axes layout = plan.layout();
  const cost_estimate costs(kernel, layout.columns);
  plan.lanes = lanes_that_fit(kernel, choose_lanes(kernel, costs, cpu.native_float_lanes));
  const bool has_arrays = bytes_used(kernel, ir::address_space::item) > 0;
  give_each_lane_memory(kernel, plan.lanes);
  const bool shares_loads = plan.lanes > 1 && rows_share_loads(kernel, layout);
  if (shares_loads || (plan.lanes > 1 && rows_overlap(kernel, layout))) plan.rows_at_once = jammed_rows;
  plan.prefers_blocks = shares_loads || has_transposed_access(kernel, layout);
  const int usual_lanes = plan.lanes;
  if (plan.lanes > 1 && !has_arrays) widen_groups(kernel, plan, cpu, observer);
  const bool sweeps_rows = plan.lanes > 1 && !plan.prefers_blocks && plan.rows_at_once == 1;
  if (cpu.always_streams) {
    plan.streaming = stream_where_safe(kernel);
  } else if (sweeps_rows && plan.lanes == usual_lanes) {
    // A widened kernel waits on arithmetic and not on memory. And the branches within such a store would lead the
    // compiler to run the parts of its group one after another.
    plan.streaming = plan_chunk_streaming(kernel, layout.columns);
  }
  if (sweeps_rows) plan.streaming.inputs = inputs_of_chunk(kernel, layout.columns);
  if (plan.can_stream()) observer.applied("streaming", nullptr);
  // With a loop, the estimate of a work-item's cycles is too rough to keep a launch on one core.
  if (!ir::contains_operation(kernel.body, operation::loop)) {
    constexpr double waking_cycles = 4000;  // Until another core could start on a chunk.
    plan.least_chunk = static_cast<std::size_t>(waking_cycles / (costs.cycles_per_item() + 0.5));
  }
  kernel = run_in_chunks(kernel, layout, plan.lanes, plan.rows_at_once, observer);
}

// Makes a tiled kernel into one that runs a whole tile, and records in `plan` how.
inline void build_tile_thread(ir::kernel& kernel, launch_plan& plan, const target& cpu, pass_observer& observer) {
  // The lanes follow the tile's last dimension or, if that is too short for a vector, its longest.
  const auto longest = std::max_element(kernel.tile.begin(), kernel.tile.end());
  const int columns =
      kernel.tile.back() >= fewest_tile_lanes ? kernel.rank - 1 : static_cast<int>(longest - kernel.tile.begin());
  const int width = kernel.tile[static_cast<std::size_t>(columns)];

  int lanes = lanes_that_fit(kernel, choose_lanes(kernel, cost_estimate(kernel, columns), cpu.native_float_lanes));
  lanes =
      width < fewest_tile_lanes ? 1 : std::min(lanes, static_cast<int>(std::bit_ceil(static_cast<unsigned>(width))));
  // A width such as 24 divides into groups of 8, which need no mask.
  if (lanes == most_lanes && width % most_lanes == most_lanes / 2) lanes /= 2;
  plan.lanes = lanes;
  plan.streaming = plan_tile_streaming(kernel);
  if (!plan.streaming.inputs.empty()) observer.applied("streaming", nullptr);
  kernel = tile_runner(kernel, axes::along(columns, kernel.rank), lanes, observer).run();
}

}  // namespace amp::detail::passes
