// `completion_future`: the end of an asynchronous copy, synchronisation or marker.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <exception>
#include <future>
#include <memory>
#include <utility>

#include "amp/runtime/device.hpp"
#include "amp/support/error.hpp"
#include "amp/support/process/fork.hpp"

namespace amp {

/// Waits for an asynchronous operation, as `std::shared_future<void>` does. Dropping it does not wait.
class completion_future {
 public:
  /// Stands for no operation. All but `valid` and the conversion then throw `runtime_exception`.
  completion_future() = default;
  explicit completion_future(std::shared_future<void> operation) : operation_(std::move(operation)) {}

  [[nodiscard]] bool valid() const { return operation_.valid(); }

  /// Waits, and throws what the operation threw.
  void get() const { operation().get(); }

  void wait() const { operation().wait(); }

  template <class Rep, class Period>
  std::future_status wait_for(const std::chrono::duration<Rep, Period>& duration) const {
    return operation().wait_for(duration);
  }

  template <class Clock, class Duration>
  std::future_status wait_until(const std::chrono::time_point<Clock, Duration>& time) const {
    return operation().wait_until(time);
  }

  /// Calls `continuation` on another thread once the operation has ended, well or not. It may use the library, and must
  /// not throw. The program waits for it before exiting.
  template <std::invocable Function>
  void then(Function continuation) const {
    detail::runtime::run_in_background(
        [before = operation(), next = std::make_shared<Function>(std::move(continuation))] {
          before.wait();
          (*next)();
        });
  }

  operator std::shared_future<void>() const {
    if (!valid() || !was_interrupted()) return operation_;
    std::promise<void> failed;
    failed.set_exception(std::make_exception_ptr(detail::interrupted_by_fork()));
    return failed.get_future();
  }

 private:
  [[nodiscard]] const std::shared_future<void>& operation() const {
    if (!valid()) throw runtime_exception("this completion_future stands for no operation: check valid() first.");
    if (was_interrupted()) throw detail::interrupted_by_fork();
    return operation_;
  }

  // Whether the thread that would end the operation was left behind in a parent process.
  [[nodiscard]] bool was_interrupted() const {
    return started_in_ != detail::fork_generation() &&
           operation_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  }

  std::shared_future<void> operation_;
  std::uint32_t started_in_ = detail::fork_generation();
};

}  // namespace amp
