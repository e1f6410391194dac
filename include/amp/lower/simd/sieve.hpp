// Speeds up a scalar loop in which most turns only test some data, as over a list of neighbours with a cut-off. Vector
// code tests many turns at once, and the loop runs only those that pass. They run whole and in order, so even a sum of
// floats keeps its bits.
//
//   for (j = start; j < end; ++j)              for (first = start; first < end; first += 16)
//     if (distance(p, q[j]) < cut)      ->       for each j from first to first + 15 that is busy
//       force += pull(p, q[j]);                    if (distance(p, q[j]) < cut) force += pull(p, q[j]);
//
// busy_turns.hpp builds the test, and says which turns are *busy*. What must hold:
// - The counter goes up by one, until it reaches a bound from before the loop. That test comes before anything else
//   that a turn does, and is the only way out. So every turn that is tested early would have been reached.
// - When no busy turn is left, the loop meets its own test with the counter that it would have ended with.
//
// The kernel has not been vectorised.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "amp/analysis/counted_loops.hpp"
#include "amp/analysis/linear_expressions.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/simd/busy_turns.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

class loop_siever {
 public:
  loop_siever(ir::kernel& kernel, int lanes) : kernel_(kernel), lanes_(lanes) {}

  // Returns whether any loop was changed.
  bool run() {
    plan_loops_in(original_.body);
    rewrite(kernel_, kernel_.body, [&](builder& build, statement& each) {
      const auto found = each.op == operation::loop ? plans_.find(each.immediate) : plans_.end();
      if (found != plans_.end()) apply(build, each, found->second);
      return false;
    });
    return !plans_.empty();
  }

 private:
  // The counter's own variable comes to hold the first turn that has not been tested.
  struct plan {
    std::uint64_t counter = 0;
    std::uint64_t pending = 0;  // A variable with a bit for each busy turn that has been found and not yet run.
    std::uint64_t base = 0;     // One with the turn of the lowest bit.
    std::uint64_t turn = 0;     // One with the turn to run now.
    region choice{};            // Assigns `turn`.
  };

  void plan_loops_in(const region& statements) {
    for (const statement& each : statements) {
      plan_loops_in(each.body);
      plan_loops_in(each.otherwise);
      const std::optional<counted_loop> counted = counter_.count(each, statements);
      if (!counted) continue;
      sieved_loop loop{original_, linear_, is_written_, each, *counted};
      ir::for_each_statement(each.body, [&](const statement& inner) {
        if (inner.result != no_value) loop.is_inside[inner.result] = true;
      });
      if (const value end = end_of(loop); end != no_value && has_one_way_out(loop)) plan_loop(loop, end);
    }
  }

  // The value at which the counter stops, or no_value if the loop does not start with such a test.
  [[nodiscard]] value end_of(const sieved_loop& of) const {
    const auto does_something = [](const statement& each) { return ir::family_of(each.op) > ir::family::state; };
    const statement& first_deed = *std::find_if(of.loop.body.begin(), of.loop.body.end(), does_something);
    const statement& test = linear_.definition(of.counted.test->operands[0]);
    const bool is_simple = of.counted.step == 1 && &first_deed == of.counted.test &&
                           test.op == operation::greater_equal && test.operands[0] == of.counted.counter.current;
    return is_simple && !of.is_inside[test.operands[1]] ? test.operands[1] : no_value;
  }

  // Whether every exit, but those in the test, is from a construct within the body.
  static bool has_one_way_out(const sieved_loop& of) {
    return std::none_of(of.loop.body.begin(), of.loop.body.end(),
                        [&](const statement& each) { return &each != of.counted.test && ir::has_outward_exit(each); });
  }

  void plan_loop(const sieved_loop& of, value end) {
    const ir::type counted_in = original_.values[end];
    plan made{.counter = linear_.definition(of.counted.counter.current).immediate,
              .pending = kernel_.add_variable({{scalar::uint32}}),
              .base = kernel_.add_variable({counted_in}),
              .turn = kernel_.add_variable({counted_in})};
    lane_builder build(kernel_, made.choice, lanes_);
    const ir::label search = kernel_.add_label();
    bool is_useful = false;
    build.construct(operation::loop, search, [&] {
      const auto choose = [&](value turn) {
        build.assign(made.turn, turn);
        build.exit(search);
      };
      const value pending = build.read(made.pending);
      build.branch(build.with(operation::not_equal, pending, 0), [&] {
        build.assign(made.pending, build.without_lowest_set(pending));
        choose(build.add(build.read(made.base), build.convert(counted_in.element, build.lowest_set(pending))));
      });
      const value first = build.read(made.counter);
      build.branch(build.binary(operation::greater_equal, first, end), [&] { choose(first); });
      is_useful = test_turns(build, of, made, first, end);
    });
    if (is_useful) plans_.emplace(of.loop.immediate, std::move(made));
  }

  // Tests as many turns from `first` on as there are lanes, or as are left. False if that would never skip one.
  static bool test_turns(lane_builder& build, const sieved_loop& of, const plan& made, value first, value end) {
    const value left = build.binary(operation::subtract, build.as_unsigned(end), build.as_unsigned(first));
    const value count = build.convert(scalar::int32, build.with(operation::minimum, left, build.lanes()));
    const std::optional<value> busy = busy_turn_finder(of, build, first, count).find();
    if (!busy) return false;
    build.assign(made.pending, build.bits_of(*busy));
    build.assign(made.base, first);
    build.assign(made.counter, build.add(first, build.convert(build.type_of(first).element, count)));
    return true;
  }

  void apply(builder& build, statement& loop, plan& with) {
    kernel_.variables[with.counter].kind = ir::variable_kind::scratch;
    build.assign(with.pending, build.constant({scalar::uint32}, 0));
    build.assign(with.base, build.constant(kernel_.variables[with.base].of, 0));
    for (statement& each : loop.body) {
      if (each.op == operation::read && each.immediate == with.counter) each.immediate = with.turn;
      if (each.op != operation::assign || each.immediate != with.counter) with.choice.push_back(std::move(each));
    }
    loop.body = std::move(with.choice);
  }

  ir::kernel& kernel_;
  int lanes_;
  const ir::kernel original_ = kernel_;
  const linear_analysis linear_{original_};
  const loop_counter counter_{original_, linear_};
  const std::vector<bool> is_written_ = find_written(original_);
  std::map<std::uint64_t, plan> plans_;  // By the loop's label.
};

inline bool sieve_loops(ir::kernel& kernel, int lanes) { return loop_siever(kernel, lanes).run(); }

}  // namespace amp::detail::passes
