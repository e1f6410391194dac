// The ways of running a workload that are timed against each other.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/workload.hpp"

namespace bench {

// One setting of a contender, such as a work-group size. Only the fastest is reported.
struct variant {
  std::string label;
  std::function<void()> run;              // Returns when the work is done.
  std::function<void()> prepare = [] {};  // Takes what is paid only once out of the first run.
  std::function<void()> fetch = [] {};    // Brings the output to the workload's memory.
};

using variants = std::vector<variant>;

variants opencl_variants(const std::string& kernel, workload& work);

// `module` is the start of a baseline module's name: each module that matches gives one variant.
variants module_variants(const std::string& module, const std::string& kernel, workload& work);
bool has_module(const std::string& module);

// Calls one of the functions of baselines/peaks.cpp.
double measure_peak(const std::string& function);

// Where the baselines are, if the program has been moved from where it was built, as into a bundle.
inline std::optional<std::string> moved_folder() { return amp::detail::environment_variable("AMP_BENCH_BASELINES"); }

}  // namespace bench
