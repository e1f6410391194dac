// Finds the turns of a plain loop that has device branches in it. In a learned graph they lie one after another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "amp/trace/graph/graph.hpp"
#include "amp/trace/graph/parameters.hpp"

namespace amp::detail::trace {

// Turns that have one shape: their edges differ only in host values, and lead to corresponding states.
struct alike_turns {
  // Where an edge leads: to a state of its own turn, to the first state of the next, or to one that all turns share.
  struct link {
    enum class kind { within, next_turn, outside } is = kind::outside;
    state_id to = finished;  // An index into the turn's states, or a state of the graph.
  };

  std::vector<link> links;                    // Two for each state of a turn.
  std::vector<std::vector<state_id>> states;  // The states of each turn, in corresponding order.
  state_id after = finished;                  // Where the last turn leads instead of to a next one.
};

class turn_finder {
 public:
  // `effort` is how many more events may be compared.
  turn_finder(const graph& of, std::ptrdiff_t& effort) : graph_(of), effort_(effort) {}

  // The longest run of alike turns whose first two start at these states.
  std::optional<alike_turns> from(state_id first, state_id second) && {
    if (!find_shape(first, second)) return std::nullopt;
    std::map<state_id, bool> has_started{{first, true}};
    found_.after = second;
    while (!std::exchange(has_started[found_.after], true) && add_turn()) {
    }
    return std::move(found_);
  }

 private:
  using link = alike_turns::link;

  bool same_shape(const edge& ours, const edge& theirs) {
    effort_ -= 8;
    if (ours.events.size() != theirs.events.size()) return false;
    effort_ -= static_cast<std::ptrdiff_t>(ours.events.size());
    for (std::size_t at = 0; at < ours.events.size(); ++at)
      if (!alike(ours.events[at], theirs.events[at]) || ours.events[at].immediate != theirs.events[at].immediate)
        return false;
    return true;
  }

  // Walks the first two turns side by side, and records where their edges lead. An edge that leads to the same state
  // from both turns leaves the loop.
  bool find_shape(state_id first, state_id second) {
    std::vector<state_id> ours{first};
    std::vector<state_id> theirs{second};
    std::map<state_id, state_id> indices{{first, 0}};
    bool goes_round = false;
    for (std::size_t index = 0; index < ours.size(); ++index) {
      for (const unsigned decision : {0U, 1U}) {
        const edge& own = graph_.edges[edge_from(ours[index], decision)];
        const edge& other = graph_.edges[edge_from(theirs[index], decision)];
        if (effort_ < 0 || !same_shape(own, other)) return false;
        if (own.target == other.target) {
          found_.links.push_back({link::kind::outside, own.target});
        } else if (own.target == second) {
          found_.links.push_back({link::kind::next_turn});
          goes_round = true;
        } else {
          const auto [known, is_new] = indices.try_emplace(own.target, static_cast<state_id>(ours.size()));
          if (is_new) {
            ours.push_back(own.target);
            theirs.push_back(other.target);
          }
          found_.links.push_back({link::kind::within, known->second});
        }
      }
    }
    found_.states.push_back(std::move(ours));
    return goes_round;
  }

  // Adds the turn that starts at `after`, if it has the shape of the first.
  bool add_turn() {
    const std::vector<state_id>& model = found_.states.front();
    std::vector<state_id> states(model.size(), finished);
    states[0] = found_.after;
    state_id next = finished;
    for (std::size_t at = 0; at < found_.links.size(); ++at) {
      const edge& own = graph_.edges[edge_from(states[at / 2], at % 2)];
      if (!same_shape(graph_.edges[edge_from(model[at / 2], at % 2)], own)) return false;
      const link wanted = found_.links[at];
      if (wanted.is == link::kind::outside) {
        if (own.target != wanted.to) return false;
        continue;
      }
      state_id& known = wanted.is == link::kind::within ? states[wanted.to] : next;
      if (known != finished && known != own.target) return false;
      known = own.target;
    }
    found_.states.push_back(std::move(states));
    found_.after = next;
    return true;
  }

  const graph& graph_;
  std::ptrdiff_t& effort_;
  alike_turns found_;
};

}  // namespace amp::detail::trace
