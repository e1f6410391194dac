// Finds out cheaply whether a plain variable that changes round a loop ever stops changing, or ends the loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "amp/trace/learn/observations.hpp"
#include "amp/trace/learn/runner.hpp"

namespace amp::detail::trace {

enum class probe_result {
  bounded,         // The loop ended, its frames came round again, or its turns are too long to tell.
  endless,         // No end is in reach, and the turns are of few kinds, as when only `turn % 2` is used.
  endless_in_use,  // No end is in reach, and the variable keeps making the turns do something new.
};

// Goes round a loop many times in one run, by repeating the decisions that lead from `earlier` to `later`, which are
// visits to one site. `can_leave` says that the loop has a way out on device data. Exploring would have to try that way
// out after each number of turns, at a cost that grows as their square, so far fewer turns are then within reach.
inline probe_result probe(runner& runs, observations& seen, visit_id earlier, visit_id later, bool can_leave) {
  constexpr std::size_t most_events = 16'000'000;
  const path script = seen.path_to(later);
  const std::size_t start = seen.visits[earlier].depth;
  const std::size_t length = script.size() - start;
  const site_id loop_site = seen.visits[later].site;
  const std::size_t events_before = runs.events_run;
  probe_result result = probe_result::bounded;
  visit_id known = no_visit;
  std::uint64_t remembered_row = 0;  // Renewed at each power of two, which finds a cycle of any length (Brent).
  std::uint64_t this_turn = hash_seed;
  hash_table turns_seen;
  std::size_t kinds_of_turn = 0;
  runs.run(script, [&](std::size_t step, std::span<const event> events, source_position where) {
    if (step <= script.size()) {
      known = seen.child(known, step == 0 ? 0 : script[step - 1]);
      if (step >= start && events.back().kind == event_kind::branch) seen.reread(known);
    }
    if (step < script.size()) return true;
    if (events.back().kind != event_kind::branch) return false;
    runs.steer(script[start + (step - start) % length] != 0);
    this_turn = mix(this_turn, known_segment::hash_of(events));
    if ((step - start) % length != 0) return true;

    if (seen.sites.current(where) != loop_site) return false;
    const std::span<const std::uint32_t> row = seen.sites.read(loop_site);
    std::uint64_t hash = hash_seed;
    for (std::size_t each = 0; each < row.size(); ++each)
      hash = mix(hash, row[each] & seen.sites[loop_site].columns[each].mask);
    if (hash == remembered_row) return false;
    const std::size_t turns = (step - start) / length;
    if ((turns & (turns - 1)) == 0) remembered_row = hash;
    kinds_of_turn += turns_seen[this_turn]++ == 0 ? 1 : 0;
    this_turn = hash_seed;

    const std::size_t events_spent = runs.events_run - events_before;
    if (turns <= limits::copies_of_a_branch + 2) return events_spent < most_events;
    const bool is_in_reach = step < limits::decisions_in_a_run && events_spent < limits::unrolled_events &&
                             (!can_leave || events_spent * turns / 2 < limits::exploring_events);
    if (is_in_reach) return true;
    result = kinds_of_turn > limits::copies_of_a_branch ? probe_result::endless_in_use : probe_result::endless;
    return false;
  });
  return result;
}

}  // namespace amp::detail::trace
