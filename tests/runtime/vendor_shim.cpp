#include "runtime/vendor_shim.hpp"

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string_view>

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

namespace {

using sides = std::array<std::size_t, 3>;

std::string_view vendor() {
  const char* const name = std::getenv("AMP_TEST_VENDOR");
  return name != nullptr ? name : "";
}

// The last arguments of each clGet*Info function.
struct reply {
  std::size_t room;
  void* into;
  std::size_t* bytes;

  [[nodiscard]] cl_int with_bytes(const void* answer, std::size_t size) const {
    if (into != nullptr && room < size) return CL_INVALID_VALUE;
    if (into != nullptr) std::memcpy(into, answer, size);
    if (bytes != nullptr) *bytes = size;
    return CL_SUCCESS;
  }

  template <class Value>
  [[nodiscard]] cl_int with(const Value& answer) const {
    return with_bytes(&answer, sizeof answer);
  }

  [[nodiscard]] cl_int with_text(const std::string& text) const { return with_bytes(text.c_str(), text.size() + 1); }
};

const char* vendor_extensions() {
  if (vendor() == "amd") return " cl_amd_device_attribute_query";
  return vendor() == "nvidia" ? " cl_nv_device_attribute_query" : " cl_khr_subgroup_shuffle cl_ext_float_atomics";
}

std::size_t required_items(cl_kernel kernel) {
  sides required{};
  REAL(clGetKernelWorkGroupInfo)
  (kernel, nullptr, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, &required, nullptr);
  return required[0] * required[1] * required[2];
}

// The shuffle is wrong, since it ignores the lane. The addition is right, and exists only for floats in global memory.
constexpr const char* integrated_builtins = R"(
#undef get_max_sub_group_size
#undef get_sub_group_local_id
#undef sub_group_shuffle
#undef atomic_fetch_add_explicit
#define get_max_sub_group_size() 32
#define get_sub_group_local_id() ((uint)get_local_id(0) % 32)
#define sub_group_shuffle(word, lane) (word)
#define atomic_fetch_add_explicit(at, addend, order, scope) pretended_add(at, addend)
static float pretended_add(volatile global atomic_float* at, float addend) {
  volatile global uint* const word = (volatile global uint*)at;
  for (;;) {
    const uint old = *word;
    if (atomic_cmpxchg(word, old, as_uint(as_float(old) + addend)) == old) return as_float(old);
  }
}
)";

std::mutex source_mutex;
std::string newest_source;
std::atomic<const void*> newest_mapped;

}  // namespace

cl_int shim::vendor_verdict(cl_kernel kernel, cl_uint dimensions, const std::size_t* global, const std::size_t* local) {
  if (vendor().empty() || local == nullptr) return CL_SUCCESS;
  std::size_t items = 1;
  for (cl_uint axis = 0; axis < dimensions; ++axis) {
    items *= local[axis];
    if (vendor() == "nvidia" && axis > 0 && global[axis] / local[axis] > 65'535) return CL_INVALID_GLOBAL_WORK_SIZE;
  }
  return items <= 256 || required_items(kernel) == items ? CL_SUCCESS : CL_INVALID_WORK_GROUP_SIZE;
}

std::string shim::with_vendor_builtins(const char* source) {
  const std::lock_guard lock(source_mutex);
  newest_source = source;
  const bool has_builtins = vendor() == "integrated" && newest_source.find("#define AMP_NATIVE") != std::string::npos;
  return (has_builtins ? integrated_builtins : "") + newest_source;
}

std::string shim::last_source() {
  const std::lock_guard lock(source_mutex);
  return newest_source;
}

const void* shim::last_mapped() { return newest_mapped; }

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void* into, size_t* bytes) {
  constexpr cl_device_info preferred_group_multiple = 0x1067, amd_largest_group = 0x4031, amd_board = 0x4038;
  const reply answer{room, into, bytes};
  if (vendor().empty()) return REAL(clGetDeviceInfo)(device, key, room, into, bytes);
  const bool is_amd = vendor() == "amd";
  if (key == CL_DEVICE_TYPE) return answer.with(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (key == CL_DEVICE_HOST_UNIFIED_MEMORY) return answer.with(static_cast<cl_bool>(vendor() == "integrated"));
  if (key == CL_DEVICE_MAX_WORK_GROUP_SIZE) return answer.with(std::size_t{vendor() == "nvidia" ? 1024U : 256U});
  if (key == CL_DEVICE_MAX_WORK_ITEM_SIZES) return answer.with(sides{1024, 1024, is_amd ? 1024U : 64U});
  if (key == preferred_group_multiple) return answer.with(std::size_t{32});
  if (key == CL_DEVICE_EXTENSIONS)
    return answer.with_text(amp::detail::runtime::opencl::query_text(REAL(clGetDeviceInfo), device, key) +
                            vendor_extensions());
  if (is_amd && key == CL_DEVICE_NAME) return answer.with_text("gfx1100");
  if (is_amd && key == amd_board) return answer.with_text("AMD Radeon RX 7900 XT");
  if (is_amd && key == amd_largest_group) return answer.with(std::size_t{1024});
  return REAL(clGetDeviceInfo)(device, key, room, into, bytes);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info key, size_t room, void* into, size_t* bytes) {
  if (vendor() == "nvidia" && key == CL_PLATFORM_VERSION)
    return reply{room, into, bytes}.with_text("OpenCL 3.0 CUDA 12.4.131");
  return REAL(clGetPlatformInfo)(platform, key, room, into, bytes);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info key, size_t room,
                                void* into, size_t* bytes) {
  if (vendor().empty() || key != CL_KERNEL_WORK_GROUP_SIZE)
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, key, room, into, bytes);
  const std::size_t required = vendor() == "amd" ? required_items(kernel) : 0;
  return reply{room, into, bytes}.with(required > 0 ? required : 256);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                         size_t bytes, cl_uint waits, const cl_event* wait_for, cl_event* event, cl_int* status) {
  void* const start =
      REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, bytes, waits, wait_for, event, status);
  newest_mapped = start;
  return start;
}
