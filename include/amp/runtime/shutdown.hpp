// Brings the library to rest when the process exits, before drivers destroy their own static objects.
#pragma once

#include <condition_variable>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "amp/runtime/opencl.hpp"
#include "amp/support/process.hpp"

namespace amp::detail::runtime {

AMP_DETAIL_PER_THREAD(bool, is_background_thread)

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
    if (!exiting()) std::atexit([] { immortal<shutdown>().run(); });
  }

  // Runs `task` on a thread of its own, which exit waits for.
  void run_in_background(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    std::thread([this, task = std::move(task)]() mutable {
      is_background_thread() = true;
      std::exchange(task, nullptr)();
      const std::lock_guard ending(mutex_);
      --background_threads_;
      thread_ended_.notify_all();
    }).detach();
    ++background_threads_;
    if (!std::exchange(waits_for_threads_, true)) get_ahead_of_driver();
  }

 private:
  void run() {
    if (exiting()) return;
    std::unique_lock lock(mutex_);
    thread_ended_.wait(lock, [this] { return background_threads_ == (is_background_thread() ? 1 : 0); });
    const std::vector<duty> duties = duties_;
    lock.unlock();
    immortal<driver_state>().exiting = true;
    for (const duty each : duties) each();
  }

  std::mutex mutex_;
  std::condition_variable thread_ended_;
  int background_threads_ = 0;
  bool waits_for_threads_ = false;
  std::vector<duty> duties_;
};

}  // namespace amp::detail::runtime
