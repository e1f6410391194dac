// Plans a relaunch from what the frames have shown: a few paths on which each value in them meets both decisions.
//
// Covering each edge once is not enough. A plain value may be a pointer or a subscript that chooses among captures. If
// those captures were equal when the kernel was learned, the value made no difference then, but it does once they
// differ.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/trace/learn/coverage.hpp"
#include "amp/trace/replay/replay_plan.hpp"

namespace amp::detail::trace {

class value_cover {
 public:
  value_cover(const observations& seen, const routes& states) : seen_(seen), states_(states), cover_(seen, false) {}

  replay_plan run() && {
    join_equal_rows();
    std::vector<std::size_t> costs;
    costs.reserve(arrivals_.size());
    for (const visit_id each : arrivals_)
      costs.push_back(each == no_visit ? 0 : seen_.segments[seen_.visits[each].segment].recorded_size);
    tour_planner map(rows_, std::move(costs));
    add_tours(map, thoroughness::each_combination, SIZE_MAX);
    // The remaining rows are followed too, if all of them fit the budget.
    const std::size_t needed = tours_.size();
    const bool has_all_rows = add_tours(map, thoroughness::each_row, combinations_budget);
    if (!has_all_rows) tours_.resize(needed);
    replay_plan made = plan();
    made.has_all_rows = has_all_rows;
    return made;
  }

 private:
  static constexpr std::size_t combinations_budget = 24'000;  // In events.

  // Makes a graph with a state for each different row. A route through it can join pieces of different runs, so far
  // fewer routes are needed than there were runs.
  void join_equal_rows() {
    hash_table numbers;  // One more than the number of each row.
    std::vector<state_id> row_of(seen_.visits.size(), finished);
    rows_.edges.resize(1);
    for (visit_id each = 0; each < seen_.visits.size(); ++each) {
      const visit& at = seen_.visits[each];
      if (at.site != kernel_end) {
        std::uint32_t& number = numbers[cover_.hash_of_row(at)];
        if (number == 0) number = rows_.add_state({}) + 1;
        row_of[each] = number - 1;
      }
      const edge_id into =
          each == 0 ? entry_edge : edge_from(row_of[at.parent], seen_.visits[at.parent].next[1] == each);
      arrivals_.resize(rows_.edges.size(), no_visit);
      if (arrivals_[into] != no_visit) continue;
      arrivals_[into] = each;
      rows_.edges[into].target = row_of[each];
    }
  }

  [[nodiscard]] const visit& departure(edge_id of) const { return seen_.visits[seen_.visits[arrivals_[of]].parent]; }

  // False if the budget ran out.
  bool add_tours(tour_planner& map, thoroughness level, std::size_t budget) {
    std::vector<std::uint8_t> is_done(arrivals_.size());
    const auto is_wanted = [&](edge_id each) {
      if (is_done[each] != 0 || arrivals_[each] == no_visit) return false;
      const decisions untried = cover_.untried(departure(each), level);
      const bool is_untried = (untried >> decision_of(each) & 1) != 0;
      if (!is_untried) is_done[each] = 1;
      return is_untried;
    };
    map.start_over();
    for (std::size_t cost = 0; cost <= budget;) {
      route way = map.tour(is_wanted, [&](edge_id each) { cover_.mark(departure(each), decision_of(each)); });
      if (way.size() == 1) return true;
      for (const edge_id each : way) cost += map.cost_of(each);
      tours_.push_back(std::move(way));
    }
    return false;
  }

  // Finds where a tour goes round a loop. The first and last steps at the loop's head get a new number, and all other
  // steps get zero. Only the first few times that each site is such a head are marked.
  std::vector<std::uint32_t> mark_loops(const route& tour) {
    constexpr std::uint32_t most_for_a_site = 4;
    std::vector<std::uint32_t> loop_at(tour.size());
    struct open_state {
      std::uint64_t state = 0;
      std::size_t first_step = 0;
      std::size_t last_step = 0;
    };
    std::vector<open_state> open;  // The tour so far, with its cycles cut out.
    hash_table positions;          // Where each state last stood in `open`.
    const auto close_down_to = [&](std::size_t size) {
      for (; open.size() > size; open.pop_back()) {
        const auto [state, first, last] = open.back();
        if (first != last && loops_of_site_[seen_.visits[arrivals_[tour[first]]].site]++ < most_for_a_site)
          loop_at[first] = loop_at[last] = ++loops_;
      }
    };
    for (std::size_t step = 0; step < tour.size() && rows_.edges[tour[step]].target != finished; ++step) {
      const std::uint64_t state = seen_.visits[arrivals_[tour[step]]].state;
      std::uint32_t& position = positions[state];
      if (position < open.size() && open[position].state == state) {
        close_down_to(position + std::size_t{1});
        open.back().last_step = step;
      } else {
        position = static_cast<std::uint32_t>(open.size());
        open.push_back({state, step, step});
      }
    }
    close_down_to(0);
    return loop_at;
  }

  replay_plan plan() {
    replay_plan made;
    frame_check_writer checks(seen_, cover_);
    std::vector<bool> is_checked(arrivals_.size());
    for (const route& tour : tours_) {
      checks.start_path();
      const std::vector<std::uint32_t> loop_at = mark_loops(tour);
      for (std::size_t step = 0; step < tour.size(); ++step) {
        if ((is_checked[tour[step]] && loop_at[step] == 0) || rows_.edges[tour[step]].target == finished) continue;
        is_checked[tour[step]] = true;
        checks.add_step(step, arrivals_[tour[step]], loop_at[step]);
      }
      route way{entry_edge};
      for (std::size_t step = 1; step < tour.size(); ++step)
        way.push_back(edge_from(states_.target(way.back()), decision_of(tour[step])));
      states_.finish(way);
      append_decisions(made.paths.emplace_back(), way);
    }
    made.checks = std::move(checks).finish();
    return made;
  }

  const observations& seen_;
  const routes& states_;
  coverage cover_;
  graph rows_;                      // An edge that no run took leads to the end, and is never wanted.
  std::vector<visit_id> arrivals_;  // For each of its edges, the visit that it first led to.
  std::vector<route> tours_;
  std::vector<std::uint32_t> loops_of_site_ = std::vector<std::uint32_t>(seen_.sites.size());
  std::uint32_t loops_ = 0;
};

}  // namespace amp::detail::trace
