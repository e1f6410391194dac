// Finishes the library's work when the process exits, before drivers destroy their own static objects.
#pragma once

#include <atomic>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "amp/runtime/process/background_threads.hpp"
#include "amp/runtime/process/driver_state.hpp"
#include "amp/runtime/process/forked_exit.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

class shutdown {
 public:
  using exit_task = void (*)();

  // Has `task` called at exit, after the background threads have ended.
  void add(exit_task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(task);
  }

  // Exit handlers and static destructors run newest first, and a driver's compiler makes static objects as it goes. So
  // a back end calls this after each step that may have made some, and our handler runs before their destructors.
  static void renew_exit_handler() {
    if (!exiting()) std::atexit([] { unless_interrupted_by_fork([] { immortal<shutdown>().run(); }); });
  }

  // Runs `task` on a thread of its own, which exit waits for.
  void run_in_background(std::function<void()> task) {
    threads_.start(std::move(task));
    if (!waits_for_threads_.exchange(true)) renew_exit_handler();
  }

 private:
  void run() {
    if (exiting()) return;
    if (drivers_are_inherited() && immortal<driver_state>().wait_when_unloaded) exit_before_drivers();
    threads_.wait_for_others();
    std::unique_lock lock(mutex_);
    const std::vector<exit_task> tasks = tasks_;
    lock.unlock();
    immortal<driver_state>().exiting = true;
    for (const exit_task each : tasks) each();
  }

  background_threads threads_;
  std::atomic<bool> waits_for_threads_{false};
  fork_aware_mutex mutex_;
  std::vector<exit_task> tasks_;
};

}  // namespace amp::detail::runtime
