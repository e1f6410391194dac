// Runs the passes and the emitter, and divides a launch among OpenCL's work-items.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "amp/codegen/emitter.hpp"
#include "amp/codegen/generate.hpp"
#include "amp/codegen/prelude.hpp"
#include "amp/ir/verifier.hpp"
#include "amp/lower/driver/hidden_constants.hpp"
#include "amp/lower/driver/parameter_buffer.hpp"
#include "amp/lower/lower.hpp"

namespace amp::detail::codegen {

inline std::size_t divide_up(std::size_t amount, std::size_t unit) { return (amount + unit - 1) / unit; }
inline std::size_t round_up(std::size_t amount, std::size_t unit) { return divide_up(amount, unit) * unit; }

inline std::vector<std::string> launch_argument_names(const ir::kernel& kernel, const generated_kernel& generated) {
  std::vector<std::string> names;
  if (!kernel.tile.empty()) return names;
  for (int dimension = 0; dimension < kernel.rank; ++dimension) names.push_back("extent" + std::to_string(dimension));
  if (generated.lanes > 0) names.emplace_back("chunk_columns");
  if (generated.lanes > 0 && kernel.rank > 1) names.emplace_back("chunk_rows");
  if (generated.streamed_item_bytes > 0) names.emplace_back(streaming_argument);
  return names;
}

// Drivers pad arguments differently, so each counts as the largest.
inline bool exceeds_argument_limit(const ir::kernel& kernel, std::size_t launch_arguments, const target& device) {
  const auto buffers = std::count_if(kernel.memories.begin(), kernel.memories.end(), [](const ir::memory& each) {
    return each.space == ir::address_space::global || each.space == ir::address_space::constant;
  });
  const std::size_t arguments = static_cast<std::size_t>(buffers) + kernel.parameters.size() + launch_arguments;
  return !kernel.parameters.empty() && 8 * arguments > device.max_argument_bytes;
}

// These keep a driver from adding loops or vectors of its own to the CPU form.
inline std::string attributes_of(const generated_kernel& kernel) {
  std::string text = kernel.lanes > 0 ? "__attribute__((reqd_work_group_size(1, 1, 1)))\n" : "";
  if (kernel.lanes > 1) text += "__attribute__((vec_type_hint(float" + std::to_string(kernel.lanes) + ")))\n";
  return text;
}

AMP_DETAIL_API int variant_for(std::span<const int> extent, bool tiled, const target& device) {
  if (tiled || !device.vectorize) return 0;
  // The variant is how many dimensions at the end are too narrow to fill a vector.
  constexpr int narrow = 8;
  const auto wide = std::find_if(extent.rbegin(), extent.rend(), [](int length) { return length >= narrow; });
  const bool worth_a_build = wide != extent.rend() && *wide >= 8 * narrow;
  return worth_a_build ? static_cast<int>(wide - extent.rbegin()) : 0;
}

AMP_DETAIL_API generated_kernel generate(ir::kernel kernel, const target& device, int variant) {
  generated_kernel generated;
  generated.name = kernel.name;
  generated.tile = kernel.tile;
  generated.tile_bytes = passes::bytes_used(kernel, ir::address_space::tile);
  generated.item_bytes = passes::bytes_used(kernel, ir::address_space::item);
  generated.column_dimension = kernel.rank - 1 - variant;

  ir::verify(kernel);
  const std::optional<passes::thread_plan> plan =
      device.vectorize ? passes::lower_to_threads(kernel, generated.column_dimension,
                                                  {device.native_float_lanes, device.has_double, device.always_streams})
                       : std::nullopt;
  if (plan) {
    generated.lanes = plan->lanes;
    generated.rows_at_once = plan->rows_at_once;
    generated.prefers_blocks = plan->prefers_blocks;
    generated.prefers_large_chunks = plan->has_tables;
    generated.least_chunk = plan->least_chunk;
    if (!plan->streaming.outputs.empty()) generated.streamed_item_bytes = plan->streaming.item_bytes;
    // A CPU has no constant memory to speak of, and vector accesses are written for global memory.
    for (ir::memory& each : kernel.memories) {
      if (each.space == ir::address_space::constant) each.space = ir::address_space::global;
    }
  } else {
    generated.prefers_blocks =
        kernel.tile.empty() &&
        passes::has_transposed_access(kernel, passes::axes::along(generated.column_dimension, kernel.rank));
    if (device.is_cpu) passes::make_divisions_safe(kernel);
    passes::lower_to_work_items(kernel, generated.column_dimension);
  }
  std::vector<std::string> launch_arguments = launch_argument_names(kernel, generated);
  generated.takes_zero = passes::hide_constants(kernel, launch_arguments.size());
  if (generated.takes_zero) launch_arguments.emplace_back("zero");
  generated.parameters_in_buffer = exceeds_argument_limit(kernel, launch_arguments.size(), device);
  if (generated.parameters_in_buffer) passes::move_parameters_to_buffer(kernel);
  ir::verify(kernel);

  prelude helpers;
  helpers.guesses_blindly = device.quirks.reports_harmless_races;
  if (generated.lanes > 1) helpers.allow_wide_vectors();
  std::string attributes = attributes_of(generated);
  if (ir::contains_operation(kernel.body, ir::operation::lane_exchange))
    attributes += "__attribute__((intel_reqd_sub_group_size(" + std::to_string(ir::sub_group_lanes) + ")))\n";
  const bool needs_drivers_tiles = !plan && !kernel.tile.empty();
  const passes::streaming_plan streaming = plan ? plan->streaming : passes::streaming_plan{};
  const emitter_options options{.source_lines = device.source_lines,
                                .body_apart = device.quirks.mangles_regions && !needs_drivers_tiles,
                                .volatile_memory = device.quirks.mangles_regions && needs_drivers_tiles,
                                .volatile_values = device.quirks.needs_volatile_values && needs_drivers_tiles,
                                .pairs_words = generated.pairs_words(),
                                .streamed = streaming.outputs,
                                .prefetched = streaming.inputs};
  const std::string function = emitter(kernel, launch_arguments, helpers, options).function(attributes);
  generated.source = helpers.text() + '\n' + function;
  generated.uses_double = helpers.enables("cl_khr_fp64");
  generated.uses_int64_atomics = helpers.enables("cl_khr_int64_base_atomics");
  return generated;
}

// Work-groups have sides that are powers of two, so rounding up never takes an index past the largest int.
inline void choose_groups(launch_geometry& geometry, std::size_t widest, std::size_t max_group_size,
                          std::array<std::size_t, 3> max_item_sizes) {
  std::size_t room = std::bit_floor(std::min<std::size_t>(max_group_size, 256));
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::size_t longest = axis == 0 && geometry.global[1] >= 4 ? widest : room;
    const std::size_t side =
        std::min({room, longest, std::bit_ceil(geometry.global[axis]), std::bit_floor(max_item_sizes[axis])});
    geometry.local[axis] = side;
    geometry.global[axis] = round_up(geometry.global[axis], side);
    room /= side;
  }
}

