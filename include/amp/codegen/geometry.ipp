// Chooses the work-groups of the scalar form, and the chunks of the CPU form.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/codegen/geometry.hpp"
#include "amp/support/reciprocal.hpp"

namespace amp::detail::codegen {

inline std::size_t divide_up(std::size_t amount, std::size_t unit) { return (amount + unit - 1) / unit; }
inline std::size_t round_up(std::size_t amount, std::size_t unit) { return divide_up(amount, unit) * unit; }

AMP_DETAIL_API int variant_for(std::span<const int> extent, bool tiled, const target& device) {
  if (tiled || !device.vectorize) return 0;
  // The variant is how many dimensions at the end are too narrow to fill a vector.
  constexpr int narrow = 8;
  const auto wide = std::find_if(extent.rbegin(), extent.rend(), [](int length) { return length >= narrow; });
  const bool worth_a_build = wide != extent.rend() && *wide >= 8 * narrow;
  return worth_a_build ? static_cast<int>(wide - extent.rbegin()) : 0;
}

// A side of a work-group is a power of two, so that rounding up never takes an index past the largest int, or else it
// is the whole of that dimension. The latter, and a third side, fill a GPU's groups where the extent is narrow. A CPU's
// driver builds a kernel again for each shape, so it gets neither.
inline void choose_groups(launch_geometry& geometry, std::size_t widest, std::size_t room,
                          std::array<std::size_t, 3> max_item_sizes, bool is_cpu) {
  const std::size_t lines = geometry.global[1] * (is_cpu ? 1 : geometry.global[2]);
  for (std::size_t axis = 0; axis < (is_cpu ? 2 : 3); ++axis) {
    const std::size_t length = geometry.global[axis];
    const std::size_t longest = std::min({room, axis == 0 && lines >= 4 ? widest : room, max_item_sizes[axis]});
    const bool is_whole = !is_cpu && geometry.dimensions > 1 && length <= longest;
    const std::size_t side = is_whole ? length : std::min(std::bit_floor(longest), std::bit_ceil(length));
    geometry.local[axis] = side;
    geometry.global[axis] = round_up(length, side);
    room /= side;
  }
}

// Whether stores should go past the cache. They should if the launch moves so much data that its outputs would have
// left the cache by its end anyway, and its rows are long enough to be mostly whole cache lines.
inline bool outruns_cache(const launch_geometry& geometry, const passes::launch_plan& kernel, const target& device) {
  constexpr std::uint64_t usual_cache_bytes = 32 << 20;  // Some drivers report only a core's own cache.
  constexpr std::size_t least_columns = 1024;
  const auto& [columns, rows, planes] = geometry.global;
  const std::uint64_t cached_items = std::max(device.cache_bytes, usual_cache_bytes) / kernel.streaming.item_bytes;
  return columns >= least_columns && columns * rows * planes > cached_items + cached_items / 2;
}

// Each thread gets a rectangle of work-items. There are enough for the driver to balance uneven work among the cores.
inline void choose_chunks(launch_geometry& geometry, const passes::launch_plan& kernel, const target& device) {
  auto& [columns, rows, planes] = geometry.global;
  const auto cores = static_cast<std::size_t>(std::max(device.compute_units, 1));
  const std::size_t items = columns * rows * planes;
  // A chunk should be large enough to repay its fixed cost, as long as each core gets from 4 to 256 chunks.
  const std::size_t worthwhile = kernel.prefers_large_chunks ? std::size_t{1} << 18 : 1024;
  const std::size_t balanced = std::clamp(worthwhile, items / (256 * cores), items / (4 * cores));
  const std::size_t share = std::max(balanced, kernel.least_chunk) + 1;

  // A transposed access has a cache line in use for each column, and those lines may all compete for one set.
  const std::size_t block_columns = kernel.rows_at_once > 1 ? 64 : 16;
  constexpr std::size_t most_columns = std::size_t{1} << 30;
  const std::size_t widest = kernel.prefers_blocks && rows >= 64 ? block_columns : most_columns;
  const std::size_t chunks_in_a_row = divide_up(columns, std::min(share, widest));
  const auto group = static_cast<std::size_t>(std::max(kernel.lanes, passes::most_lanes));
  const std::size_t chunk_columns = round_up(divide_up(columns, chunks_in_a_row), group);
  const std::size_t wanted_rows = std::clamp<std::size_t>(share / chunk_columns, 1, std::min(rows, most_columns));
  const std::size_t chunk_rows = round_up(wanted_rows, static_cast<std::size_t>(kernel.rows_at_once));
  geometry.argument_values[geometry.argument_count++] = static_cast<std::int32_t>(chunk_columns);
  if (geometry.dimensions > 1)
    geometry.argument_values[geometry.argument_count++] = static_cast<std::int32_t>(chunk_rows);
  columns = divide_up(columns, chunk_columns);
  rows = divide_up(rows, chunk_rows);
}

// Which of OpenCL's dimensions a dimension of the launch goes to.
inline std::size_t axis_of(int dimension, const passes::axes& layout) {
  if (dimension == layout.columns) return 0;
  return dimension == layout.rows ? 1 : 2;
}

inline void add_reciprocals(launch_geometry& geometry, std::span<const int> extent, const passes::axes& layout) {
  std::vector<int> divided = layout.flattened();
  divided.pop_back();
  for (const int dimension : divided) {
    const reciprocal of(extent[static_cast<std::size_t>(dimension)]);
    geometry.argument_values[geometry.argument_count++] = static_cast<std::int32_t>(of.multiplier);
  }
}

AMP_DETAIL_API launch_geometry geometry_for(const passes::launch_plan& kernel, std::span<const int> extent,
                                            const target& device, std::size_t max_group_size,
                                            std::array<std::size_t, 3> max_item_sizes, group_shape shape) {
  launch_geometry geometry;
  const std::size_t rank = extent.size();
  geometry.dimensions = static_cast<unsigned>(std::min<std::size_t>(rank, 3));
  if (kernel.is_tiled()) {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      geometry.global[axis] = static_cast<std::size_t>(extent[rank - 1 - axis]);
      geometry.local[axis] = static_cast<std::size_t>(kernel.tile[rank - 1 - axis]);
      if (kernel.lanes > 0) geometry.global[axis] /= std::exchange(geometry.local[axis], 1);
    }
    if (kernel.takes_zero) geometry.argument_values[geometry.argument_count++] = 0;
    return geometry;
  }
  const passes::axes layout = kernel.layout();
  for (int dimension = 0; const int length : extent) {
    geometry.argument_values[geometry.argument_count++] = length;
    geometry.global[axis_of(dimension, layout)] *= static_cast<std::size_t>(length);
    ++dimension;
  }
  if (kernel.lanes > 0) {
    const bool can_stream = kernel.can_stream();
    const bool streams = can_stream && (device.always_streams || outruns_cache(geometry, kernel, device));
    choose_chunks(geometry, kernel, device);
    if (can_stream) geometry.argument_values[geometry.argument_count++] = streams ? 1 : 0;
  } else {
    const std::size_t items_that_fit = passes::most_private_bytes / (kernel.item_bytes + 1) + 1;
    // Such a kernel has cache lines in use for each column of a group, and on a CPU those may compete for one set.
    const bool is_narrow = kernel.prefers_blocks && geometry.global[1] >= 64;
    const std::size_t widest = device.is_cpu ? (is_narrow ? 4 : 256) : (is_narrow ? 8 : 64);
    const std::size_t room = std::bit_floor(std::min({shape.items, max_group_size, items_that_fit}));
    choose_groups(geometry, shape.columns != 0 ? shape.columns : widest, room, max_item_sizes, device.is_cpu);
    if (layout.reciprocals() > 0) add_reciprocals(geometry, extent, layout);
  }
  if (kernel.takes_zero) geometry.argument_values[geometry.argument_count++] = 0;
  return geometry;
}

}  // namespace amp::detail::codegen
