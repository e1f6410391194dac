// A kernel as an automaton: its states are device branches, and each edge holds the events up to the next one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "amp/trace/record/event.hpp"
#include "amp/trace/record/memory_table.hpp"
#include "amp/trace/record/recorder.hpp"

namespace amp::detail::trace {

using state_id = std::uint32_t;
using edge_id = std::uint32_t;
using path = std::vector<std::uint8_t>;  // Decisions at successive branches, 0 or 1.

inline constexpr state_id finished = ~state_id{0};
inline constexpr std::int32_t literal = -1;

struct edge {
  segment events;
  std::vector<std::int32_t> parameters;  // For each event, the kernel parameter that supplies its bits, or `literal`.
  state_id target = finished;
  bool rolled = false;
};

inline constexpr edge_id entry_edge = 0;
constexpr edge_id edge_from(state_id state, unsigned decision) { return 1 + 2 * state + decision; }
constexpr state_id source_of(edge_id edge) { return (edge - 1) / 2; }
constexpr std::uint8_t decision_of(edge_id edge) { return static_cast<std::uint8_t>((edge - 1) % 2); }

struct graph {
  std::vector<edge> edges;
  std::vector<source_position> branches;  // One for each state.
  std::vector<memory_shape> memories;
  std::vector<ir::scalar> parameters;
  std::map<std::uint64_t, std::string> formats;
  naming names;

  [[nodiscard]] state_id states() const { return static_cast<state_id>(branches.size()); }

  state_id add_state(source_position where) {
    branches.push_back(where);
    edges.resize(1 + 2 * branches.size());
    return states() - 1;
  }
};

}  // namespace amp::detail::trace
