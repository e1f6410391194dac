// Learns a kernel's control flow by running its lambda and looking at its plain variables at each branch.
//
// Runs go on until both decisions have been tried with every value that the frames take (coverage.hpp). The visits are
// then grouped into states (state_keys.hpp), which may call for more runs, and states that behave alike are joined.
// A loop is thus closed only when its frames have come round again: one with a plain counter is followed to its end.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "amp/trace/learn/coverage.hpp"
#include "amp/trace/learn/gates.hpp"
#include "amp/trace/learn/minimise.hpp"
#include "amp/trace/learn/probe.hpp"
#include "amp/trace/learn/state_keys.hpp"

namespace amp::detail::trace {

class explorer {
 public:
  observations seen;

  explorer(runner& runs, bool trusts_unset) : seen(runs.record, trusts_unset), runs_(runs) {}

  // Runs the lambda until nothing is left to try, and gives the states that it has found.
  automaton close() {
    if (seen.visits.empty()) follow({});
    do {
      if (!keys_.fit(rounds_++ < rounds_with_fresh_keys)) throw frames_are_inadequate{};
      find_gates(seen);
      cover_.emplace(seen, true);
      for (const visit& each : seen.visits)
        for (const unsigned decision : {0U, 1U})
          if (each.next[decision] != no_visit) cover_->mark(each, decision);
    } while (try_what_is_open());
    return states_found();
  }

  // Adds a path to what has been seen, if it is not there yet. `close` must then be called again.
  bool add(const path& script) {
    if (visit_after(script) != no_visit) return false;
    follow(script);
    return true;
  }

  [[nodiscard]] visit_id visit_after(const path& script) const {
    visit_id at = 0;
    for (auto next = script.begin(); next != script.end() && at != no_visit; ++next) at = seen.visits[at].next[*next];
    return at;
  }

  // The branch that has been visited most.
  [[nodiscard]] source_position busiest_branch() const {
    const auto most =
        std::max_element(histories_.begin(), histories_.end(),
                         [](const site_history& a, const site_history& b) { return a.visits < b.visits; });
    return most == histories_.end() ? runs_.launch_position()
                                    : seen.sites[static_cast<site_id>(most - histories_.begin())].where;
  }

 private:
  static constexpr std::size_t rounds_with_fresh_keys = 6;
  static constexpr std::size_t most_idle_visits = 4096;  // With nothing new, after which a run is left to end.
  static constexpr std::size_t quick_way_out = 512;      // The decisions within which a loop counts as easy to leave.
  static constexpr std::size_t cleared_events = 2048;    // At each end of a script, during which litter is cleared.
  static constexpr std::uint32_t never = ~0U;

  // Where each decision at a site has led so far. A decision that has come back to the site goes round a loop.
  struct site_history {
    std::array<std::uint32_t, 2> return_after{never, never};  // The fewest decisions until the site was visited again.
    std::size_t visits = 0;
    std::size_t run = 0;  // The latest run to visit it, and where.
    std::uint32_t depth = 0;

    [[nodiscard]] bool leaves_loop(unsigned decision) const {
      return return_after[decision] == never && return_after[1 - decision] != never;
    }
  };

  // How often a new site of one branch had more live values, or larger frames, than all before it. Recursion keeps
  // doing so.
  struct recursion_signs {
    std::size_t most_live = 0;
    std::size_t most_words = 0;
    std::size_t times_more_live = 0;
    std::size_t times_more_words = 0;
    std::size_t sites = 0;
  };

  // Tries each decision that coverage still asks for, at each level in turn. Gives whether that found a new visit.
  bool try_what_is_open() {
    const std::size_t known = seen.visits.size();
    std::size_t unlimited = SIZE_MAX;
    try_each_open(thoroughness::each_value, unlimited);
    // A counter may move only in some of these combinations, so a graph that skipped any could lose its effect.
    if (const auto branch = try_each_open(thoroughness::each_combination, combination_budget_))
      throw too_many_plain_values(*branch);
    try_each_open(thoroughness::each_row, row_budget_);
    level_ = thoroughness::each_value;
    return seen.visits.size() > known;
  }

  // Spends events from `budget`. If they run out, gives a branch at which something is still open.
  std::optional<source_position> try_each_open(thoroughness level, std::size_t& budget) {
    level_ = level;
    for (visit_id each = 0; each < seen.visits.size(); ++each) {
      for (const unsigned decision : {0U, 1U}) {
        if (!is_open(each, decision)) continue;
        if (budget == 0) return seen.sites[seen.visits[each].site].where;
        if (level == thoroughness::each_value) check_budget(each);
        path script = seen.path_to(each);
        script.push_back(static_cast<std::uint8_t>(decision));
        const std::size_t events_before = runs_.events_run;
        follow(script, seen.visits[each].cost);
        budget -= std::min(budget, runs_.events_run - events_before);
      }
    }
    return std::nullopt;
  }

