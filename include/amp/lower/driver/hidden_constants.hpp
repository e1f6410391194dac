// Hides a floating-point constant from the driver's compiler wherever knowing it could change a result.
//
//   x < -0.0f ? -0.0f : x   ->   x < as_float(as_int(-0.0f) ^ zero) ? -0.0f : x
//
// Here `zero` is one more argument of the kernel. A capture is a literal until it first changes and an argument from
// then on, and the kernel must give the same bits both ways. Compilers keep arithmetic exact when they fold it, but not
// these two:
//
// - A comparison with a known zero. LLVM rewrites a selection on one as a minimum or a maximum, and may then pick the
//   zero of the other sign.
// - A maths function of a known operand, which the compiler may evaluate by other code than the device would run.
//   PoCL's `rint` of a known 1e20 is even undefined, and crashes.
//
// What must hold:
// - A value counts as known if the compiler might work it out, on any way through the kernel or any turn of a loop.
//   It can follow arithmetic, selections, shuffles, variables and memory. Hiding too much only costs an instruction.
// - The launch passes zero for the new argument.
// - Every pass that makes constants, or that needs to see them, has already run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/driver/driver_maths.hpp"

namespace amp::detail::passes {

// One operand of one statement.
using operand_use = std::pair<const statement*, std::size_t>;

// The rounding functions count too. They are exact, but a driver may write them as routines that fold wrongly.
inline bool is_unsafe_to_fold(const statement& each) { return calls_maths_library(each) || rounds_to_whole(each.op); }

// Finds the operands to hide. A zero is followed back from the comparison and hidden where it first appears. The start
// of a running maximum is thus hidden once, before its loop, and not on every turn.
class constant_finder {
 public:
  explicit constant_finder(const ir::kernel& kernel)
      : kernel_(kernel),
        holders_(kernel.variables.size() + kernel.memories.size()),
        may_be_known_(kernel.values.size()),
        is_followed_(kernel.values.size()) {
    ir::for_each_statement(kernel.body, [&](const statement& each) {
      if (writes(each)) holder_of(each).writes.push_back(written_by(each));
    });
  }

  std::set<operand_use> run() && {
    while (find_more_known_values()) continue;
    ir::for_each_statement(kernel_.body, [&](const statement& each) {
      const bool compares = can_tie_on_zeros(each);
      for (std::size_t which = 0; which < each.operands.size(); ++which) {
        if (compares) hide_zeros_reaching({&each, which});
        if (is_unsafe_to_fold(each) && may_be_known_[each.operands[which]]) hidden_.emplace(&each, which);
      }
    });
    return std::move(hidden_);
  }

 private:
  // A variable or a memory. A compiler may follow a value through either.
  struct holder {
    std::vector<operand_use> writes;  // The operands written to it that `hide_zeros_reaching` has not yet followed.
    bool may_be_known = false;
  };

  static value value_of(operand_use use) { return use.first->operands[use.second]; }
  static bool reads(const statement& each) { return each.op == operation::read || each.op == operation::load; }
  static bool writes(const statement& each) { return each.op == operation::assign || each.op == operation::store; }
  static operand_use written_by(const statement& each) { return {&each, each.op == operation::store ? 1 : 0}; }

  holder& holder_of(const statement& access) {
    return holders_[access.immediate + (ir::accesses_memory(access) ? kernel_.variables.size() : 0)];
  }

  // The operands that a pure statement may hand on unchanged. There are none if it computes something new.
  static std::vector<operand_use> handed_on_by(const statement& each) {
    if (each.op == operation::select) return {{&each, 1}, {&each, 2}};
    std::vector<operand_use> uses;
    if (each.op == operation::broadcast || each.op == operation::shuffle || each.op == operation::pack) {
      for (std::size_t which = 0; which < each.operands.size(); ++which) uses.emplace_back(&each, which);
    }
    return uses;
  }

  // A compiler may unroll any loop, including its own over a work-group, so lane numbers and local ids count as known.
  // The result of a maths function does not, since its operands will be hidden.
  bool could_be_worked_out(const statement& each) {
    if (reads(each)) return holder_of(each).may_be_known;
    if (ir::family_of(each.op) == ir::family::leaf) {
      return each.op == operation::constant || each.op == operation::lane_index || each.op == operation::local_id;
    }
    const auto is_known = [&](value operand) -> bool { return may_be_known_[operand]; };
    if (const std::vector<operand_use> uses = handed_on_by(each); !uses.empty())
      return std::any_of(uses.begin(), uses.end(), [&](operand_use use) { return is_known(value_of(use)); });
    return ir::is_pure(each.op) && !is_unsafe_to_fold(each) &&
           std::all_of(each.operands.begin(), each.operands.end(), is_known);
  }

