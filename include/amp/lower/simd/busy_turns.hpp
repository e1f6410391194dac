// Builds vector code that tells, for several turns of a scalar loop at once, which of them may do anything. sieve.hpp
// uses it to skip the others.
//
//   x = load a[j]                                  x = load a[first to first + 15], under the mask of turns
//   if (x < limit) sum += slow(x)        gives     x < broadcast(limit)
//
// A turn is *idle* if it has no effect, enters no inner loop, assigns no scratch variable, and leaves each carried
// variable but the counter as it was. Any other is *busy*. An idle turn may be called busy, but never the reverse. The
// walk follows each way through the body, and repeats in vectors the statements that it can. What must hold:
// - A repeated statement gives the bits that the turn itself would. So it does not depend on an earlier turn, loads
//   only from memory that the kernel never writes, and is not a maths function with more than one right answer. The
//   device must round division and square root correctly.
// - It does nothing that no turn would do. Loads are masked by the turns that come their way, and an arm is entered
//   only if some turn takes it. The lanes of other turns compute with garbage, so nothing that can trap is repeated.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "amp/analysis/counted_loops.hpp"
#include "amp/analysis/exact_maths.hpp"
#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/speculation.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

// A loop of the kernel whose counter goes up by one, and whose test is its only way out.
struct sieved_loop {
  const ir::kernel& kernel;
  const linear_analysis& linear;
  const std::vector<bool>& is_written;  // By memory.
  const statement& loop;
  const counted_loop& counted;
  std::vector<bool> is_inside = std::vector<bool>(kernel.values.size());  // By value: whether the loop defines it.
};

class busy_turn_finder {
 public:
  // The turns are the `count` from the counter value `first` on.
  busy_turn_finder(const sieved_loop& of, lane_builder& build, value first, value count)
      : of_(of), build_(build), first_(first), count_(build.as_vector(count)) {}

  // The mask of the busy turns. There is none unless loaded data can show a turn to be idle.
  std::optional<value> find() {
    way start{.rest = {{of_.loop.body, of_.loop.immediate}}, .mask = turns_};
    const value lanes = build_.convert(build_.type_of(first_).element, build_.lane_numbers());
    start.copies[of_.counted.counter.current] = {build_.add(build_.as_vector(first_), lanes)};
    const outcome found = follow(std::move(start));
    return found.tests_data ? std::optional(build_.both(turns_, found.busy)) : std::nullopt;
  }

 private:
  static constexpr int most_steps = 400;  // Ways multiply at each branch, so the walk needs a bound.
  static constexpr std::int64_t widest_stride = 4;

  // A statement's result in each turn. It is a scalar if they all agree.
  struct copy {
    value held = no_value;
    bool is_data = false;  // Whether it comes from a load whose index follows the counter.
  };

  struct open_region {
    std::span<const statement> statements;  // Those still to come.
    std::uint64_t label = ir::kernel_label;
  };

  // One way through the body, as far as it has been followed.
  struct way {
    std::vector<open_region> rest;  // The innermost last.
    value mask = no_value;          // The turns that come this way. There is at least one.
    std::map<value, copy> copies{};
    std::map<std::uint64_t, value> assigned{};  // By variable.
    std::map<value, value> read_values{};       // By the result of a read: what was assigned.

    [[nodiscard]] value source_of(value used) const {
      const auto found = read_values.find(used);
      return found != read_values.end() ? found->second : used;
    }
  };

  struct outcome {
    value busy = no_value;
    std::optional<bool> in_all_turns{};  // Set if it is known now.
    bool tests_data = false;
  };

  outcome always(bool is_busy) { return {build_.constant(build_.vector_of(scalar::boolean), is_busy), is_busy}; }

  outcome follow(way on) {
    while (!on.rest.empty()) {
      if (on.rest.back().statements.empty()) {
        on.rest.pop_back();
        continue;
      }
      const statement& each = on.rest.back().statements.front();
      on.rest.back().statements = on.rest.back().statements.subspan(1);
      if (&each == of_.counted.test) continue;
      if (++steps_ > most_steps) return always(true);
      if (each.op == operation::branch) return fork(on, each);
      if (!pass(on, each)) return always(true);
    }
    const auto is_changed = [&](const auto& entry) {
      const auto& [variable, carried] = entry;
      return carried.current != of_.counted.counter.current && on.assigned[variable] != carried.current;
    };
    return always(std::any_of(of_.counted.carried.begin(), of_.counted.carried.end(), is_changed));
  }

  // Goes past a statement other than a branch. False if that makes the turn busy.
  bool pass(way& on, const statement& each) {
    if (each.op == operation::block) {
      on.rest.push_back({each.body, each.immediate});
    } else if (each.op == operation::exit) {
      while (on.rest.back().label != each.immediate) on.rest.pop_back();
      on.rest.pop_back();
    } else if (each.op == operation::assign) {
      on.assigned[each.immediate] = on.source_of(each.operands[0]);
      return of_.kernel.variables[each.immediate].kind != ir::variable_kind::scratch;
    } else if (each.op == operation::read) {
      if (const auto found = on.assigned.find(each.immediate); found != on.assigned.end())
        on.read_values[each.result] = found->second;
    } else if (each.op == operation::load || ir::is_pure(each.op)) {
      if (const copy made = repeat(on, each); made.held != no_value) on.copies[each.result] = made;
    } else {
      return false;
    }
    return true;
  }

