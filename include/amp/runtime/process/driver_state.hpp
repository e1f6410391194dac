// What holds for all the drivers of the process together: whether they can still be called.
//
// A driver is whatever a back end starts that has threads or static objects of its own. It cannot be called once the
// process is exiting, nor in a child that was forked after it started.
#pragma once

#include <atomic>
#include <cstdint>

#include "amp/support/error.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

struct driver_state {
  std::atomic<bool> exiting{false};             // They may have torn themselves down, so nothing is released to them.
  std::atomic<bool> need_one_thread{false};     // One of them has the quirk `needs_one_thread`.
  std::atomic<bool> wait_when_unloaded{false};  // One of them has the quirk `waits_when_unloaded`.

  static constexpr std::uint32_t never = ~std::uint32_t{0};
  std::atomic<std::uint32_t> started_in{never};  // The fork generation that first called one.
};

inline bool exiting() { return immortal<driver_state>().exiting; }

// Whether the drivers were started before this process was forked. Their threads are then missing, so any call may
// hang.
inline bool drivers_are_inherited() { return immortal<driver_state>().started_in < fork_generation(); }

inline void refuse_inherited_drivers() {
  if (!drivers_are_inherited()) return;
  throw runtime_exception(
      "OpenCL cannot be used in a process that was forked after its drivers had started. Fork before the first use of "
      "an accelerator, call exec in the child, or give the child the host accelerator.");
}

// A back end calls this before anything that may start a thread, so that a forked child knows not to wait for one.
inline void note_driver_start() {
  refuse_inherited_drivers();
  immortal<driver_state>().started_in = fork_generation();
}

}  // namespace amp::detail::runtime
