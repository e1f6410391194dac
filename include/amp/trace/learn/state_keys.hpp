// Works out which visits to a branch are in the same state, meaning that the kernel does the same from each of them.
//
// Some columns are litter and not variables, so telling visits apart by all columns would give far too many states.
// Instead the visits of a site start out as one state. When two of them make the same decision and then do different
// things, a column in which they differ is added to the site's key. A state is a site together with the values of its
// key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/trace/learn/observations.hpp"

namespace amp::detail::trace {

class state_keys {
 public:
  explicit state_keys(observations& seen) : seen_(seen) {}

  void assign_state(visit& to) const {
    to.state = mix(hash_seed, to.site);
    if (to.site >= keys_.size()) return;
    for (const std::uint32_t each : keys_[to.site]) to.state = mix(to.state, value(to, each));
  }

  // Extends the keys until the visits of each state agree, and gives every visit its state. `afresh` first empties
  // them, which sheds columns that were chosen on less evidence. False if no column tells two such visits apart.
  bool fit(bool afresh) {
    if (afresh) keys_.clear();
    keys_.resize(seen_.sites.size());
    visits_of_.assign(keys_.size(), {});
    for (visit_id each = 0; each < seen_.visits.size(); ++each) {
      visit& own = seen_.visits[each];
      assign_state(own);
      if (own.site != kernel_end) visits_of_[own.site].push_back(each);
    }
    // Splitting a state may split those that lead to it, so later sites go first.
    std::vector<site_id> pending(keys_.size());
    std::vector<bool> is_pending(keys_.size(), true);
    for (site_id each = 0; each < pending.size(); ++each) pending[each] = each;
    while (!pending.empty()) {
      const site_id next = pending.back();
      pending.pop_back();
      is_pending[next] = false;
      std::vector<conflict> found = conflicts(next);
      if (found.empty()) continue;
      if (!extend_key(next, std::move(found))) return false;
      for (const visit_id each : visits_of_[next]) {
        const visit_id parent = seen_.visits[each].parent;
        if (parent == no_visit || is_pending[seen_.visits[parent].site]) continue;
        pending.push_back(seen_.visits[parent].site);
        is_pending[pending.back()] = true;
      }
    }
    return true;
  }

 private:
  // A plain variable may lie outside the frames, or be a heap address, which is taken for litter. Its value often shows
  // all the same in the segments that led to a visit. So the last few segments can be part of a key too. They are
  // numbered as columns from `first_segment` on, the latest first.
  static constexpr std::uint32_t first_segment = 1U << 31;
  static constexpr std::uint32_t segments_remembered = 4;
  static constexpr std::uint32_t no_column = ~0U;

  [[nodiscard]] std::uint32_t value(const visit& at, std::uint32_t which) const {
    if (which < first_segment) return seen_.value(at, which);
    const visit* earlier = &at;
    for (; which > first_segment && earlier->parent != no_visit; --which) earlier = &seen_.visits[earlier->parent];
    return earlier->segment;
  }

  using conflict = std::pair<visit_id, visit_id>;

  // Pairs of visits in one state from which one decision led to different events, or to different states.
  [[nodiscard]] std::vector<conflict> conflicts(site_id of) const {
    constexpr std::size_t enough = 256;
    std::vector<conflict> found;
    const visit* const all = seen_.visits.data();
    hash_table first_to_decide;
    for (const visit_id each : visits_of_[of]) {
      for (const unsigned decision : {0U, 1U}) {
        if (all[each].next[decision] == no_visit) continue;
        std::uint32_t& first = first_to_decide[mix(all[each].state, decision)];
        if (first == 0) first = each + 1;
        const visit& ours = all[all[each].next[decision]];
        const visit& theirs = all[all[first - 1].next[decision]];
        if (ours.segment != theirs.segment || ours.state != theirs.state) found.emplace_back(first - 1, each);
      }
      if (found.size() >= enough) break;
    }
    return found;
  }

  bool extend_key(site_id of, std::vector<conflict> found) {
    std::vector<std::uint32_t>& key = keys_[of];
    const std::size_t old_size = key.size();
    for (; !found.empty(); found = conflicts(of)) {
      const std::uint32_t best = best_column(of, found);
      if (best == no_column) return false;
      key.push_back(best);
      assign_states(of);
    }
    // A column that was chosen early may be made needless by a later one.
    for (std::size_t at = key.size() - 1; at-- > old_size;) {
      const std::uint32_t tried = key[at];
      key.erase(key.begin() + static_cast<std::ptrdiff_t>(at));
      assign_states(of);
      if (conflicts(of).empty()) continue;
      key.push_back(tried);
      assign_states(of);
    }
    return true;
  }

  // The column that separates the most conflicting pairs. Ties go to the column with the fewest values, and then to the
  // innermost frame, whose function is the likeliest to use it. If no column separates any, a recent segment is tried.
  [[nodiscard]] std::uint32_t best_column(site_id of, const std::vector<conflict>& found) const {
    const auto parted_by = [&](std::uint32_t which) {
      return std::count_if(found.begin(), found.end(), [&](const conflict& each) {
        return value(seen_.visits[each.first], which) != value(seen_.visits[each.second], which);
      });
    };
    const std::vector<column>& columns = seen_.sites[of].columns;
    std::uint32_t best = no_column;
    std::ptrdiff_t most_parted = 0;
    for (std::uint32_t each = 0; each < columns.size(); ++each) {
      const std::ptrdiff_t parted = columns[each].mask == 0 ? 0 : parted_by(each);
      if (parted == 0 || parted < most_parted) continue;
      const auto tie_break = [&](std::uint32_t which) { return std::pair(columns[which].values, columns[which].cell); };
      if (parted > most_parted || tie_break(each) < tie_break(best)) best = each;
      most_parted = parted;
    }
    for (std::uint32_t each = first_segment; best == no_column && each < first_segment + segments_remembered; ++each)
      if (parted_by(each) > 0) best = each;
    return best;
  }

  void assign_states(site_id of) {
    for (const visit_id each : visits_of_[of]) assign_state(seen_.visits[each]);
  }

  observations& seen_;
  std::vector<std::vector<std::uint32_t>> keys_;  // For each site, numbers of columns.
  std::vector<std::vector<visit_id>> visits_of_;
};

}  // namespace amp::detail::trace
