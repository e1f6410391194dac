// Asks the OpenCL drivers which devices exist and what each can do.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "amp/runtime/opencl/api.hpp"
#include "amp/runtime/opencl/quirks.hpp"
#include "amp/runtime/opencl/vendor_functions.hpp"
#include "amp/runtime/types.hpp"

namespace amp::detail::runtime::opencl {

inline constexpr const char* backend_name = "opencl";

template <class Value>
Value device_property(cl_device_id id, cl_device_info key) {
  return query<Value>(clGetDeviceInfo, id, key);
}

inline std::string device_text(cl_device_id id, cl_device_info key) { return query_text(clGetDeviceInfo, id, key); }

// A property of the device's platform.
inline std::string platform_text(cl_device_id id, cl_platform_info key) {
  return query_text(clGetPlatformInfo, device_property<cl_platform_id>(id, CL_DEVICE_PLATFORM), key);
}

// From "OpenCL 1.2 and the vendor's words".
inline unsigned opencl_version(cl_device_id id) {
  const std::string text = device_text(id, CL_DEVICE_VERSION);
  const std::size_t point = text.find('.');
  if (point == 0 || point == std::string::npos || point + 1 == text.size()) return 0;
  return static_cast<unsigned>(text[point - 1] - '0') << 16U | static_cast<unsigned>(text[point + 1] - '0');
}

inline bool is_usable(cl_device_id id) {
  constexpr unsigned opencl_1_2 = 0x10002;
  return opencl_version(id) >= opencl_1_2 && device_property<cl_bool>(id, CL_DEVICE_AVAILABLE) != 0 &&
         device_property<cl_bool>(id, CL_DEVICE_COMPILER_AVAILABLE) != 0 &&
         device_property<cl_bool>(id, CL_DEVICE_ENDIAN_LITTLE) != 0;
}

inline bool offers_sub_groups_of_32(cl_device_id id) {
  constexpr cl_device_info sub_group_sizes = 0x4108;  // Of cl_intel_required_subgroup_size.
  std::size_t bytes = 0;
  if (clGetDeviceInfo(id, sub_group_sizes, 0, nullptr, &bytes) != CL_SUCCESS) return false;
  std::vector<std::size_t> sizes(bytes / sizeof(std::size_t));
  return clGetDeviceInfo(id, sub_group_sizes, bytes, sizes.data(), nullptr) == CL_SUCCESS &&
         std::find(sizes.begin(), sizes.end(), std::size_t{32}) != sizes.end();
}

inline vendor_facts vendor_facts_of(cl_device_id id) {
  constexpr cl_device_info preferred_group_multiple = 0x1067;  // Of OpenCL 3.0.
  std::size_t lanes = 1;
  if (clGetDeviceInfo(id, preferred_group_multiple, sizeof lanes, &lanes, nullptr) != CL_SUCCESS) lanes = 1;
  const auto type = device_property<cl_device_type>(id, CL_DEVICE_TYPE);
  vendor_facts facts{.extensions = ' ' + device_text(id, CL_DEVICE_EXTENSIONS) + ' ',
                     .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) == 0,
                     .major_version = opencl_version(id) >> 16U,
                     .prefers_32_lanes = lanes % 32 == 0};
  facts.can_demand_32_lanes = facts.has("cl_intel_required_subgroup_size") && offers_sub_groups_of_32(id);
  return facts;
}

inline bool divides_equally(cl_device_id id) {
  std::array<cl_device_partition_property, 16> ways{};
  return clGetDeviceInfo(id, CL_DEVICE_PARTITION_PROPERTIES, sizeof ways, ways.data(), nullptr) == CL_SUCCESS &&
         std::find(ways.begin(), ways.end(), CL_DEVICE_PARTITION_EQUALLY) != ways.end();
}

