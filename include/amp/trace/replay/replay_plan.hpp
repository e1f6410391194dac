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
  bool complete = false;  // These are all the paths there are, so a launch that follows them is proved.
  frame_checks checks{};
  std::vector<std::vector<std::uint32_t>> variable_events{};  // For each edge, those that need not match byte for byte.

  void find_variable_events(const graph& of) {
    for (const edge& each : of.edges) {
      std::vector<std::uint32_t>& found = variable_events.emplace_back();
      for (std::uint32_t at = 0; at < each.events.size(); ++at)
        if (each.parameters[at] != literal || names_memory(each.events[at])) found.push_back(at);
    }
  }
};

// Whether the events before the first branch give every parameter and name every memory but the tile's.
inline bool entry_binds_all(const graph& of) {
  std::vector<bool> is_named(of.memories.size());
  for (const event& each : of.edges[entry_edge].events)
    if (names_memory(each)) is_named[each.immediate] = true;
  const auto is_bound = [&](const event& each) {
    return !names_memory(each) || is_named[each.immediate] ||
           of.memories[each.immediate].space == ir::address_space::tile;
  };
  for (edge_id later = entry_edge + 1; later < of.edges.size(); ++later) {
    const edge& each = of.edges[later];
    const auto is_literal = [](std::int32_t parameter) { return parameter == literal; };
    if (!std::all_of(each.parameters.begin(), each.parameters.end(), is_literal)) return false;
    if (!std::all_of(each.events.begin(), each.events.end(), is_bound)) return false;
  }
  return true;
}

// A plan that needs no look at the frames: every path if there are few, or one path of a fixed kernel.
inline std::optional<replay_plan> plan_by_paths(const graph& of, bool is_fixed) {
  constexpr std::size_t most_paths = 64;
  const routes map(of);
  if (is_fixed && entry_binds_all(of)) {
    route shortest{entry_edge};
    map.finish(shortest);
    replay_plan plan{{path{}}};
    append_decisions(plan.paths[0], shortest);
    return plan;
  }
  if (auto every = map.all_paths(most_paths)) return replay_plan{std::move(*every), true};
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
