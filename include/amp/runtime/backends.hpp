// The list of back ends. No other file of the runtime names one.
#pragma once

#include <vector>

#include "amp/runtime/backend/backend.hpp"
#include "amp/runtime/opencl/backend.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

// Starts them if need be. Of two devices that rank equally, that of the earlier back end is preferred.
inline std::vector<backend*> all_backends() { return {&immortal<opencl::backend>()}; }

}  // namespace amp::detail::runtime
