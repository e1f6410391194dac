// The instruction sets that the CPU form knows, and the choice among them.
#pragma once

#include <cstddef>
#include <string>

#include "amp/support/processors/avx2.hpp"
#include "amp/support/processors/avx512.hpp"
#include "amp/support/processors/instruction_set.hpp"
#include "amp/support/processors/neon.hpp"

namespace amp::detail::processors {

// That of a CPU device whose vectors hold so many floats. Such a device is the host's own processor.
inline instruction_set with_float_lanes(int lanes) {
  if (lanes == avx512.float_lanes) return avx512;
  if (lanes == avx2.float_lanes) return avx2;
#ifdef __aarch64__
  if (lanes == neon.float_lanes) return neon;
#endif
  return {.guard = "", .float_lanes = lanes};
}

// Each set's text for an idiom under its own `#if`, and `portable` for any other processor.
inline std::string text_for_each(idiom wanted, std::size_t bytes, const std::string& portable = "") {
  std::string text;
  for (const instruction_set& each : {avx512, avx2, neon}) {
    const std::string own = each.text_of(wanted, bytes);
    if (!own.empty()) text.append(text.empty() ? "#if " : "#elif ").append(each.guard).append('\n' + own);
  }
  return text.empty() ? portable : text + (portable.empty() ? "" : "#else\n" + portable) + "#endif\n";
}

}  // namespace amp::detail::processors
