// Routes that pass many wanted edges of a graph at little cost.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "amp/trace/graph/routes.hpp"

namespace amp::detail::trace {

class tour_planner {
 public:
  // `costs` has one for each edge.
  tour_planner(const graph& of, std::vector<std::size_t> costs)
      : graph_(of), costs_(std::move(costs)), reached_(of.states()) {
    std::vector<edge_id> endings;
    route way{entry_edge};
    const auto list = [&](edge_id each) {
      (graph_.edges[each].target == finished ? endings : by_distance_).push_back(each);
      return false;
    };
    if (of.states() > 0) extend(way, list, SIZE_MAX);
    by_distance_.insert(by_distance_.end(), endings.begin(), endings.end());
    from_entry_ = reached_;
  }

  // Call before tours that want edges which earlier ones did not.
  void start_over() { next_start_ = 0; }

  [[nodiscard]] std::size_t cost_of(edge_id of) const { return costs_[of]; }

  // A route from the entry that keeps going to the nearest wanted edge, and tells `take` of each. An edge that ends the
  // kernel waits until no other is wanted. If none is, the route is the entry alone.
  template <class Wanted, class Take>
  route tour(Wanted wanted, Take take) {
    route way{entry_edge};
    while (next_start_ < by_distance_.size() && !wanted(by_distance_[next_start_])) ++next_start_;
    if (next_start_ == by_distance_.size()) return way;
    append(way, by_distance_[next_start_], from_entry_);
    take(way.back());
    while (graph_.edges[way.back()].target != finished && extend(way, wanted, longest_search)) take(way.back());
    return way;
  }

 private:
  // In states. An edge that is further off waits for a later tour.
  static constexpr std::size_t longest_search = 4096;

  struct arrival {
    std::size_t search = 0;  // The latest that reached this state.
    std::size_t cost = 0;
    edge_id by = entry_edge;
  };

  // Dijkstra's algorithm.
  template <class Wanted>
  bool extend(route& way, Wanted wanted, std::size_t most_states) {
    using entry = std::pair<std::size_t, state_id>;
    std::priority_queue<entry, std::vector<entry>, std::greater<>> nearest;
    const state_id start = graph_.edges[way.back()].target;
    reached_[start] = {++searches_, 0, entry_edge};
    edge_id ending = entry_edge;
    for (nearest.emplace(0, start); !nearest.empty() && most_states-- > 0;) {
      const auto [cost, state] = nearest.top();
      nearest.pop();
      if (cost > reached_[state].cost) continue;
      for (const edge_id next : {edge_from(state, 0), edge_from(state, 1)}) {
        const state_id target = graph_.edges[next].target;
        if (target == finished) {
          if (ending == entry_edge && wanted(next)) ending = next;
        } else if (wanted(next)) {
          return append(way, next, reached_);
        } else if (arrival& known = reached_[target]; known.search != searches_ || cost + costs_[next] < known.cost) {
          known = {searches_, cost + costs_[next], next};
          nearest.emplace(known.cost, target);
        }
      }
    }
    return append(way, ending, reached_);
  }

  // Adds the way that the search found to `last`, unless that is the entry.
  static bool append(route& way, edge_id last, const std::vector<arrival>& reached) {
    const auto old_size = static_cast<std::ptrdiff_t>(way.size());
    for (edge_id each = last; each != entry_edge; each = reached[source_of(each)].by) way.push_back(each);
    std::reverse(way.begin() + old_size, way.end());
    return last != entry_edge;
  }

  const graph& graph_;
  std::vector<std::size_t> costs_;
  std::vector<arrival> reached_;
  std::size_t searches_ = 0;
  std::vector<arrival> from_entry_;
  std::vector<edge_id> by_distance_;  // From the entry, those that end the kernel last.
  std::size_t next_start_ = 0;
};

}  // namespace amp::detail::trace
