// Recognises a loop whose counter takes even steps until a comparison ends it.
//
//   assign[0] %first                           initial
//   loop[1]
//     %k: i32 = read[0]                        current
//     %done: bool = greater_equal %k %end
//     branch %done                             the test
//       exit[1]
//     %next: i32 = add %k %two                 next; the step is 2
//     assign[0] %next
//
// The step is exact, so a counter that may wrap is not recognised. The loop may have other ways out than its test. It
// assumes the rules for carried variables that ir/kernel.hpp states, and finds only a counter on the comparison's left.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// The values that pass through a carried variable.
struct carried_value {
  value initial = no_value;  // What is assigned before the loop.
  value current = no_value;  // What a turn reads.
  value next = no_value;     // What it leaves for the next.
};

struct counted_loop {
  std::map<std::uint64_t, carried_value> carried;  // By variable.
  carried_value counter{};
  std::int64_t step = 0;
  const statement* test =
      nullptr;  // A branch directly in the loop's body, which leaves the loop if its comparison holds.
};

class loop_counter {
 public:
  loop_counter(const ir::kernel& kernel, const linear_analysis& linear)
      : kernel_(kernel), linear_(linear), accesses_(kernel.variables.size()) {
    ir::for_each_statement(kernel.body, [&](const statement& each) {
      if (each.op == operation::read || each.op == operation::assign) ++accesses_[each.immediate];
    });
  }

  // `loop` is one of the statements of `around`.
  [[nodiscard]] std::optional<counted_loop> count(const statement& loop, const region& around) const {
    counted_loop found;
    if (loop.op != operation::loop || !find_carried(loop, around, found)) return std::nullopt;
    for (const statement& each : loop.body) {
      if (!always_leaves(each)) continue;
      const statement& comparison = linear_.definition(each.operands[0]);
      if (ir::family_of(comparison.op) != ir::family::comparison) continue;
      const linear_expression compared = linear_.expression_of(comparison.operands[0]);
      for (const auto& [variable, carried] : found.carried) {
        if (!ir::is_integer(kernel_.variables[variable].of.element)) continue;
        const std::optional<std::int64_t> step = linear_.distance(carried.next, carried.current);
        if (!step || !compared.terms.contains(carried.current)) continue;
        return counted_loop{found.carried, carried, *step, &each};
      }
    }
    return std::nullopt;
  }

 private:
  // Whether a statement of a loop's body is a branch that leaves the loop if it is taken, and otherwise does nothing.
  static bool always_leaves(const statement& each) {
    return each.op == operation::branch && !ir::falls_through(each.body) && !ir::is_exit_target(each) &&
           each.otherwise.empty();
  }

  // Fails unless each variable that the loop carries has just three accesses: an assignment before the loop in the same
  // region, and a read and an assignment directly in the loop's body.
  bool find_carried(const statement& loop, const region& around, counted_loop& found) const {
    for (const statement& each : loop.body) {
      if (each.op == operation::read && kernel_.variables[each.immediate].is_carried()) {
        found.carried[each.immediate].current = each.result;
      } else if (each.op == operation::assign && found.carried.contains(each.immediate)) {
        found.carried[each.immediate].next = each.operands[0];
      }
    }
    for (const statement* each = around.data(); each != &loop; ++each) {
      if (each->op != operation::assign || !found.carried.contains(each->immediate)) continue;
      found.carried[each->immediate].initial = each->operands[0];
    }
    return std::all_of(found.carried.begin(), found.carried.end(), [&](const auto& entry) {
      return accesses_[entry.first] == 3 && entry.second.initial != no_value && entry.second.next != no_value;
    });
  }

  const ir::kernel& kernel_;
  const linear_analysis& linear_;
  std::vector<int> accesses_;  // By variable: its reads and assignments in the whole kernel.
};

}  // namespace amp::detail::passes
