// What must hold of a launch's domain and of the device before anything runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>

#include "amp/codegen/generate.hpp"
#include "amp/launch/domain.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::launch {

// "64 x 48".
inline std::string sides_of(std::span<const int> shape) {
  std::string text;
  for (const int side : shape) text += (text.empty() ? "" : " x ") + std::to_string(side);
  return text;
}

inline void warn(const std::string& message) { std::fputs(("ampcl: " + message + '\n').c_str(), stderr); }

[[noreturn]] inline void throw_out_of_memory(source_position where) {
  throw out_of_memory(to_string(where) + ": the host ran out of memory for this launch.");
}

inline void check_domain(const domain& items, source_position where) {
  const auto refuse = [&](const std::string& cause) {
    throw invalid_compute_domain(to_string(where) + ": the launch's extent, " + sides_of(items.extent) + ", " + cause);
  };
  std::int64_t count = 1;
  for (const int side : items.extent) {
    if (side <= 0) refuse("has a component that is not positive. Skip the launch when there is nothing to do.");
    if (count > INT64_MAX / side) refuse("has more than 2^63 work-items.");
    count *= side;
  }
  for (std::size_t d = 0; d < items.tile.size(); ++d)
    if (items.extent[d] % items.tile[d] != 0)
      refuse("is not a multiple of its tile, " + sides_of(items.tile) +
             ". Launch on .pad() and guard with contains(), or on .truncate().");
}

// `limit` is the device's, or that of one built kernel.
inline void check_tile_size(const domain& items, std::size_t limit, const runtime::device_info& device,
                            source_position where) {
  std::size_t count = 1;
  bool fits = true;
  for (std::size_t d = 0; d < items.tile.size(); ++d) {
    const auto side = static_cast<std::size_t>(items.tile[d]);
    fits = fits && side <= device.max_item_sizes[items.tile.size() - 1 - d] && count <= limit / side;
    count *= side;
  }
  if (!fits)
    throw unsupported_feature(to_string(where) + ": a tile of " + sides_of(items.tile) + " has " +
                              std::to_string(count) + " work-items, but " + device.name + " allows this kernel " +
                              std::to_string(limit) + ", and " + std::to_string(device.max_item_sizes[2]) +
                              " along the first of three dimensions. Use a smaller tile.");
}

inline void check_tile_memory(std::size_t bytes, const runtime::device_info& device, source_position where) {
  if (bytes > device.local_memory_bytes)
    throw unsupported_feature(to_string(where) + ": the kernel needs " + std::to_string(bytes) +
                              " bytes of tile_static memory, but " + device.name + " has " +
                              std::to_string(device.local_memory_bytes) + ". Use smaller tile arrays.");
}

// A CPU driver keeps the private arrays of a whole tile on one thread's stack, and crashes if they do not fit.
inline void check_private_memory(const codegen::generated_kernel& kernel, const runtime::device_info& device,
                                 source_position where) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  std::size_t bytes = kernel.item_bytes;
  for (const int side : kernel.tile) bytes *= static_cast<std::size_t>(side);
  if (device.is_cpu && kernel.lanes == 0 && bytes > most_bytes)
    throw unsupported_feature(to_string(where) + ": the private arrays of one tile take " + std::to_string(bytes) +
                              " bytes, but " + device.name + " has room for " + std::to_string(most_bytes) +
                              ". Use a smaller tile, or keep the data in an array or array_view.");
}

inline void check_features(const codegen::generated_kernel& kernel, const runtime::device_info& device,
                           source_position where) {
  if (kernel.uses_double && !device.has_double)
    throw unsupported_feature(to_string(where) + ": the kernel uses double, which " + device.name +
                              " lacks. Use float, and write constants as 0.5f rather than 0.5.");
  if (kernel.uses_int64_atomics && !device.has_int64_atomics)
    throw unsupported_feature(to_string(where) + ": the kernel uses 64-bit atomics, which " + device.name +
                              " lacks. Use 32-bit ones.");
  check_tile_memory(kernel.tile_bytes, device, where);
  check_private_memory(kernel, device, where);
}

}  // namespace amp::detail::launch
