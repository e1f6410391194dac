// Writes a program as C++-like text, in which a type such as int32 stands for its val.
#include <sstream>

#include "program.hpp"

namespace differential {
namespace {

std::string name_of(scalar type) {
  constexpr const char* names[] = {"bool",   "int8",  "uint8",  "int16", "uint16", "int32",
                                   "uint32", "int64", "uint64", "float", "double"};
  return names[static_cast<std::size_t>(type)];
}

std::string expression(const node& n);

// Replaces $0 to $9 by the node's children, # by its number, @ by its type and ~ by its operation.
std::string fill(const std::string& pattern, const node& n) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    text += pattern[i] == '$'   ? expression(n[static_cast<std::size_t>(pattern[++i] - '0')])
            : pattern[i] == '#' ? std::to_string(n.number)
            : pattern[i] == '@' ? name_of(n.type)
            : pattern[i] == '~' ? std::string(ir::facts(n.op).spelling)
                                : std::string(1, pattern[i]);
  }
  return text;
}

template <class Items, class Print>
std::string list(const Items& items, Print print) {
  std::string text;
  for (const auto& each : items) text += (text.empty() ? "" : ", ") + print(each);
  return text;
}

template <class Numbers>
std::string list(const Numbers& numbers) {
  return list(numbers, [](int number) { return std::to_string(number); });
}

std::string literal(const node& n) {
  std::ostringstream text;
  ir::with_type(n.type, [&]<class T>(T) { text << +ir::from_bits<T>(n.number); });
  return n.type == scalar::int32 ? text.str() : name_of(n.type) + '(' + text.str() + ')';
}

std::string expression(const node& n) {
  constexpr const char* captured[] = {"by_value", "by_reference", "this->member", "global"};
  constexpr const char* spaces[] = {"global", "local", "tile"};
  constexpr const char* indices[] = {"item", "item_in_tile", "row"};
  constexpr const char* collectives[] = {"tile_any",
                                         "tile_all",
                                         "sub_group_ballot",
                                         "tile_reduce<~>",
                                         "sub_group_reduce<~>",
                                         "tile_inclusive_scan<~>",
                                         "tile_exclusive_scan<~>",
                                         "tile_broadcast",
                                         "sub_group_shuffle"};
  // clang-format off
  switch (n.is) {
    case kind::constant: return literal(n);
    case kind::host: return fill("plain<@>($0)", n);
    case kind::capture: return n.children.empty() ? fill(captured[n.number % ways_to_capture] + std::string("[#]"), n) : fill("capture(# + $0)", n);
    case kind::plain_copy: return fill("plain_copy($0)", n);
    case kind::plain_alias: return fill("plain_alias($0)", n);
    case kind::plain_assign: return fill("v# = $0", n);
    case kind::coordinate: return "t." + std::string(spaces[n.number / 3]) + '[' + std::to_string(n.number % 3) + ']';
    case kind::flat_index: return indices[n.number];
    case kind::load: return fill("$0", n);
    case kind::unary: return fill("~($0)", n);
    case kind::binary:
    case kind::compare: return fill(ir::family_of(n.op) == ir::family::call ? "~($0, $1)" : "($0 ~ $1)", n);
    case kind::both: return fill("($0 && $1)", n);
    case kind::either: return fill("($0 || $1)", n);
    case kind::choice:
    case kind::place_choice: return fill("($0 ? $1 : $2)", n);
    case kind::select: return fill("select($0, $1, $2)", n);
    case kind::convert: return fill("@($0)", n);
    case kind::narrowed: return fill("narrowed($0)", n);
    case kind::vector_sum: return fill("vector_sum($0, $1)", n);
    case kind::maths: return fill(is_inexact(n.op) ? "sixteenths_of_~(" : "~(", n) + list(n.children, expression) + ')';
    case kind::mul_hi: return fill("mul_hi($0, $1)", n);
    case kind::relaxed: return fill(n.number == 0 ? "relaxed($0 * $1 ~ $2)" : "relaxed($2 ~ $0 * $1)", n);
    case kind::collective: return fill(collectives[n.number], n) + "(t, " + list(n.children, expression) + ')';
    case kind::call:
    case kind::reference_call:
    case kind::invoke: return fill("f#(", n) + list(n.children, expression) + ')';
    case kind::atomic: return fill("atomic_~(&$0, $1)", n);
    case kind::counter:
    case kind::variable: return fill("v#", n);
    case kind::element: return fill("m#[$0]", n);
    case kind::grid_element: return fill("m#($0, $1)", n);
    case kind::array_element:
    case kind::tile_element:
    case kind::pointee: return fill("v#[$0]", n);
    case kind::member: return fill(n.type == scalar::int8 ? "$0.tags[$1]" : n.type == scalar::int32 ? "$0.id" : "$0.weight", n);
    case kind::let: return fill("@ v# = $0", n);
    case kind::let_reference: return fill("@& v# = $0", n);
    case kind::let_pointer: return fill("@* v# = &$0", n);
    case kind::let_record: return fill("record v# = $0", n);
    case kind::let_array: return fill("@ v#[" + std::to_string(array_length) + "]{}", n);
    case kind::let_table: return fill("@ v#[]{3, 0, 41, 5}", n);
    case kind::let_tile: return fill("tile_static @ v#[" + std::to_string(tile_length) + ']', n);
    case kind::assign:
    case kind::copy_record: return fill("$0 = $1", n);
    case kind::update: return fill("$0 ~= $1", n);
    case kind::swap: return fill("std::swap($0, $1)", n);
    case kind::repoint: return fill("v# = &$0", n);
    case kind::advance: return fill("v# += $0", n);
    case kind::discard: return fill("$0", n);
    case kind::break_loop: return "break";
    case kind::continue_loop: return "continue";
    case kind::leave: return fill(n.children.empty() ? "return" : "return $0", n);
    case kind::barrier: return "t.barrier.wait()";
    default: return "";
  }
  // clang-format on
}

