// Finds the traces of plain loops in a learned graph, for advice to the user.
//
// A plain loop leaves no event of its own, so it is known by a subscript or a branch that it repeats. Several calls of
// one helper look the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "amp/support/function_ref.hpp"
#include "amp/trace/graph/graph.hpp"
#include "amp/trace/record/refusal.hpp"

namespace amp::detail::trace {

struct plain_loop {
  source_position where;  // Of something in its body.
  std::size_t copies;     // Of that, in the lowered kernel. It is 1 if the turns were rolled back into a loop.

  [[nodiscard]] bool is_rolled() const { return copies == 1; }
};

inline constexpr std::size_t fewest_loop_copies = 3;

inline void for_each_plain_loop(const segment& events, function_ref<void(plain_loop)> visit) {
  std::map<std::uint64_t, std::size_t> copies;  // By the key of a subscript.
  for (const event& each : events) {
    if (each.kind == event_kind::keep) ++copies[each.bits];
  }
  std::uint64_t latest_key = 0;
  source_position latest{};
  for (int nesting = 0; const event& each : events) {
    nesting += nesting_change(each);
    if (each.kind == event_kind::recall) latest_key = each.bits;
    if (each.kind == event_kind::repeat_end) visit({latest, 1});
    if (position_of(each).file == nullptr) continue;
    latest = position_of(each);
    if (nesting == 0 && names_memory(each) && copies[latest_key] >= fewest_loop_copies)
      visit({latest, copies[latest_key]});
  }
}

// May visit a loop many times. `rolls_branches` says whether lowering rolled the turns that have branches in them.
inline void for_each_plain_loop(const graph& learned, bool rolls_branches, function_ref<void(plain_loop)> visit) {
  for (const edge& each : learned.edges) for_each_plain_loop(each.events, visit);
  std::map<source_position, std::size_t, position_order> copies;
  for (const source_position each : learned.branches) ++copies[each];
  for (const auto& [where, count] : copies) {
    if (count >= fewest_loop_copies) visit({where, rolls_branches ? 1 : count});
  }
}

}  // namespace amp::detail::trace
