// Counters of the work that the library has done.
#pragma once

#include <atomic>
#include <cstdint>

#include "amp/support/process/process.hpp"

namespace amp {

/// Totals for the process so far.
struct statistics {
  std::uint64_t launches = 0;         ///< Kernels launched.
  std::uint64_t programs_built = 0;   ///< Programs compiled from source.
  std::uint64_t cache_hits = 0;       ///< Programs loaded from the disk cache.
  std::uint64_t bytes_to_device = 0;  ///< Bytes of arrays and views sent to a device's own memory.
  std::uint64_t bytes_to_host = 0;    ///< Bytes of arrays and views fetched from a device's own memory.
};

namespace detail {

class counter {
 public:
  void add(std::uint64_t amount = 1) noexcept { total_.fetch_add(amount, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t total() const noexcept { return total_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> total_{0};
};

struct counter_set {
  counter launches, programs_built, cache_hits, bytes_to_device, bytes_to_host;
};

inline counter_set& counters() { return immortal<counter_set>(); }

}  // namespace detail

/// A snapshot of the counters.
[[nodiscard]] inline statistics stats() noexcept {
  const auto& now = detail::counters();
  return {now.launches.total(), now.programs_built.total(), now.cache_hits.total(), now.bytes_to_device.total(),
          now.bytes_to_host.total()};
}

}  // namespace amp
