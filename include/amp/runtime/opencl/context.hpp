// An OpenCL context on one device: the scope in which buffers and programs are valid, and the unit that can be lost.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/device_query.hpp"
#include "amp/runtime/opencl/driver_scope.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/runtime/types.hpp"

namespace amp::detail::runtime {

class context {
 public:
  context(cl_device_id device_id, const device_info& info, context_handle native)
      : device_id(device_id), info(info), native(std::move(native)) {
    transfers_ = make_queue(0);
    works_in_place_ = info.is_cpu && info.has_unified_memory && shares_host_memory();
    shutdown::get_ahead_of_driver();
  }

  static context_handle create_native(cl_device_id device_id) {
    const driver_start_scope scope;
    auto* const platform = device_property<cl_platform_id>(device_id, CL_DEVICE_PLATFORM);
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(platform), 0};
    cl_int status = CL_SUCCESS;
    context_handle made(clCreateContext(properties.data(), 1, &device_id, nullptr, nullptr, &status));
    runtime::check(status, "create a context");
    return made;
  }

  queue_handle make_queue(cl_command_queue_properties properties) {
    const driver_start_scope scope;
    cl_int status = CL_SUCCESS;
    queue_handle made(clCreateCommandQueue(native.get(), device_id, properties, &status));
    check(status, "create a queue");
    return made;
  }

  buffer_handle make_buffer(cl_mem_flags flags, std::size_t bytes, const void* host = nullptr) {
    if (host == nullptr && info.quirks.allocates_late) flags |= CL_MEM_ALLOC_HOST_PTR;
    cl_int status = CL_SUCCESS;
    buffer_handle made(clCreateBuffer(native.get(), flags, bytes, const_cast<void*>(host), &status));
    check(status, "allocate a buffer");
    return made;
  }

  // Whether a buffer made over host memory is that very memory.
  [[nodiscard]] bool works_in_place() const { return works_in_place_; }

  // A forked child has lost all of its parent's contexts, and keeps only what was current on the host.
  [[nodiscard]] bool is_lost() const { return loss() != CL_SUCCESS; }
  [[nodiscard]] cl_int loss() const {
    return drivers_are_inherited() ? CL_DEVICE_NOT_AVAILABLE : loss_.load(std::memory_order_relaxed);
  }

  void mark_lost(cl_int status) {
    cl_int none = CL_SUCCESS;
    loss_.compare_exchange_strong(none, status);
  }

  void throw_if_lost() const {
    if (!is_lost()) return;
    refuse_inherited_drivers();
    throw accelerator_view_removed(
        "the device \"" + info.name + "\" was lost (OpenCL status " + std::to_string(loss()) +
            "). Go on with a new view from accelerator::create_view, or another accelerator.",
        loss());
  }

  // Like the free function, but remembers a loss.
  void check(cl_int status, const char* action) {
    if (status == CL_SUCCESS) return;
    // Some drivers report a faulted device as out of resources, but then they fail even a wait for nothing.
    if (means_device_lost(status) ||
        (status == CL_OUT_OF_RESOURCES && transfers_ && clFinish(transfers()) != CL_SUCCESS)) {
      mark_lost(status);
    }
    throw_if_lost();
    runtime::check(status, action);
  }

  // Apart from the kernels' queues, so that a transfer waits only for what it depends on.
  [[nodiscard]] cl_command_queue transfers() const { return transfers_.get(); }
  void finish_transfers() { check(clFinish(transfers()), "finish a transfer"); }

  // The one program for this text, made by `build` if need be. Other programs can be built meanwhile. Whoever keeps the
  // pointer keeps no OpenCL object alive: `unload` is called when the context ends.
  template <class Builder>
  std::shared_ptr<program> find_program(const std::string& text, Builder build, void (*unload)(program&)) {
    std::unique_lock table_lock(programs_mutex_);
    program_slot& slot = programs_[text];
    table_lock.unlock();
    const std::lock_guard slot_lock(slot.mutex);
    if (!slot.built) slot.built = build();
    slot.unload = unload;
    return slot.built;
  }

  const std::uint64_t id = unique_number();
  cl_device_id const device_id;  // NOLINT(misc-misplaced-const): the handle is what stays the same.
  const device_info& info;
  const context_handle native;

 private:
  struct program_slot {
    ~program_slot() {
      if (built) unload(*built);
    }

    void (*unload)(program&) = nullptr;
    std::mutex mutex;
    std::shared_ptr<program> built;
  };

  // OpenCL lets a driver keep a hidden copy of CL_MEM_USE_HOST_PTR memory, synchronised by mapping. Seeing that changes
  // pass both ways unmapped, at an address as poorly aligned as a vector's, spares every launch the map and unmap.
  bool shares_host_memory() {
    alignas(64) std::array<std::uint32_t, 16> memory{};
    std::uint32_t& shared = memory[4];
    const buffer_handle buffer = make_buffer(CL_MEM_USE_HOST_PTR, sizeof shared, &shared);
    std::uint32_t word = 1;
    check(clEnqueueWriteBuffer(transfers(), buffer.get(), CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr),
          "write a buffer");
    finish_transfers();
    if (std::exchange(shared, 2) != 1) return false;
    check(clEnqueueReadBuffer(transfers(), buffer.get(), CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr),
          "read a buffer");
    return word == 2;
  }

  std::atomic<cl_int> loss_{CL_SUCCESS};
  queue_handle transfers_;
  bool works_in_place_ = false;
  std::mutex programs_mutex_;
  std::unordered_map<std::string, program_slot> programs_;
};

}  // namespace amp::detail::runtime
