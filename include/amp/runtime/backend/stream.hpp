// The part of the back-end interface that runs work and waits for it. See backend.hpp.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "amp/runtime/backend/context.hpp"
#include "amp/support/process/floating_point.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/timeline.hpp"

namespace amp::detail::runtime {

// A launch, a copy or a marker that has been queued on a stream. It must run even if nothing keeps this object.
class command {
 public:
  command(std::shared_ptr<stream> on, std::uint64_t number) : on(std::move(on)), number(number) {}
  virtual ~command() = default;
  command(const command&) = delete;
  command& operator=(const command&) = delete;

  // When it started and ended, in nanoseconds since it was queued. Asked only of a command that has succeeded, on a
  // stream that has timestamps.
  [[nodiscard]] virtual std::optional<timeline::interval> timestamps() const = 0;

  // Called for a launch that need not be waited for. False asks the caller to wait all the same, and so to do the work.
  [[nodiscard]] virtual bool leave_running() const { return true; }

  // Does not ask the back end, so it may say no of a command that has finished.
  [[nodiscard]] inline bool is_known_done() const;

  // Waits. False if the context is lost, as it is once a command has failed.
  [[nodiscard]] inline bool succeeds() const;

  // Waits, and throws if the context is lost.
  inline void wait() const;

  const std::shared_ptr<stream> on;
  const std::uint64_t number;  // Counts from 1 on each stream.

 private:
  // Returns once the command and all before it on the stream have stopped using memory, and marks the context as lost
  // if one failed. The waiting thread may do the work itself, and several threads may wait at once.
  virtual void await() const = 0;
};

using command_pointer = std::shared_ptr<const command>;

// Commands on other streams of the same context, which a new command must follow. Their streams have been flushed.
using wait_list = std::vector<command_pointer>;

// A kernel with its arguments. It refers to the caller's memory, so a back end must copy whatever it needs later.
struct launch_request {
  // Calls `visit(parameter's number, value)` for each argument. The value is a `buffer`, a `scalar_argument`, or a span
  // of bytes that the kernel reads through a pointer. An empty span stands for a null pointer.
  template <class Visitor>
  void for_each_argument(Visitor visit) const {
    std::size_t count = 0;
    const auto next_parameter = [&] { return parameters.empty() ? count++ : parameters[count++]; };
    for (const buffer_argument& argument : buffers) {
      if (const buffer* const memory = find_buffer(argument, owner)) {
        visit(next_parameter(), *memory);
      } else {
        visit(next_parameter(), argument.blob);
      }
    }
    for (const scalar_argument& argument : scalars) visit(next_parameter(), argument);
  }

  program& built;
  const ndrange& range;

  // As `enqueue` was given them. Buffers are looked up one at a time, so that a launch allocates no list of them.
  std::span<const buffer_argument> buffers;
  std::span<const scalar_argument> scalars;
  std::span<const std::size_t> parameters;
  const context& owner;
  const buffer* (*find_buffer)(const buffer_argument&, const context&);
};

// Runs commands in the order in which they were queued. So seeing one finish settles all before it.
class stream : public std::enable_shared_from_this<stream> {
 public:
  stream(std::shared_ptr<context> owner, bool starts_at_once, bool has_timestamps)
      : owner(std::move(owner)), has_timestamps(has_timestamps), starts_at_once_(starts_at_once) {}
  virtual ~stream() = default;
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;

  // Each of these queues one command, by way of `submit`. The data that it uses is locked meanwhile, so long work
  // belongs on another thread or in `command::await`.
  virtual command_pointer launch(const launch_request& call, const wait_list& earlier) = 0;
  virtual command_pointer copy(const buffer& from, const buffer& to, const block& what, const wait_list& earlier) = 0;
  virtual command_pointer mark(const wait_list& earlier) = 0;  // A command that does nothing.

  // Starts any commands that are being held back to form a batch.
  virtual void flush() const = 0;

  // Null if nothing has been queued.
  [[nodiscard]] command_pointer last() {
    const std::lock_guard lock(order_mutex_);
    return last_;
  }

  // A stream and its last command keep each other alive, until the queue that owns the stream ends and calls this.
  [[nodiscard]] command_pointer release_last() {
    const std::lock_guard lock(order_mutex_);
    return std::exchange(last_, nullptr);
  }

  // Has `task` run by the first thread that sees command `number` succeed.
  void after(std::uint64_t number, std::function<void()> task) {
    const std::lock_guard lock(follow_ups_mutex_);
    follow_ups_.emplace(number, std::move(task));
  }

  void note_finished(std::uint64_t number) {
    std::unique_lock lock(follow_ups_mutex_);
    if (finished < number) finished = number;
    while (!follow_ups_.empty() && follow_ups_.begin()->first <= number) {
      const auto due = follow_ups_.extract(follow_ups_.begin());
      lock.unlock();
      due.mapped()();
      lock.lock();
    }
  }

  const std::uint64_t id = unique_number();
  const std::shared_ptr<context> owner;
  const bool has_timestamps;
  std::atomic<std::uint64_t> finished{0};  // The number of a command that is known to have succeeded.

 protected:
  // Calls `enqueue(number, should_start)`, one thread at a time, which queues a command with that number and gives it.
  // An idle device should start at once, and a busy one may gather a batch.
  template <class Enqueue>
  command_pointer submit(Enqueue enqueue) {
    owner->throw_if_lost();
    const std::lock_guard lock(order_mutex_);
    const default_floating_point if_kernels_run_here;
    const bool is_idle = !last_ || last_->is_known_done();
    last_ = enqueue(submitted_ + 1, starts_at_once_ || is_idle);
    ++submitted_;
    return last_;
  }

 private:
  const bool starts_at_once_;
  fork_aware_mutex order_mutex_;
  std::uint64_t submitted_ = 0;
  command_pointer last_;

  std::mutex follow_ups_mutex_;
  std::map<std::uint64_t, std::function<void()>> follow_ups_;
};

inline bool command::is_known_done() const { return on->finished.load(std::memory_order_acquire) >= number; }

inline bool command::succeeds() const {
  if (is_known_done()) return true;
  if (drivers_are_inherited()) return false;
  const default_floating_point if_kernels_run_here;
  const profile_scope timed("wait", "wait");
  await();
  if (on->owner->is_lost()) return false;  // A driver that has reset its device may report success for anything.
  on->note_finished(number);
  return true;
}

inline void command::wait() const {
  if (!succeeds()) on->owner->throw_if_lost();
}

}  // namespace amp::detail::runtime
