// Gives every cycle of blocks one entry and one back edge, which structured control flow needs.
//
// The graph may be irreducible although the source has no `goto`. The learner joins any two states from which the
// kernel does the same, and plain flags split others, so a cycle can have several entries.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "amp/trace/record/refusal.hpp"
#include "amp/trace/structure/flow_graph.hpp"

namespace amp::detail::trace {

using block_set = std::vector<bool>;

// The blocks that `neighbours` leads to from `pending`, themselves included, through blocks that are `allowed`.
template <class Neighbours>
block_set spread(std::vector<block_id> pending, const block_set& allowed, Neighbours neighbours) {
  block_set reached(allowed.size());
  while (!pending.empty()) {
    const block_id next = pending.back();
    pending.pop_back();
    if (reached[next] || !allowed[next]) continue;
    reached[next] = true;
    pending.insert(pending.end(), neighbours(next).begin(), neighbours(next).end());
  }
  return reached;
}

// A strongly connected set of blocks with more than one entry, if there is one.
inline std::optional<block_set> find_tangle(const flow_graph& blocks, const flow_order& order) {
  for (const block_id from : order.blocks) {
    for (const block_id to : blocks[from].next) {
      if (!order.goes_back(from, to) || order.common_dominator(from, to) == to) continue;
      block_set allowed(blocks.size(), true);
      allowed[order.common_dominator(from, to)] = false;
      const block_set after = spread(
          {to}, allowed, [&](block_id each) -> auto& { return blocks[each].next; });
      return spread(
          {to}, after, [&](block_id each) -> auto& { return order.predecessors[each]; });
    }
  }
  return std::nullopt;
}

// Makes one entry the loop's header, and copies the blocks that lead from the other entries to it. It chooses the
// header that needs the least copying, and avoids copying a barrier if it can.
inline void untangle(flow_graph& blocks, const flow_order& order, const block_set& tangle) {
  std::vector<block_id> entries;
  for (const block_id each : order.blocks)
    if (tangle[each] && std::any_of(order.predecessors[each].begin(), order.predecessors[each].end(),
                                    [&](block_id from) { return !tangle[from]; }))
      entries.push_back(each);
  block_set best;
  std::size_t least_cost = SIZE_MAX;
  for (const block_id header : entries) {
    block_set allowed = tangle;
    allowed[header] = false;
    block_set copied = spread(
        entries, allowed, [&](block_id each) -> auto& { return blocks[each].next; });
    std::size_t cost = 0;
    for (const block_id each : order.blocks)
      if (copied[each])
        for (const flow_step& step : blocks[each].steps) cost += is_barrier(step.what) ? limits::kernel_events : 1;
    if (cost < least_cost) best = std::move(copied);
    least_cost = std::min(least_cost, cost);
  }
  std::map<block_id, block_id> copies;
  for (const block_id each : order.blocks)
    if (best[each]) copies[each] = add_block(blocks, blocks[each]);
  for (block_id each = 0; each < blocks.size(); ++each)
    if (each >= tangle.size() || !tangle[each])
      for (block_id& next : blocks[each].next)
        if (next < best.size() && best[next]) next = copies[next];
}

// Adds an empty block before each loop's header, and another through which all its back edges go.
inline void add_preheaders_and_latches(flow_graph& blocks) {
  const flow_order order(blocks);
  for (const block_id header : order.blocks) {
    const std::vector<block_id>& sources = order.predecessors[header];
    if (std::none_of(sources.begin(), sources.end(), [&](block_id from) { return order.goes_back(from, header); }))
      continue;
    const block_id preheader = add_block(blocks, {.next = {header}, .live = blocks[header].live});
    const block_id latch = add_block(blocks, blocks[preheader]);
    for (const block_id from : sources)
      std::replace(blocks[from].next.begin(), blocks[from].next.end(), header,
                   order.goes_back(from, header) ? latch : preheader);
  }
}

inline void make_loops_natural(flow_graph& blocks, source_position launch) {
  const std::size_t most_blocks = 16 * blocks.size() + 1024;
  while (true) {
    const flow_order order(blocks);
    const std::optional<block_set> tangle = find_tangle(blocks, order);
    if (!tangle) break;
    if (blocks.size() > most_blocks) {
      for (const block_id each : order.blocks)
        if ((*tangle)[each] && blocks[each].branch.file != nullptr) launch = blocks[each].branch;
      throw tangled_loop(launch);
    }
    untangle(blocks, order, *tangle);
  }
  add_preheaders_and_latches(blocks);
}

}  // namespace amp::detail::trace
