// The part of a kernel's OpenCL C whose size follows from the lambda.
#pragma once

#include <algorithm>
#include <string>

#include "amp/amp.hpp"
#include "amp/launch/test_hooks.hpp"

namespace testing {

// Without the helper functions that come first, and with one vector of lanes however many the processor would run.
template <class Extent, class Kernel>
std::string kernel_text(const Extent& items, const Kernel& kernel) {
  amp::detail::launch::hooks().forced_group = 16;
  const std::string source = amp::opencl_source(items, kernel);
  amp::detail::launch::hooks().forced_group = 0;
  return source.substr(std::min(source.find("static void work("), source.find("kernel void ")));
}

}  // namespace testing
