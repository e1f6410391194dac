// Rolls the turns of a long plain loop that has device branches in it back into a loop.
//
//     if (x < 0) f(0);                     k = 0;
//     if (x < 1) f(2);        becomes      do { if (x < k) f(2 * k); } while (++k < 99);
//     ...                                  if (x < 99) f(198);
//     if (x < 99) f(198);
//
// Every turn has been learned, so this guesses nothing: turn k of the loop has the same events as turn k of the graph.
// A host value that steps evenly is computed from the counter, and any other is read from a table. The last turn stays
// as it is, since its edges run on into what follows the loop.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "amp/trace/graph/roll.hpp"
#include "amp/trace/graph/turn_finder.hpp"
#include "amp/trace/record/refusal.hpp"

namespace amp::detail::trace {

// Where a value comes from: a parameter of the graph that was learned, or else these bits.
struct value_source {
  std::int32_t parameter = literal;
  std::uint64_t bits = 0;

  friend auto operator<=>(const value_source&, const value_source&) = default;
};

struct turn_table {
  ir::scalar type = ir::scalar::int32;
  std::vector<value_source> entries;

  friend bool operator==(const turn_table&, const turn_table&) = default;
};

// A launch is compared with the learned graph, but runs the rolled one. This says how to get the rolled graph's
// arguments and tables from the learned graph's arguments.
struct rolled_inputs {
  std::vector<value_source> parameters;
  std::vector<turn_table> tables;  // These memories come after those of the learned graph.
};

struct rolled_graph {
  graph flow;
  rolled_inputs inputs;
};

class turn_roller {
 public:
  explicit turn_roller(const graph& learned) : learned_(learned) {}

  // Nothing if there is no such loop.
  std::optional<rolled_graph> run() && {
    if (learned_.states() < few_turns) return std::nullopt;
    flow_ = learned_;
    for (const edge& each : flow_.edges) effort_ += static_cast<std::ptrdiff_t>(8 * each.events.size());
    while (roll_some()) flow_ = reachable_part(std::move(flow_));
    if (counts_.empty()) return std::nullopt;
    number_parameters();
    return rolled_graph{std::move(flow_), std::move(inputs_)};
  }

 private:
  using link = alike_turns::link;

  static constexpr std::size_t few_turns = 8;
  static constexpr std::size_t most_copies_in_a_turn = 64;  // Of the branch that a turn starts at.
  static constexpr ir::scalar int32 = ir::scalar::int32;

  // Short loops stay unrolled, which is faster, unless their turns have many branches. The last turn counts too.
  static bool is_worth_rolling(const alike_turns& loop) {
    const std::size_t turns = loop.states.size() + 1;
    return turns >= roller::many_turns || (turns >= few_turns && turns * loop.states[0].size() >= 256);
  }

  // One pass over the graph; gives whether it rolled a loop. A loop inside or around one that it has rolled is left for
  // the next pass.
  bool roll_some() {
    const state_id states = flow_.states();
    std::map<source_position, std::vector<state_id>, position_order> copies;
    for (state_id each = 0; each < states; ++each) copies[flow_.branches[each]].push_back(each);
    std::vector<bool> is_rolled(states);
    for (state_id first = 0; first < states && effort_ > 0; ++first) {
      const std::vector<state_id>& all = copies[flow_.branches[first]];
      const auto later = std::upper_bound(all.begin(), all.end(), first);
      const auto tries = std::min(most_copies_in_a_turn, static_cast<std::size_t>(all.end() - later) / (few_turns - 1));
      for (std::size_t each = 0; each < tries && !is_rolled[first]; ++each) {
        const auto loop = turn_finder(flow_, effort_).from(first, later[static_cast<std::ptrdiff_t>(each)]);
        if (!loop || !is_worth_rolling(*loop) || has_rolled_state(*loop, is_rolled)) continue;
        roll(*loop);
        for (const std::vector<state_id>& turn : loop->states)
          for (const state_id member : turn) is_rolled[member] = true;
      }
    }
    return flow_.states() > states;
  }