  bool is_open(visit_id id, unsigned decision) {
    const visit& at = seen.visits[id];
    return at.site != kernel_end && at.next[decision] == no_visit && (cover_->untried(at, level_) >> decision & 1) != 0;
  }

  // Refuses the kernel if exploring has passed a limit, or is bound to. Each untried way out of a loop needs a run of
  // its own from the top of the kernel, so the cost of those runs is known in advance.
  void check_budget(visit_id first_open) {
    if (runs_.events_run > limits::exploring_events || seen.visits.size() > limits::visits ||
        seen.stored_events > limits::unrolled_events || cover_->size() + seen.stored_values() > limits::frame_values)
      throw too_many_plain_values(busiest_branch());
    if (runs_.events_run < next_forecast_) return;
    next_forecast_ = 2 * runs_.events_run;
    std::size_t forecast = runs_.events_run;
    coverage planned(seen, true);
    for (visit_id each = first_open; each < seen.visits.size(); ++each) {
      const visit& at = seen.visits[each];
      for (const unsigned decision : {0U, 1U}) {
        if (!is_open(each, decision) || !histories_[at.site].leaves_loop(decision)) continue;
        if ((planned.untried(at, level_) >> decision & 1) != 0) forecast += at.cost;
        planned.mark(at, decision);
      }
      if (forecast > limits::exploring_events) throw too_many_plain_values(seen.sites[at.site].where);
    }
  }

  // Runs a script, and then steers towards what has not been tried. The first `known_cost` events have been run before.
  void follow(const path& script, std::size_t known_cost = 0) {
    ++run_number_;
    visit_id at = no_visit;
    std::size_t idle = 0;
    std::optional<std::pair<visit_id, visit_id>> suspect_turn;
    runs_.run(script, [&](std::size_t step, std::span<const event> events, source_position where) {
      at = arrive(at, step == 0 ? 0 : runs_.taken.back(), events, where);
      const visit& now = seen.visits[at];
      if (now.site == kernel_end) return false;
      note_visit(now);
      // Clearing litter is slow, so it is skipped in the middle of a long script. The frames that are read at the
      // script's end were mostly made near its start or near its end.
      const bool is_passing = now.cost > cleared_events && now.cost < known_cost &&
                              seen.visits[now.next[script[step]]].cost + cleared_events < known_cost;
      runs_.record.pause_clearing(is_passing);
      if (step < script.size()) return true;
      if (step > limits::decisions_in_a_run) throw too_many_plain_values(where);
      suspect_turn = turn_to_probe(at);
      const decisions open = cover_->untried(now, level_);
      if (open != 0) runs_.steer(decision_to_try(open, histories_[now.site]));
      idle = open != 0 ? 0 : idle + 1;
      return !suspect_turn && idle < most_idle_visits;
    });
    longest_run_ = std::max(longest_run_, runs_.taken.size());
    if (seen.visits.empty()) throw unrepeatable(runs_.record.latest);
    if (suspect_turn) refuse_if_endless(suspect_turn->first, suspect_turn->second);
  }

  // If both are open, the one that comes back to the site sooner, so that the same run can then try the other.
  static bool decision_to_try(decisions open, const site_history& so_far) {
    constexpr decisions only_true = 2;
    if (open != both_decisions) return open == only_true;
    return so_far.return_after[1] <= so_far.return_after[0];
  }

  // The visit that a run has just reached. It is added if it is new, and otherwise compared with the earlier run's.
  visit_id arrive(visit_id from, unsigned decision, std::span<const event> events, source_position where) {
    visit_id reached = seen.child(from, decision);
    if (reached != no_visit) {
      const visit& known = seen.visits[reached];
      if (!seen.segments[known.segment].is(events)) throw unrepeatable(where);
      if (!known.reread && known.site != kernel_end && !runs_.record.is_clearing_paused()) seen.reread(reached);
      return reached;
    }
    reached = seen.add(from, decision, events, where);
    keys_.assign_state(seen.visits[reached]);
    if (from != no_visit) cover_->mark(seen.visits[from], decision);
    if (seen.sites.size() > histories_.size()) note_new_site(where);
    return reached;
  }

  void note_visit(const visit& now) {
    site_history& own = histories_[now.site];
    if (own.run == run_number_) {
      std::uint32_t& fewest = own.return_after[runs_.taken[own.depth]];
      fewest = std::min(fewest, now.depth - own.depth);
    }
    ++own.visits;
    own.run = run_number_;
    own.depth = now.depth;
  }

