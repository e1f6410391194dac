// Learns a kernel's control flow, as a graph. docs/learning.md describes the method.
//
// The learner first reads the kernel's frames, trusting that bytes which hold the unset pattern are no variable. If
// that does not explain what the kernel does, it tries again without that trust, and last from the kernel's behaviour
// alone.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "amp/trace/graph/parameters.hpp"
#include "amp/trace/learn/blind_learner.hpp"
#include "amp/trace/learn/explorer.hpp"
#include "amp/trace/learn/hidden_counters.hpp"
#include "amp/trace/learn/hidden_tallies.hpp"
#include "amp/trace/learn/pair_cover.hpp"
#include "amp/trace/learn/test_suite.hpp"
#include "amp/trace/replay/replay_plan.hpp"
#include "amp/trace/replay/value_cover.hpp"

namespace amp::detail::trace {

// What the frames have shown of a kernel with more paths than a relaunch can follow.
struct frame_findings {
  graph states;  // The states before those that behave alike were joined. Its edges have no events.
  replay_plan plan;
};

struct learned_kernel {
  graph flow;  // Its memories are numbered as the runner's are.
  verdict outcome = verdict::tested;
  std::optional<frame_findings> findings{};
  std::string doubt{};  // Unless empty, a warning that the kernel is less well tested than others.

  // The plan for comparing later launches with `served`. That may be `flow`, a more general graph, or the graph of an
  // earlier launch that no longer fits. The plan pairs each edge of `served` with each that was learned for the same
  // decisions, so following it finds any difference between the two.
  [[nodiscard]] std::optional<replay_plan> plan_for(const graph& served) const {
    if (auto plan = plan_by_paths(served)) return plan;
    const std::optional<graph> both = product_of(routes(findings ? findings->states : flow), routes(served));
    if (!both) return std::nullopt;
    replay_plan plan = findings ? findings->plan : replay_plan{pair_cover(routes(served)).paths()};
    cover_edges(*both, plan.paths);
    return plan;
  }
};

// Thrown when a loop's counter is found in bytes that were taken for litter.
struct litter_is_in_use {};

// Learns a kernel from its frames. The graph is then tested against the lambda, to find plain state that is not in the
// frames.
class frame_learner {
 public:
  frame_learner(runner& runs, std::size_t budget_divisor, bool trusts_unset)
      : runs_(runs), budget_divisor_(budget_divisor), trusts_unset_(trusts_unset), explorer_(runs, trusts_unset) {}

  learned_kernel learn() && {
    try {
      while (true)
        if (auto learned = attempt()) return std::move(*learned);
    } catch (const frames_are_inadequate&) {
      // The cause may be an element whose age keeps growing: that changes the events, and the frames do not show it.
      if (explorer_.seen.oldest_element < 2 || runs_.record.names.keys_by_branch) throw;
      throw needs_naming{{runs_.record.names.drop_conditions, true}};
    }
  }

 private:
  static constexpr std::size_t search_budget = 400'000;  // In events, for each search for hidden plain state.

  // Explores, builds a graph and tests it. If a test fails, this adds the failing path to the observations and gives
  // nothing.
  std::optional<learned_kernel> attempt() {
    runs_.watch(watching::for_learning);
    const automaton states = explorer_.close();
    joined_ = minimiser(states).run();
    learned_kernel learned{with_events(joined_)};
    refuse_endless_loops(learned.flow);

    runs_.watch(watching::nothing);
    const auto passes = [this](const path& tried) { return agrees(tried); };
    learned.outcome = test_suite(learned.flow, runs_, budget_divisor_, passes).run_briefly();
    if (learned.outcome != verdict::refuted) {
      if (plan_by_paths(learned.flow)) return learned;
      if (learned.outcome == verdict::tested) {
        look_for_hidden_counters(learned.flow);
        look_for_hidden_tallies(learned.flow);
      }
      frame_findings& found = learned.findings.emplace(frame_findings{without_events(states), {}});
      found.plan = value_cover(explorer_.seen, routes(found.states)).run();
      if (std::all_of(found.plan.paths.begin(), found.plan.paths.end(), passes)) return learned;
    }
    runs_.watch(watching::for_learning);
    if (!explorer_.add(failed_)) throw unrepeatable(runs_.record.latest);
    return std::nullopt;
  }

