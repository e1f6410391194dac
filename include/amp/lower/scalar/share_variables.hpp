// Lets the code after a loop read the loop's own variable, where a result is only ever a copy of it. This changes no
// speed: it makes the generated source easier to read.
//
//   while (true) {                            while (i < n) {
//     if (i >= n) { result = i; break; }        i = i + 1;
//     i = i + 1;                         ->   }
//   }                                         out[0] = i;
//   out[0] = result;
//
// What must hold:
// - The variable that goes is a result, and every assignment to it copies the read of the same carried variable.
// - That variable still holds the value when the loop is left. It does because a carried variable is assigned only
//   before its loop and on the way back to the loop's start.
// - No pass that relies on the rules for carried variables runs afterwards. The shared variable now has two reads, and
//   so becomes a scratch variable.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/dead_code.hpp"

namespace amp::detail::passes {

inline void share_variables(ir::kernel& kernel) {
  // By the result of a read of a carried variable: that variable.
  std::unordered_map<value, std::uint64_t> read_from;
  // By result variable: the carried variable that all its assignments copy, or else the result itself.
  std::unordered_map<std::uint64_t, std::uint64_t> origin;
  ir::for_each_statement(kernel.body, [&](statement& each) {
    if (each.op != operation::read && each.op != operation::assign) return;
    const ir::variable_kind kind = kernel.variables[each.immediate].kind;
    if (kind == ir::variable_kind::scratch) return;
    if (kind == ir::variable_kind::carried) {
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
  remove_dead_code(kernel);  // The assignments to the results that are no longer read.
}

}  // namespace amp::detail::passes
