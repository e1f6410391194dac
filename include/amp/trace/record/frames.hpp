// Reads the plain variables of a running kernel. They are in its frames: the stack between the kernel's entry and the
// tracer, and the saved registers.
//
// Those bytes also hold litter, which is whatever earlier calls left in parts of the stack that no variable uses. To
// tell the two apart, the stack is filled with a pattern before the kernel reaches it. Bytes that still hold the
// pattern at a branch are called unset, and hold no variable.
//
// Everything that is particular to a processor and its calling convention is in this file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "amp/support/config.hpp"
#include "amp/support/process/stack.hpp"
#include "amp/trace/record/types.hpp"

#if defined(__x86_64__) && defined(__LP64__) && defined(__GNUC__) && !defined(__CYGWIN__)
#include <unwind.h>
#define AMP_DETAIL_READS_FRAMES
#endif

// The stack has bytes that belong to no variable, which a sanitizer would not let be read or written.
#ifdef __GNUC__
#define AMP_DETAIL_UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))
#else
#define AMP_DETAIL_UNSANITIZED
#endif

namespace amp::detail::trace {

inline constexpr unsigned char unset_byte = 0xA7;
inline constexpr std::uint32_t unset_cell = 0x01010101U * unset_byte;
inline constexpr std::uint64_t unset_word = 0x0101010101010101U * unset_byte;

// A function that saves every register pushes five of them under its frame pointer.
inline constexpr std::size_t saved_register_bytes = 5 * sizeof(std::uint64_t);

// The frames of a kernel that is waiting at a branch, innermost first. The first words are its saved registers.
struct frames : address_range {
  [[nodiscard]] std::size_t words() const { return (end - start) / sizeof(std::uint64_t); }

  [[nodiscard]] AMP_DETAIL_UNSANITIZED std::uint64_t operator[](std::size_t word) const {
    return reinterpret_cast<const volatile std::uint64_t*>(start)[word];
  }

  // The frame pointer is the one saved register that cannot be filled with the pattern, and an optimised kernel may
  // keep a flag in its lowest byte. If `word` is that register, this gives what it would hold had it been filled. Two
  // values of the byte trade places, so that different words stay different.
  [[nodiscard]] std::optional<std::uint64_t> as_unset_register(std::uint64_t word) const {
    const std::uint64_t frame_pointer = end + saved_register_bytes;
    if (word >> 8 != frame_pointer >> 8) return std::nullopt;
    if (word == frame_pointer) return unset_word;
    const std::uint64_t lowest_byte = ((word & 0xFF) == unset_byte ? frame_pointer : word) & 0xFF;
    return unset_word << 8 | lowest_byte;
  }
};

#ifdef AMP_DETAIL_READS_FRAMES

inline constexpr bool can_read_frames = true;

// Above the saved registers are the frame pointer and then the return address.
inline constexpr std::size_t first_return_word = 6;

// Makes the function that it stands in save the caller's registers, and gives the address of the lowest.
#define AMP_DETAIL_SAVE_REGISTERS() (__builtin_unwind_init(), stack_position() - saved_register_bytes)

// Stops the call before it from becoming a jump, which would give up the frame.
[[gnu::always_inline]] inline void keep_frame() { asm volatile("" ::: "memory"); }

// Fills the stack under the caller, down to the address `lowest`.
AMP_DETAIL_NOINLINE AMP_DETAIL_UNSANITIZED inline void unset_stack(std::uintptr_t lowest) {
  const auto here = stack_position();
  if (here <= lowest) return;
  void* const below = __builtin_alloca(here - lowest);
  std::memset(below, unset_byte, here - lowest);
  asm volatile("" : : "r"(below) : "memory");
}

// The kernel pushes the callee-saved registers onto its frames. They are set to the pattern first, so that the tracer's
// own values are not taken for variables of the kernel.
AMP_DETAIL_NOINLINE AMP_DETAIL_UNSANITIZED inline void call_with_unset_registers(const kernel_call& call,
                                                                                 std::uintptr_t& frames_end) {
  frames_end = AMP_DETAIL_SAVE_REGISTERS();
  register std::uint64_t rbx asm("rbx") = unset_word, r12 asm("r12") = unset_word, r13 asm("r13") = unset_word,
                             r14 asm("r14") = unset_word, r15 asm("r15") = unset_word;
  asm volatile("" : : "r"(rbx), "r"(r12), "r"(r13), "r"(r14), "r"(r15));
  call.run(call.kernel, nullptr);
  keep_frame();
}

// Runs the kernel with its frames starting at the address `base`, so that its variables have the same addresses in
// every run. The `depth` bytes below `base` are first filled with the pattern.
AMP_DETAIL_NOINLINE AMP_DETAIL_UNSANITIZED inline void call_on_unset_stack(const kernel_call& call, std::uintptr_t base,
                                                                           std::size_t depth,
                                                                           std::uintptr_t& frames_end) {
  const auto here = stack_position();
  void* const gap = __builtin_alloca(here > base ? here - base : 1);
  asm volatile("" : : "r"(gap) : "memory");
  unset_stack(base - depth);
  call_with_unset_registers(call, frames_end);
  keep_frame();
}

// The words of `waiting` that hold return addresses, in order. It must be called from under those frames.
inline std::vector<std::uint32_t> find_return_words(const frames& waiting) {
  struct search {
    const frames& waiting;
    std::vector<std::uint32_t> found;
  } state{waiting, {}};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* erased) {
        search& own = *static_cast<search*>(erased);
        const std::uintptr_t return_word = _Unwind_GetCFA(frame) - sizeof(std::uint64_t);
        if (own.waiting.holds(return_word))
          own.found.push_back(static_cast<std::uint32_t>((return_word - own.waiting.start) / sizeof(std::uint64_t)));
        return return_word < own.waiting.end ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &state);
  return std::move(state.found);
}

#else

inline constexpr bool can_read_frames = false;
inline constexpr std::size_t first_return_word = 0;

#define AMP_DETAIL_SAVE_REGISTERS() std::uintptr_t()

inline void keep_frame() {}
inline void unset_stack(std::uintptr_t /*lowest*/) {}
inline std::vector<std::uint32_t> find_return_words(const frames& /*waiting*/) { return {}; }

inline void call_on_unset_stack(const kernel_call& call, std::uintptr_t /*base*/, std::size_t /*depth*/,
                                std::uintptr_t& /*frames_end*/) {
  call.run(call.kernel, nullptr);
}

#endif

}  // namespace amp::detail::trace
