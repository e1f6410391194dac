// Runs a kernel for every value of lane_index at once. Varying values become vectors, and uniform ones stay scalar. A
// uniform branch stays a branch. Of a varying one, both arms run in turn, each under a mask of the lanes that take it.
//
//   x = load a[lane_index]            x = load a[0 to 15]
//   if (x < n)                 ->     mask = x < broadcast(n)
//     store b[lane_index] = x         if (any(mask)) store b[0 to 15] = x, under mask
//
// analysis/uniformity.hpp says what varies, and defines the words for exits: *land*, *park* and *leak*.
// vector_memory.hpp vectorises the accesses to memory.
//
// An idle lane must have no effect, and must not fault:
// - A region runs only if some lane is active in it, so its uniform loads, stores and divisions are safe. The exception
//   is a *harmless* arm, which has none of those and costs less than the test of its mask would.
// - In an idle lane, an integer division is given the divisor 1, and a conversion to an integer is given 0.
// - An assignment *blends*: it keeps the values of lanes that wait elsewhere and will read the variable later.
// - Lanes that have taken an exit stay idle until control reaches its target. A loop ends when its last lane has left.
// - A print happens once for each active lane, even if its operands are uniform.
//
// The kernel must have no barrier and no item memory. It must use every variable, whatever its declared kind, as
// ir/kernel.hpp describes for a result or a carried one. In particular, a carried variable is never blended, so a loop
// must assign it at the end of its body, outside any varying branch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "amp/analysis/speculation.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/copier.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/simd/lanes.hpp"
#include "amp/lower/simd/split_vectors.hpp"
#include "amp/lower/simd/vector_memory.hpp"

namespace amp::detail::passes {

class vectorizer {
 public:
  // Values and variables keep their numbers in `result`, which starts as a copy of `original`.
  vectorizer(const ir::kernel& original, ir::kernel& result, int lanes, const processors::instruction_set& processor)
      : original_(original),
        build_(result, result.body, lanes),
        memory_(build_, original_, analysis_, processor),
        is_initialised_(original.variables.size()) {
    result.body.clear();
    for (value each = 0; each < original.values.size(); ++each) {
      if (analysis_.varies(each)) result.values[each].lanes = static_cast<std::uint8_t>(lanes);
    }
    for (std::size_t each = 0; each < original.variables.size(); ++each) {
      if (!analysis_.variable_varies(each)) continue;
      result.variables[each] = {build_.vector_of(original.variables[each].of.element)};
    }
  }

  void run() {
    frames_.emplace_back();
    walk(original_.body);
    if (build_.lanes() > most_lanes) split_wide_vectors(build_.kernel(), build_.wide_shuffles());
  }

 private:
  // A construct that the walk is inside, or the whole kernel.
  struct frame {
    std::uint64_t label = ir::kernel_label;
    // The label for an exit that lands here. In a varying branch it is that of the current arm's block.
    std::uint64_t end = ir::kernel_label;
    // If lanes leak out of the construct: a variable for the mask of those that do reach its end.
    std::optional<std::uint32_t> arrived{};
    // The mask on entry to a varying branch. Set only in the first arm, and only if that holds no construct.
    std::optional<value> mask_before{};
    // The variables in which no lane has a value yet when the construct begins.
    std::set<std::uint64_t> fresh{};
  };

  frame& frame_of(std::uint64_t label) {
    return *std::find_if(frames_.rbegin(), frames_.rend(), [&](const frame& each) { return each.label == label; });
  }

  // Records that the active lanes go on after the construct.
  void arrive_at(const frame& target) {
    if (!target.arrived) return;
    build_.assign(*target.arrived, build_.either(build_.read(*target.arrived), build_.as_mask(mask_)));
  }

  // Returns whether lanes may reach the end of the region.
  bool walk(const region& statements) {
    for (const statement& each : statements) {
      if (each.op == operation::exit) {
        arrive_at(frame_of(each.immediate));
        build_.exit(frame_of(analysis_.facts(each).landing).end);
        return false;
      }
      if (!ir::is_construct(each)) {
        step(each);
      } else if (!enter(each)) {
        return false;
      }
    }
    return true;
  }

