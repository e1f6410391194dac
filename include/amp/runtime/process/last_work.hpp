// Work that would hold a program up and that nothing waits for, left until the main thread has ended.
#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "amp/runtime/process/driver_state.hpp"
#include "amp/support/process/fork.hpp"

namespace amp::detail::runtime {

class last_work {
 public:
  void add(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }

  // The process does as well without the work, so a failure is ignored. A forked child leaves it to its parent.
  void run() noexcept try {
    if (drivers_are_inherited()) return;
    std::unique_lock lock(mutex_);
    const std::vector<std::function<void()>> due = std::exchange(tasks_, {});
    lock.unlock();
    for (const std::function<void()>& each : due) each();
  } catch (const std::exception&) {
    return;
  }

 private:
  fork_aware_mutex mutex_;
  std::vector<std::function<void()>> tasks_;
};

}  // namespace amp::detail::runtime
