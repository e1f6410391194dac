// An OpenCL context on one device, and its memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "amp/runtime/backend/context.hpp"
#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/device_query.hpp"
#include "amp/runtime/opencl/driver_scope.hpp"
#include "amp/runtime/opencl/staging.hpp"
#include "amp/runtime/opencl/timestamps.hpp"
#include "amp/runtime/opencl/transfer.hpp"
#include "amp/runtime/opencl/vendor_trials.hpp"
#include "amp/runtime/process/shutdown.hpp"

namespace amp::detail::runtime::opencl {

// Converts between the runtime's buffers and OpenCL's.
inline buffer as_buffer(buffer_handle owned) {
  return {{owned.release(), [](void* memory) { const buffer_handle released(static_cast<cl_mem>(memory)); }}};
}
inline cl_mem native_of(const buffer& memory) { return static_cast<cl_mem>(memory.handle.get()); }

// Programs and streams are built on this class, so the functions that create them are added in backend.hpp.
class context : public runtime::context {
 public:
  context(cl_device_id device_id, const device_info& info, context_handle native)
      : runtime::context(info),
        device_id(device_id),
        native(std::move(native)),
        tick(tick_length_of(device_id)),
        vendor(device_id, this->native.get(), vendor_functions_for(vendor_facts_of(device_id))) {
    transfers_ = make_queue(0);
    works_in_place_ = info.is_cpu && info.has_unified_memory && shares_host_memory();
    shutdown::renew_exit_handler();
  }

  ~context() override { programs.unload_all(); }  // Before the OpenCL context is released.

  static context_handle create_native(cl_device_id device_id) {
    const driver_start_scope scope;
    auto* const platform = device_property<cl_platform_id>(device_id, CL_DEVICE_PLATFORM);
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(platform), 0};
    cl_int status = CL_SUCCESS;
    context_handle made(clCreateContext(properties.data(), 1, &device_id, nullptr, nullptr, &status));
    opencl::check(status, "create a context");
    return made;
  }

  buffer allocate(std::size_t bytes, bool zeroed) override {
    buffer_handle made = make_buffer(CL_MEM_READ_WRITE, bytes);
    if (zeroed) {
      const cl_ulong zeros = 0;
      const std::size_t pattern_bytes = bytes % sizeof zeros == 0 ? sizeof zeros : 1;
      check(clEnqueueFillBuffer(transfers_.get(), made.get(), &zeros, pattern_bytes, 0, bytes, 0, nullptr, nullptr),
            "clear a buffer");
      finish_transfers();
    }
    return as_buffer(std::move(made));
  }

  [[nodiscard]] bool works_in_place() const override { return works_in_place_; }

  buffer wrap(std::byte* host, std::size_t bytes) override {
    return as_buffer(make_buffer(CL_MEM_USE_HOST_PTR, bytes, host));
  }

  staging_memory allocate_staging(std::size_t bytes) override {
    if (!info.is_gpu) return {};
    if (info.has_unified_memory) {
      if (auto shared = allocate_fine_grained(device_id, native.get(), bytes, shared_from_this())) return {shared, id};
    }
    return {allocate_pinned(native.get(), transfers_.get(), bytes, shared_from_this())};
  }

  void upload(const std::byte* from, const buffer& to, const block_list& what) override {
    for (const block& each : what.blocks()) {
      check(write_block(transfers_.get(), from, native_of(to), each), "copy to the device");
    }
    finish_transfers();  // A blocking write alone does not promise that other queues see the bytes.
  }

  void download(const buffer& from, std::byte* to, const block_list& what) override {
    for (const block& each : what.blocks()) {
      check(read_block(transfers_.get(), native_of(from), to, each), "copy from the device");
    }
  }

  void copy(const buffer& from, const buffer& to, const block_list& what) override {
    for (const block& each : what.blocks()) {
      check(copy_block(transfers_.get(), native_of(from), native_of(to), each, 0, nullptr, nullptr),
            "copy within the device");
    }
    finish_transfers();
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

  // Throws unless `status` is success, and remembers if it means that the device is lost.
  void check(cl_int status, const char* action) {
    if (status == CL_SUCCESS) return;
    // Some drivers report a faulted device as out of resources, but then they also fail to finish an empty queue.
    if (means_device_lost(status) ||
        (status == CL_OUT_OF_RESOURCES && transfers_ && clFinish(transfers_.get()) != CL_SUCCESS)) {
      mark_lost(status);
    }
    throw_if_lost();
    opencl::check(status, action);
  }

  cl_device_id const device_id;  // NOLINT(misc-misplaced-const): the handle is what stays the same.
  const context_handle native;
  const tick_length tick;  // Of the timestamps of its events.
  vendor_trials vendor;

 private:
  void finish_transfers() { check(clFinish(transfers_.get()), "finish a transfer"); }

  // OpenCL lets a driver keep a hidden copy of CL_MEM_USE_HOST_PTR memory, which only mapping synchronises. This tries
  // whether changes pass both ways without mapping, at an address that is aligned no better than a std::vector's. If
  // they do, launches need not map and unmap.
  bool shares_host_memory() {
    alignas(64) std::array<std::uint32_t, 16> memory{};
    std::uint32_t& shared = memory[4];
    const buffer_handle probe = make_buffer(CL_MEM_USE_HOST_PTR, sizeof shared, &shared);
    std::uint32_t word = 1;
    check(clEnqueueWriteBuffer(transfers_.get(), probe.get(), CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr),
          "write a buffer");
    finish_transfers();
    if (std::exchange(shared, 2) != 1) return false;
    check(clEnqueueReadBuffer(transfers_.get(), probe.get(), CL_TRUE, 0, sizeof word, &word, 0, nullptr, nullptr),
          "read a buffer");
    return word == 2;
  }

  queue_handle transfers_;  // Apart from the kernels' queues, so that a transfer waits only for what it depends on.
  bool works_in_place_ = false;
};

// The context of one of this back end's streams.
inline context& context_of(const runtime::stream& on) { return static_cast<context&>(*on.owner); }

}  // namespace amp::detail::runtime::opencl
