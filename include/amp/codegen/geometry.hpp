// Divides a launch among OpenCL's work-items, as its lowered kernel expects.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "amp/lower/plan.hpp"
#include "amp/support/config.hpp"

namespace amp::detail::codegen {

using passes::target;

struct launch_geometry {
  static constexpr std::size_t most_arguments = 132;

  unsigned dimensions = 1;
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{1, 1, 1};
  std::array<std::int32_t, most_arguments> argument_values{};
  std::size_t argument_count = 0;

  [[nodiscard]] std::span<const std::int32_t> arguments() const { return {argument_values.data(), argument_count}; }
};

// Bounds on the work-groups of a simple launch in the scalar form. Zero columns leaves their number to the kernel's
// pattern of access.
struct group_shape {
  std::size_t items = 0;
  std::size_t columns = 0;
};

// The first is the default, and tuning tries the others.
inline constexpr std::array<group_shape, 6> group_shapes{
    {{256, 0}, {128, 32}, {64, 64}, {256, 16}, {256, 256}, {512, 32}}};

// Which variant of a kernel suits this extent: the number of dimensions to skip, from the last, to reach the one that
// the lanes follow. Every variant is correct for any extent, so this affects only speed.
AMP_DETAIL_API int variant_for(std::span<const int> extent, bool tiled, const target& device);

// `max_group_size` is the built kernel's limit, and `max_item_sizes` the device's.
AMP_DETAIL_API launch_geometry geometry_for(const passes::launch_plan& kernel, std::span<const int> extent,
                                            const target& device, std::size_t max_group_size,
                                            std::array<std::size_t, 3> max_item_sizes,
                                            group_shape shape = group_shapes[0]);

}  // namespace amp::detail::codegen

#ifndef AMP_COMPILED
#include "amp/codegen/geometry.ipp"
#endif
