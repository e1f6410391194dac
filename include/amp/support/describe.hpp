// How messages write an index or an extent.
#pragma once

#include <span>
#include <string>

namespace amp::detail {

// "(3, 17)".
inline std::string describe(std::span<const int> components) {
  std::string text;
  for (const int each : components) text += (text.empty() ? "(" : ", ") + std::to_string(each);
  return text + ')';
}

}  // namespace amp::detail