  void step(const statement& each) {
    const bool varies = (each.result != no_value && analysis_.varies(each.result)) ||
                        std::any_of(each.operands.begin(), each.operands.end(),
                                    [&](value operand) { return analysis_.varies(operand); });
    if (each.op == operation::assign) {
      assign(each);
    } else if (each.op == operation::print) {
      build_.for_each_lane(mask_, each.operands, [&](value, const std::vector<value>& scalars) {
        build_.effect(operation::print, scalars, each.immediate);
        return no_value;
      });
    } else if (varies && ir::accesses_memory(each)) {
      const value result = memory_.vectorize(each, mask_);
      if (result != no_value) define_as(build_, each, result);
    } else if (varies) {
      define_as(build_, each, compute(each));
    } else {
      build_.append(each);
    }
  }

  value compute(const statement& each) {
    std::vector<value> operands = each.operands;
    for (std::size_t which = each.op == operation::select ? 1 : 0; which < operands.size(); ++which) {
      operands[which] = build_.as_vector(operands[which]);
    }
    const ir::type result = build_.vector_of(original_.values[each.result].element);
    if (mask_ != no_value && may_trap(each))
      operands[1] = build_.select(mask_, operands[1], build_.constant(result, 1));
    if (mask_ != no_value && truncates_to_integer(original_, each))
      operands[0] = build_.select(mask_, operands[0], build_.constant(build_.type_of(operands[0]), 0));
    return build_.emit(each.op, result, std::move(operands), each.immediate);
  }

  [[nodiscard]] bool may_trap(const statement& each) const {
    return divides_integers(original_, each) && !is_safe_divisor(*definitions_[each.operands[1]]);
  }

  void assign(const statement& each) {
    value assigned = each.operands[0];
    if (analysis_.variable_varies(each.immediate)) assigned = build_.as_vector(assigned);
    const frame& within = frames_.back();
    // In a first arm, the lanes that wait for the other arm need not be spared, since they will assign the variable
    // themselves. If it is also fresh, no lane at all needs what it holds.
    const bool spares_no_lane = within.mask_before && within.fresh.contains(each.immediate);
    if (analysis_.facts(each).blends && !spares_no_lane) {
      const value written = within.mask_before.value_or(mask_);
      assigned = build_.select(build_.as_mask(written), assigned, build_.read(each.immediate));
    }
    build_.assign(each.immediate, assigned);
    is_initialised_[each.immediate] = true;
  }

  // Zeroes the variables that the construct blends into and that are read after it, unless an earlier statement has
  // assigned them, and returns those. The first blend would otherwise read an undefined value, or one from the last
  // turn of an outer loop, which the driver would then have to keep in a register.
  std::set<std::uint64_t> initialise_results(const statement& construct) {
    std::set<std::uint64_t> results;
    const auto note = [&](const statement& each) {
      if (each.op == operation::read) results.erase(each.immediate);
      if (each.op == operation::assign && analysis_.facts(each).blends) results.insert(each.immediate);
    };
    ir::for_each_statement(construct.body, note);
    ir::for_each_statement(construct.otherwise, note);
    std::erase_if(results, [&](std::uint64_t variable) -> bool { return is_initialised_[variable]; });
    for (const std::uint64_t variable : results) {
      build_.assign(variable, build_.constant(build_.kernel().variables[variable].of, 0));
      is_initialised_[variable] = true;
    }
    return results;
  }

  region walk_to_end(const region& statements, value mask) {
    return build_.collect([&] {
      mask_ = mask;
      if (walk(statements)) arrive_at(frames_.back());
    });
  }

  // Whether an arm may run with no lane active. A uniform conversion to an integer has no mask to make it safe.
  [[nodiscard]] bool is_harmless(const region& arm) const {
    std::size_t cost = 0;
    for (const statement& each : arm) {
      if (truncates_to_integer(original_, each) && !analysis_.varies(each.result)) return false;
      const bool is_masked = each.op == operation::exit || analysis_.facts(each).blends;
      cost += is_masked ? 1 : speculation_cost(original_, each);
    }
    return cost <= speculation_budget;
  }

  statement arm_under(const region& arm, value mask) {
    const std::uint64_t end = frames_.back().end = build_.kernel().add_label();
    return {.op = operation::block, .immediate = end, .body = walk_to_end(arm, mask)};
  }

