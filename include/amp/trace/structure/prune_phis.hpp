// Removes the phis that merge nothing, and gives the rest their types.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "amp/trace/structure/translate.hpp"

namespace amp::detail::trace {

// The phi of a slot takes its type from its inputs. The phis are in reverse postorder, so at least one input comes from
// an earlier block and already has a type.
inline void infer_phi_types(std::vector<phi>& phis, ir::kernel& kernel) {
  std::vector<bool> typed(kernel.values.size(), true);
  for (const phi& each : phis) typed[each.result] = each.typed;
  for (const phi& each : phis) {
    if (each.typed) continue;
    const auto source =
        std::find_if(each.inputs.begin(), each.inputs.end(), [&](ir::value input) { return typed[input]; });
    kernel.values[each.result] = kernel.values[*source];
    typed[each.result] = true;
  }
}

// A phi with one input stays if that input is made inside a loop that has ended, where it would be out of scope.
inline void prune_phis(translator& code, const flow_order& order, const flow_loops& loops, ir::kernel& kernel) {
  std::stable_sort(code.phis.begin(), code.phis.end(),
                   [&](const phi& a, const phi& b) { return order.position[a.block] < order.position[b.block]; });
  infer_phi_types(code.phis, kernel);

  std::vector<ir::value> replacement(kernel.values.size());
  std::iota(replacement.begin(), replacement.end(), ir::value{0});
  const auto resolve = [&](ir::value& used) {
    while (replacement[used] != used) used = replacement[used];
  };
  const auto prune = [&](phi& each) {
    ir::value only = ir::no_value;
    bool merges = false;
    for (ir::value& input : each.inputs) {
      resolve(input);
      if (input == each.result) continue;
      merges = merges || (only != ir::no_value && input != only);
      only = input;
    }
    if (!merges && loops.left_between(code.defined_in[only], each.block) == no_block) replacement[each.result] = only;
  };
  do {
    std::for_each(code.phis.begin(), code.phis.end(), prune);
  } while (std::erase_if(code.phis, [&](const phi& each) { return replacement[each.result] != each.result; }) > 0);

  for (translated_block& block : code.blocks) {
    if (block.condition != ir::no_value) resolve(block.condition);
    for (ir::statement& each : block.statements) std::for_each(each.operands.begin(), each.operands.end(), resolve);
  }
}

}  // namespace amp::detail::trace
