// Decides whether a chunk runs more work-items at once than width.hpp has chosen, to use more of the registers.
//
// An addition takes four cycles, and a processor can start two in each. So a loop in which each turn needs the last
// one's result leaves it mostly idle, unless several registers' worth of work-items run side by side:
//
//   loop  z = z * z + c          16 lanes on AVX-512: one register for z, and 8 cycles a turn
//                                64 lanes: four registers, and still about 8 cycles
//
// Only two conditions matter for the result: the group is at most `widest_group`, and the kernel has no private arrays,
// whose margins suit 16 lanes. All else here is a guess about speed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/patterns.hpp"
#include "amp/analysis/speculation.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/plan.hpp"

namespace amp::detail::passes {

// The most varying floats, or numbers of that size, that some statements need at one time. Masks are not counted.
inline std::size_t words_alive_in(const ir::kernel& kernel, const region& statements, const uniformity& analysis) {
  struct life {
    std::size_t first = 0;  // Zero for a value from outside, which is needed again in a loop's next turn.
    std::size_t last = 0;
  };
  std::map<value, life> lives;
  std::size_t position = 0;
  ir::for_each_statement(statements, [&](const statement& each) {
    ++position;
    for (const value operand : each.operands) lives[operand].last = position;
    if (each.result != no_value) lives[each.result] = {position, position};
  });
  std::vector<std::size_t> alive(position + 1);
  for (const auto& [number, span] : lives) {
    const scalar element = kernel.values[number].element;
    if (!analysis.varies(number) || element == scalar::boolean) continue;
    for (std::size_t at = span.first; at < (span.first == 0 ? position : span.last); ++at)
      alive[at] += ir::size_of(element) == 8 ? 2U : 1U;
  }
  return *std::max_element(alive.begin(), alive.end());
}

class group_widener {
 public:
  // `kernel` has had its rows jammed, if they are to be.
  group_widener(const ir::kernel& kernel, int column_dimension)
      : kernel_(kernel), analysis_(variation_along(kernel, column_dimension)) {}

  [[nodiscard]] int widened(int lanes, const processors::instruction_set& processor) const {
    if (ir::contains(kernel_.body, [&](const statement& each) { return suffers_from_width(each); })) return lanes;
    const std::size_t words = words_in_hottest_code();
    if (words == 0) return lanes;
    constexpr int most_registers_each = 4;
    constexpr std::size_t most_statements = 1000;  // Of all parts together, since each adds to the time to build.
    const auto room = static_cast<std::size_t>(processor.vector_registers * 7 / 8);  // The rest hold uniform values.
    for (; 2 * lanes <= std::min(most_registers_each * processor.float_lanes, widest_group); lanes *= 2) {
      const auto registers_each = static_cast<std::size_t>(2 * lanes / processor.float_lanes);
      if (words * registers_each > room || ir::count_statements(kernel_.body) * registers_each > most_statements) break;
    }
    return lanes;
  }

 private:
  [[nodiscard]] bool varies(const statement& each) const {
    return each.result != no_value && analysis_.varies(each.result);
  }

  // A wider group would have more lanes to handle one by one, a wider border, or more lanes that wait for others.
  [[nodiscard]] bool suffers_from_width(const statement& each) const {
    if (ir::is_atomic(each) || each.op == operation::print) return true;
    if (ir::accesses_memory(each)) return patterns_[each.operands[0]] > pattern::consecutive;
    if (each.op == operation::branch && analysis_.varies(each.operands[0]))
      return ir::count_statements(each.body) + ir::count_statements(each.otherwise) > 8;
    const bool clamps = each.op == operation::minimum || each.op == operation::maximum || each.op == operation::bit_and;
    return varies(each) &&
           (divides_integers(kernel_, each) || (clamps && patterns_[each.result] == pattern::consecutive));
  }

  // In the innermost loops that carry a varying number or, with no loop, in a long run of arithmetic. Zero if there is
  // neither, since a processor then overlaps one group with the next by itself.
  [[nodiscard]] std::size_t words_in_hottest_code() const {
    const auto is_loop = [](const statement& each) { return each.op == operation::loop; };
    const auto carries = [&](const statement& each) {
      return each.op == operation::read && varies(each) && kernel_.variables[each.immediate].is_carried();
    };
    std::size_t words = 0, arithmetic = 0;
    ir::for_each_statement(kernel_.body, [&](const statement& each) {
      if (varies(each) && ir::is_floating(kernel_.values[each.result].element))
        arithmetic += ir::family_of(each.op) == ir::family::math ? 10U : 1U;
      if (is_loop(each) && !ir::contains(each.body, is_loop) && ir::contains(each.body, carries))
        words = std::max(words, words_alive_in(kernel_, each.body, analysis_));
    });
    if (ir::contains(kernel_.body, is_loop) || arithmetic < 60) return words;
    constexpr std::size_t within_maths = 4;  // What a polynomial needs, once a call has been written out.
    return words_alive_in(kernel_, kernel_.body, analysis_) + within_maths;
  }

  const ir::kernel& kernel_;
  uniformity analysis_;
  std::vector<pattern> patterns_ = guess_patterns(kernel_, analysis_);
};

}  // namespace amp::detail::passes
