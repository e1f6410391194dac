// Checks on each launch that the lambda still follows a known graph, and reads its parameters' values as it does.
//
// Captures look like literals, and arrive by reference, through `this` and from globals as well as in the closure, so
// nothing short of running the lambda can tell what they are now.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "amp/trace/pair_cover.hpp"
#include "amp/trace/parameters.hpp"
#include "amp/trace/roll.hpp"
#include "amp/trace/runner.hpp"

namespace amp::detail::trace {

struct replay_plan {
  std::vector<path> paths;
  bool complete = false;  // These are all the paths there are, so a launch that follows them is proved.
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

inline replay_plan plan_replay(const graph& of, bool is_fixed) {
  constexpr std::size_t most_paths = 64;
  const routes map(of);
  if (is_fixed && entry_binds_all(of)) {
    route shortest{entry_edge};
    map.finish(shortest);
    replay_plan plan{{path{}}, false};
    append_decisions(plan.paths[0], shortest);
    return plan;
  }
  if (auto every = map.all_paths(most_paths)) return {std::move(*every), true};
  return {pair_cover(map).paths(), false};
}

class replayer {
 public:
  std::vector<std::uint64_t> arguments;  // For each parameter of the graph.
  memory_pairing memories;               // From the graph's to the runner's.
  source_position mismatch;              // Near where the lambda last left a graph.

  bool follows(runner& runs, const kernel_call& call, const graph& known, const replay_plan& plan) {
    runs.start(call, known.names);
    mismatch = {};
    arguments.resize(known.parameters.size());
    seen_.assign(known.parameters.size(), 0);
    memories.reset(known.memories.size());
    try {
      for (const path& each : plan.paths)
        if (!follows(runs, known, each)) return false;
    } catch (const needs_naming&) {
      return false;
    }
    return true;
  }

 private:
  bool follows(runner& runs, const graph& known, const path& script) {
    const edge* expected = &known.edges[entry_edge];
    bool completed = false;
    runs.run(script, [&](std::size_t step, std::span<const event> events, source_position where) {
      if (step > 0) expected = &known.edges[edge_from(expected->target, script[step - 1])];
      if (expected->rolled && roll(events, runs.record, rolled_)) events = rolled_;
      if (!matches(known, *expected, events, runs.record.memories)) {
        mismatch = first_difference(expected->events, events, where);
        return false;
      }
      completed = step == script.size();
      return !completed;
    });
    return completed;
  }

  bool matches(const graph& known, const edge& expected, std::span<const event> events, const memory_table& used) {
    if (events.size() != expected.events.size()) return false;
    for (std::size_t at = 0; at < events.size(); ++at) {
      const event& ours = expected.events[at];
      const event& theirs = events[at];
      const std::int32_t parameter = expected.parameters[at];
      if (parameter == literal && !names_memory(ours)) {
        if (ours != theirs) return false;
        continue;
      }
      if (!alike(ours, theirs)) return false;
      if (names_memory(ours) && (known.memories[ours.immediate] != used[theirs.immediate].shape ||
                                 !memories.pair(ours.immediate, theirs.immediate)))
        return false;
      if (parameter == literal ? ours.bits != theirs.bits : !supply(static_cast<std::size_t>(parameter), theirs.bits))
        return false;
    }
    return true;
  }

  // The first line known from where the shapes of two segments part.
  static source_position first_difference(std::span<const event> ours, std::span<const event> theirs,
                                          source_position end) {
    const auto parted = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end(), alike).second;
    const auto placed =
        std::find_if(parted, theirs.end(), [](const event& each) { return position_of(each).file != nullptr; });
    return placed != theirs.end() ? position_of(*placed) : end;
  }

  bool supply(std::size_t parameter, std::uint64_t bits) {
    if (seen_[parameter] != 0) return arguments[parameter] == bits;
    seen_[parameter] = 1;
    arguments[parameter] = bits;
    return true;
  }

  std::vector<std::uint8_t> seen_;
  segment rolled_;
};

}  // namespace amp::detail::trace
