// Where the calling thread's stack lies.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <pthread.h>
#include <unwind.h>
#endif

namespace amp::detail {

inline std::uintptr_t address_number(const void* address) { return std::bit_cast<std::uintptr_t>(address); }

struct address_range {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;

  [[nodiscard]] bool holds(std::uintptr_t address) const { return address - start < end - start; }
};

// The caller's frame. A local variable would not do under AddressSanitizer, which moves locals to the heap.
#ifdef __GNUC__
[[gnu::always_inline]] inline std::uintptr_t stack_position() { return address_number(__builtin_frame_address(0)); }
#else
inline std::uintptr_t stack_position() {
  const char local = 0;
  return address_number(&local);
}
#endif

// Empty where the system does not say.
inline address_range stack_of_thread() {
  thread_local const address_range known = [] {
    address_range found;
#ifdef __linux__
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return found;
    void* lowest = nullptr;
    std::size_t bytes = 0;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    found = {address_number(lowest), address_number(lowest) + bytes};
#endif
    return found;
  }();
  return known;
}

// The part of that stack which frames can occupy. A thread's thread-local variables lie above it, in the same block,
// and change at any call into the C library.
inline address_range frames_of_thread() {
  thread_local address_range known;
#ifdef __linux__
  const address_range whole = stack_of_thread();
  if (known.holds(stack_position()) || !whole.holds(stack_position())) return known;
  known = {whole.start, whole.start};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* end) {
        const auto top = static_cast<std::uintptr_t>(_Unwind_GetCFA(frame));
        if (!stack_of_thread().holds(top)) return _URC_END_OF_STACK;
        *static_cast<std::uintptr_t*>(end) = top;
        return _URC_NO_REASON;
      },
      &known.end);
#endif
  return known;
}

}  // namespace amp::detail
