// Turns a kernel's IR into OpenCL C for one device, and says how to launch the result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/support/config.hpp"
#include "amp/support/quirks.hpp"

namespace amp::detail::codegen {

// What code generation needs to know of a device.
struct target {
  bool vectorize = false;  // Whether to run many work-items in each of OpenCL's, as suits a CPU.
  int native_float_lanes = 1;
  std::size_t max_argument_bytes = 1024;
  int compute_units = 1;
  bool source_lines = false;  // Whether to write `#line` directives.
  bool has_double = false;
  driver_quirks quirks{};
  std::uint64_t cache_bytes = 0;
  bool is_cpu = false;
  bool always_streams = false;  // Whether to write past the cache wherever that is safe, even at a loss.
};

// The kernel's arguments are, in order: every global and constant memory; every parameter (a boolean as a uchar), or
// one buffer that holds each parameter's bits in eight bytes; and launch_geometry::arguments().
struct generated_kernel {
  std::string source;
  std::string name;
  bool uses_double = false;
  bool uses_int64_atomics = false;
  std::size_t tile_bytes = 0;  // The tile memory that the kernel uses.
  bool parameters_in_buffer = false;

  // For geometry_for.
  std::vector<int> tile;
  int column_dimension = 0;  // The dimension of the launch that OpenCL's first follows.
  int lanes = 0;             // Work-items that run at once in one of OpenCL's; zero if they map one for one.
  int rows_at_once = 1;
  std::size_t item_bytes = 0;  // Of a work-item's private arrays.
  bool prefers_blocks = false;
  bool prefers_large_chunks = false;
  std::size_t least_chunk = 1;
  std::size_t streamed_item_bytes = 0;  // If it can write past the cache: the memory that a work-item goes through.
  bool takes_zero = false;              // Whether its last argument is a zero; see lower/driver/hidden_constants.hpp.

  // Whether each two adjacent arguments of four bytes, from the left, go as one. A CPU driver allocates for every
  // argument of every launch.
  [[nodiscard]] bool pairs_words() const { return lanes > 0; }
};

struct launch_geometry {
  static constexpr std::size_t most_arguments = 132;

  unsigned dimensions = 1;
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{1, 1, 1};
  std::array<std::int32_t, most_arguments> argument_values{};
  std::size_t argument_count = 0;

  [[nodiscard]] std::span<const std::int32_t> arguments() const { return {argument_values.data(), argument_count}; }
};

// Which of a kernel's few programs suits this extent. Every one of them is correct for any extent.
AMP_DETAIL_API int variant_for(std::span<const int> extent, bool tiled, const target& device);

AMP_DETAIL_API generated_kernel generate(ir::kernel kernel, const target& device, int variant);

// `max_group_size` is the built kernel's limit, and `max_item_sizes` the device's.
AMP_DETAIL_API launch_geometry geometry_for(const generated_kernel& kernel, std::span<const int> extent,
                                            const target& device, std::size_t max_group_size,
                                            std::array<std::size_t, 3> max_item_sizes);

}  // namespace amp::detail::codegen

#ifndef AMP_COMPILED
#include "amp/codegen/generate.ipp"
#endif
