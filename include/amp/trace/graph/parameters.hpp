// Decides which host values of a graph are kernel parameters: view layouts at once, and constants once they change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "amp/trace/graph/graph.hpp"

namespace amp::detail::trace {

// Pairs the memories of a graph, one to one, with those of another graph or of a launch.
class memory_pairing {
 public:
  void reset(std::size_t memories) {
    partners_.assign(memories, no_memory);
    taken_.clear();
  }

  // Adds a memory of ours, after those that there are.
  void append(memory_id theirs) { partners_.push_back(theirs); }

  [[nodiscard]] memory_id partner(memory_id ours) const { return partners_[ours]; }

  // Whether the two are partners already, or are both free and now become so.
  bool pair(memory_id ours, memory_id theirs) {
    if (partners_[ours] != no_memory) return partners_[ours] == theirs;
    if (taken_.size() <= theirs) taken_.resize(theirs + std::size_t{1});
    if (taken_[theirs] != 0) return false;
    taken_[theirs] = 1;
    partners_[ours] = theirs;
    return true;
  }

 private:
  std::vector<memory_id> partners_;
  std::vector<std::uint8_t> taken_;
};

// Whether two events are the same but for a host value and the numbering of memories.
inline bool alike(const event& ours, event theirs) {
  if (is_host_value(ours)) theirs.bits = ours.bits;
  if (names_memory(ours)) theirs.immediate = ours.immediate;
  return ours == theirs;
}

// Numbers a graph's parameters. Events whose values have always been equal have the same key, and share one parameter.
template <class Key>
class parameter_numbering {
 public:
  explicit parameter_numbering(graph& of) : graph_(of) { of.parameters.clear(); }

  std::int32_t of(const Key& key, ir::scalar type) {
    const auto [found, is_new] = numbers_.try_emplace({key, type}, static_cast<std::int32_t>(numbers_.size()));
    if (is_new) graph_.parameters.push_back(type);
    return found->second;
  }

 private:
  graph& graph_;
  std::map<std::pair<Key, ir::scalar>, std::int32_t> numbers_;
};

inline void make_layouts_parameters(graph& learned) {
  parameter_numbering<std::tuple<memory_id, std::uint32_t, std::uint64_t>> numbers(learned);
  for (edge& each : learned.edges)
    for (std::size_t at = 0; at < each.events.size(); ++at)
      if (const event& e = each.events[at]; e.kind == event_kind::layout) {
        each.parameters[at] = numbers.of({e.immediate, e.extra, e.bits}, e.type);
      } else if (e.kind == event_kind::constant && e.immediate == always_parameter) {
        each.parameters[at] = numbers.of({no_memory, e.extra, e.bits}, e.type);
      }
}

// Merges the graph of earlier launches, `old`, with a newly learned one, `fresh`, if they differ only in host values.
// The values that differ become parameters, so that the result fits both. It is the product of the two graphs, since
// either may have joined two states only because two captures happened to be equal.
class generaliser {
 public:
  generaliser(const graph& old, const graph& fresh) : old_(old), fresh_(fresh) {}

  std::optional<graph> run() && {
    pairing_.reset(fresh_.memories.size());
    both_.edges.resize(1);
    if (!merge(entry_edge, entry_edge, entry_edge)) return std::nullopt;
    for (state_id state = 0; state < both_.states(); ++state) {
      const auto [was, is] = pairs_[state];
      for (const unsigned decision : {0U, 1U})
        if (!merge(edge_from(was, decision), edge_from(is, decision), edge_from(state, decision))) return std::nullopt;
      if (both_.states() > 2 * (old_.states() + fresh_.states())) return std::nullopt;
    }
    both_.memories = fresh_.memories;
    both_.formats = fresh_.formats;
    both_.names = fresh_.names;
    return std::move(both_);
  }

 private:
  bool merge(edge_id old_edge, edge_id fresh_edge, edge_id merged_edge) {
    const edge& was = old_.edges[old_edge];
    edge merged = fresh_.edges[fresh_edge];
    if (was.events.size() != merged.events.size()) return false;
    for (std::size_t at = 0; at < merged.events.size(); ++at) {
      const event& before = was.events[at];
      const event& now = merged.events[at];
      if (!alike(now, before)) return false;
      if (names_memory(now) && (fresh_.memories[now.immediate] != old_.memories[before.immediate] ||
                                !pairing_.pair(now.immediate, before.immediate)))
        return false;
      if (was.parameters[at] != literal || before.bits != now.bits)
        merged.parameters[at] = numbers_.of({was.parameters[at], before.bits, now.bits}, now.type);
    }
    if (merged.target != finished) {
      const auto [found, is_new] = states_.try_emplace({was.target, merged.target}, both_.states());
      if (is_new) {
        pairs_.push_back(found->first);
        both_.add_state(fresh_.branches[merged.target]);
      }
      merged.target = found->second;
    }
    both_.edges[merged_edge] = std::move(merged);
    return true;
  }

  const graph& old_;
  const graph& fresh_;
  graph both_;
  parameter_numbering<std::tuple<std::int32_t, std::uint64_t, std::uint64_t>> numbers_{both_};
  memory_pairing pairing_;
  std::map<std::pair<state_id, state_id>, state_id> states_;
  std::vector<std::pair<state_id, state_id>> pairs_;
};

}  // namespace amp::detail::trace
