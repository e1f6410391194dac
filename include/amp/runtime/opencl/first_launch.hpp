// Some drivers leave compilation until a kernel's first launch, and do it on a thread of their own. This gives that
// compilation the care that a build gets: the notice if it is slow, and the application's signal handlers put back.
//
// It happens between two states of the launch's event: submitted, once the commands before it have ended, and running.
// So neither a kernel that runs long nor one that is queued behind such a kernel is mistaken for a slow build.
#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/quirks.hpp"
#include "amp/support/process/signals.hpp"
#include "amp/support/slow_notice.hpp"

namespace amp::detail::runtime::opencl {

class first_launch {
 public:
  explicit first_launch(std::string label) : label_(std::move(label)) {}

  static void watch(cl_event launched, const std::string& label) {
    const auto watcher = std::make_shared<first_launch>(label);
    // A launch that fails may complete without ever running. CL_SUBMITTED starts the watch, so it is registered
    // last: if any registration fails, no watch is left without a callback to end it.
    for (const cl_int state : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED}) {
      auto* const share = new std::shared_ptr<first_launch>(watcher);
      if (clSetEventCallback(launched, state, on_change, share) == CL_SUCCESS) continue;
      delete share;
      return;
    }
  }

 private:
  static void CL_CALLBACK on_change(cl_event /*event*/, cl_int state, void* share) {
    const std::unique_ptr<std::shared_ptr<first_launch>> watcher(static_cast<std::shared_ptr<first_launch>*>(share));
    try {
      (*watcher)->enter(state);
    } catch (const std::exception&) {
      return;  // Nothing may be thrown into a driver, and the launch does as well unwatched.
    }
  }

  // A driver may report the states in any order.
  void enter(cl_int state) {
    const std::lock_guard lock(mutex_);
    has_started_ = has_started_ || state != CL_SUBMITTED;
    if (has_started_) {
      notice_.reset();
      handlers_.reset();
    } else {
      handlers_.emplace(handlers_of_drivers);
      notice_.emplace(label_, build_step::first_launch);
    }
  }

  const std::string label_;
  std::mutex mutex_;
  bool has_started_ = false;
  std::optional<kept_signal_handlers> handlers_;
  std::optional<slow_notice> notice_;
};

}  // namespace amp::detail::runtime::opencl
