// Checks on each launch that the lambda still follows a known graph, and reads its parameters' values as it does.
//
// Captures look like literals, and arrive by reference, through `this` and from globals as well as in the closure, so
// nothing short of running the lambda can tell what they are now.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "amp/trace/graph/parameters.hpp"
#include "amp/trace/graph/roll.hpp"
#include "amp/trace/graph/roll_turns.hpp"
#include "amp/trace/learn/runner.hpp"
#include "amp/trace/replay/replay_plan.hpp"

namespace amp::detail::trace {

class replayer {
 public:
  std::vector<std::uint64_t> arguments;  // For each parameter of the graph.
  memory_pairing memories;               // From the graph's to the runner's.
  source_position mismatch;              // Near where the lambda last left a graph.

  // The events matched the graph, but plain values that used to be equal no longer are.
  bool frames_differ = false;

  // Whether the lambda records the graph's events along every path of the plan. If so, `arguments` and `memories` are
  // set.
  bool follows(runner& runs, const kernel_call& call, const graph& known, const replay_plan& plan) {
    // The frames can differ by chance, as when the tracer allocates during a run and a heap address changes. That
    // seldom happens twice in a row, so such a failure gets a second try.
    return follows_once(runs, call, known, plan, nullptr) ||
           (frames_differ && follows_once(runs, call, known, plan, nullptr));
  }

  // The same, for the launch that the plan was made from. The captures are the same, so a frame check that fails has
  // met litter, and is calibrated to ignore it. Calibrating leaves litter of its own, unlike a later launch's, so this
  // goes on until a whole replay has needed none.
  bool first_follows(runner& runs, const kernel_call& call, const graph& known, replay_plan& plan) {
    plan.find_variable_events(known);
    for (int round = 0; round < most_calibrations; ++round) {
      has_calibrated_ = false;
      if (!follows_once(runs, call, known, plan, &plan.checks)) return false;
      if (!has_calibrated_) break;
    }
    return true;
  }

  // Turns the arguments and memories of a learned graph into those of the graph that was rolled from it.
  void supply(const rolled_inputs& inputs, memory_table& used) {
    const auto value_of = [&](const value_source& of) {
      return of.parameter == literal ? of.bits : learned_arguments_[static_cast<std::size_t>(of.parameter)];
    };
    learned_arguments_.swap(arguments);
    arguments.clear();
    for (const value_source& each : inputs.parameters) arguments.push_back(value_of(each));
    for (const turn_table& each : inputs.tables) {
      table_.clear();
      for (const value_source& entry : each.entries) append_value(table_, each.type, value_of(entry));
      memories.append(used.of_variable({ir::address_space::constant}, {}, table_, [](memory_id) { return false; }));
    }
  }

  // What `arguments` were before `supply`.
  [[nodiscard]] const std::vector<std::uint64_t>& learned_arguments() const { return learned_arguments_; }

 private:
  static constexpr int most_calibrations = 6;

  // Not inlined, so that the first launch and later ones run the same code, and leave the same litter.
  // `calibrated` is the plan's checks if failing ones are to be calibrated, and otherwise null.
  AMP_DETAIL_NOINLINE bool follows_once(runner& runs, const kernel_call& call, const graph& known,
                                        const replay_plan& plan, frame_checks* calibrated) {
    runs.start(call, known.names);
    mismatch = {};
    frames_differ = false;
    arguments.resize(known.parameters.size());
    seen_.assign(known.parameters.size(), 0);
    memories.reset(known.memories.size());
    rolled_hashes_.assign(known.edges.size(), 0);
    checker_.start(plan.checks);
    try {
      for (std::size_t each = 0; each < plan.paths.size(); ++each) {
        std::span<const frame_checks::of_visit> visits;
        if (each < plan.checks.paths.size()) visits = plan.checks.paths[each];
        runs.watch(visits.empty() ? watching::nothing : watching::for_checking, 8 * plan.checks.deepest_words);
        if (!follows(runs, known, plan, plan.paths[each], visits, calibrated)) return false;
      }
    } catch (const needs_naming&) {
      return false;
    }
    return true;
  }

