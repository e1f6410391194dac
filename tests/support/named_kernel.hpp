// Lets a test of an analysis ask about a value by the name that it has in the IR's text.
#pragma once

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "support/ir_text.hpp"

namespace testing {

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

}  // namespace testing
