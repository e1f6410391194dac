// Writes out the turns of a short loop whose counter is added to the index and then tested or clamped, as in a filter's
// window. Each test then depends on the index alone, so interior.hpp can settle it for a whole group of lanes.
//
//   for (k = -1; k <= 1; ++k)              sum += in[max(x - 1, 0)];
//     sum += in[max(x + k, 0)];            sum += in[max(x, 0)];
//                                          sum += in[max(x + 1, 0)];
//
// For a loop to be written out:
// - It must be a counted loop (analysis/counted_loops.hpp), so its counter does not wrap.
// - Its test must compare the counter plus a constant with a limit that is a constant away from the counter's first
//   value. The number of turns is then known, and the test can be left out. Other exits from the loop are kept.
// - To be worth it, it must test a consecutive index that depends on the counter, and stay small.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/counted_loops.hpp"
#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/patterns.hpp"
#include "amp/ir/copier.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/constants.hpp"

namespace amp::detail::passes {

// Whether a statement compares, clamps or wraps an index that counts up from lane to lane.
inline bool tests_consecutive(const statement& each, const std::vector<pattern>& patterns) {
  const bool is_test = ir::family_of(each.op) == ir::family::comparison || each.op == operation::minimum ||
                       each.op == operation::maximum || each.op == operation::modulo;
  return is_test && std::any_of(each.operands.begin(), each.operands.end(),
                                [&](value of) { return patterns[of] == pattern::consecutive; });
}

class window_unroller : public copier {
 public:
  window_unroller(const ir::kernel& from, builder& build, int column_dimension)
      : copier(from, build), patterns_(guess_patterns(from, variation_along(from, column_dimension))) {
    choose(from.body);
  }

  [[nodiscard]] bool has_work() const { return !chosen_.empty(); }

 private:
  using copier::copy;

  static constexpr std::size_t most_turns = 40;
  static constexpr std::size_t most_statements = 900;

  struct window {
    counted_loop loop;
    std::size_t turns = 0;  // Including the last, which only gets as far as the test.
  };

  // Chooses the loops to write out, inner ones first. Returns the number of statements that the region will have.
  std::size_t choose(const region& statements) {
    std::size_t size = 0;
    for (const statement& each : statements) {
      std::size_t own = 1 + choose(each.body) + choose(each.otherwise);
      const std::optional<counted_loop> loop = counter_.count(each, statements);
      const std::size_t turns = loop && tests_index(each, *loop) ? turns_of(*loop) : 0;
      if (turns > 0 && added_ + own * turns <= most_statements) {
        chosen_[&each] = {*loop, turns};
        for (const auto& entry : loop->carried) dropped_.insert(entry.first);
        added_ += own * (turns - 1);
        own *= turns;
      }
      size += own;
    }
    return size;
  }

  // Zero if the turns are too many, or not known.
  [[nodiscard]] std::size_t turns_of(const counted_loop& loop) const {
    const statement& comparison = linear_.definition(loop.test->operands[0]);
    const std::optional<std::int64_t> ahead = linear_.distance(comparison.operands[0], loop.counter.current);
    const std::optional<std::int64_t> apart = linear_.distance(loop.counter.initial, comparison.operands[1]);
    const auto is_small = [](std::int64_t distance) { return distance > -(1 << 20) && distance < 1 << 20; };
    if (!ahead || !apart || !is_small(*ahead) || !is_small(*apart) || !is_small(loop.step)) return 0;
    std::int64_t difference = *ahead + *apart;  // The comparison's left operand less its right.
    for (std::size_t turns = 1; turns <= most_turns; ++turns, difference += loop.step) {
      if (evaluate(comparison.op, scalar::int64, ir::to_bits(difference), 0) == 1U) return turns;
    }
    return 0;
  }

  // Whether the loop compares, clamps or wraps a consecutive index, in a way that depends on the counter.
  [[nodiscard]] bool tests_index(const statement& loop, const counted_loop& counted) const {
    std::unordered_set<value> from_counter{counted.counter.current};
    return ir::contains(loop.body, [&](const statement& each) {
      const auto is_from_counter = [&](value of) { return from_counter.contains(of); };
      if (!ir::is_pure(each.op) || std::none_of(each.operands.begin(), each.operands.end(), is_from_counter))
        return false;
      from_counter.insert(each.result);
      return tests_consecutive(each, patterns_);
    });
  }

  value substitute(const statement& each) override {
    return each.op == operation::read && dropped_.contains(each.immediate) ? held_[each.immediate] : no_value;
  }

  bool copy(const statement& each) override {
    if (each.op == operation::assign && dropped_.contains(each.immediate)) {
      held_[each.immediate] = (*this)(each.operands[0]);
      return true;
    }
    const auto found = chosen_.find(&each);
    if (found == chosen_.end()) return copier::copy(each);
    build().construct(operation::block, rename_label(each.immediate), [&] {
      for (std::size_t turn = 1; turn <= found->second.turns; ++turn) {
        if (!copy_turn(each.body, *found->second.loop.test, turn == found->second.turns)) break;
      }
    });
    return ir::is_exit_target(each);
  }

  // Returns whether control reaches the end of the turn. Each turn gets its own copies of the variables read in it,
  // since a variable may have only one read.
  bool copy_turn(const region& body, const statement& test, bool is_last) {
    ir::for_each_statement(body, [&](const statement& each) {
      if (each.op == operation::read) forget_variable(each.immediate);
    });
    for (const statement& each : body) {
      if (&each == &test && is_last) {
        copy(test.body);
        return false;
      }
      if (&each != &test && !copy(each)) return false;
    }
    return true;
  }

  linear_analysis linear_{original()};
  loop_counter counter_{original(), linear_};
  std::vector<pattern> patterns_;
  std::unordered_map<const statement*, window> chosen_;
  std::size_t added_ = 0;                          // The statements that the chosen loops add to the kernel.
  std::unordered_set<std::uint64_t> dropped_;      // The variables that the chosen loops carry.
  std::unordered_map<std::uint64_t, value> held_;  // What was last assigned to each of those.
};

// Requires a simplified kernel. Gives nothing if it has no such loop.
inline std::optional<ir::kernel> unroll_windows(const ir::kernel& kernel, int column_dimension) {
  ir::kernel unrolled = empty_like(kernel);
  builder build(unrolled, unrolled.body);
  window_unroller unroller(kernel, build, column_dimension);
  if (!unroller.has_work()) return std::nullopt;
  unroller.copy_kernel();
  return unrolled;
}

}  // namespace amp::detail::passes
