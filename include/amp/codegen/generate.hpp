// Turns a kernel's IR into OpenCL C for one device.
#pragma once

#include <string>

#include "amp/codegen/geometry.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/lower/pass_observer.hpp"
#include "amp/lower/plan.hpp"
#include "amp/support/config.hpp"

namespace amp::detail::codegen {

// A kernel's source, with the plan for launching it.
struct generated_kernel : passes::launch_plan {
  std::string source;
  std::string name;
  bool uses_double = false;
  bool uses_int64_atomics = false;
};

// `variant` comes from `variant_for`. An observer, if given, is told of each pass.
AMP_DETAIL_API generated_kernel generate(const ir::kernel& kernel, const target& device, int variant,
                                         passes::pass_observer* observer = nullptr);

}  // namespace amp::detail::codegen

#ifndef AMP_COMPILED
#include "amp/codegen/generate.ipp"
#endif
