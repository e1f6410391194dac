// AVX2: 16 registers of eight floats. A mask is a vector like any other. Its gather is left unused, being slower than
// eight loads on many processors.
#pragma once

#include <cstddef>
#include <string>

#include "amp/support/processors/instruction_set.hpp"

namespace amp::detail::processors {

// Allocators align to 16 bytes and no further, so a vector goes in pieces of that size.
inline std::string avx2_store_past_cache(std::size_t bytes) {
  return R"(  typedef uint4 __attribute__((may_alias)) piece;
  if ((size_t)at % 16 == 0) {
#pragma unroll
    for (int k = 0; k < )" +
         std::to_string(bytes / 16) +
         R"(; ++k) __builtin_nontemporal_store(((const piece*)&data)[k], (global piece*)at + k);
    return;
  }
)";
}

inline std::string avx2_text(idiom wanted, std::size_t bytes) {
  const bool is_register = bytes == 16 || bytes == 32;
  const std::string size = bytes == 32 ? "256" : "";
  const std::string lanes = std::to_string(bytes / 4);
  switch (wanted) {
    case idiom::mask_bits:
      return is_register ? "  return __builtin_ia32_movmskps" + size + "(as_float" + lanes + "(mask));\n" : "";
    case idiom::any_lane:
      return "  return $bits(mask) != 0;\n";
    case idiom::masked_load:
      if (!is_register) return "";
      return "  return as_$vector(__builtin_ia32_maskloadd" + size + "((const int" + lanes + "*)(size_t)at, $mask));\n";
    case idiom::masked_store:
      if (!is_register) return "";
      return "  __builtin_ia32_maskstored" + size + "((int" + lanes + "*)(size_t)at, $mask, as_int" + lanes +
             "(data));\n";
    case idiom::load_in_page:
      return "  if ((size_t)at % 4096 <= 4096 - sizeof($vector)) return *(global const $any*)at;\n";
    case idiom::rsqrt_estimate:
      if (is_register) return "  const $vector estimate = __builtin_ia32_rsqrtps" + size + "(x);\n";
      return "  const float16 estimate = (float16)(__builtin_ia32_rsqrtps256(x.lo), "
             "__builtin_ia32_rsqrtps256(x.hi));\n";
    case idiom::store_past_cache:
      return avx2_store_past_cache(bytes);
    case idiom::finish_streams:
      return "  __builtin_ia32_sfence();\n";
    case idiom::prefetch:
      return "  __builtin_prefetch((const void*)ahead);\n";
    default:
      return "";
  }
}

inline constexpr instruction_set avx2{.guard = "defined(__AVX2__)",
                                      .float_lanes = 8,
                                      .vector_registers = 16,
                                      .has_masked_loads = true,
                                      .text_of = avx2_text};

}  // namespace amp::detail::processors
