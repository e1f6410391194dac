// The instructions that only some drivers offer: shuffles in a sub-group, atomic addition of floats, and aligned loads.
//
// Generated code does each of these in portable OpenCL C 1.2, unless a macro names something quicker. This file has the
// text that defines those macros, and for each a small kernel that tries it. vendor_trials.hpp decides which are used.
//
//   AMP_NATIVE_SHUFFLE(word, lane)           the uint of that lane, among 32 consecutive work-items
//   AMP_CAN_SHUFFLE                          whether this kernel may use it; the same for the whole work-group
//   AMP_SUB_GROUP_ATTRIBUTES                 what a kernel that uses it must be declared with, if anything
//   AMP_NATIVE_ADD_global_float(at, addend)  gives the old value; likewise for `local` and `double`
//   AMP_NATIVE_ALIGNED_LOAD(at)              the uint4 at a global address that is a multiple of 16
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace amp::detail::runtime::opencl {

// What a device says of itself.
struct vendor_facts {
  std::string extensions;  // Each with a space before and after it.
  bool is_gpu = false;
  unsigned major_version = 1;
  bool can_demand_32_lanes = false;  // By Intel's attribute.
  bool prefers_32_lanes = false;     // Or a multiple of that.

  [[nodiscard]] bool has(const std::string& name) const {
    return extensions.find(' ' + name + ' ') != std::string::npos;
  }

  // The build options for OpenCL C 2.0 or later, which the standard extensions need.
  [[nodiscard]] std::string later_language() const {
    return std::string(major_version >= 3 ? " -cl-std=CL3.0" : " -cl-std=CL2.0") + " -cl-uniform-work-group-size";
  }
};

struct vendor_function {
  std::string name;  // Such as "nvidia_shuffle".
  std::string macro;
  std::string definition;
  std::string options;  // What a program that has the definition must be built with.

  // The kernel `trial(global uint* words)`, for one work-group of 32 x 2 and the words 0, 0, 0, 0, 1, 2, 3, 4. Each
  // work-item that gets the right results adds one to the first word.
  std::string trial;
};

inline vendor_function shuffle_from(std::string name, const std::string& function, std::string options = "") {
  return {std::move(name), "AMP_NATIVE_SHUFFLE", function + "#define AMP_NATIVE_SHUFFLE native_shuffle\n",
          std::move(options), R"(
#ifndef AMP_SUB_GROUP_ATTRIBUTES
#define AMP_SUB_GROUP_ATTRIBUTES
#endif
AMP_SUB_GROUP_ATTRIBUTES __attribute__((reqd_work_group_size(32, 2, 1)))
kernel void trial(global uint* words) {
  const uint row = 32 * get_local_id(1), own = get_local_id(0), other = (5 * own + 3) % 32;
  if (AMP_CAN_SHUFFLE && AMP_NATIVE_SHUFFLE(~(row + own), other) == ~(row + other)) atomic_inc(words);
}
)"};
}

inline std::vector<vendor_function> shuffles_for(const vendor_facts& device) {
  std::vector<vendor_function> found;
  if (device.has("cl_intel_subgroups") && device.can_demand_32_lanes) {
    found.push_back(shuffle_from("intel_shuffle", R"(#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#define AMP_SUB_GROUP_ATTRIBUTES __attribute__((intel_reqd_sub_group_size(32)))
#define AMP_CAN_SHUFFLE true
#define native_shuffle intel_sub_group_shuffle
)"));
  }
  if (!device.is_gpu) return found;
  if (device.has("cl_nv_device_attribute_query")) {
    found.push_back(shuffle_from("nvidia_shuffle", R"(#define AMP_CAN_SHUFFLE true
static uint native_shuffle(uint word, uint lane) {
  uint taken;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(taken) : "r"(word), "r"(lane));
  return taken;
}
)"));
  }
  if (device.has("cl_amd_device_attribute_query")) {
    // A wavefront has 32 or 64 lanes, and the instruction takes a lane's number times four. Asking for it on a
    // card that is too old would abort the compiler.
    found.push_back(shuffle_from(
        "amd_shuffle", R"(#if defined(__GFX6__) || defined(__GFX7__) || defined(__gfx700__) || defined(__gfx701__)
#error This card has no shuffle.
#endif
#define AMP_CAN_SHUFFLE true
static uint native_shuffle(uint word, uint lane) {
  const uint own = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
  return __builtin_amdgcn_ds_bpermute(4 * ((own & 32) + lane), word);
}
)"));
  }
  if (device.has("cl_khr_subgroup_shuffle") && device.prefers_32_lanes) {
    // The driver may choose another size of sub-group for each kernel.
    found.push_back(shuffle_from("standard_shuffle", R"(#define AMP_CAN_SHUFFLE (get_max_sub_group_size() % 32 == 0)
static uint native_shuffle(uint word, uint lane) {
  return sub_group_shuffle(word, (get_sub_group_local_id() & ~31U) + lane);
}
)",
                                 device.later_language()));
  }
  return found;
}

// `body` is that of a function (at, addend).
inline vendor_function addition_from(const std::string& vendor, const std::string& space, const std::string& type,
                                     const std::string& body, std::string options = "") {
  const std::string suffix = space + '_' + type;
  const std::string macro = "AMP_NATIVE_ADD_" + suffix;
  const std::string pointer = "volatile " + space + ' ' + type + '*';
  const std::string definition = (type == "double" ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "") +
                                 ("static " + type + ' ' + macro + '(' + pointer + " at, " + type + " addend) {\n") +
                                 body + "}\n#define " + macro + ' ' + macro + '\n';
  const std::string place = space == "local" ? "&in_tile" : "(" + pointer + ")(words + 2)";
  // The old values are the multiples of 1.5 up to 63 of them, so twice their sum is 6048.
  const std::string trial = "kernel void trial(global uint* words) {\n  local " + type + " in_tile;\n  " + pointer +
                            " at = " + place + R"(;
  if (get_local_id(0) + get_local_id(1) == 0) *at = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  atomic_add(words + 1, (uint)(2 * )" +
                            macro + R"((at, 1.5f)));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (*at == 96 && atomic_add(words + 1, 0U) == 6048) atomic_inc(words);
}
)";
  return {vendor + "_add_" + suffix, macro, definition, std::move(options), trial};
}

inline std::vector<vendor_function> additions_for(const vendor_facts& device) {
  std::vector<vendor_function> found;
  if (!device.is_gpu) return found;  // A CPU's driver would use compare-and-swap too.
  for (const std::string type : {"float", "double"}) {
    const bool is_wide = type == "double";
    if (device.has("cl_nv_device_attribute_query")) {  // Its hardware has no such addition in local memory.
      const std::string kind = is_wide ? "d" : "f";
      found.push_back(addition_from("nvidia", "global", type,
                                    "  " + type + " old;\n  __asm__ volatile(\"atom.global.add.f" +
                                        (is_wide ? "64" : "32") + " %0, [%1], %2;\" : \"=" + kind +
                                        "\"(old) : \"l\"((ulong)at), \"" + kind +
                                        "\"(addend) : \"memory\");\n  return old;\n"));
    }
    if (!device.has("cl_ext_float_atomics")) continue;
    for (const std::string space : {"global", "local"}) {
      // If the device lacks this one of the four, the function is not declared, and the trial does not build.
      found.push_back(addition_from("standard", space, type,
                                    "  return atomic_fetch_add_explicit((volatile " + space + " atomic_" + type +
                                        "*)at, addend, memory_order_relaxed, memory_scope_" +
                                        (space == "local" ? "work_group" : "device") + ");\n",
                                    device.later_language()));
    }
  }
  return found;
}

// Given a test of the address and a load in each arm, LLVM would merge the two and forget that one was aligned.
inline vendor_function nvidia_aligned_load() {
  return {"nvidia_aligned_load", "AMP_NATIVE_ALIGNED_LOAD",
          R"ptx(static uint4 native_aligned_load(global const void* at) {
  uint x, y, z, w;
  __asm__ volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"((ulong)at) : "memory");
  return (uint4)(x, y, z, w);
}
#define AMP_NATIVE_ALIGNED_LOAD native_aligned_load
)ptx",
          "", R"(kernel void trial(global uint* words) {
  if (all(AMP_NATIVE_ALIGNED_LOAD(words + 4) == (uint4)(1, 2, 3, 4))) atomic_inc(words);
}
)"};
}

// Those that the device claims to have. Of two with one macro, the earlier is preferred.
inline std::vector<vendor_function> vendor_functions_for(const vendor_facts& device) {
  std::vector<vendor_function> found = shuffles_for(device);
  for (vendor_function& each : additions_for(device)) found.push_back(std::move(each));
  if (device.is_gpu && device.has("cl_nv_device_attribute_query")) found.push_back(nvidia_aligned_load());
  return found;
}

}  // namespace amp::detail::runtime::opencl
