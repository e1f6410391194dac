// Checks on a relaunch that the frames which were equal when a kernel was learned still are.
//
// Two calls of a helper with equal captures leave equal frames, so the plan follows only one of them through the
// helper. If the captures later differ, that one path no longer stands for both, and these checks notice. They require
// only that equal values stay equal: the values themselves may change freely from launch to launch.
//
// A capture may also bring a counter to life in bytes that held no variable, as when a `std::optional` cap is first
// given a value. So those spare bytes must be the same after the turns of a loop as they were before.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/trace/learn/coverage.hpp"
#include "amp/trace/learn/observations.hpp"
#include "amp/trace/record/frames.hpp"

namespace amp::detail::trace {

struct frame_checks {
  // Some bytes of one word of the frames. All the `bytes` of one group must hold the same value within a launch.
  struct bytes {
    std::uint64_t mask = 0;
    std::uint32_t word = 0;
    std::uint32_t group = 0;
  };

  struct of_site {
    std::size_t frame_words = 0;
    std::vector<std::pair<std::uint32_t, std::uint64_t>> returns;
    std::vector<bytes> steady;
  };

  struct of_visit {
    std::uint32_t step = 0;
    site_id site = 0;
    std::uint32_t first = 0;  // The range of `varying` that is its own.
    std::uint32_t end = 0;
    std::uint32_t first_spare = 0;  // Within that range, where the bytes that held no variable start.
  };

  std::vector<of_site> sites;
  std::vector<bytes> varying;
  std::vector<std::vector<of_visit>> paths;  // For each of the first paths of a plan, in order of step.
  std::uint32_t groups = 0;
  std::size_t deepest_words = 0;
};

// Writes the checks for some paths.
class frame_check_writer {
 public:
  frame_check_writer(const observations& seen, const coverage& cover) : seen_(seen), cover_(cover) {
    for (site_id each = 0; each < seen_.sites.size(); ++each) add_site(seen_.sites[each]);
  }

  void start_path() { made_.paths.emplace_back(); }

  // At this step of the path the frames are as they were at the visit `like`. Two steps that have the same `loop`,
  // other than zero, must also agree in their spare bytes.
  void add_step(std::size_t step, visit_id like, std::uint32_t loop) {
    const visit& at = seen_.visits[like];
    const auto position = [this] { return static_cast<std::uint32_t>(made_.varying.size()); };
    frame_checks::of_visit added{.step = static_cast<std::uint32_t>(step), .site = at.site, .first = position()};
    add_columns(at);
    added.first_spare = position();
    if (loop != 0) add_spare_bytes(at.site, loop);
    added.end = position();
    made_.paths.back().push_back(added);
  }

  frame_checks finish() && { return std::move(made_); }

 private:
  // The mask of the bytes of a cell that hold a variable. A small variable shares its cell with unset bytes, which hold
  // litter on a relaunch. If only one byte matches the unset pattern, it is taken to be part of the value.
  static std::uint64_t set_bytes(std::uint32_t cell) {
    const std::uint64_t differing = differing_bytes(cell, unset_cell);
    return std::popcount(differing) >= 24 ? ~0U : differing;
  }

  void add_site(const site& at) {
    frame_checks::of_site& added = made_.sites.emplace_back(frame_checks::of_site{at.frame_words, at.returns, {}});
    made_.deepest_words = std::max(made_.deepest_words, at.frame_words);
    for (const site::word& each : at.words) {
      std::uint64_t mask = 0;
      for (const unsigned half : {0U, 1U})
        if (each.columns[half] == site::steady && !each.has_held_name)
          mask |= set_bytes(static_cast<std::uint32_t>(each.first >> 32 * half)) << 32 * half;
      if (mask != 0) added.steady.push_back({mask, each.index, made_.groups++});
    }
  }

  void add_columns(const visit& at) {
    const std::vector<column>& columns = seen_.sites[at.site].columns;
    for (std::size_t each = 0; each < columns.size(); ++each) {
      if (!cover_.counts(columns[each])) continue;
      const std::uint32_t cell = columns[each].cell;
      const std::uint32_t value = seen_.value(at, each);
      std::uint32_t& group = groups_[mix(mix(at.state, cell), value)];
      if (group == 0) group = ++made_.groups;
      made_.varying.push_back({(set_bytes(value) & columns[each].mask) << 32 * (cell % 2), cell / 2, group - 1});
    }
  }

