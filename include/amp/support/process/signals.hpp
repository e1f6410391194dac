// Keeps drivers, and the library's own threads, out of the application's handling of signals.
//
// PoCL, and the LLVM inside it, install handlers for a dozen signals when they start or first compile. Each does so
// once, so a handler that is put back stays.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "amp/support/config.hpp"

namespace amp::detail {

// How to recognise a driver's handlers, and the user's wish to keep one.
struct driver_handlers {
  std::span<const std::string_view> libraries;  // How the names of the files that they lie in begin.
  const char* sigfpe_request;                   // The environment variable that asks for that handler, when it is 1.
  const char* sigusr2_request;
};

// When it ends, it puts back each handler that a driver has replaced since it began. A change that the application made
// meanwhile stays. It may end on another thread, and otherwise also puts back that thread's alternate stack.
class kept_signal_handlers {
 public:
  AMP_DETAIL_API explicit kept_signal_handlers(const driver_handlers& drivers);
  AMP_DETAIL_API ~kept_signal_handlers();
  kept_signal_handlers(const kept_signal_handlers&) = delete;
  kept_signal_handlers& operator=(const kept_signal_handlers&) = delete;

 private:
  struct snapshot;
  driver_handlers drivers_;
  std::unique_ptr<snapshot> before_;
};

// While one exists, this thread blocks the signals that are sent to a whole process. A thread that it starts keeps them
// blocked, and so never takes one that the application has blocked or is waiting for.
class blocked_signals {
 public:
  AMP_DETAIL_API blocked_signals();
  AMP_DETAIL_API ~blocked_signals();
  blocked_signals(const blocked_signals&) = delete;
  blocked_signals& operator=(const blocked_signals&) = delete;

 private:
  struct mask;
  std::unique_ptr<mask> before_;
};

}  // namespace amp::detail

#ifndef AMP_COMPILED
#include "amp/support/process/signals.ipp"
#endif
