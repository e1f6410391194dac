// Lets code after a loop read the loop's own variable, where a result is only ever a copy of it. This is for the
// reader of the generated source, and must come last: it breaks the rules on variables that other passes rely on.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/dead_code.hpp"

namespace amp::detail::passes {

inline void share_variables(ir::kernel& kernel) {
  std::unordered_map<value, std::uint64_t> read_from;       // Reads of carried variables.
  std::unordered_map<std::uint64_t, std::uint64_t> origin;  // The variable that each result copies, or else itself.
  ir::for_each_statement(kernel.body, [&](statement& each) {
    if (each.op != operation::read && each.op != operation::assign) return;
    if (kernel.variables[each.immediate].is_carried()) {
      if (each.op == operation::read) read_from[each.result] = each.immediate;
    } else if (each.op == operation::assign) {
      const auto read = read_from.find(each.operands[0]);
      const std::uint64_t copied = read == read_from.end() ? each.immediate : read->second;
      std::uint64_t& common = origin.try_emplace(each.immediate, copied).first->second;
      if (common != copied) common = each.immediate;
    } else if (const auto copied = origin.find(each.immediate); copied != origin.end()) {
      each.immediate = copied->second;
    }
  });
  for (const auto& [result, shared] : origin) {
    if (shared != result) kernel.variables[shared].kind = ir::variable_kind::scratch;
  }
  remove_dead_code(kernel);
}

}  // namespace amp::detail::passes
