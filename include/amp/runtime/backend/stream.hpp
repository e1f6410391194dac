// Work that has been handed to an in-order OpenCL queue, and how to wait for it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/context.hpp"
#include "amp/support/process/floating_point.hpp"

namespace amp::detail::runtime {

// An in-order OpenCL queue. Its commands are numbered, so seeing one finish settles all before it.
struct stream {
  stream(std::shared_ptr<context> owner, queue_handle native)
      : owner(std::move(owner)),
        native(std::move(native)),
        has_timestamps((query<cl_command_queue_properties>(clGetCommandQueueInfo, this->native.get(),
                                                           cl_command_queue_info{CL_QUEUE_PROPERTIES}) &
                        CL_QUEUE_PROFILING_ENABLE) != 0) {}

  void flush() const {
    const default_floating_point if_kernels_run_here;
    owner->check(clFlush(native.get()), "start queued work");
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
  const queue_handle native;
  const bool has_timestamps;
  std::atomic<std::uint64_t> finished{0};  // The number of a command that is known to have succeeded.

 private:
  std::mutex follow_ups_mutex_;
  std::map<std::uint64_t, std::function<void()>> follow_ups_;
};

struct command {
  command(std::shared_ptr<stream> on, std::uint64_t number, event_handle event)
      : on(std::move(on)), number(number), event(std::move(event)) {}

  // Asks no driver, so it may say no of a command that has finished.
  [[nodiscard]] bool is_known_done() const { return on->finished.load(std::memory_order_acquire) >= number; }

  // Waits. False if the context is lost, as it is once a command has failed.
  [[nodiscard]] bool succeeds() const {
    if (is_known_done()) return true;
    if (drivers_are_inherited()) return false;
    const default_floating_point if_kernels_run_here;
    cl_event awaited = event.get();
    const cl_int status = clWaitForEvents(1, &awaited);
    // A wait can fail while its command runs on, perhaps in memory that our caller is about to free.
    if (status != CL_SUCCESS && (clFinish(on->native.get()) != CL_SUCCESS || !is_complete())) {
      on->owner->mark_lost(status);
    }
    if (on->owner->is_lost()) return false;  // A driver that has reset its device may report success for anything.
    on->note_finished(number);
    return true;
  }

  void wait() const {
    if (!succeeds()) on->owner->throw_if_lost();
  }

  const std::shared_ptr<stream> on;
  const std::uint64_t number;
  const event_handle event;

 private:
  [[nodiscard]] bool is_complete() const {
    cl_int state = CL_QUEUED;
    return clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr) ==
               CL_SUCCESS &&
           state == CL_COMPLETE;
  }
};

using command_pointer = std::shared_ptr<const command>;

}  // namespace amp::detail::runtime