  // One step towards a fixed point: a loop may write a known value after the statement that reads it.
  bool find_more_known_values() {
    bool found = false;
    ir::for_each_statement(kernel_.body, [&](const statement& each) {
      if (writes(each) && may_be_known_[value_of(written_by(each))]) holder_of(each).may_be_known = true;
      if (each.result == no_value || may_be_known_[each.result] || !could_be_worked_out(each)) return;
      may_be_known_[each.result] = true;
      found = true;
    });
    return found;
  }

  [[nodiscard]] bool is_floating(value number) const { return ir::is_floating(kernel_.values[number].element); }

  [[nodiscard]] bool is_nonzero_constant(value number) const {
    const statement& defined = *definitions_[number];
    const std::uint64_t sign = std::uint64_t{1} << (8 * ir::size_of(kernel_.values[number].element) - 1);
    return defined.op == operation::constant && (defined.immediate & ~sign) != 0;
  }

  // Whether a statement orders two floating-point numbers that may both be zeros. Only such a statement can become a
  // minimum or a maximum that has to choose between +0 and -0.
  [[nodiscard]] bool can_tie_on_zeros(const statement& each) const {
    const bool orders = each.op == operation::less || each.op == operation::less_equal ||
                        each.op == operation::greater || each.op == operation::greater_equal ||
                        each.op == operation::fmin || each.op == operation::fmax;
    return orders && is_floating(each.operands[0]) && !is_nonzero_constant(each.operands[0]) &&
           !is_nonzero_constant(each.operands[1]);
  }

  // Follows an operand back through whatever hands it on unchanged, and hides each source that may be a known zero.
  void hide_zeros_reaching(operand_use compared) {
    for (std::vector<operand_use> pending{compared}; !pending.empty();) {
      const operand_use use = pending.back();
      pending.pop_back();
      const value number = value_of(use);
      if (!may_be_known_[number] || !is_floating(number) || is_nonzero_constant(number)) continue;
      const statement& defined = *definitions_[number];
      const std::vector<operand_use> sources =
          reads(defined) ? std::exchange(holder_of(defined).writes, {}) : handed_on_by(defined);
      if (sources.empty() && !reads(defined)) hidden_.insert(use);
      if (!is_followed_[number]) pending.insert(pending.end(), sources.begin(), sources.end());
      is_followed_[number] = true;
    }
  }

  const ir::kernel& kernel_;
  std::vector<const statement*> definitions_ = definitions_in(kernel_);
  std::vector<holder> holders_;     // The variables, and then the memories.
  std::vector<bool> may_be_known_;  // By value: whether the driver's compiler might know it.
  std::vector<bool> is_followed_;   // By value: whether its sources have been looked at.
  std::set<operand_use> hidden_;
};

// The same number, computed in a way that depends on the launch argument `zero_argument`.
inline value hide(builder& build, value number, std::uint64_t zero_argument) {
  const ir::type of = build.type_of(number);
  // The word is signed, since the compiler would know the upper half of an argument that is extended with zeros.
  const scalar word = ir::integer_of(ir::size_of(of.element), true);
  value zero = build.emit(operation::launch_argument, {scalar::int32}, {}, zero_argument);
  if (word != scalar::int32) zero = build.convert(word, zero);
  if (of.lanes > 1) zero = build.emit(operation::broadcast, {word, of.lanes}, {zero});
  return build.reinterpret(of.element, build.binary(operation::bit_xor, build.reinterpret(word, number), zero));
}

// Returns whether anything was hidden. If so, the launch must pass zero as launch argument number `zero_argument`.
inline bool hide_constants(ir::kernel& kernel, std::uint64_t zero_argument) {
  const std::set<operand_use> hidden = constant_finder(kernel).run();
  if (hidden.empty()) return false;
  // `rewrite` hands over each statement at the address that the finder saw.
  rewrite(kernel, kernel.body, [&](builder& build, statement& each) {
    for (std::size_t which = 0; which < each.operands.size(); ++which) {
      if (hidden.contains({&each, which})) each.operands[which] = hide(build, each.operands[which], zero_argument);
    }
    return false;
  });
  return true;
}

}  // namespace amp::detail::passes
