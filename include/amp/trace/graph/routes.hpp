// Shortest ways through a graph, and the count of its complete paths.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "amp/trace/graph/graph.hpp"

namespace amp::detail::trace {

using route = std::vector<edge_id>;  // Consecutive edges.

inline void append_decisions(path& to, const route& edges) {
  for (const edge_id each : edges)
    if (each != entry_edge) to.push_back(decision_of(each));
}

class routes {
 public:
  explicit routes(const graph& of) : graph_(of), incoming_(of.states()), way_out_(of.states(), none) {
    std::vector<edge_id> queue;
    for (edge_id each = 0; each < of.edges.size(); ++each)
      (target(each) == finished ? queue : incoming_[target(each)]).push_back(each);
    for (std::size_t at = 0; at < queue.size(); ++at) {
      if (queue[at] == entry_edge || way_out_[source_of(queue[at])] != none) continue;
      const state_id source = source_of(queue[at]);
      way_out_[source] = queue[at];
      queue.insert(queue.end(), incoming_[source].begin(), incoming_[source].end());
    }
  }

  [[nodiscard]] edge_id edges() const { return static_cast<edge_id>(graph_.edges.size()); }
  [[nodiscard]] state_id target(edge_id of) const { return graph_.edges[of].target; }
  [[nodiscard]] const std::vector<edge_id>& incoming(state_id to) const { return incoming_[to]; }
  [[nodiscard]] bool can_finish(state_id from) const { return way_out_[from] != none; }

  // Extends `so_far` to the end of the kernel, if there is a way.
  void finish(route& so_far) const {
    while (target(so_far.back()) != finished && can_finish(target(so_far.back())))
      so_far.push_back(way_out_[target(so_far.back())]);
  }

  // Extends `so_far` by the shortest way whose last edge is wanted. False if there is none.
  template <class Wanted>
  bool extend(route& so_far, Wanted wanted) const {
    const state_id start = target(so_far.back());
    if (start == finished) return false;
    std::vector<edge_id> reached_by(graph_.states(), none);
    std::vector<state_id> queue{start};
    for (std::size_t at = 0; at < queue.size(); ++at) {
      for (const edge_id next : {edge_from(queue[at], 0), edge_from(queue[at], 1)}) {
        if (wanted(next)) {
          const auto old_size = static_cast<std::ptrdiff_t>(so_far.size());
          so_far.push_back(next);
          while (source_of(so_far.back()) != start) so_far.push_back(reached_by[source_of(so_far.back())]);
          std::reverse(so_far.begin() + old_size, so_far.end());
          return true;
        }
        if (target(next) == finished || target(next) == start || reached_by[target(next)] != none) continue;
        reached_by[target(next)] = next;
        queue.push_back(target(next));
      }
    }
    return false;
  }

  // The shortest route from the entry that ends with `last`.
  [[nodiscard]] route to(edge_id last) const {
    route found{entry_edge};
    if (last != entry_edge) extend(found, [&](edge_id each) { return each == last; });
    return found;
  }

  // Every complete path, unless there is a cycle or there are more than `most`.
  [[nodiscard]] std::optional<std::vector<path>> all_paths(std::size_t most) const {
    if (count_paths(most + 1) > most) return std::nullopt;
    std::vector<path> found;
    route current{entry_edge};
    while (true) {
      while (target(current.back()) != finished) current.push_back(edge_from(target(current.back()), 0));
      append_decisions(found.emplace_back(), current);
      while (current.back() != entry_edge && decision_of(current.back()) == 1) current.pop_back();
      if (current.back() == entry_edge) return found;
      ++current.back();
    }
  }

  // Cycles that between them hold every edge that lies on one.
  [[nodiscard]] std::vector<route> cycles() const {
    std::vector<route> found;
    const std::vector<std::size_t> counts = paths_from(1);
    std::vector<bool> covered(edges());
    for (edge_id first = 1; first < edges(); ++first) {
      if (covered[first] || target(first) == finished || counts[target(first)] != 0) continue;
      route cycle{first};
      const auto closes = [&](edge_id each) { return target(each) == source_of(first); };
      if (!closes(first) && !extend(cycle, closes)) continue;
      for (const edge_id each : cycle) covered[each] = true;
      found.push_back(std::move(cycle));
    }
    return found;
  }

 private:
  static constexpr edge_id none = ~edge_id{0};

  // For each state the number of paths to the end, at most `cap`; zero where a cycle can be reached.
  [[nodiscard]] std::vector<std::size_t> paths_from(std::size_t cap) const {
    std::vector<std::size_t> counts(graph_.states());
    const auto through = [&](edge_id each) { return target(each) == finished ? 1 : counts[target(each)]; };
    std::vector<edge_id> ready;
    for (edge_id each = 1; each < edges(); ++each)
      if (target(each) == finished) ready.push_back(each);
    while (!ready.empty()) {
      const edge_id next = ready.back();
      ready.pop_back();
      if (next == entry_edge) continue;
      const state_id state = source_of(next);
      const std::size_t if_false = through(edge_from(state, 0));
      const std::size_t if_true = through(edge_from(state, 1));
      if (counts[state] != 0 || if_false == 0 || if_true == 0) continue;
      counts[state] = std::min(cap, if_false + if_true);
      ready.insert(ready.end(), incoming_[state].begin(), incoming_[state].end());
    }
    return counts;
  }

  [[nodiscard]] std::size_t count_paths(std::size_t cap) const {
    if (target(entry_edge) == finished) return 1;
    const std::size_t count = paths_from(cap)[target(entry_edge)];
    return count == 0 ? cap : count;
  }

  const graph& graph_;
  std::vector<std::vector<edge_id>> incoming_;
  // By state: the first edge of a shortest way to the end.
  std::vector<edge_id> way_out_;
};

}  // namespace amp::detail::trace
