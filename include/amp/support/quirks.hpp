// The faults of particular drivers. This is the only place that knows a driver by name.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <iterator>
#include <string_view>

namespace amp::detail {

struct driver_quirks {
  // Oclgrind runs commands on whichever thread waits for them, and crashes if two do. Where it is present, asynchronous
  // operations finish before they return.
  bool needs_one_thread = false;

  // Oclgrind cannot run all that its optimiser writes: it lacks rotations, and widens a true lane to 255 and not 1.
  bool needs_optimiser_off = false;

  // Oclgrind reports the plain load that gives a loop of compare-and-exchange its first guess.
  bool reports_harmless_races = false;

  // PoCL cuts a kernel into regions, at barriers and also around loops. Versions after 3 may repeat a load in a later
  // region, after the memory has changed, and mangle some loops. It leaves alone the functions that a kernel calls,
  // so the work goes in one. A kernel that needs the driver's tiles has volatile memory and variables instead.
  bool mangles_regions = false;

  // PoCL 6 aborts on some such kernels unless their named values are volatile too. That makes version 7 give every
  // work-item the same `v * v`.
  bool needs_volatile_values = false;

  // PoCL 3.1 aborts if it loads a kernel while one with the same source is running; see runtime/opencl/namesakes.hpp.
  // Version 7.1 does not, and those between are taken to.
  bool confuses_namesakes = false;

  // PoCL 6 on LLVM 18 aborts while compiling a rare kernel. Asking for a binary has it compile each kernel once more,
  // in another form, so the disk cache is not worth the risk.
  bool may_abort_compiling = false;

  // PoCL allocates a buffer when it is first used, and aborts if it cannot. CL_MEM_ALLOC_HOST_PTR makes it do so at
  // once, and report a failure. On a CPU the memory is the same either way.
  bool allocates_late = false;

  // PoCL makes machine code on one of its own threads, between a kernel's first submission and its start.
  bool compiles_at_first_launch = false;

  // Intel's CPU runtime finishes every queue as the process exits, which in a forked child may never end.
  bool waits_when_unloaded = false;
};

// Whether a shared library is part of a driver, or of a compiler that drivers run in the application's process.
inline bool is_driver_library(std::string_view path) {
  const std::string_view file = path.substr(path.find_last_of('/') + 1);
  constexpr std::string_view starts[] = {"libpocl",     "libLLVM",         "libclang-cpp",   "liboclgrind",
                                         "libintelocl", "libcommon_clang", "libopencl-clang"};
  return std::any_of(std::begin(starts), std::end(starts),
                     [&](std::string_view each) { return file.starts_with(each); });
}

// The environment variables that ask PoCL for its handler of a signal, when they are 1.
inline constexpr const char* sigfpe_request = "POCL_SIGFPE_HANDLER";
inline constexpr const char* sigusr2_request = "POCL_SIGUSR2_HANDLER";

// `platform_version` is the driver's CL_PLATFORM_VERSION, such as "OpenCL 3.0 PoCL 7.1  Linux".
inline driver_quirks quirks_of(std::string_view platform_version, bool is_cpu) {
  const auto major_version_of = [&](std::string_view driver) {
    const std::size_t at = platform_version.find(driver);
    const std::string_view rest = at == std::string_view::npos ? "" : platform_version.substr(at + driver.size());
    int major = 0;
    std::from_chars(rest.data(), rest.data() + rest.size(), major);
    return major;
  };
  const bool is_oclgrind = major_version_of("Oclgrind ") > 0;
  const bool is_intel_cpu = is_cpu && platform_version.find(" LINUX") != std::string_view::npos;  // "OpenCL 3.0 LINUX"
  const int pocl = std::max(major_version_of("PoCL "), major_version_of("pocl "));
  return {.needs_one_thread = is_oclgrind,
          .needs_optimiser_off = is_oclgrind,
          .reports_harmless_races = is_oclgrind,
          .mangles_regions = is_cpu && pocl >= 4,
          .needs_volatile_values = is_cpu && pocl >= 4 && pocl < 7,
          .confuses_namesakes = is_cpu && pocl > 0 && pocl < 7,
          .may_abort_compiling = pocl == 6 && major_version_of("LLVM ") >= 18,
          .allocates_late = is_cpu && pocl > 0,
          .compiles_at_first_launch = is_cpu && pocl > 0,
          .waits_when_unloaded = is_intel_cpu};
}

}  // namespace amp::detail
