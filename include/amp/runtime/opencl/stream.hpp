// An in-order OpenCL queue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/opencl/command.hpp"
#include "amp/runtime/opencl/context.hpp"
#include "amp/runtime/opencl/pieces.hpp"
#include "amp/runtime/opencl/program.hpp"
#include "amp/runtime/opencl/transfer.hpp"
#include "amp/support/process/floating_point.hpp"

namespace amp::detail::runtime::opencl {

class stream final : public runtime::stream {
 public:
  stream(std::shared_ptr<runtime::context> owner, queue_handle native, bool starts_at_once)
      : runtime::stream(std::move(owner), starts_at_once, is_profiled(native.get())), native(std::move(native)) {}

  command_pointer launch(const launch_request& call, const wait_list& earlier) override {
    auto& built = static_cast<program&>(call.built);
    const ndrange& range = call.range;
    const std::lock_guard arguments_lock(built.mutex);
    call.for_each_argument(
        [&](std::size_t parameter, const auto& value) { built.set_argument(context_of(*this), parameter, value); });

    std::unique_lock<std::mutex> guard_lock;
    if (built.guard != nullptr) {
      guard_lock = std::unique_lock(built.guard->mutex);
      built.guard->wait_before_launch(*this, range);
    }
    command_pointer launched = enqueue("launch a kernel", earlier, [&](auto... events) {
      if (needs_pieces(range)) return launch_in_pieces(built, range, events...);
      return clEnqueueNDRangeKernel(native.get(), built.kernel(), range.dimensions, nullptr, range.global.data(),
                                    range.local[0] == 0 ? nullptr : range.local.data(), events...);
    });
    if (built.guard != nullptr) built.guard->note_launch(command::of(*launched), range);
    return launched;
  }

  command_pointer copy(const buffer& from, const buffer& to, const block& what, const wait_list& earlier) override {
    return enqueue("copy within the device", earlier, [&](auto... events) {
      return copy_block(native.get(), native_of(from), native_of(to), what, events...);
    });
  }

  command_pointer mark(const wait_list& earlier) override {
    return enqueue("queue a marker", earlier,
                   [&](auto... events) { return clEnqueueMarkerWithWaitList(native.get(), events...); });
  }

  void flush() const override {
    const default_floating_point if_kernels_run_here;
    context_of(*this).check(clFlush(native.get()), "start queued work");
  }

  const queue_handle native;

 private:
  static bool is_profiled(cl_command_queue asked) {
    const auto properties =
        query<cl_command_queue_properties>(clGetCommandQueueInfo, asked, cl_command_queue_info{CL_QUEUE_PROPERTIES});
    return (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  }

  // The queue is in order, so the launch is done when its last piece is. A timeline shows only that piece.
  cl_int launch_in_pieces(program& built, const ndrange& range, cl_uint waits, const cl_event* wait_for,
                          cl_event* event) const {
    const std::vector<launch_piece> pieces = pieces_of(range);
    for (const launch_piece& each : pieces) {
      const cl_int status =
          clEnqueueNDRangeKernel(native.get(), built.kernel(), range.dimensions, each.offset.data(), each.global.data(),
                                 range.local.data(), waits, wait_for, &each == &pieces.back() ? event : nullptr);
      if (status == CL_SUCCESS) continue;
      clFinish(native.get());  // Nothing else will wait for the pieces that have been queued.
      return status;
    }
    return CL_SUCCESS;
  }

  // `call` is given the three arguments about events that end every clEnqueue function, and gives its status.
  template <class Call>
  command_pointer enqueue(const char* action, const wait_list& earlier, Call call) {
    const event_list events(earlier);
    return submit([&](std::uint64_t number, bool should_start) {
      cl_event event = nullptr;
      context_of(*this).check(call(events.size(), events.data(), &event), action);
      command_pointer queued =
          std::make_shared<const command>(shared_from_this(), number, native.get(), event_handle(event));
      // The command is queued whatever the flush says, and waiting for it reports any fault.
      if (should_start) clFlush(native.get());
      return queued;
    });
  }
};

}  // namespace amp::detail::runtime::opencl