  // A branch is *coherent* if all lanes take the same arm. Where that may be so, an arm with an access that is much
  // slower under a mask gets a second copy with none.
  void run_arm(const region& arm, value mask, bool may_be_coherent) {
    const auto run = [&] { build_.append(arm_under(arm, mask)); };
    if (is_harmless(arm)) return run();
    const auto run_if_any = [&] { build_.branch(build_.any(mask), run); };
    const auto suffers = [&](const statement& each) { return memory_.suffers_from_mask(each); };
    if (!may_be_coherent || ir::contains(arm, ir::is_construct) || !ir::contains(arm, suffers)) return run_if_any();
    const auto run_unmasked = [&] {
      statement copy = arm_under(arm, no_value);
      rename_values(build_.kernel(), copy.body);
      build_.append(std::move(copy));
    };
    build_.branch(build_.all(mask), run_unmasked, run_if_any);
  }

  // If lanes may leave at different turns, a variable carries the mask of those that are still inside.
  void run_loop(const statement& loop, bool narrows) {
    const std::uint32_t active = build_.kernel().add_variable({build_.vector_of(scalar::boolean)});
    if (narrows) build_.assign(active, build_.as_mask(mask_));
    build_.construct(operation::loop, loop.immediate, [&] {
      if (narrows) mask_ = build_.read(active);
      if (walk(loop.body) && narrows) build_.assign(active, mask_);
    });
  }

  void run_varying_branch(const statement& branch, value entering) {
    const value condition = branch.operands[0];
    // Only the sweep compares lane_index itself, for the tail of a row, where some lanes are nearly always idle.
    const auto is_lane = [&](value operand) { return definitions_[operand]->op == operation::lane_index; };
    const std::vector<value>& tested = definitions_[condition]->operands;
    const bool may_be_coherent = entering == no_value && std::none_of(tested.begin(), tested.end(), is_lane);

    if (std::none_of(branch.body.begin(), branch.body.end(), ir::is_construct)) frames_.back().mask_before = entering;
    run_arm(branch.body, build_.both(build_.as_mask(entering), condition), may_be_coherent);
    frames_.back().mask_before.reset();
    run_arm(branch.otherwise, build_.both(build_.as_mask(entering), build_.invert(condition)), may_be_coherent);
  }

  // Returns whether lanes may go on after the construct.
  bool enter(const statement& construct) {
    const lockstep_facts facts = analysis_.facts(construct);
    const value entering = mask_;
    std::set<std::uint64_t> fresh = initialise_results(construct);
    std::optional<std::uint32_t> arrived;
    if (facts.leaks) {
      arrived = build_.kernel().add_variable({build_.vector_of(scalar::boolean)});
      build_.assign(*arrived, build_.constant(build_.vector_of(scalar::boolean), false));
    }

    frames_.push_back({construct.immediate, construct.immediate, arrived, std::nullopt, std::move(fresh)});
    if (construct.op == operation::loop) {
      run_loop(construct, facts.narrows);
    } else if (construct.op == operation::branch && analysis_.varies(construct.operands[0])) {
      run_varying_branch(construct, entering);
    } else {
      build_.append(
          {.op = construct.op,
           .operands = construct.operands,
           .immediate = construct.immediate,
           .body = walk_to_end(construct.body, entering),
           .otherwise = construct.op == operation::branch ? walk_to_end(construct.otherwise, entering) : region{}});
    }
    frames_.pop_back();

    mask_ = arrived ? build_.read(*arrived) : entering;
    if (arrived) build_.exit_if(build_.invert(build_.any(mask_)), frame_of(facts.landing).end);
    return facts.continues;
  }

  const ir::kernel& original_;
  lane_builder build_;
  uniformity analysis_{original_};
  std::vector<const statement*> definitions_ = definitions_in(original_);
  memory_vectorizer memory_;
  std::vector<bool> is_initialised_;  // By variable.
  std::vector<frame> frames_;
  value mask_ = no_value;  // The lanes that are active where the walk is.
};

inline void vectorize(ir::kernel& kernel, int lanes, const processors::instruction_set& processor = {}) {
  const ir::kernel original = kernel;
  vectorizer(original, kernel, lanes, processor).run();
}

}  // namespace amp::detail::passes
