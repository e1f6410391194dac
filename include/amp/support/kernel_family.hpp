// Tells apart the kernels that one lambda gives.
#pragma once

#include <cstdint>
#include <utility>

#include "amp/support/process/process.hpp"

namespace amp::detail {

AMP_DETAIL_PER_THREAD(std::uint16_t, current_family)

// One lambda that runs code chosen at run time, as that of expressions does, is many kernels. While one of these
// exists, this thread's launches look only among the forms learned under the same number. Any number gives right
// results.
class kernel_family {
 public:
  explicit kernel_family(std::uint16_t number) : outer_(std::exchange(current_family(), number)) {}
  ~kernel_family() { current_family() = outer_; }
  kernel_family(const kernel_family&) = delete;
  kernel_family& operator=(const kernel_family&) = delete;

 private:
  std::uint16_t outer_;
};

}  // namespace amp::detail