  void add_spare_bytes(site_id id, std::uint32_t loop) {
    const site& at = seen_.sites[id];
    std::vector<std::uint64_t> spare(at.frame_words, ~std::uint64_t{0});
    for (const auto& [first, end] : at.private_arrays) std::fill(spare.begin() + first, spare.begin() + end, 0);
    for (const frame_checks::bytes& each : made_.sites[id].steady) spare[each.word] &= ~each.mask;
    for (const column& each : at.columns)
      if (each.mask != 0) spare[each.cell / 2] &= ~(std::uint64_t{~0U} << 32 * (each.cell % 2));
    std::uint32_t& groups = groups_[mix(hash_seed, loop)];
    const bool is_first_step = groups == 0;
    if (is_first_step) groups = made_.groups + 1;
    std::uint32_t group = groups - 1;
    for (std::uint32_t word = 0; word < spare.size(); ++word)
      if (spare[word] != 0) made_.varying.push_back({spare[word], word, group++});
    if (is_first_step) made_.groups = group;
  }

  const observations& seen_;
  const coverage& cover_;
  frame_checks made_;
  hash_table groups_;  // One more than the group for each value of a column in a state, or of a loop's first word.
};

// Holds the value of each group during one launch.
class frame_checker {
 public:
  void start(const frame_checks& checks) {
    values_.resize(checks.groups);
    is_filled_.assign(checks.groups, 0);
  }

  [[nodiscard]] bool passes(const frame_checks& checks, const frame_checks::of_visit& at, frames now) {
    const frame_checks::of_site& own = checks.sites[at.site];
    if (!is_at(own, now)) return false;
    std::uint64_t differences = 0;
    if (own.steady.empty() || is_filled_[own.steady[0].group] == 0) {
      for (const frame_checks::bytes& each : own.steady) compare(each, now);
    } else {
      const std::uint64_t* const values = values_.data();
      for (const frame_checks::bytes& each : own.steady)
        differences |= (values[each.group] ^ now[each.word]) & each.mask;
    }
    for (std::uint32_t each = at.first; each < at.end; ++each) differences |= compare(checks.varying[each], now);
    return differences == 0;
  }

  // A relaunch does not stop to unset the stack, so it has litter where learning saw none. Straight after learning,
  // with the same captures, any byte that differs is such litter, and this takes it out of the checks.
  void calibrate(frame_checks& checks, const frame_checks::of_visit& at, const frames& now) {
    frame_checks::of_site& own = checks.sites[at.site];
    if (!is_at(own, now)) return;
    for (frame_checks::bytes& each : own.steady) each.mask &= ~differing_bytes(compare(each, now), 0);
    for (std::uint32_t each = at.first; each < at.first_spare; ++each)
      checks.varying[each].mask &= ~differing_bytes(compare(checks.varying[each], now), 0);
    // Litter that changes in one byte may carry into the next on another launch, so its whole cell is taken out.
    for (std::uint32_t each = at.first_spare; each < at.end; ++each) {
      const std::uint64_t changed = compare(checks.varying[each], now);
      for (const std::uint64_t cell : {std::uint64_t{~0U}, std::uint64_t{~0U} << 32})
        if ((changed & cell) != 0) checks.varying[each].mask &= ~cell;
    }
  }

 private:
  static bool is_at(const frame_checks::of_site& own, const frames& now) {
    if (now.words() != own.frame_words) return false;
    for (const auto& [word, address] : own.returns)
      if (now[word] != address) return false;
    return true;
  }

  // The bits that differ from the group's value, which is set by the first word of the group to be compared.
  std::uint64_t compare(const frame_checks::bytes& of, const frames& now) {
    const std::uint64_t word = now[of.word];
    if (is_filled_[of.group] == 0) values_[of.group] = word;
    is_filled_[of.group] = 1;
    return (values_[of.group] ^ word) & of.mask;
  }

  std::vector<std::uint64_t> values_;
  std::vector<std::uint32_t> is_filled_;
};

}  // namespace amp::detail::trace