  void look_for_hidden_counters(const graph& flow) {
    if (flow.states() > most_states_for_cycles) return;
    const routes map(flow);
    const std::size_t end = runs_.events_run + search_budget / budget_divisor_;
    runs_.watch(watching::for_learning);
    for (const route& cycle : map.cycles()) {
      const hidden_counter found = hidden_counter_search(runs_, explorer_.seen.sites, map).look_in(cycle);
      if (found == hidden_counter::behind_pointer) throw too_many_plain_values(flow.branches[source_of(cycle.front())]);
      if (found == hidden_counter::in_litter && trusts_unset_) throw litter_is_in_use{};
      if (runs_.events_run > end) break;
    }
    runs_.watch(watching::nothing);
  }

  void look_for_hidden_tallies(const graph& flow) {
    const routes map(flow);
    hidden_tally_search search(runs_, explorer_.seen.sites, flow, map);
    const std::size_t end = runs_.events_run + search_budget / budget_divisor_;
    runs_.watch(watching::for_learning);
    for (const state_id last : last_copies(flow)) {
      if (search.finds_one_at(last)) throw too_many_plain_values(flow.branches[last]);
      if (runs_.events_run > end) break;
    }
    runs_.watch(watching::nothing);
  }

  static graph without_events(const automaton& of) {
    graph made;
    made.branches = of.branches;
    made.edges.resize(of.edges.size());
    for (edge_id each = 0; each < of.edges.size(); ++each) made.edges[each].target = of.edges[each].target;
    return made;
  }

  [[nodiscard]] graph with_events(const automaton& of) const {
    graph made = without_events(of);
    std::size_t events = 0;
    for (edge_id each = 0; each < of.edges.size(); ++each) {
      const known_segment& known = explorer_.seen.segments[of.edges[each].segment];
      if ((events += known.events.size()) > limits::unrolled_events)
        throw too_many_plain_values(explorer_.busiest_branch());
      made.edges[each].events = known.events;
      made.edges[each].parameters.assign(known.events.size(), literal);
      made.edges[each].rolled = known.rolled;
    }
    return made;
  }

  bool agrees(const path& script) {
    if (explorer_.visit_after(script) != no_visit) return true;
    edge_id expected = entry_edge;
    bool same = false;
    runs_.run(script, [&](std::size_t step, std::span<const event> events, source_position /*where*/) {
      if (step > 0) expected = edge_from(joined_.edges[expected].target, runs_.taken.back());
      same = explorer_.seen.segments[joined_.edges[expected].segment].is(events);
      if (!same) failed_ = runs_.taken;
      return same;
    });
    return same;
  }

  runner& runs_;
  std::size_t budget_divisor_;
  bool trusts_unset_;
  explorer explorer_;
  automaton joined_;
  path failed_;
};

inline learned_kernel learn_with(runner& runs, const kernel_call& call, naming names, std::size_t budget_divisor,
                                 bool reads_frames) {
  for (const bool trusts_unset : {true, false}) {
    if (!reads_frames) break;
    try {
      runs.start(call, names);
      return frame_learner(runs, budget_divisor, trusts_unset).learn();
    } catch (const litter_is_in_use&) {
      continue;
    } catch (const frames_are_inadequate&) {
      continue;
    } catch (const frames_are_too_many&) {
      break;
    } catch (const frames_are_elsewhere&) {
      reads_frames = false;
    }
  }
  runs.start(call, names);
  auto [flow, outcome] = blind_learner(runs, budget_divisor).learn();
  const bool is_doubtful = reads_frames && !plan_by_paths(flow);
  return {std::move(flow), outcome, {}, is_doubtful ? unaccounted_state(call.where) : ""};
}

// `budget_divisor` shrinks the budgets for testing the graph. It is 1 except in the library's own tests.
inline learned_kernel learn(runner& runs, const kernel_call& call, std::size_t budget_divisor, bool reads_frames) {
  for (naming names;;) {
    try {
      learned_kernel learned = learn_with(runs, call, names, budget_divisor, reads_frames && can_read_frames);
      for (memory_id id = 0; id < runs.record.memories.size(); ++id)
        learned.flow.memories.push_back(runs.record.memories[id].shape);
      learned.flow.formats = runs.record.formats;
      learned.flow.names = names;
      make_layouts_parameters(learned.flow);
      return learned;
    } catch (const needs_naming& wanted) {
      if (wanted.names == names) throw unrepeatable(runs.record.latest);
      names = wanted.names;
    }
  }
}

}  // namespace amp::detail::trace
