// Tells apart the kernels that one lambda gives.
#pragma once

#include <cstdint>
#include <utility>

#include "amp/support/config.hpp"

namespace amp::detail {

// One lambda that runs code chosen at run time, as that of expressions does, is many kernels. While one of these
// exists, this thread's launches look only among the forms learned under the same number. Any number gives right
// results.
class kernel_family {
 public:
  explicit kernel_family(std::uint16_t number) : outer_(std::exchange(current, number)) {}
  ~kernel_family() { current = outer_; }
  kernel_family(const kernel_family&) = delete;
  kernel_family& operator=(const kernel_family&) = delete;

  AMP_DETAIL_PROCESS_WIDE static inline thread_local std::uint16_t current = 0;

 private:
  std::uint16_t outer_;
};

}  // namespace amp::detail
