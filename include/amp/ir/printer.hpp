// Writes a kernel as text, which ir/parser.hpp reads back. Source positions are left out.
//
//   kernel example rank 2 tile 4 16       the tile only if there is one
//   memory 0 global                       other spaces have their bytes too: memory 1 tile 256
//   memory 2 global view 0                its `view_start`; `from 0` if it `starts_at_view`
//   parameter 0 f32
//   format 0 "%d\0a"                      a quote, backslash or unprintable byte is a backslash and two hex digits
//   variable 0 i32 carried
//     %0: i32 = global_index[1]           an immediate follows the operation in brackets
//     %1: i32 = constant[-3]
//     %2: bool = less %0 %1
//     branch[1] %2                        a construct's contents are indented
//       exit[0]
//     otherwise
//       store[0] %0 %1
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "amp/ir/kernel.hpp"

namespace amp::detail::ir {

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 11> scalar_names = {"bool", "i8",  "u8",  "i16", "u16", "i32",
                                                                  "u32",  "i64", "u64", "f32", "f64"};
inline constexpr std::array<std::string_view, 5> space_names = {"global", "constant", "tile", "item", "thread"};
inline constexpr std::array<std::string_view, 3> variable_kind_names = {"result", "carried", "scratch"};

inline std::string to_string(type of) {
  const std::string element(scalar_names[static_cast<std::size_t>(of.element)]);
  return of.lanes == 1 ? element : element + 'x' + std::to_string(of.lanes);
}

// With enough digits to give the same bits again. A NaN is written as # and its bits.
inline std::string constant_text(scalar of, std::uint64_t bits) {
  if (is_signed_integer(of)) return std::to_string(static_cast<std::int64_t>(bits));
  if (!is_floating(of)) return std::to_string(bits);
  const bool is_single = of == scalar::float32;
  const double number = is_single ? static_cast<double>(from_bits<float>(bits)) : from_bits<double>(bits);
  if (std::isnan(number)) return '#' + std::to_string(bits);
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", is_single ? 9 : 17, number);
  return text.data();
}

inline std::string format_text(const std::string& format) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "\"";
  for (const char each : format) {
    const auto code = static_cast<unsigned char>(each);
    const bool is_plain = code >= ' ' && code <= '~' && each != '"' && each != '\\';
    text += is_plain ? std::string{each} : std::string{'\\', digits[code / 16U], digits[code % 16U]};
  }
  return text + '"';
}

// One statement, without its contents. It may be ill formed, since the verifier quotes it.
inline std::string to_string(const kernel& owner, const statement& each) {
  const bool has_result = each.result < owner.values.size();
  std::string text =
      has_result ? '%' + std::to_string(each.result) + ": " + to_string(owner.values[each.result]) + " = " : "";
  text += facts(each.op).name;
  if (each.op == operation::constant && has_result) {
    text += '[' + constant_text(owner.values[each.result].element, each.immediate) + ']';
  } else if (each.immediate != 0 || family_of(each.op) == family::leaf || !is_pure(each.op)) {
    text += '[' + std::to_string(each.immediate) + ']';
  }
  for (const value operand : each.operands) text += " %" + std::to_string(operand);
  return text;
}

inline void append_text(std::string& text, const kernel& owner, const region& statements, const std::string& indent) {
  for (const statement& each : statements) {
    text += indent + to_string(owner, each) + '\n';
    append_text(text, owner, each.body, indent + "  ");
    if (!each.otherwise.empty()) text += indent + "otherwise\n";
    append_text(text, owner, each.otherwise, indent + "  ");
  }
}

inline std::string to_string(const kernel& whole) {
  std::string text =
      "kernel " + whole.name + " rank " + std::to_string(whole.rank) + (whole.tile.empty() ? "" : " tile");
  for (const int length : whole.tile) text += ' ' + std::to_string(length);
  text += '\n';
  const auto declare = [&](const char* what, const auto& list, auto describe) {
    for (std::size_t at = 0; at < list.size(); ++at)
      text += what + (' ' + std::to_string(at)) + ' ' + describe(list[at]) + '\n';
  };
  declare("memory", whole.memories, [](const memory& each) {
    const std::string space(space_names[static_cast<std::size_t>(each.space)]);
    if (each.view_start) return space + (each.starts_at_view ? " from " : " view ") + std::to_string(*each.view_start);
    return each.bytes == 0 ? space : space + ' ' + std::to_string(each.bytes);
  });
  declare("parameter", whole.parameters, [](scalar each) { return to_string(type{each}); });
  declare("format", whole.formats, format_text);
  declare("variable", whole.variables, [](const variable& each) {
    return to_string(each.of) + ' ' + std::string(variable_kind_names[static_cast<std::size_t>(each.kind)]);
  });
  append_text(text, whole, whole.body, "  ");
  return text;
}

}  // namespace amp::detail::ir
