// Gives kernels, and the compilers of kernels, one floating-point environment whatever the application has chosen.
#pragma once

#include <cfenv>
#include <utility>

#include "amp/support/process/process.hpp"

namespace amp::detail {

AMP_DETAIL_PER_THREAD(bool, has_default_floating_point)

// While one exists, this thread rounds to nearest, keeps subnormals and traps on nothing, and so does for good any
// thread that it starts. Afterwards it has its own modes and exception flags again. Only the outermost costs anything.
class default_floating_point {
 public:
  default_floating_point() : is_outermost_(!std::exchange(has_default_floating_point(), true)) {
    if (!is_outermost_) return;
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }

  ~default_floating_point() {
    if (!is_outermost_) return;
    std::fesetenv(&before_);
    has_default_floating_point() = false;
  }

  default_floating_point(const default_floating_point&) = delete;
  default_floating_point& operator=(const default_floating_point&) = delete;

 private:
  bool is_outermost_;
  std::fenv_t before_{};
};

}  // namespace amp::detail
