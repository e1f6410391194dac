// Learns a kernel's control flow from its behaviour alone, as an automaton is learned from queries. This is used where
// the frames cannot be read or do not tell the states apart. A plain variable whose effect no test reaches goes unseen.
//
// A state is known by a prefix of decisions that reaches it. A discrimination tree (Kearns and Vazirani) tells states
// apart by the events that follow given suffixes, and each path on which the graph and the lambda disagree yields one
// more suffix (Rivest and Schapire).
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "amp/trace/graph/roll.hpp"
#include "amp/trace/learn/runner.hpp"
#include "amp/trace/learn/test_suite.hpp"
#include "amp/trace/record/refusal.hpp"

namespace amp::detail::trace {

class blind_learner {
 public:
  blind_learner(runner& runs, std::size_t budget_divisor) : runs_(runs), budget_divisor_(budget_divisor) {}

  std::pair<graph, verdict> learn() && {
    graph_.edges.resize(1);
    verdict outcome = verdict::refuted;
    while (outcome == verdict::refuted) {
      while (raw_.size() < graph_.edges.size()) explore(static_cast<edge_id>(raw_.size()));
      const auto agrees = [this](const path& tried) { return survives(tried); };
      const std::vector<path> earlier = counterexamples_;
      if (std::all_of(earlier.begin(), earlier.end(), agrees))
        outcome = test_suite(graph_, runs_, budget_divisor_, agrees).run();
      if (outcome == verdict::refuted) refine(failed_);
    }
    refuse_endless_loops(graph_);
    return {std::move(graph_), outcome};
  }

 private:
  using node_id = std::size_t;

  // A leaf has a state; an inner node has suffixes, and a child for each hash of what follows them.
  struct node {
    std::vector<path> suffixes;
    std::map<std::uint64_t, node_id> children{};
    state_id state = finished;
  };

  struct known_state {
    path prefix;
    node_id leaf;
  };

  // An edge as it was recorded, before any rolling.
  struct raw_edge {
    std::size_t events = 0;
    std::uint64_t hash = 0;
    source_position branch;
  };

  struct branch_copies {
    std::size_t count = 0;
    std::uint32_t most_live = 0;
    std::size_t growths = 0;  // How often a copy had more live values than all before it.
  };

  static std::uint64_t hash_of(std::uint64_t hash, std::span<const event> events) {
    for (const event& each : events) hash = mix(hash, each);
    return hash;
  }

  static path joined(path front, std::span<const std::uint8_t> back) {
    front.insert(front.end(), back.begin(), back.end());
    return front;
  }

  [[nodiscard]] path prefix_of(edge_id of) const {
    if (of == entry_edge) return {};
    path prefix = states_[source_of(of)].prefix;
    prefix.push_back(decision_of(of));
    return prefix;
  }

  template <class Observe>
  void run(const path& script, Observe observe) {
    if (runs_.events_run > limits::learning_events) throw too_slow_to_learn(most_copied());
    runs_.run(script, observe);
  }

  // Records the next edge, and finds or makes the state that it leads to.
  void explore(edge_id explored) {
    const path prefix = prefix_of(explored);
    edge found;
    raw_edge raw;
    run(prefix, [&](std::size_t step, std::span<const event> events, source_position where) {
      if (step < prefix.size()) return true;
      found.rolled = roll(events, runs_.record, found.events);
      if (!found.rolled) found.events.assign(events.begin(), events.end());
      raw = {events.size(), found.rolled ? hash_of(0, events) : 0, where};
      return false;
    });
    if (found.events.empty()) throw unrepeatable(runs_.record.latest);
    kernel_events_ += found.events.size();
    if (kernel_events_ > limits::kernel_events) refuse_size(found.events, raw.branch);
    for (const event& each : found.events)
      if (each.kind == event_kind::recall) oldest_element_ = std::max(oldest_element_, each.extra);
    if (oldest_element_ > suspicious_age && !runs_.record.names.keys_by_branch && graph_.states() > suspicious_age)
      throw needs_naming{{runs_.record.names.drop_conditions, true}};
    found.parameters.assign(found.events.size(), literal);
    raw_.push_back(raw);
    graph_.edges[explored] = std::move(found);
    if (graph_.edges[explored].events.back().kind == event_kind::branch) classify(explored, 0);
  }

  // A hash of the events that the lambda records along each of `suffixes`, after `prefix`.
  std::uint64_t signature(const path& prefix, const std::vector<path>& suffixes) {
    std::uint64_t hash = 0;
    for (const path& suffix : suffixes)
      run(joined(prefix, suffix), [&](std::size_t step, std::span<const event> events, source_position /*where*/) {
        if (step >= prefix.size()) hash = hash_of(hash, step == prefix.size() ? events.last(1) : events);
        return step < prefix.size() + suffix.size();
      });
    return hash;
  }

  // Sets an edge's target by going down the discrimination tree from the node `at`. A new leaf is a new state.
  void classify(edge_id into, node_id at) {
    const path prefix = prefix_of(into);
    while (!tree_[at].suffixes.empty()) {
      const std::uint64_t hash = signature(prefix, tree_[at].suffixes);
      const auto [child, is_new] = tree_[at].children.try_emplace(hash, tree_.size());
      at = child->second;
      if (is_new) add_state(prefix, raw_[into].branch, graph_.edges[into].events.back().extra);
    }
    graph_.edges[into].target = tree_[at].state;
  }