  outcome fork(const way& on, const statement& branch) {
    const copy condition = copy_of(on, branch.operands[0]);
    if (condition.held == no_value) return always(true);
    const value takes_first = build_.as_vector(condition.held);
    const auto follow_arm = [&](const region& arm, value takes_it) {
      way next = on;
      next.rest.push_back({arm, branch.immediate});
      next.mask = build_.both(on.mask, takes_it);
      return follow_if_any(std::move(next));
    };
    const outcome first = follow_arm(branch.body, takes_first);
    const outcome second = follow_arm(branch.otherwise, build_.invert(takes_first));
    if (first.in_all_turns && first.in_all_turns == second.in_all_turns) return always(*first.in_all_turns);
    return {build_.select(takes_first, first.busy, second.busy), std::nullopt,
            condition.is_data || first.tests_data || second.tests_data};
  }

  outcome follow_if_any(way on) {
    const value mask = on.mask;
    outcome found;
    region code = build_.collect([&] { found = follow(std::move(on)); });
    if (found.in_all_turns) return always(*found.in_all_turns);
    const auto run = [&] {
      build_.append(std::move(code));
      return found.busy;
    };
    const ir::type of_mask = build_.type_of(mask);
    return {build_.choose(build_.any(mask), of_mask, run, [&] { return mask; }), std::nullopt, found.tests_data};
  }

  [[nodiscard]] copy copy_of(const way& on, value used) const {
    used = on.source_of(used);
    if (!of_.is_inside[used]) return {used};
    const auto found = on.copies.find(used);
    return found != on.copies.end() ? found->second : copy{};
  }

  [[nodiscard]] bool varies(copy of) const { return build_.type_of(of.held).lanes > 1; }

  [[nodiscard]] bool is_repeatable(const statement& each) const {
    if (each.op == operation::load) return !of_.is_written[each.immediate];
    return !calls_maths_library(each) && !divides_integers(of_.kernel, each) && !truncates_to_integer(of_.kernel, each);
  }

  copy repeat(const way& on, const statement& each) {
    if (!is_repeatable(each)) return {};
    std::vector<value> operands;
    bool is_vector = false, is_data = false;
    for (const value operand : each.operands) {
      const copy found = copy_of(on, operand);
      if (found.held == no_value) return {};
      operands.push_back(found.held);
      is_vector = is_vector || varies(found);
      is_data = is_data || found.is_data;
    }
    const ir::type result = of_.kernel.values[each.result];
    if (!is_vector) return {build_.emit(each.op, result, std::move(operands), each.immediate)};
    if (each.op == operation::load) return {load_in_turns(on, each), true};
    for (value& operand : operands) operand = build_.as_vector(operand);
    return {build_.emit(each.op, build_.vector_of(result.element), std::move(operands), each.immediate), is_data};
  }

  // Gives no_value unless the index is a small multiple of the counter, plus what is the same in every turn.
  // Elements under four bytes are refused, since their masked load may fault if no lane is set, as in `load_spaced`.
  value load_in_turns(const way& on, const statement& load) {
    const scalar element = of_.kernel.values[load.result].element;
    if (of_.kernel.memories[load.immediate].space != ir::address_space::global || ir::size_of(element) < 4)
      return no_value;
    const linear_expression index = of_.linear.expression_of(load.operands[0]);
    const auto stride = index.terms.find(of_.counted.counter.current);
    if (stride == index.terms.end() || stride->second < 1 || stride->second > widest_stride) return no_value;
    value lowest = build_.int64(index.constant);
    for (const auto& [term, factor] : index.terms) {
      const copy in_first_turn = term == stride->first ? copy{first_} : copy_of(on, term);
      if (in_first_turn.held == no_value || varies(in_first_turn)) return no_value;
      const value wide = build_.convert(scalar::int64, in_first_turn.held);
      lowest = build_.add(lowest, build_.with(operation::multiply, wide, factor));
    }
    return load_spaced(load.immediate, element, lowest, static_cast<int>(stride->second), on.mask);
  }

  // Lane k gets the element at `lowest + k * stride`, from one of `stride` adjacent vectors. No other element is read.
  value load_spaced(std::uint64_t memory, scalar element, value lowest, int stride, value mask) {
    const int lanes = build_.lanes();
    value result = no_value;
    for (int start = 0; start < stride * lanes; start += lanes) {
      const value positions = build_.with(operation::add, build_.lane_numbers(), start);
      const value is_wanted = build_.with(operation::equal, build_.with(operation::modulo, positions, stride), 0);
      // A comparison is ready sooner than a shuffle of the mask, and the load waits for it.
      const value is_active =
          mask == turns_ ? build_.binary(operation::less, build_.with(operation::divide, positions, stride), count_)
                         : build_.shuffle(mask, [&](int lane) { return (start + lane) / stride; });
      const value piece =
          build_.emit(operation::load, build_.vector_of(element),
                      {build_.with(operation::add, lowest, start), build_.both(is_wanted, is_active)}, memory);
      const value picked =
          build_.shuffle(piece, [&](int lane) { return std::clamp(lane * stride - start, 0, lanes - 1); });
      const value is_earlier = build_.with(operation::less, build_.lane_numbers(), (start + stride - 1) / stride);
      result = start == 0 ? picked : build_.select(is_earlier, result, picked);
    }
    return result;
  }

  const sieved_loop& of_;
  lane_builder& build_;
  value first_;
  value count_;  // In every lane.
  value turns_ = build_.binary(operation::less, build_.lane_numbers(), count_);
  int steps_ = 0;
};

}  // namespace amp::detail::passes