// Whether a launch's outputs would have left the cache by its end anyway, and its rows are mostly whole lines.
inline bool outruns_cache(const launch_geometry& geometry, const generated_kernel& kernel, const target& device) {
  constexpr std::uint64_t usual_cache_bytes = 32 << 20;  // Some drivers report only a core's own cache.
  constexpr std::size_t least_columns = 1024;
  const auto& [columns, rows, planes] = geometry.global;
  const std::uint64_t cached_items = std::max(device.cache_bytes, usual_cache_bytes) / kernel.streamed_item_bytes;
  return columns >= least_columns && columns * rows * planes > cached_items + cached_items / 2;
}

// Each thread gets a rectangle of work-items. There are enough for the driver to balance uneven work among the cores.
inline void choose_chunks(launch_geometry& geometry, const generated_kernel& kernel, const target& device) {
  auto& [columns, rows, planes] = geometry.global;
  const auto cores = static_cast<std::size_t>(std::max(device.compute_units, 1));
  const std::size_t items = columns * rows * planes;
  const std::size_t worthwhile = kernel.prefers_large_chunks ? std::size_t{1} << 18 : 1024;
  const std::size_t share =
      std::max({std::min(worthwhile, items / (4 * cores)), items / (256 * cores), kernel.least_chunk}) + 1;

  // A transposed access has a cache line in use for each column, and those lines may all compete for one set.
  const std::size_t block_columns = kernel.rows_at_once > 1 ? 64 : 16;
  constexpr std::size_t most_columns = std::size_t{1} << 30;
  const std::size_t widest = kernel.prefers_blocks && rows >= 64 ? block_columns : most_columns;
  const std::size_t chunk_columns =
      round_up(divide_up(columns, divide_up(columns, std::min(share, widest))), passes::most_lanes);
  const std::size_t wanted_rows = std::clamp<std::size_t>(share / chunk_columns, 1, std::min(rows, most_columns));
  const std::size_t chunk_rows = round_up(wanted_rows, static_cast<std::size_t>(kernel.rows_at_once));
  geometry.argument_values[geometry.argument_count++] = static_cast<std::int32_t>(chunk_columns);
  if (geometry.dimensions > 1)
    geometry.argument_values[geometry.argument_count++] = static_cast<std::int32_t>(chunk_rows);
  columns = divide_up(columns, chunk_columns);
  rows = divide_up(rows, chunk_rows);
}

