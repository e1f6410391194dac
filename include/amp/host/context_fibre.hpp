// A fibre on glibc's ucontext, which switches without the scheduler of the operating system.
#pragma once

#include <cstddef>

#ifdef __GLIBC__

#include <sys/mman.h>
#include <ucontext.h>

#include <functional>
#include <utility>

#include "amp/support/error.hpp"

namespace amp::detail::host {

class context_fibre {
 public:
  explicit context_fibre(std::function<void()> body)
      : body_(std::move(body)),
        stack_(mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (stack_ == MAP_FAILED) throw out_of_memory("the host accelerator has no room for a work-item's stack.");
    mprotect(stack_, guard_bytes, PROT_NONE);
    getcontext(&inside_);
    inside_.uc_stack.ss_sp = stack_;
    inside_.uc_stack.ss_size = stack_bytes;
    makecontext(&inside_, serve, 0);
  }

  context_fibre(const context_fibre&) = delete;
  context_fibre& operator=(const context_fibre&) = delete;
  ~context_fibre() { munmap(stack_, stack_bytes); }

  void resume() {
    resumed = this;
    swapcontext(&outside_, &inside_);
  }

  void suspend() { swapcontext(&inside_, &outside_); }

 private:
  // Only what is touched takes memory. Staying under 2 MB keeps the stacks off huge pages.
  static constexpr std::size_t stack_bytes = std::size_t{1984} << 10;
  static constexpr std::size_t guard_bytes = std::size_t{64} << 10;

  static inline thread_local context_fibre* resumed = nullptr;

  static void serve() {
    for (context_fibre& self = *resumed;; self.suspend()) self.body_();
  }

  std::function<void()> body_;
  void* stack_;
  ucontext_t inside_{};
  ucontext_t outside_{};
};

}  // namespace amp::detail::host

#endif
