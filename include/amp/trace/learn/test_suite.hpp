// The paths along which a learned graph is compared with the lambda.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "amp/trace/graph/routes.hpp"
#include "amp/trace/learn/pair_cover.hpp"
#include "amp/trace/learn/runner.hpp"
#include "amp/trace/record/refusal.hpp"

namespace amp::detail::trace {

enum class verdict { refuted, tested, proved };

// Finding the cycles of a graph takes time in the square of its states.
inline constexpr state_id most_states_for_cycles = 1024;

inline void refuse_endless_loops(const graph& learned) {
  const routes map(learned);
  for (state_id state = learned.states(); state-- > 0;)
    if (!map.can_finish(state)) throw endless_loop(learned.branches[state]);
}

// Calls `agrees(path)`, which runs the lambda and compares it with the graph, until it returns false. The cheapest
// paths come first. Each stage has a budget of recorded events, which is divided by `budget_divisor`.
template <class Agrees>
class test_suite {
 public:
  test_suite(const graph& of, const runner& runs, std::size_t budget_divisor, Agrees agrees)
      : map_(of), graph_(of), runs_(runs), budget_divisor_(budget_divisor), agrees_(agrees) {}

  // For a graph that was learned without frames, so that these tests are the only evidence for it.
  verdict run() {
    if (!all_of(pair_cover(map_).paths())) return verdict::refuted;
    if (const verdict by_paths = every_path(); by_paths != verdict::tested) return by_paths;
    const std::vector<route> cycles = map_.cycles();
    const bool passes = short_repeats(cycles) && walks() && long_repeats(cycles);
    return passes ? verdict::tested : verdict::refuted;
  }

  // For a graph that was learned from the frames. Only plain state outside them, such as on the heap, is left to find.
  verdict run_briefly() {
    if (const verdict by_paths = every_path(); by_paths != verdict::tested) return by_paths;
    is_brief_ = true;
    const std::vector<route> cycles = graph_.states() <= most_states_for_cycles ? map_.cycles() : std::vector<route>();
    return short_repeats(cycles) && walks() && brief_repeats(cycles) ? verdict::tested : verdict::refuted;
  }

 private:
  static constexpr std::size_t most_paths = 4096;
  static constexpr std::size_t proof_budget = 16'000'000;
  static constexpr std::size_t stage_budget = 2'000'000;
  static constexpr std::size_t brief_stage_budget = 16'000;
  static constexpr std::size_t long_budget = 8'000'000;
  static constexpr std::size_t brief_long_budget = 80'000;
  static constexpr std::size_t longest_repeat = 131'072;
  static constexpr std::size_t longest_brief_repeat = 4'096;

  verdict every_path() {
    const auto every = map_.all_paths(most_paths);
    if (!every) return verdict::tested;
    start_stage(proof_budget);
    auto next = every->begin();
    for (; next != every->end() && has_budget(); ++next)
      if (!agrees_(*next)) return verdict::refuted;
    return next == every->end() ? verdict::proved : verdict::tested;
  }

  void start_stage(std::size_t budget) { stage_end_ = runs_.events_run + budget / budget_divisor_; }
  [[nodiscard]] bool has_budget() const { return runs_.events_run < stage_end_; }

  bool all_of(const std::vector<path>& paths) { return std::all_of(paths.begin(), paths.end(), agrees_); }

  // Goes round a cycle, and then out, by the shortest way or after a detour.
  bool repeat(const route& cycle, std::size_t turns, bool vary_exit) {
    route way = map_.to(cycle.front());
    way.pop_back();
    for (std::size_t turn = 0; turn < turns; ++turn) way.insert(way.end(), cycle.begin(), cycle.end());
    if (vary_exit) wander(way, cycle.size() + 4, 8);
    map_.finish(way);
    return agrees_along(way);
  }

  bool agrees_along(const route& way) {
    path decisions;
    append_decisions(decisions, way);
    return agrees_(decisions);
  }

  // Looks for a plain counter whose effect shows only when its loop is left after just the right number of turns.
  bool short_repeats(const std::vector<route>& cycles) {
    start_stage(is_brief_ ? brief_stage_budget : stage_budget);
    for (std::size_t turns = 2; turns <= 128 && (turns <= 3 || has_budget()); ++turns) {
      for (const route& cycle : cycles) {
        if (is_brief_ && !has_budget()) return true;
        if (!repeat(cycle, turns, false) || (turns <= 8 && !repeat(cycle, turns, true))) return false;
      }
    }
    return true;
  }

  // Looks for a plain counter that ends its loop after many turns. The shorter a cycle, the more turns it gets.
  bool long_repeats(const std::vector<route>& cycles) {
    for (const route& cycle : cycles) {
      const std::size_t cost = cost_of(cycle);
      const std::size_t affordable = long_budget / cycles.size() / cost;
      const std::size_t least = cost < long_budget / 64 ? limits::copies_of_a_branch + 76 : 8;
      if (!repeat(cycle, std::clamp(affordable, least, longest_repeat) / budget_divisor_, false)) return false;
    }
    return true;
  }

  // The same, on a far smaller budget.
  bool brief_repeats(const std::vector<route>& cycles) {
    start_stage(2 * brief_long_budget);
    for (auto cycle = cycles.begin(); cycle != cycles.end() && has_budget(); ++cycle) {
      const std::size_t turns = std::min(brief_long_budget / cycles.size() / cost_of(*cycle), longest_brief_repeat);
      if (turns / budget_divisor_ > 3 && !repeat(*cycle, turns / budget_divisor_, false)) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t cost_of(const route& cycle) const {
    std::size_t cost = 0;
    for (const edge_id each : cycle) cost += graph_.edges[each].rolled ? long_budget : graph_.edges[each].events.size();
    return cost;
  }

  // Takes random edges, `true` with a chance of `bias` in 16, and ends the kernel early only rarely.
  void wander(route& way, std::size_t steps, std::uint32_t bias) {
    for (; steps > 0 && map_.target(way.back()) != finished; --steps) {
      const state_id state = map_.target(way.back());
      unsigned decision = random_.below(16) < bias ? 1 : 0;
      if (map_.target(edge_from(state, decision)) == finished && random_.below(4) != 0) decision = 1 - decision;
      way.push_back(edge_from(state, decision));
    }
  }

  bool walks() {
    start_stage(2 * (is_brief_ ? brief_stage_budget : stage_budget));
    const std::size_t count = std::min<std::size_t>(most_paths, 256 * std::size_t{graph_.states()});
    const std::size_t least_walks = is_brief_ ? 2 : 32;
    for (std::size_t walk = 0; walk < count && (walk < least_walks || has_budget()); ++walk) {
      const bool starts_at_entry = walk % 2 == 0;
      const bool is_unbiased = walk % 4 < 2;
      route way = starts_at_entry ? route{entry_edge} : map_.to(random_.below(map_.edges()));
      const std::uint32_t bias = is_unbiased ? 8 : 1 + random_.below(15);
      wander(way, 4 + random_.below(2 * std::size_t{graph_.states()} + 12), bias);
      map_.finish(way);
      if (!agrees_along(way)) return false;
    }
    return true;
  }

  routes map_;
  const graph& graph_;
  const runner& runs_;
  std::size_t budget_divisor_;
  Agrees agrees_;
  random_bits random_;
  std::size_t stage_end_ = 0;
  bool is_brief_ = false;
};

}  // namespace amp::detail::trace