  void add_state(const path& prefix, source_position where, std::uint32_t live) {
    branch_copies& copies = copies_[where];
    if (live > copies.most_live) ++copies.growths;
    copies.most_live = std::max(copies.most_live, live);
    if (++copies.count > limits::copies_of_a_branch || copies.growths > limits::nesting)
      throw copies.growths > 5 ? runaway_recursion(where) : runaway_variable(where);
    if (graph_.states() >= limits::branches) throw too_many_branches(most_copied());
    states_.push_back({prefix, tree_.size()});
    tree_.push_back({.suffixes = {}, .state = graph_.add_state(where)});
  }

  [[nodiscard]] source_position most_copied() const {
    const auto most = std::max_element(copies_.begin(), copies_.end(),
                                       [](const auto& a, const auto& b) { return a.second.count < b.second.count; });
    return most == copies_.end() ? runs_.launch_position() : most->first;
  }

  [[noreturn]] void refuse_size(const segment& latest, source_position where) const {
    if (latest.size() < limits::kernel_events / 8 && graph_.states() > suspicious_age)
      throw too_slow_to_learn(most_copied());
    throw too_many_operations(commonest_position(latest, where));
  }

  // Runs `script` and compares what follows its first `skipped` decisions with the graph, from the edge `expected`.
  // Gives the number of decisions made before the first segment that differs.
  std::optional<std::size_t> disagreement(const path& script, std::size_t skipped, edge_id expected, bool to_the_end) {
    std::optional<std::size_t> found = skipped;
    run(script, [&](std::size_t step, std::span<const event> events, source_position /*where*/) {
      if (step < skipped) return true;
      if (step > skipped) expected = edge_from(graph_.edges[expected].target, runs_.taken.back());
      const edge& known = graph_.edges[expected];
      const bool same = known.rolled
                            ? events.size() == raw_[expected].events && hash_of(0, events) == raw_[expected].hash
                            : same_events(events, known.events);
      found = same ? std::nullopt : std::optional(step);
      return same && (to_the_end || step < script.size());
    });
    return found;
  }

  bool survives(const path& tried) {
    const std::optional<std::size_t> step = disagreement(tried, 0, entry_edge, true);
    if (step) failed_.assign(runs_.taken.begin(), runs_.taken.begin() + static_cast<std::ptrdiff_t>(*step));
    return !step;
  }

  // Splits a state, given a path on which the graph and the lambda disagree. At any step, the decisions so far can be
  // swapped for the prefix of the state that the graph says they reach. A binary search finds the step at which that
  // swap first makes the disagreement vanish. The edge taken there does not really lead to that state, and the rest of
  // the path is a suffix that tells the two apart.
  void refine(const path& failed) {
    route edges{entry_edge};
    std::vector<std::size_t> visits(graph_.states());
    for (const std::uint8_t decision : failed) {
      const state_id state = graph_.edges[edges.back()].target;
      if (++visits[state] > limits::copies_of_a_branch) throw runaway_variable(graph_.branches[state]);
      edges.push_back(edge_from(state, decision));
    }
    const auto rest = [&](std::size_t from) { return std::span(failed).subspan(from); };
    std::size_t shown = 0;
    std::size_t hidden = failed.size();
    while (hidden - shown > 1) {
      const std::size_t middle = std::midpoint(shown, hidden);
      const path prefix = prefix_of(edges[middle]);
      (disagreement(joined(prefix, rest(middle)), prefix.size(), edges[middle], false) ? shown : hidden) = middle;
    }
    const state_id before = graph_.states();
    if (!failed.empty()) split(graph_.edges[edges[shown]].target, joined({}, rest(shown)));
    if (graph_.states() == before) throw unrepeatable(raw_[edges.back()].branch);
    if (std::find(counterexamples_.begin(), counterexamples_.end(), failed) == counterexamples_.end())
      counterexamples_.push_back(failed);
  }

  void split(state_id state, const path& suffix) {
    const node_id inner = std::exchange(states_[state].leaf, tree_.size());
    tree_.push_back({.suffixes = {}, .state = state});
    tree_[inner] = {{suffix}, {{signature(states_[state].prefix, {suffix}), states_[state].leaf}}};
    for (edge_id each = 0; each < raw_.size(); ++each)
      if (graph_.edges[each].target == state) classify(each, inner);
  }

  // If an element is older than this, in a graph with more states than this, its age is probably growing without end.
  static constexpr std::uint32_t suspicious_age = 24;

  runner& runs_;
  std::size_t budget_divisor_;
  graph graph_;
  std::vector<raw_edge> raw_;  // One for each edge explored so far.
  std::vector<known_state> states_;
  std::vector<node> tree_{{{{1, 0, 1, 1, 0, 0, 1, 0}, {0, 1, 0, 0, 1, 1, 0, 1}}}};
  std::vector<path> counterexamples_;
  path failed_;
  std::map<source_position, branch_copies, position_order> copies_;
  std::size_t kernel_events_ = 0;
  std::uint32_t oldest_element_ = 0;
};

}  // namespace amp::detail::trace
