// The list of back ends, and the setting that chooses among them. No other file of the runtime names one.
#pragma once

#include <cstdlib>  // Defines the version of glibc.
#include <string>
#include <vector>

#include "amp/runtime/backend/backend.hpp"
#include "amp/runtime/opencl/backend.hpp"
#include "amp/support/process/process.hpp"

// Earlier glibc has `dlopen` in a library that programs would have to link.
#if defined(__linux__) && defined(__x86_64__) && defined(__LP64__) && defined(__GLIBC__) && \
    __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
#define AMP_DETAIL_HAS_DIRECT
#include "amp/runtime/direct/backend.hpp"
#endif

namespace amp::detail::runtime {

// The CPU device of the OpenCL drivers that has the most compute units, or null.
inline device* best_cpu_of_drivers() {
  device* best = nullptr;
  for (device* each : immortal<opencl::backend>().devices()) {
    if (each->info.is_cpu && (best == nullptr || each->info.compute_units > best->info.compute_units)) best = each;
  }
  return best;
}

#ifdef AMP_DETAIL_HAS_DIRECT
struct direct_backend final : direct::backend {
  direct_backend() : direct::backend(best_cpu_of_drivers) {}
};

// Null if it has no device here.
inline backend* usable_direct_backend() {
  backend& found = immortal<direct_backend>();
  return found.devices().empty() ? nullptr : &found;
}
#else
inline backend* usable_direct_backend() { return nullptr; }
#endif

// Those that AMP_BACKEND allows, started if need be. Of two devices that rank equally, the earlier one's is preferred.
inline std::vector<backend*> all_backends() {
  const std::string wanted = environment_variable("AMP_BACKEND").value_or("");
  if (wanted == "direct") {
    if (backend* const direct = usable_direct_backend()) return {direct};
    throw runtime_exception(
        "AMP_BACKEND is \"direct\", which needs x86-64 Linux with glibc 2.34, and clang 13 or later on PATH or named "
        "by AMP_CLANG. Install clang, or unset AMP_BACKEND.");
  }
  if (!wanted.empty() && wanted != "opencl") {
    throw runtime_exception("AMP_BACKEND is \"" + wanted + "\": set it to direct or opencl, or leave it unset.");
  }
  backend* const drivers = &immortal<opencl::backend>();
  // A program that is run under a simulator such as Oclgrind is meant to have its kernels simulated.
  const device* const cpu = best_cpu_of_drivers();
  const bool wants_direct = wanted.empty() && (cpu == nullptr || !cpu->info.is_simulator);
  if (backend* const direct = wants_direct ? usable_direct_backend() : nullptr) return {direct, drivers};
  return {drivers};
}

}  // namespace amp::detail::runtime
