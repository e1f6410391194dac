// A command on an OpenCL queue, known by its event.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/context.hpp"

namespace amp::detail::runtime::opencl {

class command final : public runtime::command {
 public:
  command(std::shared_ptr<runtime::stream> on, std::uint64_t number, cl_command_queue native_queue, event_handle event)
      : runtime::command(std::move(on), number), native_queue(native_queue), event(std::move(event)) {}

  static const command& of(const runtime::command& base) { return static_cast<const command&>(base); }

  [[nodiscard]] std::optional<timeline::interval> timestamps() const override {
    const auto read = [&](cl_profiling_info key, cl_ulong& time) {
      return clGetEventProfilingInfo(event.get(), key, sizeof time, &time, nullptr) == CL_SUCCESS;
    };
    cl_ulong queued = 0, start = 0, end = 0;
    if (!read(CL_PROFILING_COMMAND_QUEUED, queued) || !read(CL_PROFILING_COMMAND_START, start) ||
        !read(CL_PROFILING_COMMAND_END, end)) {
      return std::nullopt;
    }
    const tick_length tick = context_of(*on).tick;
    return timeline::interval{tick.nanoseconds_between(queued, start), tick.nanoseconds_between(queued, end)};
  }

  cl_command_queue const native_queue;  // NOLINT(misc-misplaced-const): the handle stays the same. `on` owns it.
  const event_handle event;

 private:
  void await() const override {
    cl_event awaited = event.get();
    const cl_int status = clWaitForEvents(1, &awaited);
    // A wait can fail while its command runs on, perhaps in memory that our caller is about to free.
    if (status != CL_SUCCESS && (clFinish(native_queue) != CL_SUCCESS || !is_complete())) on->owner->mark_lost(status);
  }

  [[nodiscard]] bool is_complete() const {
    cl_int state = CL_QUEUED;
    const cl_int status = clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return status == CL_SUCCESS && state == CL_COMPLETE;
  }
};

// A wait list as OpenCL takes it. An empty one allocates nothing.
class event_list {
 public:
  explicit event_list(const wait_list& commands) {
    events_.reserve(commands.size());
    for (const command_pointer& each : commands) events_.push_back(command::of(*each).event.get());
  }

  [[nodiscard]] cl_uint size() const { return static_cast<cl_uint>(events_.size()); }
  [[nodiscard]] const cl_event* data() const { return events_.empty() ? nullptr : events_.data(); }

 private:
  std::vector<cl_event> events_;
};

}  // namespace amp::detail::runtime::opencl
