// What a kernel's recent launches took, from which the back end decides how to run the next. Only speed depends on it.
//
// A short launch can be quicker on one core than on all: its data may be in that core's cache, or its threads may fight
// over one counter. No estimate tells that, so now and then a short kernel is run the other way, and the quicker way is
// kept. A launch that turns out to be long calls the other cores in after all.
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>

namespace amp::detail::runtime::direct {

// Threads that launch one kernel at once may overwrite each other's figures, which does no harm.
class launch_history {
 public:
  [[nodiscard]] std::int64_t last_nanoseconds() const { return last_.load(relaxed); }

  // The nanoseconds for which the next launch should keep to one core. Zero if it should not.
  [[nodiscard]] std::int64_t time_to_work_alone() const {
    const std::int64_t last = last_.load(relaxed);
    return last <= longest_alone && prefers_alone_.load(relaxed) != is_trial() ? 2 * last + 1 : 0;
  }

  void add(std::int64_t nanoseconds, bool began_alone, bool was_shared) {
    const std::int64_t last = last_.load(relaxed);
    const bool gave_up = began_alone && was_shared;
    const bool is_quicker = nanoseconds < last && !gave_up;
    if (is_trial() && is_quicker) prefers_alone_.store(began_alone, relaxed);
    if (nanoseconds > longest_alone) prefers_alone_.store(false, relaxed);
    if (!is_trial() || is_quicker || nanoseconds > longest_alone) last_.store(nanoseconds, relaxed);
    launches_.store(launches_.load(relaxed) + 1, relaxed);
  }

 private:
  static constexpr std::memory_order relaxed = std::memory_order_relaxed;
  static constexpr std::int64_t longest_alone = 50'000;
  static constexpr unsigned launches_between_trials = 32;

  [[nodiscard]] bool is_trial() const { return launches_.load(relaxed) % launches_between_trials == 3; }

  std::atomic<std::int64_t> last_{std::numeric_limits<std::int64_t>::max()};
  std::atomic<bool> prefers_alone_{false};
  std::atomic<unsigned> launches_{0};
};

}  // namespace amp::detail::runtime::direct
