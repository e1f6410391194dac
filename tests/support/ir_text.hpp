// Runs a pass on IR that is written as text, and compares the result with more text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/parser.hpp"
#include "amp/ir/printer.hpp"
#include "amp/ir/variable_rules.hpp"
#include "amp/ir/verifier.hpp"
#include "amp/ir/walk.hpp"

namespace testing {

namespace ir = amp::detail::ir;

inline ir::kernel verified(ir::kernel kernel) {
  ir::verify(kernel);
  ir::verify_variables(kernel);
  return kernel;
}

inline ir::kernel kernel_of(const std::string& text) { return verified(ir::parse(text)); }

// A kernel's text, with its values, labels and variables numbered in order of appearance, and without its name or the
// variables that it does not use. Two kernels that differ only in those have the same.
inline std::string canonical(const ir::kernel& original) {
  ir::kernel kernel = verified(original);
  kernel.name = "parsed";
  kernel.values.clear();
  kernel.variables.clear();
  std::map<std::uint64_t, std::uint64_t> labels{{ir::kernel_label, ir::kernel_label}}, variables;
  std::map<ir::value, ir::value> values;
  ir::for_each_statement(kernel.body, [&](ir::statement& each) {
    for (ir::value& operand : each.operands) operand = values.at(operand);
    if (each.result != ir::no_value) {
      const ir::value renamed = kernel.add_value(original.values[each.result]);
      values[std::exchange(each.result, renamed)] = renamed;
    }
    if (ir::is_construct(each) || each.op == ir::operation::exit) {
      each.immediate = labels.try_emplace(each.immediate, labels.size()).first->second;
    } else if (each.op == ir::operation::read || each.op == ir::operation::assign) {
      const auto [entry, is_new] = variables.try_emplace(each.immediate, variables.size());
      if (is_new) kernel.add_variable(original.variables[each.immediate]);
      each.immediate = entry->second;
    }
  });
  return ir::to_string(kernel);
}

inline std::string canonical(const std::string& text) { return canonical(ir::parse(text)); }

// The canonical text of what `pass(kernel)` leaves. The input and the result must both be well formed.
//
//   CHECK(after(remove_dead_code, input) == canonical(expected));
template <class Pass>
std::string after(Pass pass, const std::string& text) {
  ir::kernel kernel = kernel_of(text);
  pass(kernel);
  return canonical(kernel);
}

}  // namespace testing