  static bool has_rolled_state(const alike_turns& loop, const std::vector<bool>& is_rolled) {
    const auto was_rolled = [&](state_id each) { return each >= is_rolled.size() || is_rolled[each]; };
    return std::any_of(loop.states.begin(), loop.states.end(), [&](const std::vector<state_id>& turn) {
      return std::any_of(turn.begin(), turn.end(), was_rolled);
    });
  }

  // Adds a copy of one turn and a state that tests the counter, and leads every way into the first turn there instead.
  void roll(const alike_turns& loop) {
    const std::vector<state_id>& model = loop.states.front();
    // The counter's register is named by the size of a turn. Nested loops differ in size, and so get different
    // registers, while copies of one loop share one.
    counter_ = mix(hash_seed, model.size());
    const state_id start = flow_.states();
    for (const state_id each : model) flow_.add_state(flow_.branches[each]);
    const state_id latch = flow_.add_state(flow_.branches[model[0]]);
    for (std::size_t at = 0; at < loop.links.size(); ++at) {
      edge made = rolled_edge(loop, at);
      const link to = loop.links[at];
      if (to.is == link::kind::within) {
        made.target = start + to.to;
      } else if (to.is == link::kind::outside) {
        made.target = to.to;
      } else {
        made.target = latch;
        const event first_branch = count_turn(made, loop.states.size());
        flow_.edges[edge_from(latch, 0)] = {{first_branch}, {literal}, loop.after};
        flow_.edges[edge_from(latch, 1)] = {{first_branch}, {literal}, start};
      }
      flow_.edges[edge_from(start + static_cast<state_id>(at / 2), at % 2)] = std::move(made);
    }
    for (edge& each : flow_.edges)
      if (each.target == model[0]) enter_loop(each, start);
    effort_ -= static_cast<std::ptrdiff_t>(flow_.edges.size() / 8);
    counts_.insert(loop.states.size());
  }

  static void add(edge& to, const event& what, std::int32_t parameter = literal) {
    to.events.push_back(what);
    to.parameters.push_back(parameter);
  }

  static event take_last(edge& of) {
    const event last = of.events.back();
    of.events.pop_back();
    of.parameters.pop_back();
    return last;
  }

  static event number(std::uint64_t bits, ir::scalar type = int32) {
    return {.kind = event_kind::constant, .type = type, .bits = bits};
  }

  [[nodiscard]] event counter() const { return {.kind = event_kind::recall, .type = int32, .bits = counter_}; }

  [[nodiscard]] event new_counter(int at) const {
    return {
        .kind = event_kind::keep, .type = int32, .slots = {static_cast<slot>(at), no_slot, no_slot}, .bits = counter_};
  }

  void enter_loop(edge& into, state_id start) const {
    const event branch = take_last(into);
    add(into, number(0));
    add(into, new_counter(static_cast<int>(branch.extra) + 1));
    add(into, branch);
    into.target = start;
  }

  // Ends an edge with `++counter < turns` in place of the next turn's first branch, whose condition stays alive.
  event count_turn(edge& back, std::size_t turns) const {
    const event branch = take_last(back);
    const int live = static_cast<int>(branch.extra) + 1;
    for (const event& each :
         {counter(), number(1), on_newest(ir::operation::add, int32, int32, 2, live + 2), new_counter(live), counter(),
          number(turns), on_newest(ir::operation::less, ir::scalar::boolean, int32, 2, live + 2)})
      add(back, each);
    add(back, {.kind = event_kind::branch,
               .slots = {static_cast<slot>(live), no_slot, no_slot},
               .extra = static_cast<std::uint32_t>(live)});
    return branch;
  }

  edge rolled_edge(const alike_turns& loop, std::size_t which) {
    std::vector<const edge*> turns;
    turns.reserve(loop.states.size());
    for (const std::vector<state_id>& each : loop.states)
      turns.push_back(&flow_.edges[edge_from(each[which / 2], which % 2)]);
    edge made;
    int live = live_before(turns[0]->events);
    for (std::size_t at = 0; at < turns[0]->events.size(); ++at) {
      const event& first = turns[0]->events[at];
      if (is_host_value(first)) {
        add_host_value(made, turns, at, live);
      } else {
        add(made, first);
      }
      live += live_change(first);
    }
    return made;
  }

