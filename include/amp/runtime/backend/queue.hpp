// Devices and their queues. Neither touches the driver until there is work, so listing them is cheap.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_set>
#include <utility>
#include <vector>

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/opencl/context.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/process/floating_point.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/timeline.hpp"

namespace amp::detail::runtime {

// The events that a command has to wait for.
class wait_list {
 public:
  void add(const command_pointer& earlier) {
    earlier->on->flush();
    commands_.push_back(earlier);
    events_.push_back(earlier->event.get());
  }

  [[nodiscard]] cl_uint size() const { return static_cast<cl_uint>(events_.size()); }
  [[nodiscard]] const cl_event* data() const { return events_.empty() ? nullptr : events_.data(); }

 private:
  std::vector<command_pointer> commands_;
  std::vector<cl_event> events_;
};

class queue {
 public:
  // `adopted` is an application's own OpenCL queue; without one, the queue makes its own when first used.
  queue(device& owner, bool flushes_at_once, std::shared_ptr<stream> adopted = nullptr)
      : owner(owner), flushes_at_once_(flushes_at_once), stream_(std::move(adopted)), connected_(stream_ != nullptr) {
    is_shared = stream_ != nullptr;
    immortal<live_queues>().add(this);
  }

  ~queue() {
    unless_interrupted_by_fork([this] {
      immortal<live_queues>().remove(this);
      drain();
    });
  }

  queue(const queue&) = delete;
  queue& operator=(const queue&) = delete;

  // Not for the host's queues, which have no OpenCL behind them.
  const std::shared_ptr<stream>& connection() {
    if (!connected_.load(std::memory_order_acquire)) connect();
    return stream_;
  }

  // Calls `enqueue(native queue, &event)`, which returns an OpenCL status.
  template <class Enqueue>
  command_pointer submit(const char* action, Enqueue enqueue) {
    const std::shared_ptr<stream>& on = connection();
    on->owner->throw_if_lost();
    const std::lock_guard lock(mutex_);
    const default_floating_point if_kernels_run_here;
    cl_event event = nullptr;
    on->owner->check(enqueue(on->native.get(), &event), action);
    const bool was_idle = !last_ || last_->is_known_done();
    last_ = std::make_shared<const command>(on, ++submitted_, event_handle(event));
    // An idle device starts at once; a busy one lets the driver batch. The command is queued whatever the flush says,
    // and waiting for it reports any fault.
    if (flushes_at_once_ || was_idle) clFlush(on->native.get());
    return last_;
  }

  // A command that ends after all the work so far, an application's own included. Null if there has been none.
  command_pointer mark(const wait_list& also = {}) {
    if (!connected_) return nullptr;
    return submit("queue a marker", [&](cl_command_queue native, cl_event* event) {
      return clEnqueueMarkerWithWaitList(native, also.size(), also.data(), event);
    });
  }

  void flush() {
    if (!connected_) return;
    stream_->owner->throw_if_lost();
    stream_->flush();
  }

  void wait() {
    if (!connected_) return;
    if (const command_pointer newest = is_shared ? mark() : last()) newest->wait();
    stream_->owner->throw_if_lost();
  }

  device& owner;
  std::atomic<bool> is_shared{false};  // The application has the OpenCL queue too, and may add commands of its own.

  static void drain_all() {
    unless_interrupted_by_fork([] { immortal<live_queues>().drain_all(); });
  }

 private:
  class live_queues {
   public:
    live_queues() { immortal<shutdown>().add(queue::drain_all); }

    void add(queue* made) {
      const std::lock_guard lock(mutex_);
      all_.insert(made);
    }

    void remove(queue* ending) {
      const std::lock_guard lock(mutex_);
      all_.erase(ending);
    }

    void drain_all() {
      const std::lock_guard lock(mutex_);
      for (queue* each : all_) each->drain();
    }

   private:
    fork_aware_mutex mutex_;
    std::unordered_set<queue*> all_;
  };

  command_pointer last() {
    const std::lock_guard lock(mutex_);
    return last_;
  }

  // A failure is not lost by being ignored here: reading what the work should have written throws.
  void drain() {
    if (const command_pointer newest = last()) static_cast<void>(newest->succeeds());
  }

  inline void connect();

  const bool flushes_at_once_;
  fork_aware_mutex mutex_;
  std::shared_ptr<stream> stream_;
  std::atomic<bool> connected_;
  std::uint64_t submitted_ = 0;
  command_pointer last_;
};

class device {
 public:
  device(cl_device_id id, device_info info) : id(id), info(std::move(info)) {}

  // The context that new queues join: a fresh one if the last was lost.
  std::shared_ptr<context> current_context() {
    const std::lock_guard lock(mutex_);
    if (!context_ || context_->is_lost()) context_ = std::make_shared<context>(id, info, context::create_native(id));
    return context_;
  }

  // The one context around `native`, which is an application's or, handed back, our own.
  std::shared_ptr<context> adopt_context(cl_context native) {
    const std::lock_guard lock(mutex_);
    if (context_ && context_->native.get() == native) return context_;
    std::erase_if(adopted_, [](const std::weak_ptr<context>& each) { return each.expired(); });
    for (const std::weak_ptr<context>& each : adopted_) {
      if (auto known = each.lock(); known && known->native.get() == native) return known;
    }
    check(clRetainContext(native), "retain a context");
    auto made = std::make_shared<context>(id, info, context_handle(native));
    adopted_.push_back(made);
    return made;
  }

  cl_device_id const id;  // NOLINT(misc-misplaced-const): the handle is what stays the same. Null for the host.
  const device_info info;
  queue default_queue{*this, false};

 private:
  fork_aware_mutex mutex_;
  std::shared_ptr<context> context_;
  std::vector<std::weak_ptr<context>> adopted_;
};

inline void queue::connect() {
  if (owner.info.is_host) {
    throw runtime_exception("the host accelerator has no OpenCL behind it: use a view of an OpenCL accelerator.");
  }
  const std::lock_guard lock(mutex_);
  if (stream_) return;
  const std::shared_ptr<context> joined = owner.current_context();
  const bool timed = immortal<timeline>().is_open();
  stream_ = std::make_shared<stream>(joined, joined->make_queue(timed ? CL_QUEUE_PROFILING_ENABLE : 0));
  connected_.store(true, std::memory_order_release);
}

}  // namespace amp::detail::runtime
