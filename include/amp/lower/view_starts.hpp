// Moves a buffer's pointer to the start of its view once, so that no access has to add that offset. Compilers leave the
// addition in a loop whose subscripts are loaded, where it costs a sparse product a seventh of its time.
//
//   memory 0 global view 1                  memory 0 global from 1
//   x = load[0] (parameter 1 + k)     ->    x = load[0] k
//
// The parameter is replaced by zero, so:
// - It is used only to compute that memory's indices, by exact steps that add it once.
// - Every access to the memory has such an index, and they all move elements of one size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/cpu/thread_memory.hpp"

namespace amp::detail::passes {

inline bool is_parameter(const statement& each, std::uint64_t parameter) {
  return each.op == operation::parameter && each.immediate == parameter;
}

// Whether a parameter is added once to every index of a memory, and has no other use.
inline bool only_offsets(const ir::kernel& kernel, const linear_analysis& linear, std::uint64_t parameter,
                         std::uint64_t memory) {
  std::vector<bool> is_offset(kernel.values.size());  // By value: whether the parameter has been added to it.
  const auto passes_offset_on = [&](const statement& each) {
    const linear_step step = linear.step_of(each.result, exactness::exact);
    if (step.op == linear_operation::sum) return is_offset[step.left] != is_offset[step.right];
    return step.op == linear_operation::conversion ||
           (step.op == linear_operation::difference && !is_offset[step.right]);
  };
  return !ir::contains(kernel.body, [&](const statement& each) {
    std::size_t uses = 0;
    for (const value operand : each.operands) uses += is_offset[operand] ? 1U : 0U;
    if (ir::accesses_memory(each) && each.immediate == memory) return uses != 1 || !is_offset[each.operands[0]];
    if (uses == 0 && !is_parameter(each, parameter)) return false;
    if (uses > 0 && (each.result == no_value || !passes_offset_on(each))) return true;
    is_offset[each.result] = true;
    return false;
  });
}

// Returns whether it changed anything.
inline bool start_at_views(ir::kernel& kernel) {
  const linear_analysis linear(kernel);
  const std::vector<bool> is_mixed = find_mixed_sizes(kernel);
  bool has_changed = false;
  for (std::size_t which = 0; which < kernel.memories.size(); ++which) {
    ir::memory& each = kernel.memories[which];
    if (!each.view_start || each.starts_at_view || is_mixed[which]) continue;
    if (!only_offsets(kernel, linear, *each.view_start, which)) continue;
    has_changed = each.starts_at_view = true;
    ir::for_each_statement(kernel.body, [&](statement& leaf) {
      if (is_parameter(leaf, *each.view_start)) leaf = {.op = operation::constant, .result = leaf.result};
    });
  }
  return has_changed;
}

}  // namespace amp::detail::passes