  void note_new_site(source_position where) {
    histories_.resize(seen.sites.size());
    const recorder& record = runs_.record;
    recursion_signs& own = recursion_signs_[where];
    own.times_more_live += record.live.size > own.most_live ? 1 : 0;
    own.times_more_words += record.waiting.words() > own.most_words ? 1 : 0;
    own.most_live = std::max(own.most_live, record.live.size);
    own.most_words = std::max(own.most_words, record.waiting.words());
    if (own.times_more_live > limits::nesting) throw runaway_recursion(where);
    // Deep recursion that keeps no vals alive may behave as a loop does, which the blind learner can find. Recursion
    // that calls itself twice has too many sites to keep long before it is deep, so it is handed over sooner.
    const bool forks = ++own.sites > limits::copies_of_a_branch && own.times_more_words > 12;
    if (own.times_more_words > limits::nesting + 1 || forks) throw frames_are_too_many{};
  }

  // If a column of this visit's site has had enough values to be probed, gives an earlier visit at which it had another
  // value, and this visit. The path between the two is a turn of the loop that changes it.
  std::optional<std::pair<visit_id, visit_id>> turn_to_probe(visit_id latest) {
    const visit& now = seen.visits[latest];
    std::vector<column>& columns = seen.sites[now.site].columns;
    for (std::size_t each = 0; each < columns.size(); ++each) {
      if (columns[each].mask == 0) continue;
      // A counter cannot have far more values than the longest run has decisions. These values multiply with each
      // branch, as those of a bit mask do, so they cannot all be tried.
      if (columns[each].values >
          std::max(limits::copies_of_a_branch, 8 * std::max<std::size_t>(longest_run_, now.depth)))
        throw too_many_plain_values(seen.sites[now.site].where);
      if (columns[each].values < columns[each].next_probe) continue;
      columns[each].next_probe = 4 * columns[each].values;
      for (visit_id earlier = now.parent; earlier != no_visit; earlier = seen.visits[earlier].parent) {
        const visit& then = seen.visits[earlier];
        if (then.site == now.site && seen.value(then, each) != seen.value(now, each)) return {{earlier, latest}};
      }
    }
    return std::nullopt;
  }

  void refuse_if_endless(visit_id earlier, visit_id later) {
    const source_position where = seen.sites[seen.visits[later].site].where;
    // The run that asked for this probe was left to find its own way to the end. If it soon did, the loop has a way out
    // on device data.
    const bool can_leave = runs_.has_returned() && runs_.taken.size() < seen.visits[later].depth + quick_way_out;
    const probe_result result = probe(runs_, seen, earlier, later, can_leave);
    longest_run_ = std::max(longest_run_, runs_.taken.size());
    if (result == probe_result::endless_in_use) throw runaway_variable(where);
    if (result == probe_result::endless) {
      if (!runs_.has_returned()) throw endless_loop(where);
      throw too_many_plain_values(where);
    }
    // The variable is bounded. It is also in the frames of the loop's other branches, so put off their probes too.
    for (site_id each = 0; each < seen.sites.size(); ++each)
      for (column& own : seen.sites[each].columns)
        if (2 * own.values >= own.next_probe) own.next_probe = 4 * own.values;
  }

  [[nodiscard]] automaton states_found() const {
    automaton found;
    hash_table numbers;  // One more than the number of each state.
    const auto number_of = [&](const visit& at) {
      if (at.site == kernel_end) return finished;
      std::uint32_t& number = numbers[at.state];
      if (number == 0) number = found.add_state(seen.sites[at.site].where) + 1;
      return number - 1;
    };
    for (visit_id each = 0; each < seen.visits.size(); ++each) {
      const visit& at = seen.visits[each];
      const visit* const parent = at.parent == no_visit ? nullptr : &seen.visits[at.parent];
      const edge_id into = parent == nullptr ? entry_edge : edge_from(number_of(*parent), parent->next[1] == each);
      const state_id target = number_of(at);
      found.edges[into] = {at.segment, target};
    }
    return found;
  }

  runner& runs_;
  state_keys keys_{seen};
  std::optional<coverage> cover_{std::in_place, seen, true};
  thoroughness level_ = thoroughness::each_value;
  std::vector<site_history> histories_;  // One for each site.
  std::map<source_position, recursion_signs, position_order> recursion_signs_;
  std::size_t rounds_ = 0;
  std::size_t combination_budget_ = limits::exploring_events / 2;  // The events left for each of the two later levels.
  std::size_t row_budget_ = 200'000;
  std::size_t run_number_ = 0;
  std::size_t longest_run_ = 0;  // In decisions.
  std::size_t next_forecast_ = 1'000'000;
};

}  // namespace amp::detail::trace
