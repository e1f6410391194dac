// Finds the plain flags that decide whether a counter moves, such as `was_high` here:
//
//   if (x > 0) { if (!was_high) ++crossings; was_high = true; } else was_high = false;
//
// Trying each value of `crossings` with both decisions is not enough: if `was_high` happens to be set at that try, the
// next value is never reached. Such a flag is called a gate, and is tried in every combination with the counters
// (coverage.hpp). Other two-valued columns are not, since most are litter, and each would double the runs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "amp/trace/learn/coverage.hpp"

namespace amp::detail::trace {

// Looks for two visits with the same combination, from which one decision led to different combinations. At each site
// that has such pairs, the column that tells the most of them apart becomes a gate. Gives whether any did.
inline bool add_gates(observations& seen) {
  const coverage hashes(seen, true);
  std::vector<std::uint64_t> combinations;
  combinations.reserve(seen.visits.size());
  for (const visit& each : seen.visits)
    combinations.push_back(each.site == kernel_end ? 0 : hashes.hash_of_combination(each));

  std::map<site_id, std::vector<std::size_t>> pairs_parted;  // For each column of a site.
  hash_table first_to_decide;
  for (visit_id each = 0; each < seen.visits.size(); ++each) {
    const visit& ours = seen.visits[each];
    for (const unsigned decision : {0U, 1U}) {
      if (ours.next[decision] == no_visit) continue;
      std::uint32_t& first = first_to_decide[mix(combinations[each], decision)];
      if (first == 0) first = each + 1;
      const visit& theirs = seen.visits[first - 1];
      if (combinations[ours.next[decision]] == combinations[theirs.next[decision]]) continue;
      const std::vector<column>& columns = seen.sites[ours.site].columns;
      for (std::size_t which = 0; which < columns.size(); ++which) {
        if (!columns[which].may_be_variable() || columns[which].is_combined()) continue;
        if (seen.value(ours, which) != seen.value(theirs, which))
          ++pairs_parted.try_emplace(ours.site, columns.size()).first->second[which];
      }
    }
  }
  for (const auto& [site, parted] : pairs_parted) {
    const auto best = static_cast<std::size_t>(std::max_element(parted.begin(), parted.end()) - parted.begin());
    seen.sites[site].columns[best].is_gate = true;
  }
  return !pairs_parted.empty();
}

// A new gate is part of its site's combination, so the flag that feeds it at an earlier site is found next.
inline void find_gates(observations& seen) {
  while (add_gates(seen)) {
  }
}

}  // namespace amp::detail::trace
