// Asynchronous operations that take effect in the order in which the program asked for them.
//
// One runs on a thread of its own, and its caller is held back until that thread has locked the homes involved. So
// whatever the caller does to those homes next comes after it.
#pragma once

#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <utility>

#include "amp/runtime/process/driver_state.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

// The thread that asked for an operation. Once it is released, the operation must not use anything on its stack.
class caller {
 public:
  caller() = default;  // For an operation that its caller runs itself.
  explicit caller(std::promise<void>& held) : held_(&held) {}

  [[nodiscard]] bool is_other_thread() const { return held_ != nullptr; }

  void release() {
    if (held_ != nullptr && !std::exchange(released_, true)) held_->set_value();
  }

 private:
  std::promise<void>* held_ = nullptr;
  bool released_ = false;
};

inline std::shared_future<void> start_in_background(std::function<void(caller&)> operation) {
  struct signals {
    std::promise<void> started, finished;
  };
  const auto shared = std::make_shared<signals>();
  const std::future<void> started = shared->started.get_future();
  std::shared_future<void> finished = shared->finished.get_future();
  immortal<shutdown>().run_in_background([shared, operation = std::move(operation)]() mutable {
    caller waiting(shared->started);
    try {
      std::exchange(operation, nullptr)(waiting);
      shared->finished.set_value();
    } catch (...) {
      shared->finished.set_exception(std::current_exception());
    }
    waiting.release();
  });
  started.wait();
  if (immortal<driver_state>().need_one_thread) finished.wait();
  return finished;
}

}  // namespace amp::detail::runtime
