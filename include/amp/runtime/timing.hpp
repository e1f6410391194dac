// Puts a launch on the profile's timeline, with the times that its device reports.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/timeline.hpp"

namespace amp::detail::runtime {

// When a command ran, on the host's clock, given when it was enqueued.
inline std::optional<timeline::interval> timestamps(const command& timed, std::int64_t enqueued) {
  const auto read = [&](cl_profiling_info key, cl_ulong& time) {
    return clGetEventProfilingInfo(timed.event.get(), key, sizeof time, &time, nullptr) == CL_SUCCESS;
  };
  cl_ulong queued = 0, start = 0, end = 0;
  if (!timed.succeeds() || !read(CL_PROFILING_COMMAND_QUEUED, queued) || !read(CL_PROFILING_COMMAND_START, start) ||
      !read(CL_PROFILING_COMMAND_END, end)) {
    return std::nullopt;
  }
  return timeline::interval{enqueued + static_cast<std::int64_t>(start - queued),
                            enqueued + static_cast<std::int64_t>(end - queued)};
}

inline void add_to_timeline(const command_pointer& launched, const std::string& label, std::int64_t enqueued) {
  [[maybe_unused]] static const bool measures_before_drivers_exit = [] {
    immortal<shutdown>().add([] { immortal<timeline>().measure_deferred(); });
    return true;
  }();
  timeline::measurement measure = [=] { return timestamps(*launched, enqueued); };
  if (!launched->on->has_timestamps) {  // The queue is older than the profile, so the host has to watch the kernel.
    if (!launched->succeeds()) return;
    measure = [seen = timeline::interval{enqueued, timeline::now()}] { return seen; };
  }
  immortal<timeline>().add_on_queue(launched->on->id, label, std::move(measure));
}

}  // namespace amp::detail::runtime
