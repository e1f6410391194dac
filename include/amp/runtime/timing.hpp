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
inline std::optional<timeline::interval> time_on_host(const command& timed, std::int64_t enqueued) {
  const std::optional<timeline::interval> since_queued = timed.succeeds() ? timed.timestamps() : std::nullopt;
  if (!since_queued) return std::nullopt;
  return timeline::interval{enqueued + since_queued->start, enqueued + since_queued->end};
}

inline void add_to_timeline(const command_pointer& launched, const std::string& label, std::int64_t enqueued) {
  [[maybe_unused]] static const bool measures_before_drivers_exit = [] {
    immortal<shutdown>().add([] { immortal<timeline>().measure_deferred(); });
    return true;
  }();
  timeline::measurement measure = [=] { return time_on_host(*launched, enqueued); };
  if (!launched->on->has_timestamps) {  // The queue is older than the profile, so the host has to watch the kernel.
    if (!launched->succeeds()) return;
    measure = [seen = timeline::interval{enqueued, timeline::now()}] { return seen; };
  }
  immortal<timeline>().add_on_queue(launched->on->id, label, std::move(measure));
}

}  // namespace amp::detail::runtime
