// The steps from a learned graph to structured IR.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/lower/divergence.hpp"
#include "amp/trace/graph/roll_turns.hpp"
#include "amp/trace/structure/expand_repeats.hpp"
#include "amp/trace/structure/natural_loops.hpp"
#include "amp/trace/structure/prune_phis.hpp"
#include "amp/trace/structure/share_tails.hpp"
#include "amp/trace/structure/structure.hpp"
#include "amp/trace/structure/translate.hpp"

namespace amp::detail::trace {

struct lowered_kernel {
  ir::kernel code;
  std::vector<memory_origin> memories;
  std::optional<rolled_inputs> inputs{};  // If plain loops with branches were rolled.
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

inline void check_size(const graph& of, source_position launch) {
  std::map<source_position, std::size_t, position_order> copies;
  source_position commonest = launch;
  std::size_t most = 0;
  for (const source_position each : of.branches) {
    if (++copies[each] <= most) continue;
    most = copies[each];
    commonest = each;
  }
  std::size_t events = 0;
  for (const edge& each : of.edges) events += each.events.size();
  if (most > limits::copies_of_a_branch || of.states() > limits::branches || events > limits::kernel_events)
    throw too_many_plain_values(commonest);
}

// Two nested loops that start together can look like one loop with a divergent barrier. So before a barrier is refused,
// the graph is structured once more with the cycles that have no barrier as inner loops.
inline lowered_kernel lower_as_it_is(const graph& learned, const ir::kernel& blank, source_position launch) {
  check_size(learned, launch);
  lowered_kernel lowered = structure(learned, blank, false, launch);
  const std::optional<passes::divergent_barrier> hazard = passes::find_divergent_barrier(lowered.code);
  if (!hazard) return lowered;
  lowered = structure(learned, blank, true, launch);
  if (passes::find_divergent_barrier(lowered.code)) throw divergent_barrier(hazard->barrier, hazard->cause);
  return lowered;
}

// Fills in `blank`, which has the kernel's name and domain. Throws kernel_error, as for a barrier that may diverge.
inline lowered_kernel lower(const graph& learned, const ir::kernel& blank, source_position launch) {
  try {
    if (auto rolled = turn_roller(learned).run()) {
      lowered_kernel lowered = lower_as_it_is(rolled->flow, blank, launch);
      lowered.inputs = std::move(rolled->inputs);
      return lowered;
    }
  } catch (const kernel_error&) {
    // Fall back on the unrolled graph, if it is small enough. It can be easier to prove there that a barrier is
    // uniform.
    if (learned.states() > limits::branches) throw;
  }
  return lower_as_it_is(learned, blank, launch);
}

}  // namespace amp::detail::trace
