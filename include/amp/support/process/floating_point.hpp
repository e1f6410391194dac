// Gives kernels, and the compilers of kernels, one floating-point environment whatever the application has chosen.
#pragma once

#include <cfenv>
#include <optional>
#include <utility>

#include "amp/support/process/process.hpp"

namespace amp::detail {

AMP_DETAIL_PER_THREAD(bool, has_default_floating_point)

#if defined(__x86_64__) && defined(__GNUC__)

// The modes and flags of both units of an x86 processor. Saving the standard environment takes twenty times as long.
class quick_floating_point {
 public:
  quick_floating_point() {
    asm volatile("stmxcsr %0\n fnstcw %1\n fnstsw %2" : "=m"(sse_), "=m"(x87_modes_), "=m"(x87_flags_) : : "memory");
  }

  [[nodiscard]] bool has_default_modes() const { return (sse_ & ~all_flags) == 0x1F80 && x87_modes_ == 0x37F; }

  void restore() const {
    const quick_floating_point now;
    if (const int raised = now.x87_flags_ & ~x87_flags_ & FE_ALL_EXCEPT) std::feclearexcept(raised);
    if (now.x87_modes_ != x87_modes_) asm volatile("fldcw %0" : : "m"(x87_modes_) : "memory");
    asm volatile("ldmxcsr %0" : : "m"(sse_) : "memory");
  }

 private:
  static constexpr unsigned all_flags = 0x3F;

  unsigned sse_ = 0;
  unsigned short x87_modes_ = 0, x87_flags_ = 0;
};

#else

struct quick_floating_point {
  [[nodiscard]] static bool has_default_modes() { return false; }
  static void restore() {}
};

#endif

// While one exists, this thread rounds to nearest, keeps subnormals and traps on nothing, and so does for good any
// thread that it starts. Afterwards it has its own modes and exception flags again. Only the outermost costs anything.
class default_floating_point {
 public:
  default_floating_point() : is_outermost_(!std::exchange(has_default_floating_point(), true)) {
    if (!is_outermost_ || quick_.emplace().has_default_modes()) return;
    quick_.reset();
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }

  ~default_floating_point() {
    if (!is_outermost_) return;
    if (quick_) {
      quick_->restore();
    } else {
      std::fesetenv(&before_);
    }
    has_default_floating_point() = false;
  }

  default_floating_point(const default_floating_point&) = delete;
  default_floating_point& operator=(const default_floating_point&) = delete;

 private:
  bool is_outermost_;
  std::optional<quick_floating_point> quick_;  // If the thread had the default modes already.
  std::fenv_t before_{};
};

}  // namespace amp::detail
