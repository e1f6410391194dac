// Turns a learned graph into blocks, giving the edges into each state one copy of the events that they end with.
//
// Edges run from branch to branch, so what follows an `if` is in both of its edges. Sharing it restores the join, which
// keeps the code small, loop counters uniform and barriers outside the branch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "amp/trace/graph/routes.hpp"
#include "amp/trace/structure/flow_graph.hpp"

namespace amp::detail::trace {

class tail_sharer {
 public:
  // Two nested loops that start at the same branch look like one loop in the graph. With `nest_loops`, the cycles that
  // have no barrier are made into an inner loop.
  tail_sharer(const graph& source, bool nest_loops) : graph_(source), nest_loops_(nest_loops) {}

  flow_graph run() && {
    blocks_.resize(1);
    starts_.resize(graph_.edges.size());
    const routes map(graph_);
    std::vector<block_id> branches;
    for (state_id state = 0; state < graph_.states(); ++state) {
      branches.push_back(share(tails_of(map.incoming(state), state), no_block));
      blocks_[branches.back()].branch = graph_.branches[state];
    }
    std::vector<edge_id> ends;
    for (edge_id each = 0; each < map.edges(); ++each)
      if (map.target(each) == finished) ends.push_back(each);
    share(tails_of(ends, finished), no_block);
    for (state_id state = 0; state < graph_.states(); ++state)
      blocks_[branches[state]].next = {starts_[edge_from(state, 0)], starts_[edge_from(state, 1)]};
    blocks_[entry_block].next = {starts_[entry_edge]};
    return std::move(blocks_);
  }

 private:
  // The first `length` events of an edge are not yet in a block.
  struct tail {
    edge_id edge = 0;
    std::size_t length = 0;
    bool inner = false;
  };

  [[nodiscard]] flow_step step_of(edge_id edge, std::size_t at) const {
    return {graph_.edges[edge].events[at], graph_.edges[edge].parameters[at]};
  }

  [[nodiscard]] std::vector<tail> tails_of(const std::vector<edge_id>& edges, state_id target) const {
    const std::vector<bool> inner = nest_loops_ && target != finished && edges.size() > 2
                                        ? reached_without_barrier(target)
                                        : std::vector<bool>(graph_.edges.size());
    std::vector<tail> tails;
    tails.reserve(edges.size());
    for (const edge_id each : edges) tails.push_back({each, graph_.edges[each].events.size(), inner[each]});
    return tails;
  }

  [[nodiscard]] std::vector<bool> reached_without_barrier(state_id start) const {
    std::vector<bool> reached(graph_.edges.size());
    std::vector<edge_id> pending{edge_from(start, 0), edge_from(start, 1)};
    while (!pending.empty()) {
      const edge_id next = pending.back();
      pending.pop_back();
      const edge& followed = graph_.edges[next];
      if (reached[next] || std::any_of(followed.events.begin(), followed.events.end(), is_barrier)) continue;
      reached[next] = true;
      if (followed.target != finished)
        pending.insert(pending.end(), {edge_from(followed.target, 0), edge_from(followed.target, 1)});
    }
    return reached;
  }

  // The size of the last event, or whole repeat, of two tails if it is the same in both; otherwise zero.
  [[nodiscard]] std::size_t shared_unit(const tail& a, const tail& b) const {
    std::size_t size = 0;
    int nesting = 0;
    do {
      ++size;
      if (size > a.length || size > b.length || step_of(a.edge, a.length - size) != step_of(b.edge, b.length - size))
        return 0;
      nesting += nesting_change(graph_.edges[a.edge].events[a.length - size]);
    } while (nesting != 0);
    return size;
  }

  // Makes a block, which leads to `next`, of all that the tails end with, and then shares what is left of them.
  block_id share(std::vector<tail> tails, block_id next) {
    const tail first = tails.front();
    for (std::size_t size = 1; size != 0;) {
      for (const tail& each : tails) size = size == 0 ? 0 : shared_unit(tails.front(), each);
      for (tail& each : tails) each.length -= size;
    }
    const segment& events = graph_.edges[first.edge].events;
    flow_block made{.live = live_before(std::span(events).subspan(tails.front().length))};
    for (std::size_t at = tails.front().length; at < first.length; ++at) made.steps.push_back(step_of(first.edge, at));
    if (next != no_block) made.next = {next};
    const block_id shared = add_block(blocks_, std::move(made));

    const auto is_inner = [](const tail& each) { return each.inner; };
    const bool mixed =
        std::any_of(tails.begin(), tails.end(), is_inner) && !std::all_of(tails.begin(), tails.end(), is_inner);
    while (!tails.empty()) {
      const tail leader = tails.back();
      // Inner and outer tails are separated first. Otherwise the leader's group is the tails that end as it does.
      const auto is_outside_group = [&](const tail& each) {
        if (mixed) return each.inner != leader.inner;
        return each.edge != leader.edge && shared_unit(leader, each) == 0;
      };
      const auto group = std::stable_partition(tails.begin(), tails.end(), is_outside_group);
      if (!mixed && leader.length == 0) {
        starts_[leader.edge] = shared;
      } else {
        share({group, tails.end()}, shared);
      }
      tails.erase(group, tails.end());
    }
    return shared;
  }

  const graph& graph_;
  bool nest_loops_;
  flow_graph blocks_;
  std::vector<block_id> starts_;  // The first block of each edge.
};

}  // namespace amp::detail::trace
