// Recognises OpenCL drivers by name: which has which fault, and which install signal handlers.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string_view>

#include "amp/support/process/signals.hpp"
#include "amp/support/quirks.hpp"

namespace amp::detail::runtime::opencl {

// The drivers' shared libraries, and those of the compilers that they run in the application's process.
inline constexpr std::string_view driver_libraries[] = {
    "libpocl", "libLLVM", "libclang-cpp", "liboclgrind", "libintelocl", "libcommon_clang", "libopencl-clang"};

inline constexpr driver_handlers handlers_of_drivers{
    .libraries = driver_libraries, .sigfpe_request = "POCL_SIGFPE_HANDLER", .sigusr2_request = "POCL_SIGUSR2_HANDLER"};

// `platform` is the driver's CL_PLATFORM_VERSION, such as "OpenCL 3.0 PoCL 7.1  Linux", and then its name.
inline driver_quirks quirks_of(std::string_view platform, bool is_cpu) {
  const auto major_version_of = [&](std::string_view driver) {
    const std::size_t at = platform.find(driver);
    const std::string_view rest = at == std::string_view::npos ? "" : platform.substr(at + driver.size());
    int major = 0;
    std::from_chars(rest.data(), rest.data() + rest.size(), major);
    return major;
  };
  const bool is_oclgrind = major_version_of("Oclgrind ") > 0;
  const bool is_intel_cpu = is_cpu && platform.find(" LINUX") != std::string_view::npos;  // "OpenCL 3.0 LINUX"
  const int pocl = std::max(major_version_of("PoCL "), major_version_of("pocl "));
  return {.needs_one_thread = is_oclgrind,
          .needs_optimiser_off = is_oclgrind,
          .reports_harmless_races = is_oclgrind,
          .mangles_regions = is_cpu && pocl >= 4,
          .needs_volatile_values = is_cpu && pocl >= 4 && pocl < 7,
          .needs_simple_barriers = is_intel_cpu || (is_cpu && pocl > 0),
          .must_not_shuffle = is_cpu && pocl > 0,
          .needs_closing_barriers = is_intel_cpu || (is_cpu && pocl >= 4),
          .confuses_kernel_copies = is_cpu && pocl > 0 && pocl < 7,
          .may_abort_compiling = pocl == 6 && major_version_of("LLVM ") >= 18,
          .allocates_late = is_cpu && pocl > 0,
          .compiles_at_first_launch = is_cpu && pocl > 0,
          .waits_when_unloaded = is_intel_cpu,
          .fmod_gives_divisor = is_intel_cpu,
          .vectorises_maths_unevenly = is_intel_cpu,
          .needs_long_formats = pocl > 0,
          .may_understate_groups = pocl == 0 && major_version_of("CUDA ") > 0,
          .needs_an_addition = platform.ends_with(" rusticl")};
}

}  // namespace amp::detail::runtime::opencl