  void add_host_value(edge& to, const std::vector<const edge*>& turns, std::size_t at, int live) {
    const event& first = turns[0]->events[at];
    turn_table values{first.type, {}};
    bool is_even = true;
    for (const edge* each : turns) {
      const std::int32_t parameter = each->parameters[at];
      is_even = is_even && parameter == literal &&
                (values.entries.empty() ||
                 roller::steps_evenly(first, turns[1]->events[at], each->events[at], values.entries.size()));
      values.entries.push_back({parameter, parameter == literal ? each->events[at].bits : 0});
    }
    if (std::equal(values.entries.begin() + 1, values.entries.end(), values.entries.begin()))
      return add(to, first, turns[0]->parameters[at]);
    const segment computed = is_even ? roller::stepped(first, turns[1]->events[at], counter(), live)
                                     : roller::looked_up(first.type, table_for(std::move(values)), counter(), live);
    for (const event& each : computed) add(to, each);
  }

  memory_id table_for(turn_table values) {
    const auto known = std::find(inputs_.tables.begin(), inputs_.tables.end(), values);
    const auto id = learned_.memories.size() + static_cast<std::size_t>(known - inputs_.tables.begin());
    if (id >= limits::memories) throw too_many_plain_values(flow_.branches.back());
    if (known == inputs_.tables.end()) {
      inputs_.tables.push_back(std::move(values));
      flow_.memories.push_back({ir::address_space::constant});
    }
    return static_cast<memory_id>(id);
  }

  static graph reachable_part(graph whole) {
    std::vector<edge> edges = std::exchange(whole.edges, std::vector<edge>(1));
    const std::vector<source_position> branches = std::exchange(whole.branches, {});
    std::vector<state_id> numbers(branches.size(), finished);
    std::vector<state_id> kept;
    for (edge_id each = 0; each < whole.edges.size(); ++each) {
      edge moved =
          std::move(edges[each == entry_edge ? entry_edge : edge_from(kept[source_of(each)], decision_of(each))]);
      if (moved.target != finished) {
        if (numbers[moved.target] == finished) {
          numbers[moved.target] = whole.add_state(branches[moved.target]);
          kept.push_back(moved.target);
        }
        moved.target = numbers[moved.target];
      }
      whole.edges[each] = std::move(moved);
    }
    return whole;
  }

  // A loop's count becomes a parameter, so that another count needs no other program. So do the numbers just above it,
  // which are likely to be the plain counter in the last turn and after the loop.
  [[nodiscard]] bool follows_a_count(const event& of) const {
    if (of.kind != event_kind::constant || !ir::is_integer(of.type)) return false;
    const auto above = counts_.upper_bound(of.bits);
    return above != counts_.begin() && of.bits - *std::prev(above) <= 2;
  }

  // Leaves out the parameters that are now read from tables.
  void number_parameters() {
    parameter_numbering<value_source> numbers(flow_);
    for (edge& each : flow_.edges) {
      for (std::size_t at = 0; at < each.events.size(); ++at) {
        std::int32_t& parameter = each.parameters[at];
        if (parameter == literal && !follows_a_count(each.events[at])) continue;
        const value_source source{parameter, parameter == literal ? each.events[at].bits : 0};
        parameter = numbers.of(source, each.events[at].type);
        if (inputs_.parameters.size() < flow_.parameters.size()) inputs_.parameters.push_back(source);
      }
    }
  }

  const graph& learned_;
  graph flow_;
  rolled_inputs inputs_;
  std::set<std::uint64_t> counts_;
  std::uint64_t counter_ = 0;  // The register of the loop that is being rolled.
  std::ptrdiff_t effort_ = 1'000'000;
};

}  // namespace amp::detail::trace
