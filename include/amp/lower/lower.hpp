// The order of the passes, for each of the two forms that a kernel can take.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <utility>

#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/cpu/hoisting.hpp"
#include "amp/lower/cpu/inline_maths.hpp"
#include "amp/lower/cpu/jam.hpp"
#include "amp/lower/cpu/private_atomics.hpp"
#include "amp/lower/cpu/streaming.hpp"
#include "amp/lower/cpu/thread_memory.hpp"
#include "amp/lower/cpu/threads.hpp"
#include "amp/lower/cpu/wide_indices.hpp"
#include "amp/lower/cpu/width.hpp"
#include "amp/lower/driver/driver_maths.hpp"
#include "amp/lower/driver/safe_division.hpp"
#include "amp/lower/scalar/share_variables.hpp"
#include "amp/lower/scalar/work_items.hpp"
#include "amp/lower/simd/vector_division.hpp"
#include "amp/lower/simd/vectorize.hpp"
#include "amp/simplify/simplify.hpp"
#include "amp/simplify/whole_powers.hpp"

namespace amp::detail::passes {

// One work-item of the launch for each of OpenCL's.
inline void lower_to_work_items(ir::kernel& kernel, int column_dimension) {
  if (kernel.tile.empty()) {
    map_items_with_guard(kernel, axes::along(column_dimension, kernel.rank));
  } else {
    map_tiles_to_groups(kernel);
  }
  simplify(kernel);
  if (expand_whole_powers(kernel)) simplify(kernel);
  share_variables(kernel);
}

struct processor {
  int native_float_lanes = 1;
  bool has_double = false;
  bool always_streams = false;  // Wherever that is safe, even at a loss.
};

// How a kernel that was lowered to threads likes its launch to be divided.
struct thread_plan {
  int lanes = 1;
  int rows_at_once = 1;
  bool prefers_blocks = false;  // Whether nearby rows use the same cache lines.
  bool has_tables = false;      // Whether each thread has a high fixed cost.
  std::size_t least_chunk = 1;  // Fewer work-items are done before another core could wake.
  streaming_plan streaming{};
};

// Drivers keep private memory on a thread's stack.
inline constexpr std::size_t most_private_bytes = std::size_t{1} << 20;

inline int lanes_that_fit(const ir::kernel& kernel, int lanes) {
  const std::size_t bytes = bytes_used(kernel, ir::address_space::item);
  return bytes * static_cast<std::size_t>(lanes) <= most_private_bytes / 4 ? lanes : 1;
}

inline thread_plan build_chunk_thread(ir::kernel& kernel, int column_dimension, processor cpu) {
  const axes layout = axes::along(column_dimension, kernel.rank);
  const cost_estimate costs(kernel, column_dimension);
  thread_plan plan{.lanes = lanes_that_fit(kernel, choose_lanes(kernel, costs, cpu.native_float_lanes))};
  give_each_lane_memory(kernel, plan.lanes);
  if (plan.lanes > 1 && rows_share_loads(kernel, layout)) plan.rows_at_once = jammed_rows;
  plan.prefers_blocks = plan.rows_at_once > 1 || has_transposed_access(kernel, layout);
  if (cpu.always_streams) {
    plan.streaming = stream_where_safe(kernel);
  } else if (plan.lanes > 1 && !plan.prefers_blocks) {
    plan.streaming = plan_chunk_streaming(kernel, column_dimension);
  }
  if (!ir::contains_operation(kernel.body, operation::loop)) {
    constexpr double waking_cycles = 4000;
    plan.least_chunk = static_cast<std::size_t>(waking_cycles / (costs.cycles_per_item() + 0.5));
  }
  kernel = run_in_chunks(kernel, layout, plan.lanes, plan.rows_at_once);
  return plan;
}

inline thread_plan build_tile_thread(ir::kernel& kernel, int native_float_lanes) {
  constexpr int fewest_lanes = 4;
  const auto longest = std::max_element(kernel.tile.begin(), kernel.tile.end());
  const int columns =
      kernel.tile.back() >= fewest_lanes ? kernel.rank - 1 : static_cast<int>(longest - kernel.tile.begin());
  const int width = kernel.tile[static_cast<std::size_t>(columns)];

  int lanes = lanes_that_fit(kernel, choose_lanes(kernel, cost_estimate(kernel, columns), native_float_lanes));
  lanes = width < fewest_lanes ? 1 : std::min(lanes, static_cast<int>(std::bit_ceil(static_cast<unsigned>(width))));
  if (lanes == most_lanes && width % most_lanes == most_lanes / 2) lanes /= 2;
  thread_plan plan{.lanes = lanes, .streaming = plan_tile_streaming(kernel)};
  kernel = tile_runner(kernel, axes::along(columns, kernel.rank), lanes).run();
  return plan;
}

// Many work-items of the launch for each of OpenCL's, in vectors. Changes nothing if a tile needs too much memory.
inline std::optional<thread_plan> lower_to_threads(ir::kernel& kernel, int column_dimension, processor cpu) {
  ir::kernel thread = kernel;
  const bool is_tiled = !kernel.tile.empty();
  if (is_tiled) express_indices_by_tile(thread);
  simplify(thread);
  if (expand_whole_powers(thread)) simplify(thread);
  hoist_loop_invariants(thread);
  const private_tables tables = is_tiled ? private_tables{} : choose_private_tables(thread);
  thread_plan plan =
      is_tiled ? build_tile_thread(thread, cpu.native_float_lanes) : build_chunk_thread(thread, column_dimension, cpu);
  simplify(thread);
  if (is_tiled && bytes_used(thread, ir::address_space::thread) > 2 * most_private_bytes) return std::nullopt;

  inline_maths(thread, cpu.has_double);
  if (plan.lanes > 1) vectorize(thread, plan.lanes);
  make_divisions_safe(thread);
  if (cpu.has_double) divide_vectors_as_doubles(thread);
  call_maths_at_one_size(thread);
  simplify(thread);
  widen_indices(thread);
  privatise_atomics(thread, tables);
  plan.has_tables = !tables.empty();
  make_thread_atomics_plain(thread);
  simplify(thread);
  kernel = std::move(thread);
  return plan;
}

}  // namespace amp::detail::passes
