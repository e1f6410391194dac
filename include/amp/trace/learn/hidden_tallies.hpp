// Looks for a plain tally on the heap in a plain loop, such as `hits` here:
//
//   std::vector<int> hits;
//   for (int k = 0; k < 40; ++k) if (x > k) hits.push_back(k);
//
// The graph of that loop has no cycle for hidden_counters.hpp to go round. Instead several paths are taken to the
// loop's last turn, and the first bytes behind each pointer in the frames are read there. The paths all end in one
// state, so the kernel's plain variables should be the same after each. A cell that has many values is a tally.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "amp/trace/learn/hidden_counters.hpp"
#include "amp/trace/learn/random_bits.hpp"
#include "amp/trace/record/refusal.hpp"

namespace amp::detail::trace {

// For each branch that has many copies in the graph, the copy that is furthest from the entry.
inline std::vector<state_id> last_copies(const graph& of) {
  constexpr std::size_t many_copies = 8;
  std::map<source_position, std::vector<state_id>, position_order> copies;
  std::vector<bool> is_reached(of.states());
  std::vector<edge_id> queue{entry_edge};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    const state_id state = of.edges[queue[at]].target;
    if (state == finished || is_reached[state]) continue;
    is_reached[state] = true;
    copies[of.branches[state]].push_back(state);
    queue.insert(queue.end(), {edge_from(state, 0), edge_from(state, 1)});
  }
  std::vector<state_id> found;
  for (const auto& [where, states] : copies)
    if (states.size() >= many_copies) found.push_back(states.back());
  return found;
}

class hidden_tally_search {
 public:
  hidden_tally_search(runner& runs, site_table& sites, const graph& of, const routes& map)
      : runs_(runs), sites_(sites), graph_(of), map_(map) {}

  bool finds_one_at(state_id last) {
    for (std::size_t walk = 0; walk < walks; ++walk) scripts_[walk] = walk_back_from(last, chances_of_true[walk]);
    if (std::set<path>(scripts_.begin(), scripts_.end()).size() < many_values) return false;
    ignored_.clear();
    const sightings first = tallies_in(runs_);
    if (first.empty()) return false;
    // The tracer's own memory may lie just after the kernel's. A new runner has its memory elsewhere.
    const auto other = std::make_unique<runner>();
    other->start(runs_.call(), runs_.record.names);
    other->watch(watching::for_learning);
    const sightings second = tallies_in(*other);
    return std::any_of(second.begin(), second.end(), [&](const auto& each) { return first.contains(each); });
  }

 private:
  static constexpr std::size_t walks = 8;
  static constexpr std::size_t first_walks = 3;  // If these all leave the same bytes, the others are not run.
  static constexpr std::array<std::uint32_t, walks> chances_of_true{16, 0, 8, 14, 2, 11, 5, 8};  // In 16.
  static constexpr std::size_t many_values = 4;

  struct pointee {
    std::uintptr_t address = 0;
    pointee_cells cells{};

    friend bool operator==(const pointee&, const pointee&) = default;
  };

  using snapshot = std::map<std::size_t, pointee>;  // For each word of the frames that is a pointer.
  // The pointer's word, and the value of one cell behind it after each walk.
  using sightings = std::set<std::pair<std::size_t, std::array<std::uint32_t, walks>>>;

  // A random path to `last`. It is made backwards, so that it cannot miss that state.
  path walk_back_from(state_id last, std::uint32_t chance_of_true) {
    route backwards;
    std::vector<bool> is_passed(graph_.states());
    for (state_id at = last; at != map_.target(entry_edge); at = source_of(backwards.back())) {
      is_passed[at] = true;
      std::array<route, 2> choices;
      for (const edge_id each : map_.incoming(at))
        if (!is_passed[source_of(each)]) choices[decision_of(each)].push_back(each);
      const bool takes_true = choices[0].empty() || (!choices[1].empty() && random_.below(16) < chance_of_true);
      const route& chosen = choices[takes_true ? 1 : 0];
      if (chosen.empty()) break;
      backwards.push_back(chosen[random_.below(chosen.size())]);
    }
    path found;
    if (backwards.empty()) return found;
    append_decisions(found, map_.to(backwards.back()));
    append_decisions(found, route(backwards.rbegin() + 1, backwards.rend()));
    return found;
  }

  sightings tallies_in(runner& runs) {
    std::array<snapshot, walks> seen;
    for (std::size_t walk = 0; walk < walks; ++walk) {
      if (walk == first_walks && std::count(seen.begin(), seen.end(), seen[0]) >= std::ptrdiff_t{first_walks})
        return {};
      runs.run(scripts_[walk], [&](std::size_t step, std::span<const event> /*events*/, source_position where) {
        if (step < scripts_[walk].size()) return true;
        if (ignored_.empty()) ignored_ = sites_.ignored_bytes(sites_.current(where));
        seen[walk] = read_behind_pointers(runs);
        return false;
      });
    }
    std::set<std::size_t> pointers;
    for (snapshot& each : seen) {
      for (auto& [word, target] : each) {
        pointers.insert(word);
        blank_unchanged(target);
      }
    }
    sightings found;
    for (const std::size_t word : pointers) {
      for (std::size_t cell = 0; cell < cells_behind_pointer; ++cell) {
        std::array<std::uint32_t, walks> values{};
        for (std::size_t walk = 0; walk < walks; ++walk) values[walk] = seen[walk][word].cells[cell];
        if (std::set<std::uint32_t>(values.begin(), values.end()).size() >= many_values) found.emplace(word, values);
      }
    }
    return found;
  }

  [[nodiscard]] snapshot read_behind_pointers(const runner& runs) const {
    const frames now = runs.record.waiting;
    snapshot found;
    for (std::size_t word = 0; word < now.words() && 2 * word < ignored_.size(); ++word) {
      const auto address = static_cast<std::uintptr_t>(now[word]);
      const bool is_litter = (ignored_[2 * word] & ignored_[2 * word + 1]) == ~0U;
      if (is_litter || !may_point_off_stack(address, now) || is_tracers(address, runs)) continue;
      found[word] = read_at(address);
    }
    return found;
  }

  static pointee read_at(std::uintptr_t address) {
    pointee found{address};
    read_foreign_memory(address, std::as_writable_bytes(std::span(found.cells)));
    return found;
  }

  // A pointer that moves over constant data also sees many values. Unlike a tally's, they are still there afterwards.
  static void blank_unchanged(pointee& earlier) {
    const pointee now = read_at(earlier.address);
    for (std::size_t cell = 0; cell < cells_behind_pointer; ++cell)
      if (earlier.cells[cell] == now.cells[cell]) earlier.cells[cell] = 0;
  }

  static bool is_tracers(std::uintptr_t address, const runner& runs) {
    const auto is_within = [address](const auto* first, std::size_t count) {
      return address_range{address_number(first), address_number(first + count) + 1}.holds(address);
    };
    const recorder& record = runs.record;
    return is_within(&runs, 1) || is_within(record.events.items, record.events.capacity()) ||
           is_within(record.live.items, record.live.capacity());
  }

  runner& runs_;
  site_table& sites_;
  const graph& graph_;
  const routes& map_;
  random_bits random_;
  std::array<path, walks> scripts_;
  std::vector<std::uint32_t> ignored_;  // For each cell of the frames at the state that the walks end in.
};

}  // namespace amp::detail::trace
