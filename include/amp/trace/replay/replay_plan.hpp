// Chooses the paths along which each later launch is compared with a known graph.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "amp/trace/graph/routes.hpp"
#include "amp/trace/replay/frame_checks.hpp"
#include "amp/trace/replay/tours.hpp"

namespace amp::detail::trace {

struct replay_plan {
  std::vector<path> paths;
  bool complete = false;      // These are all the paths there are, so a launch that follows them is proved.
  bool has_all_rows = false;  // The paths meet every combination of plain values that learning met.
  frame_checks checks{};
  std::vector<std::vector<std::uint32_t>> variable_events{};  // For each edge, those that need not match byte for byte.

  void find_variable_events(const graph& of) {
    variable_events.clear();
    for (const edge& each : of.edges) {
      std::vector<std::uint32_t>& found = variable_events.emplace_back();
      for (std::uint32_t at = 0; at < each.events.size(); ++at)
        if (each.parameters[at] != literal || names_memory(each.events[at])) found.push_back(at);
    }
  }
};

// A plan that needs no look at the frames: every path, if there are few.
inline std::optional<replay_plan> plan_by_paths(const graph& of) {
  constexpr std::size_t most_paths = 64;
  if (auto every = routes(of).all_paths(most_paths)) return replay_plan{std::move(*every), true};
  return std::nullopt;
}

// Adds paths until every edge is on one.
inline void cover_edges(const graph& of, std::vector<path>& paths) {
  const routes map(of);
  tour_planner tours(of, std::vector<std::size_t>(map.edges(), 1));
  std::vector<bool> covered(map.edges());
  for (const path& script : paths) {
    edge_id at = entry_edge;
    for (auto next = script.begin(); next != script.end() && map.target(at) != finished; ++next)
      covered[at = edge_from(map.target(at), *next)] = true;
  }
  while (true) {
    route way = tours.tour([&](edge_id each) { return !covered[each]; }, [&](edge_id each) { covered[each] = true; });
    if (way.size() == 1) return;
    map.finish(way);
    append_decisions(paths.emplace_back(), way);
  }
}

// The pairs of states that one sequence of decisions reaches in two graphs; nothing if they end at different times.
inline std::optional<graph> product_of(const routes& ours, const routes& theirs) {
  graph both;
  both.edges.resize(1);
  std::map<std::pair<state_id, state_id>, state_id> numbers;
  std::vector<std::pair<state_id, state_id>> pairs;
  for (edge_id each = 0; each < both.edges.size(); ++each) {
    const auto target = [&](const routes& of, state_id from) {
      return of.target(each == entry_edge ? entry_edge : edge_from(from, decision_of(each)));
    };
    const auto from = each == entry_edge ? std::pair<state_id, state_id>() : pairs[source_of(each)];
    const std::pair to{target(ours, from.first), target(theirs, from.second)};
    if ((to.first == finished) != (to.second == finished)) return std::nullopt;
    if (to.first == finished) continue;
    const auto [found, is_new] = numbers.try_emplace(to, both.states());
    if (is_new) {
      pairs.push_back(to);
      both.add_state({});
    }
    both.edges[each].target = found->second;
  }
  return both;
}

}  // namespace amp::detail::trace
