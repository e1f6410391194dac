// The steps from a lambda to a graph, and from a graph to structured IR.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/passes/divergence.hpp"
#include "amp/trace/expand_repeats.hpp"
#include "amp/trace/learner.hpp"
#include "amp/trace/natural_loops.hpp"
#include "amp/trace/parameters.hpp"
#include "amp/trace/prune_phis.hpp"
#include "amp/trace/share_tails.hpp"
#include "amp/trace/structure.hpp"
#include "amp/trace/translate.hpp"

namespace amp::detail::trace {

// `thrift` divides the budgets for checking the graph.
inline std::pair<graph, verdict> learn(runner& runs, const kernel_call& call, std::size_t thrift) {
  for (naming names;;) {
    try {
      runs.start(call, names);
      auto learned = learner(runs, thrift).learn();
      make_layouts_parameters(learned.first);
      return learned;
    } catch (const needs_naming& wanted) {
      if (wanted.names == names) throw unrepeatable(runs.record.latest);
      names = wanted.names;
    }
  }
}

struct lowered_kernel {
  ir::kernel code;
  std::vector<memory_origin> memories;
};

inline lowered_kernel structure(const graph& learned, const ir::kernel& blank, bool nest_loops,
                                source_position launch) {
  flow_graph flow = tail_sharer(learned, nest_loops).run();
  repeat_expander(flow).run();
  make_loops_natural(flow, launch);
  const flow_order order(flow);
  const flow_loops loops(order);

  ir::kernel kernel = blank;
  kernel.parameters = learned.parameters;
  ir_memories memories(learned, kernel);
  translator code(learned, flow, order, kernel, memories);
  prune_phis(code, order, loops, kernel);
  structurer(flow, order, loops, code, kernel).run();
  return {std::move(kernel), std::move(memories.origins)};
}

// Fills in `blank`, which has the kernel's name and domain. Throws kernel_error for a barrier that may diverge.
inline lowered_kernel lower(const graph& learned, const ir::kernel& blank, source_position launch) {
  lowered_kernel lowered = structure(learned, blank, false, launch);
  const std::optional<passes::divergent_barrier> hazard = passes::find_divergent_barrier(lowered.code);
  if (!hazard) return lowered;
  lowered = structure(learned, blank, true, launch);
  if (passes::find_divergent_barrier(lowered.code)) throw divergent_barrier(hazard->barrier, hazard->cause);
  return lowered;
}

}  // namespace amp::detail::trace
