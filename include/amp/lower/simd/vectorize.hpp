// Runs a kernel for every value of lane_index at once. Varying values become vectors and the rest stay scalar.
//
// A region runs only if some lane is active in it, so its uniform loads and divisions are safe. The exception is an arm
// so cheap and harmless that testing its mask would cost more.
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
#include "amp/lower/simd/vector_memory.hpp"

namespace amp::detail::passes {

class vectorizer {
 public:
  // Values and variables keep their numbers in `result`, which starts as a copy of `original`.
  vectorizer(const ir::kernel& original, ir::kernel& result, int lanes)
      : original_(original), build_(result, result.body, lanes), is_initialised_(original.variables.size()) {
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
  }

 private:
  struct frame {
    std::uint64_t label = ir::kernel_label;
    std::uint64_t end = ir::kernel_label;  // An exit to this lands at the end of the construct, or of its current arm.
    std::optional<std::uint32_t> arrived{};  // If lanes leak: a variable for those that reach the end.
    std::optional<value> mask_before{};      // In a varying branch's first arm, if that holds no construct.
    std::set<std::uint64_t> fresh{};         // The variables that hold nothing yet when the construct begins.
  };

  frame& frame_of(std::uint64_t label) {
    return *std::find_if(frames_.rbegin(), frames_.rend(), [&](const frame& each) { return each.label == label; });
  }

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
    if (analysis_.facts(each).blends && !(within.mask_before && within.fresh.contains(each.immediate))) {
      // Lanes that have yet to run the other arm will assign the variable again, so they need not be spared.
      const value written = within.mask_before.value_or(mask_);
      assigned = build_.select(build_.as_mask(written), assigned, build_.read(each.immediate));
    }
    build_.assign(each.immediate, assigned);
    is_initialised_[each.immediate] = true;
  }

  // Blending reads a variable, which would otherwise keep its value alive from the last time round an outer loop.
  // Returns the variables that it has initialised.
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

  // An arm that lanes tend to take together gets a second copy with no mask, if that is much quicker.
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

  void run_loop(const statement& loop, bool narrows) {
    const std::uint32_t active = build_.kernel().add_variable({build_.vector_of(scalar::boolean)});
    if (narrows) build_.assign(active, build_.as_mask(mask_));
    build_.construct(operation::loop, loop.immediate, [&] {
      if (narrows) mask_ = build_.read(active);
      if (walk(loop.body) && narrows) build_.assign(active, mask_);
    });
  }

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
      const value condition = construct.operands[0];
      if (std::none_of(construct.body.begin(), construct.body.end(), ir::is_construct))
        frames_.back().mask_before = entering;
      // A test of the lane itself is the sweep's, for a row's tail.
      const auto is_lane = [&](value operand) { return definitions_[operand]->op == operation::lane_index; };
      const std::vector<value>& tested = definitions_[condition]->operands;
      const bool may_be_coherent = entering == no_value && std::none_of(tested.begin(), tested.end(), is_lane);
      run_arm(construct.body, build_.both(build_.as_mask(entering), condition), may_be_coherent);
      frames_.back().mask_before.reset();
      run_arm(construct.otherwise, build_.both(build_.as_mask(entering), build_.invert(condition)), may_be_coherent);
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
  memory_vectorizer memory_{build_, original_, analysis_};
  std::vector<bool> is_initialised_;  // By variable.
  std::vector<frame> frames_;
  value mask_ = no_value;
};

inline void vectorize(ir::kernel& kernel, int lanes) {
  const ir::kernel original = kernel;
  vectorizer(original, kernel, lanes).run();
}

}  // namespace amp::detail::passes
