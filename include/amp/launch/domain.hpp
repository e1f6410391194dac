// The work-items of a launch, with rank and tile as run-time values.
#pragma once

#include <span>

namespace amp::detail::launch {

struct domain {
  std::span<const int> extent;
  std::span<const int> tile;  // Empty for a simple launch.
};

}  // namespace amp::detail::launch
