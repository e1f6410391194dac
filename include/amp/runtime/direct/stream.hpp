// Runs tasks in order, on whichever thread needs them done.
//
// A thread that waits for a command runs it, and those before it, unless another thread is doing so. The launching
// thread does that at once if the kernel was quick last time, since handing it over would cost more than it saves. A
// longer launch goes to a background thread, so that the program can go on meanwhile.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/direct/pool.hpp"
#include "amp/runtime/direct/task.hpp"
#include "amp/runtime/direct/thread.hpp"
#include "amp/support/process/stack.hpp"

namespace amp::detail::runtime::direct {

class stream final : public runtime::stream {
 public:
  // A stream `is_whole` unless its pool is a sub-device's, beside which others are meant to run.
  stream(std::shared_ptr<runtime::context> owner, stream_options options, pool& threads, bool is_whole)
      : runtime::stream(std::move(owner), options.starts_at_once, options.wants_timestamps),
        threads_(threads),
        is_whole_(is_whole) {}

  command_pointer launch(const launch_request& call, const wait_list& earlier) override {
    return enqueue(task(call), earlier);
  }

  command_pointer copy(const buffer& from, const buffer& to, const block& what, const wait_list& earlier) override {
    command_pointer queued = enqueue(task(memory_of(from), memory_of(to), what), earlier);
    flush();
    return queued;
  }

  command_pointer mark(const wait_list& earlier) override { return enqueue(task(), earlier); }

  void flush() const override {
    const std::lock_guard lock(mutex_);
    if (!pending_.empty()) hand_over(pending_.back()->number);
  }

 private:
  class command final : public runtime::command {
   public:
    command(std::shared_ptr<runtime::stream> on, std::uint64_t number, task work, wait_list earlier)
        : runtime::command(std::move(on), number),
          work(std::move(work)),
          earlier(std::move(earlier)),
          queued_at_(this->on->has_timestamps ? timeline::now() : 0) {}

    [[nodiscard]] std::optional<timeline::interval> timestamps() const override {
      return timeline::interval{ran_.start - queued_at_, ran_.end - queued_at_};
    }

    [[nodiscard]] bool leave_running() const override { return static_cast<stream&>(*on).leave_running(*this); }

    // Ends by letting go of what it held, since the record of a finished command may be kept for long.
    void run(pool& threads) {
      for (const command_pointer& each : std::exchange(earlier, {})) static_cast<void>(each->succeeds());
      ran_ = std::exchange(work, {}).run(threads);
    }

    task work;
    wait_list earlier;

   private:
    void await() const override { static_cast<stream&>(*on).await(number); }

    const std::int64_t queued_at_;
    timeline::interval ran_{};
  };

  static constexpr std::uint64_t nobody = std::numeric_limits<std::uint64_t>::max();

  command_pointer enqueue(task&& work, const wait_list& earlier) {
    return submit([&](std::uint64_t number, bool /*should_start*/) {
      auto queued = std::make_shared<command>(shared_from_this(), number, std::move(work), earlier);
      const std::lock_guard lock(mutex_);
      pending_.push_back(queued);
      return queued;
    });
  }

  bool leave_running(const command& launched) const {
    constexpr std::size_t most_pending = 1024;  // Bounds the memory of a program that launches faster than kernels run.
    const std::lock_guard lock(mutex_);
    if (launched.number <= done_ + (is_running_ ? 1 : 0)) return true;  // Another thread has taken it.
    const bool is_next = done_ + 1 == launched.number && launched.earlier.empty();
    if ((is_next && is_quick(launched.work)) || pending_.size() > most_pending) return false;
    return hand_over(launched.number);
  }

  // Handing a launch over, and being woken at its end, takes up to 100 µs. That is worth it only for a much longer
  // launch, or for one that leaves cores free for the program to use meanwhile.
  [[nodiscard]] bool is_quick(const task& work) const {
    constexpr std::int64_t on_all_cores = 4'000'000, on_some_cores = 100'000;  // Nanoseconds.
    const bool takes_all_cores = is_whole_ && work.work_items() >= threads_.threads();
    return work.kernel()->history.last_nanoseconds() < (takes_all_cores ? on_all_cores : on_some_cores);
  }

  void await(std::uint64_t number) const {
    std::unique_lock lock(mutex_);
    run_through(number, lock, /*is_background=*/false);
  }

  // The functions below need `mutex_` held.

  void run_through(std::uint64_t number, std::unique_lock<std::mutex>& lock, bool is_background) const {
    while (done_ < number) {
      const bool can_run =
          !is_running_ && (is_background || has_stack_for(pending_.front()->work) || !hand_over(number));
      if (can_run) {
        run_next(lock);
      } else {
        least_awaited_ = std::min(least_awaited_, number);
        progress_.wait(lock);
      }
    }
    if (least_awaited_ != nobody) wake_waiters();  // One of them has to take over.
  }

  void run_next(std::unique_lock<std::mutex>& lock) const {
    const std::shared_ptr<command> next = std::move(pending_.front());
    pending_.pop_front();
    is_running_ = true;
    lock.unlock();
    next->run(threads_);
    lock.lock();
    is_running_ = false;
    if (++done_ >= least_awaited_) wake_waiters();
  }

  void wake_waiters() const {
    least_awaited_ = nobody;
    progress_.notify_all();
  }

  // An application's thread may have a small stack, or be running a fibre on a stack of unknown size.
  static bool has_stack_for(const task& work) {
    const address_range stack = stack_of_thread();
    return work.stack_bytes() == 0 ||
           (stack.holds(stack_position()) && stack_position() - stack.start > work.stack_bytes());
  }

  // Has the background thread see to the commands up to `number`. False if there is none, and none can be started.
  bool hand_over(std::uint64_t number) const {
    if (!has_background_thread_) {
      const auto self = std::static_pointer_cast<const stream>(shared_from_this());
      has_background_thread_ = start_thread(threads_.processors, [self] { self->serve(); });
    }
    handed_over_ = std::max(handed_over_, number);
    work_arrived_.notify_one();
    if (!is_running_ && least_awaited_ != nobody) wake_waiters();  // It may be one of them.
    return has_background_thread_;
  }

  // The background thread, which ends when it has been idle for a while.
  void serve() const {
    constexpr std::chrono::milliseconds patience{200};
    std::unique_lock lock(mutex_);
    while (work_arrived_.wait_for(lock, patience, [this] { return done_ < handed_over_; })) {
      run_through(handed_over_, lock, /*is_background=*/true);
    }
    has_background_thread_ = false;
  }

  pool& threads_;
  const bool is_whole_;

  mutable std::mutex mutex_;
  mutable std::deque<std::shared_ptr<command>> pending_;  // Those that no thread has begun.
  mutable bool is_running_ = false;                       // Some thread is running command `done_ + 1`.
  mutable std::uint64_t done_ = 0;

  mutable std::uint64_t least_awaited_ = nobody;  // Of the threads that sleep on `progress_`.
  mutable std::condition_variable progress_;

  mutable bool has_background_thread_ = false;
  mutable std::uint64_t handed_over_ = 0;
  mutable std::condition_variable work_arrived_;
};

}  // namespace amp::detail::runtime::direct
