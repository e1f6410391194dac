// Joins the states of an automaton that no sequence of decisions can tell apart (Hopcroft's algorithm).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "amp/trace/graph/graph.hpp"
#include "amp/trace/learn/observations.hpp"

namespace amp::detail::trace {

// A graph whose edges name their segments. Edges are numbered as a graph's are.
struct automaton {
  struct transition {
    segment_id segment = 0;
    state_id target = finished;
  };

  std::vector<transition> edges{1};
  std::vector<source_position> branches;

  [[nodiscard]] state_id states() const { return static_cast<state_id>(branches.size()); }

  state_id add_state(source_position where) {
    branches.push_back(where);
    edges.resize(1 + 2 * branches.size());
    return states() - 1;
  }
};

class minimiser {
 public:
  explicit minimiser(const automaton& of) : source_(of), incoming_(of.states()), memberships_(of.states()) {}

  // The states of the result are in the order in which a breadth-first search finds them.
  automaton run() && {
    std::map<std::pair<segment_id, segment_id>, std::size_t> by_segments;
    for (state_id state = 0; state < source_.states(); ++state) {
      const edge_id first = edge_from(state, 0);
      const auto [found, is_new] =
          by_segments.try_emplace({source_.edges[first].segment, source_.edges[first + 1].segment}, groups_.size());
      if (is_new) add_group();
      put(state, found->second);
      for (const edge_id each : {first, first + 1})
        if (source_.edges[each].target != finished) incoming_[source_.edges[each].target].push_back(each);
    }
    while (!splitters_.empty()) {
      const std::vector<state_id> targets = groups_[splitters_.back()].states;
      groups_[splitters_.back()].is_splitter = false;
      splitters_.pop_back();
      for (const unsigned decision : {0U, 1U}) split_by(targets, decision);
    }
    return quotient();
  }

 private:
  struct group {
    std::vector<state_id> states;
    std::vector<state_id> leaving;
    bool is_splitter = true;
  };

  struct membership {
    std::size_t group = 0;
    std::size_t index = 0;
  };

  void add_group() {
    splitters_.push_back(groups_.size());
    groups_.emplace_back();
  }

  void put(state_id state, std::size_t into) {
    memberships_[state] = {into, groups_[into].states.size()};
    groups_[into].states.push_back(state);
  }

  // Splits each group in two: the states from which `decision` leads into `targets`, and the rest.
  void split_by(const std::vector<state_id>& targets, unsigned decision) {
    std::vector<std::size_t> touched;
    for (const state_id target : targets) {
      for (const edge_id each : incoming_[target]) {
        if (decision_of(each) != decision) continue;
        const std::size_t from = memberships_[source_of(each)].group;
        if (groups_[from].leaving.empty()) touched.push_back(from);
        groups_[from].leaving.push_back(source_of(each));
      }
    }
    for (const std::size_t from : touched) {
      const std::vector<state_id> leaving = std::exchange(groups_[from].leaving, {});
      if (leaving.size() == groups_[from].states.size()) continue;
      add_group();
      std::vector<state_id>& staying = groups_[from].states;
      for (const state_id each : leaving) {
        memberships_[staying.back()].index = memberships_[each].index;
        staying[memberships_[each].index] = staying.back();
        staying.pop_back();
        put(each, groups_.size() - 1);
      }
      // Only the smaller half has to be used as a splitter, unless the whole group was still waiting to be used as one.
      if (groups_[from].is_splitter || staying.size() >= leaving.size()) continue;
      groups_.back().is_splitter = false;
      groups_[from].is_splitter = true;
      splitters_.back() = from;
    }
  }

  // The automaton that has one state for each group.
  [[nodiscard]] automaton quotient() const {
    automaton result;
    std::vector<state_id> numbers(groups_.size(), finished);
    std::vector<state_id> members;
    for (edge_id each = 0; each < result.edges.size(); ++each) {
      automaton::transition copied =
          source_.edges[each == entry_edge ? entry_edge : edge_from(members[source_of(each)], decision_of(each))];
      if (copied.target != finished) {
        state_id& number = numbers[memberships_[copied.target].group];
        if (number == finished) {
          number = result.add_state(source_.branches[copied.target]);
          members.push_back(copied.target);
        }
        copied.target = number;
      }
      result.edges[each] = copied;
    }
    return result;
  }

  const automaton& source_;
  std::vector<std::vector<edge_id>> incoming_;
  std::vector<membership> memberships_;
  std::vector<group> groups_;
  std::vector<std::size_t> splitters_;
};

}  // namespace amp::detail::trace
