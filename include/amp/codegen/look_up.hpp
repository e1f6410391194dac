// The OpenCL C that looks 16 indices up in a table of at most 256 bytes. With AVX-512 the table is loaded as words into
// up to four registers. Each lane picks the word that holds its element, and shifts that element down.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "amp/codegen/prelude.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/ir/type.hpp"

namespace amp::detail::codegen {

// Defines a function (table, indices) that gives a vector of type `of`, and returns its name.
inline std::string look_up_function(prelude& helpers, ir::type of, std::size_t table_bytes) {
  const std::string text = R"(__attribute__((always_inline))
static $vector $name(global const $element* table, int16 index) {
#if defined(__AVX512F__) && defined(__AVX512BW__)
  typedef char bytes __attribute__((vector_size(64)));
  const bytes none = __builtin_astype((int16)0, bytes);
$quarters  const int16 word = index >> $shift;
  const int16 lower = __builtin_ia32_vpermi2vard512(quarter0, word, quarter1);
  const int16 found = $found;
  return as_$vector(__builtin_convertvector(found >> (index << (5 - $shift)), $bits));
#else
  return ($vector)($one_by_one);
#endif
}
)";
  std::string quarters, one_by_one;
  for (std::size_t each = 0; each < 4; ++each) {
    const std::size_t held = std::clamp(table_bytes, 64 * each, 64 * each + 64) - 64 * each;
    const std::string loaded = "as_int16(__builtin_ia32_loaddquqi512_mask((const bytes*)((size_t)table + " +
                               std::to_string(64 * each) + "), none, ~0UL >> " + std::to_string(64 - held) + "))";
    quarters += "  const int16 quarter" + std::to_string(each) + " = " + (held == 0 ? "0" : loaded) + ";\n";
  }
  for (std::size_t lane = 0; lane < of.lanes; ++lane)
    one_by_one += (lane == 0 ? "table[index.s" : ", table[index.s") + hexadecimal(lane, 1) + ']';
  // An index is shifted by 2, 1 or 0 to name its word. OpenCL takes a shift's count modulo 32, which leaves of
  // `index << (5 - shift)` just the element's place in that word.
  const std::size_t size = ir::size_of(of.element);
  const char* const found =
      table_bytes <= 128 ? "lower" : "word < 32 ? lower : __builtin_ia32_vpermi2vard512(quarter2, word, quarter3)";
  return helpers.define("look_up_" + type_name(of) + "_in_" + std::to_string(table_bytes),
                        fill_in(text, {{"$quarters", quarters},
                                       {"$found", found},
                                       {"$one_by_one", one_by_one},
                                       {"$shift", std::to_string(2 - size / 2)},
                                       {"$bits", type_name({ir::integer_of(size, false), of.lanes})},
                                       {"$vector", type_name(of)},
                                       {"$element", helpers.aliasing_type({of.element})}}));
}

}  // namespace amp::detail::codegen
