// Numbers that tell apart objects whose addresses may be reused.
#pragma once

#include <atomic>
#include <cstdint>

#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

struct unique_numbers {
  std::atomic<std::uint64_t> last{0};
};

// Never zero, and never given again in this process.
inline std::uint64_t unique_number() { return ++immortal<unique_numbers>().last; }

}  // namespace amp::detail::runtime
