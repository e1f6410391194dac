// Scopes around the calls in which a driver may change something that belongs to the whole process.
#pragma once

#include <string>

#include "amp/runtime/opencl/quirks.hpp"
#include "amp/runtime/process/driver_state.hpp"
#include "amp/support/process/floating_point.hpp"
#include "amp/support/process/signals.hpp"
#include "amp/support/slow_notice.hpp"

namespace amp::detail::runtime::opencl {

// For calls that may load a driver or start its threads, which inherit this thread's signal mask and floating-point
// environment. A signal that arrives meanwhile waits until the application's handler is back.
class driver_start_scope {
 public:
  driver_start_scope() { note_driver_start(); }

 private:
  blocked_signals blocked_;
  kept_signal_handlers handlers_{handlers_of_drivers};
  default_floating_point arithmetic_;
};

// For calls that may run a driver's compiler. Signals are not blocked, since a build can take long.
class driver_build_scope {
 public:
  driver_build_scope(const std::string& label, build_step step) : notice_(label, step) {}

 private:
  kept_signal_handlers handlers_{handlers_of_drivers};
  default_floating_point arithmetic_;
  slow_notice notice_;
};

}  // namespace amp::detail::runtime::opencl
