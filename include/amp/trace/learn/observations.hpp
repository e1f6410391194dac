// Everything that the runs of a kernel have shown: a tree of visits to branches, with the events between them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "amp/trace/graph/graph.hpp"
#include "amp/trace/graph/roll.hpp"
#include "amp/trace/learn/sites.hpp"
#include "amp/trace/record/refusal.hpp"

namespace amp::detail::trace {

using visit_id = std::uint32_t;
using segment_id = std::uint32_t;

inline constexpr visit_id no_visit = ~visit_id{0};
inline constexpr site_id kernel_end = ~site_id{0};

// The point that one sequence of decisions leads to: a branch, or the end of the kernel.
struct visit {
  visit_id parent = no_visit;
  std::array<visit_id, 2> next{no_visit, no_visit};  // For each decision that has been tried here.
  site_id site = kernel_end;
  segment_id segment = 0;     // The events that led here from the parent.
  std::uint32_t depth = 0;    // The decisions before it.
  std::uint32_t row = 0;      // Where its values start in the pool.
  std::uint32_t columns = 0;  // How many its site had at the time.
  bool reread = false;        // A second run has compared its frames.
  std::uint64_t cost = 0;     // The events from the start of the kernel.
  std::uint64_t state = 0;    // Equal for the visits that are taken to go on alike. See state_keys.hpp.
};

// A segment as a graph holds it, with its plain loops rolled. A run records it unrolled, so that is recognised by its
// size and hash.
struct known_segment {
  segment events;
  bool rolled = false;
  std::size_t recorded_size = 0;
  std::uint64_t recorded_hash = 0;

  static std::uint64_t hash_of(std::span<const event> recorded) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(recorded.data()), recorded.size_bytes()});
  }

  [[nodiscard]] bool is(std::span<const event> recorded) const {
    return rolled ? recorded.size() == recorded_size && hash_of(recorded) == recorded_hash
                  : same_events(recorded, events);
  }
};

class observations {
 public:
  site_table sites;
  std::vector<visit> visits;  // The first is where the entry leads.
  std::vector<known_segment> segments;
  std::size_t stored_events = 0;
  std::uint32_t oldest_element = 0;  // The greatest age at which an element has been used.

  observations(recorder& record, bool trusts_unset) : sites(record, trusts_unset), record_(record) {}

  [[nodiscard]] visit_id child(visit_id parent, unsigned decision) const {
    return parent != no_visit ? visits[parent].next[decision] : visits.empty() ? no_visit : 0;
  }

  // Adds the visit at which the kernel is now waiting, or has ended, after `recorded`.
  visit_id add(visit_id parent, unsigned decision, std::span<const event> recorded, source_position where) {
    visit made{.parent = parent, .segment = intern(recorded, where), .cost = recorded.size()};
    if (recorded.back().kind == event_kind::branch) {
      made.site = sites.current(where);
      const std::span<const std::uint32_t> row = sites.read(made.site);
      made.row = static_cast<std::uint32_t>(pool_.size());
      made.columns = static_cast<std::uint32_t>(row.size());
      pool_.insert(pool_.end(), row.begin(), row.end());
    }
    const auto id = static_cast<visit_id>(visits.size());
    if (parent != no_visit) {
      visits[parent].next[decision] = id;
      made.depth = visits[parent].depth + 1;
      made.cost += visits[parent].cost;
    }
    visits.push_back(made);
    return id;
  }

  // Reads the frames at a visit that a later run has reached by the same decisions. The kernel's variables must be as
  // they were the first time, so a byte that differs is part of a heap address or litter from the tracer. It is ignored
  // from now on.
  void reread(visit_id again) {
    visit& known = visits[again];
    known.reread = true;
    site& at = sites[known.site];
    if (record_.waiting.words() != at.frame_words) throw frames_are_inadequate{};
    const std::span<const std::uint32_t> row = sites.read(known.site);
    for (std::size_t each = 0; each < row.size(); ++each) {
      column& own = at.columns[each];
      const std::uint32_t before = value(known, each, own);
      if (before != (row[each] & own.mask)) own.mask &= ~static_cast<std::uint32_t>(differing_bytes(before, row[each]));
    }
  }

  // The value at a visit of its site's column number `which`, which is `own`.
  [[nodiscard]] std::uint32_t value(const visit& at, std::size_t which, const column& own) const {
    return (which < at.columns ? pool_.data()[at.row + which] : own.first) & own.mask;
  }

  [[nodiscard]] std::uint32_t value(const visit& at, std::size_t which) const {
    return value(at, which, sites[at.site].columns[which]);
  }

  // The decisions that lead to a visit.
  [[nodiscard]] path path_to(visit_id last) const {
    path found(visits[last].depth);
    const visit* const all = visits.data();
    for (std::uint8_t* at = found.data() + found.size(); all[last].parent != no_visit; last = all[last].parent)
      *--at = all[all[last].parent].next[1] == last ? 1 : 0;
    return found;
  }

  [[nodiscard]] std::size_t stored_values() const { return pool_.size(); }

 private:
  segment_id intern(std::span<const event> recorded, source_position where) {
    const std::uint64_t hash = known_segment::hash_of(recorded);
    std::uint32_t& known = segment_ids_[hash];
    if (known != 0) return known - 1;
    known_segment& added = segments.emplace_back(known_segment{{}, false, recorded.size(), hash});
    added.rolled = roll(recorded, record_, added.events);
    if (!added.rolled) added.events.assign(recorded.begin(), recorded.end());
    if (added.events.size() > limits::kernel_events) throw too_many_operations(commonest_position(added.events, where));
    stored_events += added.events.size();
    for (const event& each : added.events)
      if (each.kind == event_kind::recall && each.extra > oldest_element) oldest_element = each.extra;
    known = static_cast<std::uint32_t>(segments.size());
    return known - 1;
  }

  recorder& record_;
  std::vector<std::uint32_t> pool_;
  hash_table segment_ids_;  // One more than the id of each.
};

}  // namespace amp::detail::trace
