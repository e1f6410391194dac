// AVX-512: 32 registers of 16 floats, and registers of their own for masks. It also has all of AVX2.
//
// Its conflict detection is left unused: `vpconflictd` alone takes as long as 16 scalar updates of a histogram.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "amp/support/processors/instruction_set.hpp"

namespace amp::detail::processors {

// A table of at most 256 bytes is loaded into up to four registers, from which each lane picks its `word`.
inline std::string avx512_look_up(std::size_t table_bytes) {
  std::string text =
      "  typedef char bytes __attribute__((vector_size(64)));\n  const bytes none = __builtin_astype((int16)0, "
      "bytes);\n";
  for (std::size_t each = 0; each < 4; ++each) {
    const std::size_t held = std::clamp(table_bytes, 64 * each, 64 * each + 64) - 64 * each;
    const std::string loaded = "as_int16(__builtin_ia32_loaddquqi512_mask((const bytes*)((size_t)table + " +
                               std::to_string(64 * each) + "), none, ~0UL >> " + std::to_string(64 - held) + "))";
    text += "  const int16 quarter" + std::to_string(each) + " = " + (held == 0 ? "0" : loaded) + ";\n";
  }
  text += "  const int16 lower = __builtin_ia32_vpermi2vard512(quarter0, $word, quarter1);\n  const int16 found = ";
  text +=
      table_bytes <= 128 ? "lower" : "$word < 32 ? lower : __builtin_ia32_vpermi2vard512(quarter2, $word, quarter3)";
  return text + ";\n  return $in_found;\n";
}

// A stream keeps back the words that lie in its last cache line, from 1 to all 16, and joins them to the start of the
// next vector. So whole lines go past the cache, however the output is aligned.
inline constexpr const char* avx512_kept_back =
    R"(  const int16 lane = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const int kept = ((size_t)$at / 4 - 1) % 16 + 1;
)";

inline std::string avx512_stream(bool flushes) {
  std::string text = avx512_kept_back;
  text.replace(text.find("$at"), 3, flushes ? "stream->at" : "at");
  if (flushes)
    return text +
           "  __builtin_ia32_storedqusi512_mask((void*)(size_t)stream->at, stream->words, 0xFFFF0000U >> kept);\n";
  return text + R"(  if (stream->at == at - 16) {
    typedef int16 __attribute__((may_alias)) line;
    const int16 joined = __builtin_ia32_vpermi2vard512(stream->words, lane + (16 - kept), words);
    __builtin_nontemporal_store(joined, (global line*)(at - kept));
  } else {
    $flush(stream);
    __builtin_ia32_storedqusi512_mask((void*)(size_t)at, words, 0xFFFFU >> kept);
  }
)";
}

inline std::string avx512_text(idiom wanted, std::size_t bytes) {
  if (wanted == idiom::look_up) return avx512_look_up(bytes);
  if (wanted == idiom::rsqrt_estimate) {
    return "  const $vector estimate = __builtin_ia32_rsqrt14ps" + std::to_string(8 * bytes) + "_mask(x, x, -1);\n";
  }
  if (bytes != 64) return "";
  switch (wanted) {
    case idiom::mask_bits:
      return "  return __builtin_ia32_cvtd2mask512(mask);\n";
    case idiom::kept_mask:  // The compiler then keeps it in a mask register, and not in a vector.
      return "typedef ushort kept_mask;\n#define KEEP_MASK(mask) __builtin_ia32_cvtd2mask512(mask)\n"
             "#define KEPT_MASK(bits) as_int16(__builtin_ia32_cvtmask2d512(bits))\n";
    case idiom::masked_load:
      return "  return as_$vector(__builtin_ia32_loaddqusi512_mask((const void*)(size_t)at, (int16)0, "
             "__builtin_ia32_cvtd2mask512($mask)));\n";
    case idiom::masked_store:
      return "  __builtin_ia32_storedqusi512_mask((void*)(size_t)at, as_int16(data), "
             "__builtin_ia32_cvtd2mask512($mask));\n";
    case idiom::continue_stream:
    case idiom::flush_stream:
      return avx512_stream(wanted == idiom::flush_stream);
    case idiom::gather:
      return "  return as_$vector(__builtin_ia32_gathersiv16si((int16)0, (const void*)(size_t)base, index, "
             "__builtin_ia32_cvtd2mask512(mask), 4));\n";
    default:
      return "";
  }
}

inline constexpr instruction_set avx512{
    .guard = "defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)",
    .float_lanes = 16,
    .vector_registers = 32,
    .has_masked_loads = true,
    .has_table_lookups = true,
    .has_gathers = true,
    .text_of = avx512_text};

}  // namespace amp::detail::processors
