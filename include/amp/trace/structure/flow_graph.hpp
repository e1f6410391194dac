// A control-flow graph whose blocks hold events, and its dominators and loops.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "amp/trace/graph/graph.hpp"

namespace amp::detail::trace {

using block_id = std::uint32_t;
inline constexpr block_id no_block = ~block_id{0};
inline constexpr block_id entry_block = 0;

struct flow_step {
  event what;
  std::int32_t parameter = literal;

  friend bool operator==(const flow_step&, const flow_step&) = default;
};

// With two successors, for false and for true, the last step is a branch. With none the kernel ends.
struct flow_block {
  std::vector<flow_step> steps{};
  std::vector<block_id> next{};
  int live = 0;  // At the start.
  source_position branch{};
};

using flow_graph = std::vector<flow_block>;

inline block_id add_block(flow_graph& to, flow_block added) {
  to.push_back(std::move(added));
  return static_cast<block_id>(to.size() - 1);
}

inline bool is_barrier(const event& of) { return of.kind == event_kind::operation && of.op == ir::operation::barrier; }

// Facts about the blocks that can be reached.
class flow_order {
 public:
  std::vector<block_id> blocks;  // In reverse postorder.
  std::vector<std::size_t> position;
  std::vector<std::vector<block_id>> predecessors;
  std::vector<block_id> dominator;

  explicit flow_order(const flow_graph& of)
      : position(of.size()), predecessors(of.size()), dominator(of.size(), no_block) {
    sort(of);
    dominator[entry_block] = entry_block;
    for (bool changed = true; std::exchange(changed, false);) {
      for (const block_id each : std::span(blocks).subspan(1)) {
        block_id found = no_block;
        for (const block_id from : predecessors[each])
          if (dominator[from] != no_block) found = found == no_block ? from : common_dominator(from, found);
        changed = std::exchange(dominator[each], found) != found || changed;
      }
    }
  }

  [[nodiscard]] bool goes_back(block_id from, block_id to) const { return position[to] <= position[from]; }

  [[nodiscard]] block_id common_dominator(block_id a, block_id b) const {
    while (a != b) {
      block_id& later = position[a] > position[b] ? a : b;
      later = dominator[later];
    }
    return a;
  }

 private:
  // Visits the false side first, so that the true side comes first in the order, as it does in the source.
  void sort(const flow_graph& of) {
    std::vector<bool> seen(of.size());
    std::vector<std::pair<block_id, std::size_t>> stack{{entry_block, 0}};
    seen[entry_block] = true;
    while (!stack.empty()) {
      const auto [current, tried] = stack.back();
      if (tried == of[current].next.size()) {
        blocks.push_back(current);
        stack.pop_back();
        continue;
      }
      ++stack.back().second;
      const block_id next = of[current].next[tried];
      predecessors[next].push_back(current);
      if (!seen[next]) stack.emplace_back(next, 0);
      seen[next] = true;
    }
    std::reverse(blocks.begin(), blocks.end());
    for (std::size_t at = 0; at < blocks.size(); ++at) position[blocks[at]] = at;
  }
};

// The natural loops of a graph in which every cycle has one entry. A loop is known by its header.
class flow_loops {
 public:
  explicit flow_loops(const flow_order& order)
      : innermost_(order.position.size(), no_block), parent_(order.position.size(), no_block) {
    for (auto header = order.blocks.rbegin(); header != order.blocks.rend(); ++header) {
      std::vector<block_id> pending;
      for (const block_id from : order.predecessors[*header])
        if (order.goes_back(from, *header)) pending.push_back(from);
      if (!pending.empty()) innermost_[*header] = *header;
      while (!pending.empty()) {
        block_id member = pending.back();
        pending.pop_back();
        if (innermost_[member] == no_block) {
          innermost_[member] = *header;
        } else {
          member = innermost_[member];
          while (parent_[member] != no_block) member = parent_[member];
          if (member == *header) continue;
          parent_[member] = *header;
        }
        pending.insert(pending.end(), order.predecessors[member].begin(), order.predecessors[member].end());
      }
    }
  }

  [[nodiscard]] bool is_header(block_id of) const { return innermost_[of] == of; }

  // The outermost loop that holds `from` but not `to`, or `no_block`.
  [[nodiscard]] block_id left_between(block_id from, block_id to) const {
    block_id left = no_block;
    for (block_id loop = innermost_[from]; loop != no_block && !holds(loop, to); loop = parent_[loop]) left = loop;
    return left;
  }

 private:
  [[nodiscard]] bool holds(block_id header, block_id member) const {
    block_id loop = innermost_[member];
    while (loop != no_block && loop != header) loop = parent_[loop];
    return loop == header;
  }

  std::vector<block_id> innermost_;
  std::vector<block_id> parent_;
};

}  // namespace amp::detail::trace