  bool passes(const frame_checks& checks, const frame_checks::of_visit& at, const frames& now,
              frame_checks* calibrated) {
    if (checker_.passes(checks, at, now)) return true;
    if (calibrated == nullptr) return false;
    checker_.calibrate(*calibrated, at, now);
    has_calibrated_ = true;
    return true;
  }

  bool follows(runner& runs, const graph& known, const replay_plan& plan, const path& script,
               std::span<const frame_checks::of_visit> visits, frame_checks* calibrated) {
    edge_id at = entry_edge;
    bool completed = false;
    runs.run(script, [&](std::size_t step, std::span<const event> events, source_position where) {
      if (step > 0) at = edge_from(known.edges[at].target, script[step - 1]);
      const edge& expected = known.edges[at];
      // Rolling is slow, and many paths may pass one edge. So events whose hash has already matched this edge are not
      // rolled again.
      const std::uint64_t hash = expected.rolled ? known_segment::hash_of(events) | 1 : 0;
      const bool has_matched = expected.rolled && std::exchange(rolled_hashes_[at], hash) == hash;
      if (expected.rolled && !has_matched && roll(events, runs.record, rolled_)) events = rolled_;
      if (!has_matched && !matches(known, expected, plan.variable_events[at], events, runs.record.memories)) {
        mismatch = first_difference(expected.events, events, where);
        return false;
      }
      if (!visits.empty() && visits.front().step == step) {
        frames_differ = !passes(plan.checks, visits.front(), runs.record.waiting, calibrated);
        if (frames_differ) return false;
        visits = visits.subspan(1);
      }
      completed = step == script.size();
      return !completed;
    });
    return completed;
  }

  bool matches(const graph& known, const edge& expected, const std::vector<std::uint32_t>& variable,
               std::span<const event> events, const memory_table& used) {
    if (events.size() != expected.events.size()) return false;
    std::size_t compared = 0;
    const auto same_until = [&](std::size_t end) {
      return std::memcmp(expected.events.data() + compared, events.data() + compared,
                         (end - compared) * sizeof(event)) == 0;
    };
    for (const std::uint32_t at : variable) {
      if (!same_until(at)) return false;
      compared = at + std::size_t{1};
      const event& ours = expected.events[at];
      const event& theirs = events[at];
      const std::int32_t parameter = expected.parameters[at];
      if (!alike(ours, theirs)) return false;
      if (names_memory(ours) && (known.memories[ours.immediate] != used[theirs.immediate].shape ||
                                 !memories.pair(ours.immediate, theirs.immediate)))
        return false;
      if (parameter == literal ? ours.bits != theirs.bits : !supply(static_cast<std::size_t>(parameter), theirs.bits))
        return false;
    }
    return same_until(events.size());
  }

  // The first source position that is known at or after the point where two segments differ in shape.
  static source_position first_difference(std::span<const event> ours, std::span<const event> theirs,
                                          source_position end) {
    const auto parted = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end(), alike).second;
    const auto with_position =
        std::find_if(parted, theirs.end(), [](const event& each) { return position_of(each).file != nullptr; });
    return with_position != theirs.end() ? position_of(*with_position) : end;
  }

  bool supply(std::size_t parameter, std::uint64_t bits) {
    if (seen_[parameter] != 0) return arguments[parameter] == bits;
    seen_[parameter] = 1;
    arguments[parameter] = bits;
    return true;
  }

  std::vector<std::uint8_t> seen_;
  segment rolled_;
  std::vector<std::uint64_t> rolled_hashes_;  // For each rolled edge, of the events that last matched it.
  frame_checker checker_;
  bool has_calibrated_ = false;
  std::vector<std::uint64_t> learned_arguments_;
  std::vector<std::byte> table_;
};

}  // namespace amp::detail::trace
