// Brings the library to rest when the process exits, before drivers destroy their own static objects.
#pragma once

#include <atomic>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/process/background_threads.hpp"
#include "amp/runtime/process/forked_exit.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

class shutdown {
 public:
  using duty = void (*)();

  // Has `to_do` called at exit, after the background threads have ended.
  void add(duty to_do) {
    const std::lock_guard lock(mutex_);
    duties_.push_back(to_do);
  }

  // Exit handlers run newest first, and a driver's compiler makes static objects as it goes. So this is called again
  // after each step that may have made some, to get ahead of their destructors.
  static void get_ahead_of_driver() {
    if (!exiting()) std::atexit([] { unless_interrupted_by_fork([] { immortal<shutdown>().run(); }); });
  }

  // Runs `task` on a thread of its own, which exit waits for.
  void run_in_background(std::function<void()> task) {
    threads_.start(std::move(task));
    if (!waits_for_threads_.exchange(true)) get_ahead_of_driver();
  }

 private:
  void run() {
    if (exiting()) return;
    if (drivers_are_inherited() && immortal<driver_state>().wait_when_unloaded) exit_before_drivers();
    threads_.wait_for_others();
    std::unique_lock lock(mutex_);
    const std::vector<duty> duties = duties_;
    lock.unlock();
    immortal<driver_state>().exiting = true;
    for (const duty each : duties) each();
  }

  background_threads threads_;
  std::atomic<bool> waits_for_threads_{false};
  fork_aware_mutex mutex_;
  std::vector<duty> duties_;
};

}  // namespace amp::detail::runtime