std::string statement(const node& n, const std::string& indent);

std::string braced(const node& body, const std::string& indent) {
  return "{\n" + statement(body, indent + "  ") + indent + '}';
}

std::string statement(const node& n, const std::string& indent) {
  const std::string place = "  // " + std::to_string(n.line) + '\n';
  std::string text;
  switch (n.is) {
    case kind::block:
      for (const node& each : n.children) {
        const bool declares = each.is >= kind::let && each.is <= kind::let_tile;
        text += declares ? indent + braced(each, indent) + '\n' : statement(each, indent);
      }
      return text;
    case kind::branch:
      text = statement(n[2], "").empty() ? "" : " else " + braced(n[2], indent);
      return indent + fill("if ($0) ", n) + braced(n[1], indent) + text + '\n';
    case kind::for_loop:
      return indent + fill("for (; $0; $1) ", n) + braced(n[2], indent) + '\n';
    case kind::do_loop:
      return indent + "do " + braced(n[1], indent) + fill(" while ($0);\n", n);
    case kind::host_loop:
      return indent + fill("for (int v# = 0; v# < $0; ++v#) ", n) + braced(n[1], indent) + '\n';
    default:
      return indent + expression(n) + ';' + place +
             (n.is <= kind::let_tile ? statement(n.children.back(), indent) : "");
  }
}

}  // namespace

std::string to_string(const program& printed) {
  std::string text = printed.has_positions ? "" : "// All comparisons and subscripts share one source position.\n";
  if (printed.is_checked) text += "// Subscripts are checked.\n";
  for (std::size_t i = 0; i < printed.initial.size(); ++i) {
    const memory& each = printed.initial[i];
    text += (each.is == memory::layout::records ? "record" : name_of(each.type)) + " m" + std::to_string(i) + '[' +
            (each.is == memory::layout::grid ? std::to_string(each.rows) + "][" : "") + std::to_string(each.columns) +
            "];\n";
  }
  for (std::size_t i = 0; i < printed.helpers.size(); ++i) {
    const function& helper = printed.helpers[i];
    int slot = 0;
    const auto parameter = [&](const node& n) {
      return fill(n.is == kind::plain_copy    ? "int v"
                  : n.is == kind::plain_alias ? "const int& v"
                  : is_value(n.is)            ? "@ v"
                                              : "@& v",
                  n) +
             std::to_string(slot++);
    };
    text += helper.called_by == kind::invoke ? "void" : name_of(helper.result);
    text += (helper.called_by == kind::reference_call ? "& f" : " f") + std::to_string(i) + '(' +
            list(helper.parameters, parameter) + ") " + braced(helper.body, "") + '\n';
  }
  text += "kernel(tile <" + list(printed.tile) + ">) " + braced(printed.body, "") + '\n';
  for (const launch& once : printed.launches)
    text += "launch over (" + list(once.extent) + ") with captures " + list(once.captured) + '\n';
  return text;
}

}  // namespace differential
