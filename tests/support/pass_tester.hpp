// Tests a pass on short fragments of IR that share their declarations, parameters and constants.
//
//   const pass_tester pass(remove_dead_code, "memory 0 global\n%i: i32 = global_index[0]");
//   pass.turns("%unused: i32 = add %i %i", "");
//   pass.keeps("store[0] %i %i");
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <utility>

#include "amp/support/source_position.hpp"
#include "support/catch.hpp"
#include "support/ir_outline.hpp"
#include "support/ir_text.hpp"

namespace testing {

// The same kernel with its leaves, such as constants, at the top: one of each that is used, in order of first use.
inline ir::kernel with_leaves_gathered(ir::kernel kernel) {
  std::map<ir::value, ir::statement> leaves;
  const auto take_leaves = [&](ir::region& statements) {
    const auto is_leaf = [](const ir::statement& each) { return ir::family_of(each.op) == ir::family::leaf; };
    for (const ir::statement& each : statements) {
      if (is_leaf(each)) leaves[each.result] = each;
    }
    std::erase_if(statements, is_leaf);
  };
  ir::region gathered;
  const auto gather = [&](const ir::statement& leaf) {
    const auto equal = std::find_if(gathered.begin(), gathered.end(), [&](const ir::statement& each) {
      return each.op == leaf.op && each.immediate == leaf.immediate &&
             kernel.values[each.result] == kernel.values[leaf.result];
    });
    return equal != gathered.end() ? equal->result : gathered.emplace_back(leaf).result;
  };
  take_leaves(kernel.body);
  ir::for_each_statement(kernel.body, [&](ir::statement& each) {
    take_leaves(each.body);
    take_leaves(each.otherwise);
    for (ir::value& operand : each.operands) {
      if (leaves.contains(operand)) operand = gather(leaves.at(operand));
    }
  });
  kernel.body.insert(kernel.body.begin(), gathered.begin(), gathered.end());
  return kernel;
}

// Where leaves stand, and how often, makes no difference to its comparisons.
class pass_tester {
 public:
  using position = amp::detail::source_position;

  // `shared` goes before each fragment. Either may hold declarations, and they need not be indented alike.
  pass_tester(std::function<void(ir::kernel&)> pass, std::string shared)
      : pass_(std::move(pass)), shared_(std::move(shared)) {}

  // What the pass makes of a fragment. Both must be well formed.
  [[nodiscard]] ir::kernel run(const std::string& fragment) const {
    ir::kernel kernel = complete(fragment);
    pass_(kernel);
    return verified(std::move(kernel));
  }

  void turns(const std::string& input, const std::string& expected, position caller = position::here()) const {
    INFO(to_string(caller) << " gives the pass:\n" << input);
    CHECK(canonical(with_leaves_gathered(run(input))) == canonical(with_leaves_gathered(complete(expected))));
  }

  void keeps(const std::string& input, position caller = position::here()) const { turns(input, input, caller); }

 private:
  static bool is_declaration(const std::string& line) {
    const std::string word = line.substr(0, line.find(' '));
    return word == "kernel" || word == "memory" || word == "parameter" || word == "format" || word == "variable";
  }

  [[nodiscard]] ir::kernel complete(const std::string& fragment) const {
    std::string declarations, statements;
    for (const std::string& text : {shared_, fragment}) {
      std::istringstream lines(unindented(text));
      for (std::string line; std::getline(lines, line);)
        (is_declaration(line) ? declarations : statements) += line + '\n';
    }
    return kernel_of(declarations + statements);
  }

  std::function<void(ir::kernel&)> pass_;
  std::string shared_;
};

}  // namespace testing
