// Recognises a loop whose counter takes even steps up to a test.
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

struct carried_value {
  value initial = no_value;
  value current = no_value;  // What a turn reads.
  value next = no_value;     // What it leaves for the next.
};

struct counted_loop {
  std::map<std::uint64_t, carried_value> carried;  // By variable.
  carried_value counter{};
  std::int64_t step = 0;
  const statement* test = nullptr;  // A branch of the loop's own region, which leaves if its comparison holds.
};

class loop_counter {
 public:
  loop_counter(const ir::kernel& kernel, const linear_forms& forms)
      : kernel_(kernel), forms_(forms), accesses_(kernel.variables.size()) {
    ir::for_each_statement(kernel.body, [&](const statement& each) {
      if (each.op == operation::read || each.op == operation::assign) ++accesses_[each.immediate];
    });
  }

  // `loop` is one of the statements of `around`.
  [[nodiscard]] std::optional<counted_loop> count(const statement& loop, const region& around) const {
    counted_loop found;
    if (loop.op != operation::loop || !find_carried(loop, around, found)) return std::nullopt;
    for (const statement& each : loop.body) {
      if (each.op != operation::branch || ir::falls_through(each.body) || !each.otherwise.empty()) continue;
      const statement& comparison = forms_.definition(each.operands[0]);
      if (ir::family_of(comparison.op) != ir::family::comparison || !forms_.is_exact(comparison.operands[0])) continue;
      for (const auto& [variable, carried] : found.carried) {
        const std::optional<std::int64_t> step = forms_[carried.next].minus(forms_[carried.current]);
        if (!step || !forms_[comparison.operands[0]].terms.contains(carried.current)) continue;
        return counted_loop{found.carried, carried, *step, &each};
      }
    }
    return std::nullopt;
  }

 private:
  // Fails unless each variable is assigned before the loop, read and assigned in its own region, and used nowhere else.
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
  const linear_forms& forms_;
  std::vector<int> accesses_;  // By variable.
};

}  // namespace amp::detail::passes
