// Measures that are not one kernel's time. Each registers benchmarks, and leaves lines for the end of the run.
#pragma once

#include <string>
#include <vector>

namespace bench {

using findings = std::vector<std::string>;

// `quick` asks only for a check that they work.
void register_launch_costs(findings& found, bool quick);
void register_scaling(findings& found, bool quick);

}  // namespace bench
