// The unit of an event's timestamps.
//
// OpenCL says that it is the nanosecond. Apple's driver counts the ticks of the Mach clock, which on Apple silicon last
// 125/3 ns.
#pragma once

#include <cstdint>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/device_query.hpp"

#ifdef __APPLE__
#include <mach/mach_time.h>
#endif

namespace amp::detail::runtime::opencl {

// A fraction of nanoseconds.
struct tick_length {
  std::int64_t numerator = 1, denominator = 1;

  // Only the difference is scaled, since a timestamp may be too large to multiply.
  [[nodiscard]] std::int64_t nanoseconds_between(cl_ulong earlier, cl_ulong later) const {
    return static_cast<std::int64_t>(later - earlier) * numerator / denominator;
  }
};

inline tick_length tick_length_of([[maybe_unused]] cl_device_id id) {
#ifdef __APPLE__
  mach_timebase_info_data_t base{};
  if (platform_text(id, CL_PLATFORM_NAME) == "Apple" && mach_timebase_info(&base) == KERN_SUCCESS) {
    return {base.numer, base.denom};
  }
#endif
  return {};
}

}  // namespace amp::detail::runtime::opencl
