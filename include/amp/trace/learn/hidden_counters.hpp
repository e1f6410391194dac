// Looks for a plain counter that exploring cannot see: in bytes of the frames that were taken for litter, or in the
// first bytes that a pointer in the frames points to, as with a std::vector<int>.
//
// Two runs each go round a loop a few times. A counter has a new value on every turn, and the same values in both runs.
// Memory that the tracer, the allocator or another thread is changing fails one of those two tests.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "amp/support/process/foreign_memory.hpp"
#include "amp/trace/graph/routes.hpp"
#include "amp/trace/learn/runner.hpp"
#include "amp/trace/learn/sites.hpp"

namespace amp::detail::trace {

enum class hidden_counter { none, in_litter, behind_pointer };

inline constexpr std::size_t cells_behind_pointer = 64;
using pointee_cells = std::array<std::uint32_t, cells_behind_pointer>;

// Whether a word of the frames could be a pointer to something off the stack.
inline bool may_point_off_stack(std::uintptr_t word, const frames& now) {
  constexpr address_range user_space{std::uintptr_t{1} << 16, UINTPTR_MAX >> (sizeof(std::uintptr_t) > 4 ? 17 : 0)};
  return word % alignof(int) == 0 && user_space.holds(word) && !stack_of_thread().holds(word) && !now.holds(word);
}

class hidden_counter_search {
 public:
  hidden_counter_search(runner& runs, site_table& sites, const routes& map) : runs_(runs), sites_(sites), map_(map) {}

  hidden_counter look_in(const route& cycle) {
    route way = map_.to(cycle.front());
    way.pop_back();
    first_step_ = way.size() - 1 + cycle.size();  // Skips the first turn, which may allocate.
    steps_in_turn_ = cycle.size();
    for (std::size_t turn = 0; turn <= turns; ++turn) way.insert(way.end(), cycle.begin(), cycle.end());
    map_.finish(way);
    script_.clear();
    append_decisions(script_, way);

    const sightings first = counters_in_a_run();
    if (first.empty()) return hidden_counter::none;
    hidden_counter found = hidden_counter::none;
    for (const auto& each : counters_in_a_run())
      if (first.contains(each)) found = std::max(found, each.second);
    return found;
  }

 private:
  static constexpr std::size_t turns = 6;

  using history = std::array<std::uint32_t, turns>;  // The values of one cell.

  struct target {
    std::uintptr_t address = 0;
    std::array<pointee_cells, turns> contents{};
  };

  using sightings = std::set<std::pair<history, hidden_counter>>;

  sightings counters_in_a_run() {
    std::vector<target> targets;
    std::vector<std::uint32_t> masks;
    std::vector<history> litter;
    runs_.run(script_, [&](std::size_t step, std::span<const event> /*events*/, source_position where) {
      if (step < first_step_ || (step - first_step_) % steps_in_turn_ != 0) return true;
      const std::size_t turn = (step - first_step_) / steps_in_turn_;
      if (turn >= turns) return true;
      const frames now = runs_.record.waiting;
      if (turn == 0) {
        targets = pointed_to();
        masks = sites_.ignored_bytes(sites_.current(where));
        litter.resize(masks.size());
      }
      for (std::size_t cell = 0; cell < masks.size() && cell < 2 * now.words(); ++cell)
        litter[cell][turn] = static_cast<std::uint32_t>(now[cell / 2] >> 32 * (cell % 2)) & masks[cell];
      std::erase_if(targets, [turn](target& each) { return !read_if_changing(each, turn); });
      return true;
    });
    sightings found;
    for (const history& each : litter)
      if (is_always_new(each)) found.emplace(each, hidden_counter::in_litter);
    const address_range own{address_number(&runs_), address_number(&runs_ + 1)};
    for (const target& each : targets) {
      for (std::size_t cell = 0; cell < cells_behind_pointer; ++cell) {
        history values{};
        for (std::size_t turn = 0; turn < turns; ++turn) values[turn] = each.contents[turn][cell];
        if (is_always_new(values) && !own.holds(each.address + cell * sizeof(std::uint32_t)))
          found.emplace(values, hidden_counter::behind_pointer);
      }
    }
    return found;
  }

  static bool is_always_new(const history& values) {
    return values[0] != values[1] && std::set<std::uint32_t>(values.begin(), values.end()).size() == turns;
  }

  static bool read_if_changing(target& of, std::size_t turn) {
    return read_foreign_memory(of.address, std::as_writable_bytes(std::span(of.contents[turn]))) &&
           (turn == 0 || of.contents[turn] != of.contents[turn - 1]);
  }

  [[nodiscard]] std::vector<target> pointed_to() const {
    const frames now = runs_.record.waiting;
    std::set<std::uintptr_t> addresses;
    for (std::size_t word = 0; word < now.words(); ++word) {
      const auto address = static_cast<std::uintptr_t>(now[word]);
      if (may_point_off_stack(address, now)) addresses.insert(address);
    }
    std::vector<target> found;
    found.reserve(addresses.size());
    for (const std::uintptr_t each : addresses) found.push_back({each});
    return found;
  }

  runner& runs_;
  site_table& sites_;
  const routes& map_;
  path script_;
  std::size_t first_step_ = 0;
  std::size_t steps_in_turn_ = 0;
};

}  // namespace amp::detail::trace
