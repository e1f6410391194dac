// Host memory that a GPU's driver allocates, for staging arrays.
//
// An integrated GPU may be able to share it: fine-grained shared virtual memory needs no copy and no mapping, and
// OpenCL 2.0 promises that a buffer made over it is that same memory. Any other GPU pins it, which lets it copy to and
// from there directly, and not by way of a small pinned buffer of its own.
#pragma once

#include <cstddef>
#include <memory>

#include "amp/runtime/opencl/api.hpp"
#include "amp/support/process/foreign_pages.hpp"

#if __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

namespace amp::detail::runtime::opencl {

// A function of OpenCL 2.0, or null. It is looked up since a program must still link with a loader for 1.2.
template <class Function>
Function* later_function([[maybe_unused]] const char* name) {
#ifdef RTLD_DEFAULT
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
#else
  return nullptr;
#endif
}

// This and the next give null if the driver cannot do it. `owner` keeps their other arguments alive.
inline std::shared_ptr<void> allocate_fine_grained(cl_device_id device, cl_context context, std::size_t bytes,
                                                   const std::shared_ptr<void>& owner) {
  constexpr cl_device_info capabilities = 0x1053;                              // CL_DEVICE_SVM_CAPABILITIES
  constexpr cl_bitfield can_be_fine_grained = 2, is_fine_grained = 1U << 10U;  // A capability, and a flag of memory.
  auto* const allocate =
      later_function<void * CL_API_CALL(cl_context, cl_bitfield, std::size_t, cl_uint)>("clSVMAlloc");
  auto* const release = later_function<void CL_API_CALL(cl_context, void*)>("clSVMFree");
  cl_bitfield able = 0;
  if (allocate == nullptr || release == nullptr ||
      clGetDeviceInfo(device, capabilities, sizeof able, &able, nullptr) != CL_SUCCESS ||
      (able & can_be_fine_grained) == 0)
    return nullptr;
  void* const start = allocate(context, CL_MEM_READ_WRITE | is_fine_grained, bytes, 0);
  if (start == nullptr) return nullptr;
  immortal<foreign_pages>().add(start, bytes);
  return {start, [release, context, owner](void* memory) {
            immortal<foreign_pages>().remove(memory);
            if (can_call_driver()) release(context, memory);
          }};
}

inline std::shared_ptr<void> allocate_pinned(cl_context context, cl_command_queue queue, std::size_t bytes,
                                             const std::shared_ptr<void>& owner) {
  const auto memory =
      std::make_shared<buffer_handle>(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr));
  if (!*memory) return nullptr;
  void* const start = clEnqueueMapBuffer(queue, memory->get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                         nullptr, nullptr, nullptr);
  if (start == nullptr) return nullptr;
  immortal<foreign_pages>().add(start, bytes);
  return {start, [memory, queue, owner](void* mapped) {
            immortal<foreign_pages>().remove(mapped);
            if (!can_call_driver()) return;
            clEnqueueUnmapMemObject(queue, memory->get(), mapped, 0, nullptr, nullptr);
            clFinish(queue);
          }};
}

}  // namespace amp::detail::runtime::opencl
