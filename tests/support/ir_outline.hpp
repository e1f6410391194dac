// Writes a kernel briefly, for tests of passes that build a lot of arithmetic. Control flow, memory accesses and
// variables appear as in the IR's own text. Pure values are written out where they are used:
//
//   %0: i32 = load[0] (lane_index * 8) + 1
//   branch %0 < parameter[0]
//     store[1] i64(%0), select(%0 == 0, 1, 2)
//
// An outline thus does not show unused values, copies, or the order in which pure values were built. That order often
// follows the order in which the C++ compiler evaluates the arguments of a call, so a test must not depend on it.
// Divisions, maths functions and conversions to an integer stay statements, since it matters where they run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "amp/analysis/speculation.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/printer.hpp"
#include "amp/ir/walk.hpp"
#include "support/ir_text.hpp"

namespace testing {

class outliner {
 public:
  explicit outliner(const ir::kernel& kernel) : kernel_(kernel), values_(kernel.values.size()) {}

  std::string write(const ir::region& statements, const std::string& indent) {
    std::string text;
    for (const ir::statement& each : statements) {
      if (is_written_where_used(each)) {
        values_[each.result] = expression_of(each);
        continue;
      }
      text += indent + line_of(each) + '\n';
      text += write(each.body, indent + "  ");
      const std::string otherwise = write(each.otherwise, indent + "  ");
      if (!otherwise.empty()) text += indent + "otherwise\n" + otherwise;
    }
    return text;
  }

 private:
  using numbering = std::map<std::uint64_t, std::uint64_t>;

  struct expression {
    std::string text;
    bool is_infix = false;

    [[nodiscard]] std::string enclosed() const { return is_infix ? '(' + text + ')' : text; }
  };

  static std::string bracketed(std::uint64_t number) { return '[' + std::to_string(number) + ']'; }

  static std::string renumbered(numbering& numbers, std::uint64_t original) {
    return bracketed(numbers.try_emplace(original, numbers.size()).first->second);
  }

  [[nodiscard]] bool is_written_where_used(const ir::statement& each) const {
    namespace passes = amp::detail::passes;
    return ir::is_pure(each.op) && ir::family_of(each.op) != ir::family::math &&
           !passes::divides_integers(kernel_, each) && !passes::truncates_to_integer(kernel_, each);
  }

  [[nodiscard]] std::string operands_of(const ir::statement& each) const {
    std::string text;
    for (const ir::value operand : each.operands) text += (text.empty() ? "" : ", ") + values_[operand].text;
    return text;
  }

  [[nodiscard]] expression expression_of(const ir::statement& each) const {
    const ir::type of = kernel_.values[each.result];
    const std::string spelling(ir::facts(each.op).spelling);
    std::string name(ir::facts(each.op).name);
    switch (ir::family_of(each.op)) {
      case ir::family::leaf:
        if (each.op == ir::operation::constant) return {constant_of(of.element, each.immediate)};
        return {each.op == ir::operation::lane_index ? name : name + bracketed(each.immediate)};
      case ir::family::prefix:
        return {spelling + values_[each.operands[0]].enclosed()};
      case ir::family::infix:
      case ir::family::comparison:
        return {values_[each.operands[0]].enclosed() + ' ' + spelling + ' ' + values_[each.operands[1]].enclosed(),
                true};
      default:
        break;
    }
    if (each.op == ir::operation::convert || each.op == ir::operation::reinterpret) {
      if (kernel_.values[each.operands[0]] == of) return values_[each.operands[0]];
      name = (each.op == ir::operation::convert ? "" : "as_") + ir::to_string(of);
    } else if (each.op == ir::operation::shuffle) {
      name += '_';
      for (int lane = 0; lane < of.lanes; ++lane) name += "0123456789abcdef"[each.immediate >> (4 * lane) & 15U];
    }
    return {name + '(' + operands_of(each) + ')'};
  }

  static std::string constant_of(ir::scalar of, std::uint64_t bits) {
    if (of != ir::scalar::boolean) return ir::constant_text(of, bits);
    return bits != 0 ? "true" : "false";
  }

  // Results, variables and the labels that exits use are numbered in order of appearance.
  std::string line_of(const ir::statement& each) {
    std::string line(ir::facts(each.op).name);
    if (each.op == ir::operation::read || each.op == ir::operation::assign) {
      line += renumbered(variables_, each.immediate);
    } else if (ir::is_construct(each) || each.op == ir::operation::exit) {
      if (each.op == ir::operation::exit || ir::is_exit_target(each)) line += renumbered(labels_, each.immediate);
    } else if (!ir::is_pure(each.op) || each.immediate != 0) {
      line += bracketed(each.immediate);
    }
    if (!each.operands.empty()) line += ' ' + operands_of(each);
    if (each.result == ir::no_value) return line;
    values_[each.result] = {'%' + std::to_string(results_++)};
    return values_[each.result].text + ": " + ir::to_string(kernel_.values[each.result]) + " = " + line;
  }

  const ir::kernel& kernel_;
  std::vector<expression> values_;
  numbering labels_{{ir::kernel_label, ir::kernel_label}};
  numbering variables_;
  int results_ = 0;
};

// The kernel must be well formed.
inline std::string outline(const ir::kernel& kernel) { return outliner(verified(kernel)).write(kernel.body, ""); }

// The outline of what `pass(kernel, options...)` leaves.
template <class Pass, class... Options>
std::string outline_after(Pass pass, const std::string& text, Options... options) {
  ir::kernel kernel = kernel_of(text);
  pass(kernel, options...);
  return outline(kernel);
}

// The lines of a raw string, without blank ones and without the indentation of the first.
inline std::string unindented(const std::string& text) {
  std::istringstream stream(text);
  std::string lines;
  std::size_t indent = std::string::npos;
  for (std::string line; std::getline(stream, line);) {
    const std::size_t start = line.find_first_not_of(' ');
    if (start == std::string::npos) continue;
    indent = std::min(indent, start);
    lines += line.substr(indent) + '\n';
  }
  return lines;
}

inline int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

// A kernel's memories in one line, as in "global, thread 256".
inline std::string memories_of(const ir::kernel& kernel) {
  std::string text;
  for (const ir::memory& each : kernel.memories) {
    text += (text.empty() ? "" : ", ") + std::string(ir::space_names[static_cast<std::size_t>(each.space)]);
    if (each.bytes != 0) text += ' ' + std::to_string(each.bytes);
  }
  return text;
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int turn = 0; turn < times; ++turn) all += text;
  return all;
}

}  // namespace testing
