// Whether the tracer sees a kernel's plain variables in this build, and a way to stop it from looking.
#pragma once

#include <amp/launch/test_hooks.hpp>
#include <amp/trace/record/frames.hpp>

#if __has_include(<sanitizer/asan_interface.h>) && defined(__ELF__)
#include <sanitizer/asan_interface.h>
#pragma weak __asan_get_current_fake_stack
#define SANITIZER_MAY_MOVE_LOCALS
#endif

inline bool sees_frames() {
#ifdef SANITIZER_MAY_MOVE_LOCALS
  auto* const volatile fake_stack = &__asan_get_current_fake_stack;
  if (fake_stack != nullptr && fake_stack() != nullptr) return false;
#endif
  return amp::detail::trace::can_read_frames;
}

// While one of these lives, kernels are learned as on a processor whose frames cannot be read.
class blindfold {
 public:
  blindfold() { amp::detail::launch::hooks().reads_frames = false; }
  ~blindfold() { amp::detail::launch::hooks().reads_frames = true; }
  blindfold(const blindfold&) = delete;
  blindfold& operator=(const blindfold&) = delete;
};
