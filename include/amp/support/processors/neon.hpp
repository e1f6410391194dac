// NEON on 64-bit Arm: 32 registers of four floats. It has no masked loads, and its estimate of a reciprocal square root
// has only eight bits.
#pragma once

#include <cstddef>
#include <string>

#include "amp/support/processors/instruction_set.hpp"

namespace amp::detail::processors {

inline std::string neon_text(idiom wanted, std::size_t bytes) {
  switch (wanted) {
    case idiom::mask_bits:
      return bytes == 16 ? "  return __builtin_neon_vaddvq_u32(as_uint4(mask) & (uint4)(1, 2, 4, 8));\n" : "";
    case idiom::any_lane: {
      if (bytes < 16) return "";
      const char* const joined = bytes == 16   ? "mask"
                                 : bytes == 32 ? "mask.lo | mask.hi"
                                               : "mask.s0123 | mask.s4567 | mask.s89ab | mask.scdef";
      return "  return __builtin_neon_vmaxvq_u32(as_uint4(" + std::string(joined) + ")) != 0;\n";
    }
    case idiom::prefetch:
      return "  __builtin_prefetch((const void*)ahead);\n";
    default:
      return "";
  }
}

inline constexpr instruction_set neon{.guard = "defined(__clang__) && defined(__aarch64__) && defined(__ARM_NEON)",
                                      .float_lanes = 4,
                                      .vector_registers = 32,
                                      .text_of = neon_text};

}  // namespace amp::detail::processors
