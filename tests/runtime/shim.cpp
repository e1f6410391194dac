// A program's own definition of a function hides a shared library's, so these receive the library's OpenCL calls.
#include "runtime/shim.hpp"

#include <dlfcn.h>

#include <mutex>
#include <utility>

#include "amp/runtime/opencl/api.hpp"
#include "runtime/vendor_shim.hpp"

namespace {

struct fault_plan {
  std::mutex mutex;
  int calls_left = -1;  // Negative when nothing is to fail.
  cl_int status = CL_SUCCESS;
  bool lasting = false;
  const char* first_failed = "";
};

constinit fault_plan plan;
constinit std::atomic<long> live_references{0};

cl_int verdict_on(const char* name) {
  const std::lock_guard lock(plan.mutex);
  if (plan.calls_left < 0 || plan.calls_left-- > 0) return CL_SUCCESS;
  if (*plan.first_failed == '\0') plan.first_failed = name;
  if (plan.lasting) plan.calls_left = 0;
  return plan.status;
}

template <auto& Function>
auto& real(const char* name) {
  static auto* const next = reinterpret_cast<decltype(&Function)>(dlsym(RTLD_NEXT, name));
  return *next;
}

template <class Call>
cl_int run(const char* name, cl_event* made, Call call) {
  const cl_int verdict = verdict_on(name);
  const cl_int status = verdict != CL_SUCCESS ? verdict : call();
  if (status == CL_SUCCESS && made != nullptr) ++live_references;
  return status;
}

template <class Call>
auto create(const char* name, cl_int* status, Call call) -> decltype(call()) {
  if (const cl_int verdict = verdict_on(name); verdict != CL_SUCCESS) {
    if (status != nullptr) *status = verdict;
    return nullptr;
  }
  auto* const made = call();
  if (made != nullptr) ++live_references;
  return made;
}

}  // namespace

void shim::fail_after(int calls, int status, bool lasting) {
  const std::lock_guard lock(plan.mutex);
  plan.calls_left = calls;
  plan.status = status;
  plan.lasting = lasting;
}

std::string shim::heal() {
  const std::lock_guard lock(plan.mutex);
  plan.calls_left = -1;
  return std::exchange(plan.first_failed, "");
}

long shim::references() { return live_references; }

#define CREATES(Object, name, parameters, ...)                                            \
  Object name parameters {                                                                \
    return create(#name, status, [&] { return real<name>(#name)(__VA_ARGS__, status); }); \
  }
#define RUNS(name, parameters, ...)                                             \
  cl_int name parameters {                                                      \
    return run(#name, nullptr, [&] { return real<name>(#name)(__VA_ARGS__); }); \
  }
#define WAITS cl_uint waits, const cl_event *wait_for, cl_event *event
#define ENQUEUES(name, parameters, ...)                                                               \
  cl_int name parameters {                                                                            \
    return run(#name, event, [&] { return real<name>(#name)(__VA_ARGS__, waits, wait_for, event); }); \
  }
#define COUNTS(name, Object, change)  \
  cl_int name(Object object) {        \
    live_references += change;        \
    return real<name>(#name)(object); \
  }

// A real driver has stopped a command before it reports that it failed, so these wait whatever the verdict.
#define AWAITS(name, parameters, ...)                     \
  cl_int name parameters {                                \
    const cl_int status = real<name>(#name)(__VA_ARGS__); \
    return run(#name, nullptr, [&] { return status; });   \
  }

using context_callback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);
using build_callback = void(CL_CALLBACK*)(cl_program, void*);
using sizes = const size_t*;

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, sizes lengths,
                                     cl_int* status) {
  constexpr const char* name = "clCreateProgramWithSource";
  const bool is_one_string = count == 1 && lengths == nullptr;
  const std::string source = is_one_string ? shim::with_vendor_builtins(*texts) : "";
  const char* text = source.c_str();
  return create(name, status, [&] {
    return real<clCreateProgramWithSource>(name)(context, count, is_one_string ? &text : texts, lengths, status);
  });
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, sizes offset, sizes global,
                              sizes local, WAITS) {
  constexpr const char* name = "clEnqueueNDRangeKernel";
  if (const cl_int verdict = shim::vendor_verdict(kernel, dimensions, global, local); verdict != CL_SUCCESS)
    return verdict;
  return run(name, event, [&] {
    return real<clEnqueueNDRangeKernel>(name)(queue, kernel, dimensions, offset, global, local, waits, wait_for, event);
  });
}

// clang-format off
CREATES(cl_context, clCreateContext, (const cl_context_properties* a, cl_uint b, const cl_device_id* c, context_callback d, void* e, cl_int* status), a, b, c, d, e)
CREATES(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int* status), a, b, c)
CREATES(cl_mem, clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void* d, cl_int* status), a, b, c, d)
CREATES(cl_program, clCreateProgramWithBinary, (cl_context a, cl_uint b, const cl_device_id* c, sizes d, const unsigned char** e, cl_int* f, cl_int* status), a, b, c, d, e, f)
CREATES(cl_kernel, clCreateKernel, (cl_program a, const char* b, cl_int* status), a, b)
RUNS(clBuildProgram, (cl_program a, cl_uint b, const cl_device_id* c, const char* d, build_callback e, void* f), a, b, c, d, e, f)
RUNS(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void* d), a, b, c, d)
RUNS(clFlush, (cl_command_queue a), a)
AWAITS(clFinish, (cl_command_queue a), a)
AWAITS(clWaitForEvents, (cl_uint a, const cl_event* b), a, b)
ENQUEUES(clEnqueueReadBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void* f, WAITS), a, b, c, d, e, f)
ENQUEUES(clEnqueueWriteBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void* f, WAITS), a, b, c, d, e, f)
ENQUEUES(clEnqueueCopyBuffer, (cl_command_queue a, cl_mem b, cl_mem c, size_t d, size_t e, size_t f, WAITS), a, b, c, d, e, f)
ENQUEUES(clEnqueueFillBuffer, (cl_command_queue a, cl_mem b, const void* c, size_t d, size_t e, size_t f, WAITS), a, b, c, d, e, f)
ENQUEUES(clEnqueueMarkerWithWaitList, (cl_command_queue a, WAITS), a)
// clang-format on
COUNTS(clRetainContext, cl_context, 1)
COUNTS(clRetainCommandQueue, cl_command_queue, 1)
COUNTS(clRetainMemObject, cl_mem, 1)
COUNTS(clReleaseContext, cl_context, -1)
COUNTS(clReleaseCommandQueue, cl_command_queue, -1)
COUNTS(clReleaseMemObject, cl_mem, -1)
COUNTS(clReleaseProgram, cl_program, -1)
COUNTS(clReleaseKernel, cl_kernel, -1)
COUNTS(clReleaseEvent, cl_event, -1)
