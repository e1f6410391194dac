// Loaded ahead of OpenCL, this gives any driver cl_khr_gl_sharing for one buffer, by copying. It ends the process if
// the program breaks the extension's rules.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_gl.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "../opengl.hpp"

namespace {

cl_context sharing_context = nullptr;
GLuint gl_name = 0;
std::vector<char> transit;
bool is_acquired = false;

void demand(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "cl_khr_gl_sharing demands %s\n", rule);
  std::abort();
}

template <class Function>
Function* drivers(Function& /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void* value, size_t* size) {
  auto* const ask = drivers(clGetDeviceInfo, "clGetDeviceInfo");
  if (key != CL_DEVICE_EXTENSIONS) return ask(device, key, room, value, size);
  std::vector<char> own(std::size_t{1} << 16);
  const cl_int status = ask(device, key, own.size(), own.data(), nullptr);
  const std::string all = own.data() + std::string(" cl_khr_gl_sharing");
  if (size != nullptr) *size = all.size() + 1;
  if (value != nullptr && room <= all.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, all.c_str(), all.size() + 1);
  return status;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data, cl_int* status) {
  int named = 0;
  for (const cl_context_properties* each = properties; each != nullptr && each[0] != 0; each += 2) {
    named += (each[0] == CL_GL_CONTEXT_KHR || each[0] == CL_EGL_DISPLAY_KHR) && each[1] != 0 ? 1 : 0;
  }
  cl_context made = drivers(clCreateContext, "clCreateContext")(nullptr, count, devices, notify, data, status);
  if (named == 2) sharing_context = made;
  return made;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
  demand(context == sharing_context, "a context that names OpenGL's context and display");
  GLint bytes = 0;
  glGetNamedBufferParameteriv(gl_name = name, GL_BUFFER_SIZE, &bytes);
  transit.resize(static_cast<std::size_t>(bytes));
  return clCreateBuffer(context, flags, transit.size(), nullptr, status);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*) {
  demand(!is_acquired, "that a buffer is released before it is acquired again");
  is_acquired = true;
  return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_for,
                              cl_event* event) {
  demand(is_acquired, "that a kernel's buffer is acquired");
  return drivers(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel")(queue, kernel, rank, offset, global, local, waits,
                                                                   wait_for, event);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint, const cl_mem* buffers, cl_uint, const cl_event*,
                                 cl_event*) {
  demand(is_acquired, "that only an acquired buffer is released");
  is_acquired = false;
  const cl_int status =
      clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, transit.size(), transit.data(), 0, nullptr, nullptr);
  glNamedBufferSubData(gl_name, 0, static_cast<GLsizeiptr>(transit.size()), transit.data());
  return status;
}
}
