// Lists the host values of a graph, so that a graph which differs only in them can be made without learning it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "amp/trace/graph/graph.hpp"

namespace amp::detail::trace {

// Calls `visit(event, its parameter)` for each event that holds a host value, in a fixed order.
template <class Graph, class Visitor>
void for_each_host_value(Graph& of, Visitor visit) {
  for (auto& edge : of.edges) {
    for (std::size_t at = 0; at < edge.events.size(); ++at) {
      if (is_host_value(edge.events[at])) visit(edge.events[at], edge.parameters[at]);
    }
  }
}

// A copy in which every host value is a parameter of its own. Replaying it accepts any values, and reads them all.
inline graph with_all_values_free(graph of) {
  of.parameters.clear();
  for_each_host_value(of, [&](const event& each, std::int32_t& parameter) {
    parameter = static_cast<std::int32_t>(of.parameters.size());
    of.parameters.push_back(each.type);
  });
  return of;
}

// A hash of all but the host values and what comes from source positions. It is the same in another process, and after
// the kernel has moved within its file.
inline std::uint64_t hash_of_shape(const graph& of) {
  std::uint64_t hash = hash_seed;
  for (const edge& edge : of.edges) {
    hash = mix(hash, std::uint64_t{edge.target});
    for (event each : edge.events) {
      each.bits = each.extra = 0;
      hash = mix(hash, each);
    }
  }
  return hash;
}

}  // namespace amp::detail::trace