AMP_DETAIL_API launch_geometry geometry_for(const generated_kernel& kernel, std::span<const int> extent,
                                            const target& device, std::size_t max_group_size,
                                            std::array<std::size_t, 3> max_item_sizes) {
  launch_geometry geometry;
  const std::size_t rank = extent.size();
  geometry.dimensions = static_cast<unsigned>(std::min<std::size_t>(rank, 3));
  if (!kernel.tile.empty()) {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      geometry.global[axis] = static_cast<std::size_t>(extent[rank - 1 - axis]);
      geometry.local[axis] = static_cast<std::size_t>(kernel.tile[rank - 1 - axis]);
      if (kernel.lanes > 0) geometry.global[axis] /= std::exchange(geometry.local[axis], 1);
    }
    if (kernel.takes_zero) geometry.argument_values[geometry.argument_count++] = 0;
    return geometry;
  }
  const auto layout = passes::axes::along(kernel.column_dimension, static_cast<int>(rank));
  for (int dimension = 0; const int length : extent) {
    geometry.argument_values[geometry.argument_count++] = length;
    geometry.global[dimension == layout.columns ? 0
                    : dimension == layout.rows  ? 1
                                                : 2] *= static_cast<std::size_t>(length);
    ++dimension;
  }
  if (kernel.lanes > 0) {
    const bool can_stream = kernel.streamed_item_bytes > 0;
    const bool streams = can_stream && (device.always_streams || outruns_cache(geometry, kernel, device));
    choose_chunks(geometry, kernel, device);
    if (can_stream) geometry.argument_values[geometry.argument_count++] = streams ? 1 : 0;
  } else {
    const std::size_t items_that_fit = passes::most_private_bytes / (kernel.item_bytes + 1) + 1;
    // A transposed access touches a cache line for each column of a group, and on a CPU those may compete for one set.
    const bool is_transposed = kernel.prefers_blocks && geometry.global[1] >= 64;
    const std::size_t widest = device.is_cpu ? (is_transposed ? 4 : 256) : (is_transposed ? 8 : 64);
    choose_groups(geometry, widest, std::min(max_group_size, items_that_fit), max_item_sizes);
  }
  if (kernel.takes_zero) geometry.argument_values[geometry.argument_count++] = 0;
  return geometry;
}

}  // namespace amp::detail::codegen