// AMD names a GPU by its instruction set, and reports the size of work-group that a kernel gets unless it asks for one.
inline void add_amd_facts(cl_device_id id, device_info& info) {
  constexpr cl_device_info largest_group = 0x4031, board_name = 0x4038;  // Of cl_amd_device_attribute_query.
  std::size_t size = 0;
  if (clGetDeviceInfo(id, largest_group, sizeof size, &size, nullptr) == CL_SUCCESS)
    info.max_group_size = std::max(info.max_group_size, size);
  std::array<char, 256> board{};
  if (clGetDeviceInfo(id, board_name, board.size() - 1, board.data(), nullptr) == CL_SUCCESS && board[0] != '\0')
    info.name = board.data() + (" (" + info.name + ')');
}

inline device_info describe(cl_device_id id, const std::string& path) {
  device_info info;
  info.backend = backend_name;
  info.name = device_text(id, CL_DEVICE_NAME);
  info.path = path;
  info.version = opencl_version(id);
  const auto type = device_property<cl_device_type>(id, CL_DEVICE_TYPE);
  info.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
  info.is_simulator = (type & CL_DEVICE_TYPE_GPU) != 0 && info.is_cpu;
  const vendor_facts vendor = vendor_facts_of(id);
  info.is_gpu = vendor.is_gpu;
  info.has_double = vendor.has("cl_khr_fp64");
  info.has_int64_atomics = vendor.has("cl_khr_int64_base_atomics") && vendor.has("cl_khr_int64_extended_atomics");
  info.has_unified_memory = device_property<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  info.float_lanes = std::max(1U, device_property<cl_uint>(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
  info.compute_units = device_property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.max_group_size = device_property<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::vector<std::size_t> sizes(std::max(3U, device_property<cl_uint>(id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)), 1);
  check(clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes.size() * sizeof(std::size_t), sizes.data(), nullptr),
        "answer a query");
  info.max_item_sizes = {sizes[0], sizes[1], sizes[2]};
  info.max_argument_bytes = device_property<std::size_t>(id, CL_DEVICE_MAX_PARAMETER_SIZE);
  info.local_memory_bytes = device_property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  info.global_memory_bytes = device_property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.cache_bytes = device_property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info.max_allocation_bytes = device_property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const auto precision = device_property<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG);
  info.has_fma = (precision & CL_FP_FMA) != 0;
  info.has_exact_division = (precision & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  if (vendor.has("cl_amd_device_attribute_query")) add_amd_facts(id, info);
  info.quirks =
      quirks_of(platform_text(id, CL_PLATFORM_VERSION) + ' ' + platform_text(id, CL_PLATFORM_NAME), info.is_cpu);
  info.has_sub_groups = !shuffles_for(vendor).empty() && !info.quirks.must_not_shuffle;
  return info;
}

// The answers of clGetPlatformIDs or clGetDeviceIDs. Both report that there are none as an error.
template <class Id, class Query, class... Keys>
std::vector<Id> list_ids(Query get_ids, Keys... keys) {
  cl_uint count = 0;
  if (get_ids(keys..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Id> ids(count);
  if (count == 0 || get_ids(keys..., count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

// Calls `found(id, info)` for each device that can run our kernels. One broken driver does not hide the others.
template <class Visitor>
void for_each_device(Visitor found) {
  const auto platforms = list_ids<cl_platform_id>(clGetPlatformIDs);
  for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
    const auto ids = list_ids<cl_device_id>(clGetDeviceIDs, platforms[platform], cl_device_type{CL_DEVICE_TYPE_ALL});
    for (std::size_t number = 0; number < ids.size(); ++number) {
      const std::string path = "opencl:" + std::to_string(platform) + ':' + std::to_string(number);
      try {
        if (is_usable(ids[number])) found(ids[number], describe(ids[number], path));
      } catch (const runtime_exception& error) {
        std::fprintf(stderr, "ampcl: ignoring the device %s: %s\n", path.c_str(), error.what());
      }
    }
  }
}

}  // namespace amp::detail::runtime::opencl
