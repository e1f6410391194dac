// Two helps for tests of passes: finding a value by the name that it has in the text, and a short way to write IR.
#pragma once

#include <cstddef>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/printer.hpp"
#include "amp/ir/walk.hpp"
#include "support/ir_text.hpp"

namespace testing {

// A kernel, with the names that its text gave to values.
struct named_kernel {
  explicit named_kernel(const std::string& text) : code(kernel_of(text)), names(code.values.size()) {
    std::vector<std::string> first_words{""};  // By line, counting from one.
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) std::istringstream(line) >> first_words.emplace_back();
    ir::for_each_statement(code.body, [&](const ir::statement& each) {
      if (each.result == ir::no_value) return;
      const std::string& word = first_words.at(each.where.line);
      names[each.result] = word.substr(1, word.size() - 2);
      values[names[each.result]] = each.result;
    });
  }

  ir::value operator[](const std::string& name) const { return values.at(name); }

  ir::kernel code;
  std::vector<std::string> names;  // By value, without the %.
  std::map<std::string, ir::value> values;
};

// Writes a kernel with each pure statement inside the expressions that use it, and without labels:
//
//   branch (g0 > 0)
//     v0: f32 = load[0] (g0 - 1)
//     store[1] g0, v0
//
// Parameters are p0 and so on, global and local indices g0 and l0, conversions i64(x), and shuffles x.s3210.
class outliner {
 public:
  explicit outliner(const ir::kernel& kernel) : kernel_(kernel), texts_(kernel.values.size()) {}

  std::string write(const ir::region& statements, const std::string& indent) {
    std::string text;
    for (const ir::statement& each : statements) {
      if (ir::is_pure(each.op)) {
        texts_[each.result] = expression(each);
        continue;
      }
      text += indent + line(each) + '\n';
      text += write(each.body, indent + "  ");
      if (!each.otherwise.empty()) text += indent + "otherwise\n" + write(each.otherwise, indent + "  ");
    }
    return text;
  }

 private:
  [[nodiscard]] std::string operands_of(const ir::statement& each, const std::string& separator = ", ") const {
    std::string text;
    for (const ir::value operand : each.operands) text += (text.empty() ? "" : separator) + texts_[operand];
    return text;
  }

  std::string line(const ir::statement& each) {
    std::string text(ir::facts(each.op).name);
    if (ir::accesses_memory(each)) text += '[' + std::to_string(each.immediate) + ']';
    if (!each.operands.empty()) text += ' ' + operands_of(each);
    if (each.result == ir::no_value) return text;
    texts_[each.result] = 'v' + std::to_string(results_++);
    return texts_[each.result] + ": " + ir::to_string(kernel_.values[each.result]) + " = " + text;
  }

  [[nodiscard]] std::string expression(const ir::statement& each) const {
    const ir::type of = kernel_.values[each.result];
    const ir::operation_facts& facts = ir::facts(each.op);
    const std::string name(facts.name), spelling(facts.spelling);
    if (each.op == ir::operation::constant) return ir::constant_text(of.element, each.immediate);
    if (each.op == ir::operation::lane_index) return "lane";
    if (each.op == ir::operation::convert) return ir::to_string(of) + '(' + operands_of(each) + ')';
    if (each.op == ir::operation::shuffle) {
      std::string text = operands_of(each) + ".s";
      for (int lane = 0; lane < of.lanes; ++lane) text += "0123456789abcdef"[(each.immediate >> (4 * lane)) % 16];
      return text;
    }
    if (facts.kind == ir::family::leaf) return name[0] + std::to_string(each.immediate);
    if (facts.kind == ir::family::prefix) return spelling + operands_of(each);
    const bool is_infix = facts.kind == ir::family::infix || facts.kind == ir::family::comparison;
    if (is_infix) return '(' + operands_of(each, ' ' + spelling + ' ') + ')';
    return (facts.kind == ir::family::call ? spelling : name) + '(' + operands_of(each) + ')';
  }

  const ir::kernel& kernel_;
  std::vector<std::string> texts_;  // By value.
  int results_ = 0;
};

// It starts with a line break, as a raw string does. The kernel must be well formed.
inline std::string outline(const ir::kernel& kernel) {
  return '\n' + outliner(kernel).write(verified(kernel).body, "");
}

}  // namespace testing
