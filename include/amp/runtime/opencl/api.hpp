// OpenCL's C interface, with handles that own their objects and statuses that become exceptions.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#ifdef __APPLE__
#ifndef CL_SILENCE_DEPRECATION
#define CL_SILENCE_DEPRECATION  // macOS marks all of OpenCL as deprecated.
#endif
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <cstddef>
#include <string>
#include <utility>

#include "amp/runtime/process/driver_state.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::runtime::opencl {

static_assert(error_code::none == CL_SUCCESS && error_code::device_not_available == CL_DEVICE_NOT_AVAILABLE &&
              error_code::invalid_buffer_size == CL_INVALID_BUFFER_SIZE);

inline bool can_call_driver() { return !exiting() && !drivers_are_inherited(); }

// Owns one reference to an object. It leaks the object if the driver can no longer be called.
template <class Object, auto Release>
class handle {
 public:
  handle() = default;
  explicit handle(Object owned) : object_(owned) {}
  handle(handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  handle& operator=(handle&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~handle() {
    if (object_ != nullptr && can_call_driver()) Release(object_);
  }

  [[nodiscard]] Object get() const { return object_; }
  [[nodiscard]] Object release() { return std::exchange(object_, nullptr); }  // Gives up ownership.
  explicit operator bool() const { return object_ != nullptr; }

 private:
  Object object_ = nullptr;
};

// The address of a function imported from a Windows DLL is no constant, so each goes through one of ours.
inline void release_context(cl_context object) { clReleaseContext(object); }
inline void release_queue(cl_command_queue object) { clReleaseCommandQueue(object); }
inline void release_buffer(cl_mem object) { clReleaseMemObject(object); }
inline void release_program(cl_program object) { clReleaseProgram(object); }
inline void release_kernel(cl_kernel object) { clReleaseKernel(object); }
inline void release_event(cl_event object) { clReleaseEvent(object); }

using context_handle = handle<cl_context, release_context>;
using queue_handle = handle<cl_command_queue, release_queue>;
using buffer_handle = handle<cl_mem, release_buffer>;
using program_handle = handle<cl_program, release_program>;
using kernel_handle = handle<cl_kernel, release_kernel>;
using event_handle = handle<cl_event, release_event>;

// OpenCL has no status for a lost device. These are what drivers return once a kernel has faulted or timed out.
inline bool means_device_lost(cl_int status) {
  constexpr cl_int nvidia_illegal_access = -9999;
  return status == CL_DEVICE_NOT_AVAILABLE || status == CL_INVALID_COMMAND_QUEUE ||
         status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || status == nvidia_illegal_access;
}

inline bool means_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
}

// Throws unless `status` is success. `action` completes "could not ...".
inline void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  const std::string failure =
      std::string("the OpenCL driver could not ") + action + " (status " + std::to_string(status) + ")";
  if (means_device_lost(status)) throw accelerator_view_removed(failure + ": the device is not available.", status);
  if (means_out_of_memory(status)) throw out_of_memory(failure + ": it is out of memory or resources.", status);
  throw runtime_exception(failure + '.', status);
}

// A fixed-size property from one of the clGet*Info functions, whose leading arguments are `keys`.
template <class Value, class Query, class... Keys>
Value query(Query get_info, Keys... keys) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some properties are handles.
  check(get_info(keys..., sizeof(Value), &value, nullptr), "answer a query");
  return value;
}

template <class Query, class... Keys>
std::string query_text(Query get_info, Keys... keys) {
  std::size_t bytes = 0;
  check(get_info(keys..., 0, nullptr, &bytes), "answer a query");
  std::string text(bytes + 1, '\0');
  check(get_info(keys..., bytes, text.data(), nullptr), "answer a query");
  text.resize(text.find('\0'));
  return text;
}

}  // namespace amp::detail::runtime::opencl
