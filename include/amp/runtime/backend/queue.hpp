// Devices, which a back end derives from, and their queues. See backend.hpp.
//
// Neither asks the back end for a context or a stream until there is work, so listing them is cheap.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_set>
#include <utility>
#include <vector>

#include "amp/runtime/backend/context.hpp"
#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/timeline.hpp"

namespace amp::detail::runtime {

// What an accelerator_view refers to: a stream that is created on first use, and finished before the queue ends.
class queue {
 public:
  // `adopted` is a stream around a queue of the application's own.
  queue(device& owner, bool starts_at_once, std::shared_ptr<stream> adopted = nullptr)
      : owner(owner), starts_at_once_(starts_at_once), stream_(std::move(adopted)), connected_(stream_ != nullptr) {
    is_shared = stream_ != nullptr;
    immortal<live_queues>().add(this);
  }

  ~queue() {
    unless_interrupted_by_fork([this] {
      immortal<live_queues>().remove(this);
      if (connected_) finish(stream_->release_last());
    });
  }

  queue(const queue&) = delete;
  queue& operator=(const queue&) = delete;

  // Throws for the host's queues, which have no back end.
  const std::shared_ptr<stream>& connection() {
    if (!connected_.load(std::memory_order_acquire)) connect();
    return stream_;
  }

  // A command that ends after all the work so far, an application's own included. Null if there has been none.
  command_pointer mark(const wait_list& also = {}) { return connected_ ? stream_->mark(also) : nullptr; }

  // For a queue of a direct device: one on the device's twin, made on first use, whose work counts as this queue's.
  // Null if the device has no twin.
  inline queue* twin();

  // The twin, if it has been made.
  [[nodiscard]] queue* existing_twin() const { return existing_twin_.load(std::memory_order_acquire); }

  // From now on the twin runs all the work of this queue's device, on any queue. An application's own commands then
  // keep their place in line, and a launch that depends on one is queued behind it and does not block.
  inline void give_way_to_twin();

  // The queue on which new work should go.
  [[nodiscard]] inline queue& serving();

  void flush() {
    if (queue* const other = existing_twin()) other->flush();
    if (!connected_) return;
    stream_->owner->throw_if_lost();
    stream_->flush();
  }

  void wait() {
    if (queue* const other = existing_twin()) other->wait();
    if (!connected_) return;
    if (const command_pointer newest = is_shared ? mark() : stream_->last()) newest->wait();
    stream_->owner->throw_if_lost();
  }

  // Waits for the work of every queue in the process.
  static void drain_all() {
    unless_interrupted_by_fork([] { immortal<live_queues>().drain_all(); });
  }

  device& owner;
  std::atomic<bool> is_shared{false};  // The application has the driver's queue too, and may add commands of its own.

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
      for (queue* each : all_) {
        if (each->connected_) finish(each->stream_->last());
      }
    }

   private:
    fork_aware_mutex mutex_;
    std::unordered_set<queue*> all_;
  };

  // A failure is not lost by being ignored here: reading what the work should have written throws.
  static void finish(const command_pointer& newest) {
    if (newest) static_cast<void>(newest->succeeds());
  }

  inline void connect();

  const bool starts_at_once_;
  fork_aware_mutex mutex_;
  std::shared_ptr<stream> stream_;
  std::atomic<bool> connected_;
  std::unique_ptr<queue> twin_;
  std::atomic<queue*> existing_twin_{nullptr};
};

// Never destroyed, since accelerators and contexts refer to it.
class device {
 public:
  explicit device(device_info info) : info(std::move(info)) {}
  virtual ~device() = default;
  device(const device&) = delete;
  device& operator=(const device&) = delete;

  // For a direct device, the same processor as an OpenCL driver offers it. Null if none does.
  [[nodiscard]] virtual device* twin() { return nullptr; }

  [[nodiscard]] virtual bool can_be_divided() const { return false; }

  // As many sub-devices of `units` compute units each as there is room for, and the same ones when asked again.
  [[nodiscard]] virtual std::vector<device*> divide(unsigned /*units*/) { return {}; }

  // The context that new queues join: a fresh one if the last was lost.
  std::shared_ptr<context> current_context() {
    const std::lock_guard lock(mutex_);
    if (!context_ || context_->is_lost()) context_ = create_context();
    return context_;
  }

  const device_info info;
  queue default_queue{*this, false};
  std::atomic<bool> has_given_way{false};  // See `queue::give_way_to_twin`.

 protected:
  // What `current_context` last gave, or null.
  std::shared_ptr<context> existing_context() {
    const std::lock_guard lock(mutex_);
    return context_;
  }

 private:
  [[nodiscard]] virtual std::shared_ptr<context> create_context() = 0;

  fork_aware_mutex mutex_;
  std::shared_ptr<context> context_;
};

inline queue* queue::twin() {
  if (queue* const known = existing_twin()) return known;
  device* const other = owner.twin();
  if (other == nullptr) return nullptr;
  auto made = std::make_unique<queue>(*other, starts_at_once_);
  const std::lock_guard lock(mutex_);
  if (!twin_) twin_ = std::move(made);
  existing_twin_.store(twin_.get(), std::memory_order_release);
  return twin_.get();
}

inline void queue::give_way_to_twin() {
  if (twin() == nullptr) return;
  owner.has_given_way = true;
  static_cast<void>(serving());
}

inline queue& queue::serving() {
  if (!owner.has_given_way) return *this;
  if (connected_) finish(stream_->last());
  return *twin();
}

inline void queue::connect() {
  if (owner.info.is_host) {
    throw runtime_exception("the host accelerator has no OpenCL behind it: use a view of an OpenCL accelerator.");
  }
  const std::lock_guard lock(mutex_);
  if (stream_) return;
  const std::shared_ptr<context> joined = owner.current_context();
  stream_ = joined->create_stream({starts_at_once_, immortal<timeline>().is_open()});
  connected_.store(true, std::memory_order_release);
}

}  // namespace amp::detail::runtime
