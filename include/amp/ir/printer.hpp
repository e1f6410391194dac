// Writes a kernel as text, one statement a line, for the verifier's messages and for debugging a pass.
#pragma once

#include <cstddef>
#include <string>

#include "amp/ir/kernel.hpp"

namespace amp::detail::ir {

inline std::string to_string(type of) {
  constexpr const char* names[] = {"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
  const std::string element = names[static_cast<std::size_t>(of.element)];
  return of.lanes == 1 ? element : element + 'x' + std::to_string(of.lanes);
}

// "%3: i32 = add %1 %2". An immediate follows the operation's name in brackets.
inline std::string to_string(const kernel& owner, const statement& each) {
  std::string text;
  if (each.result < owner.values.size()) {
    text += '%' + std::to_string(each.result) + ": " + to_string(owner.values[each.result]) + " = ";
  }
  text += facts(each.op).name;
  if (each.immediate != 0 || family_of(each.op) == family::leaf || !is_pure(each.op)) {
    text += '[' + std::to_string(each.immediate) + ']';
  }
  for (const value operand : each.operands) text += " %" + std::to_string(operand);
  return text;
}

inline std::string to_string(const kernel& owner, const region& statements, const std::string& indent) {
  std::string text;
  for (const statement& each : statements) {
    text += indent + to_string(owner, each) + '\n' + to_string(owner, each.body, indent + "  ");
    if (!each.otherwise.empty()) text += indent + "otherwise\n" + to_string(owner, each.otherwise, indent + "  ");
  }
  return text;
}

inline std::string to_string(const kernel& whole) {
  return "kernel " + whole.name + '\n' + to_string(whole, whole.body, "  ");
}

}  // namespace amp::detail::ir
