// Splits vectors of 32 or 64 lanes into *parts* of 16, the widest that OpenCL C has. The parts' statements alternate,
// so that a processor works on one while it waits for another.
//
//   y: f32x32 = multiply x x     ->     y0: f32x16 = multiply x0 x0
//                                       y1: f32x16 = multiply x1 x1
//
// Only `vectorize` makes such vectors, and it calls this before any other pass sees them.
//
// What must hold:
// - Some lane of a wide mask is active, but a part may have none. So each part of a masked access gets its own test,
//   unless it is a gather, which needs no active lane.
// - No wide vector is an operand of `mask_bits`: `lane_builder` takes a mask's parts apart first.
// - A shuffle to or from a wide vector has its lanes in a list, which its immediate names.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/plan.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

class vector_splitter {
 public:
  vector_splitter(ir::kernel& kernel, std::span<const std::vector<int>> shuffles)
      : kernel_(kernel), shuffles_(shuffles) {}

  void run() {
    split(kernel_.body);
    // The wide variables are now unused, but every variable must have a type that OpenCL C has.
    for (ir::variable& each : kernel_.variables) each.of.lanes = std::min<std::uint8_t>(each.of.lanes, most_lanes);
  }

 private:
  [[nodiscard]] std::size_t count_of(value of) const {
    return of == no_value ? 1 : std::max<std::size_t>(kernel_.values[of].lanes / std::size_t{most_lanes}, 1);
  }

  [[nodiscard]] ir::type part_type(value of) const {
    ir::type whole = kernel_.values[of];
    whole.lanes = std::min<std::uint8_t>(whole.lanes, most_lanes);
    return whole;
  }

  // A value that is not wide stands for each part of itself.
  [[nodiscard]] value part_of(value whole, std::size_t part) const {
    return count_of(whole) > 1 ? parts_.at(whole)[part] : whole;
  }

  void split(region& statements) {
    region original = std::exchange(statements, {});
    lane_builder build(kernel_, statements, most_lanes);
    for (statement& each : original) {
      split(each.body);
      split(each.otherwise);
      std::size_t count = count_of(each.result);
      for (const value operand : each.operands) count = std::max(count, count_of(operand));
      if (count == 1) {
        build.append(std::move(each));
        continue;
      }
      std::vector<value> results;
      for (std::size_t part = 0; part < (each.op == operation::shuffle ? count_of(each.result) : count); ++part)
        results.push_back(build_part(build, each, part));
      if (count_of(each.result) > 1) {
        parts_[each.result] = std::move(results);
      } else if (each.result != no_value) {
        define_as(build, each, results[0]);
      }
    }
  }

  value build_part(lane_builder& build, const statement& whole, std::size_t part) {
    if (whole.op == operation::shuffle) return shuffle_part(build, whole, part);
    if (whole.op == operation::pack) return pack_part(build, whole, part);
    if (whole.op == operation::lane_index) return build.with(operation::add, build.lane_numbers(), part * most_lanes);

    statement copy = whole;
    for (value& operand : copy.operands) operand = part_of(operand, part);
    if (whole.op == operation::read || whole.op == operation::assign)
      copy.immediate = variable_for(whole.immediate, part);
    // A look-up has a vector of indices, which has been split like any other.
    if (ir::accesses_memory(whole) && count_of(whole.operands[0]) == 1)
      copy.operands[0] = build.with(operation::add, copy.operands[0], part * most_lanes);
    const auto emit = [&] {
      if (whole.result != no_value) copy.result = kernel_.add_value(part_type(whole.result));
      build.append(copy);
      return copy.result;
    };
    const bool has_mask = ir::accesses_memory(whole) && whole.operands.size() > (whole.op == operation::load ? 1U : 2U);
    if (!has_mask || count_of(whole.operands[0]) > 1) return emit();
    const value is_needed = build.any(copy.operands.back());
    if (whole.op == operation::store) {
      build.branch(is_needed, emit);
      return no_value;
    }
    const ir::type loaded = part_type(whole.result);
    return build.choose(is_needed, loaded, emit, [&] { return build.constant(loaded, 0); });
  }

  std::uint64_t variable_for(std::uint64_t whole, std::size_t part) {
    const auto [entry, is_new] = variables_.try_emplace({whole, part});
    if (is_new)
      entry->second =
          kernel_.add_variable({{kernel_.variables[whole].of.element, most_lanes}, kernel_.variables[whole].kind});
    return entry->second;
  }

  value pack_part(lane_builder& build, const statement& whole, std::size_t part) {
    std::vector<value> pieces;
    for (const value operand : whole.operands) {
      for (std::size_t each = 0; each < count_of(operand); ++each) pieces.push_back(part_of(operand, each));
    }
    const std::size_t in_a_part = pieces.size() / count_of(whole.result);
    const auto own = std::span(pieces).subspan(part * in_a_part, in_a_part);
    return in_a_part == 1 ? own[0] : build.emit(operation::pack, part_type(whole.result), {own.begin(), own.end()});
  }

  // Shuffles each part of the operand that gives any lane, and blends those.
  value shuffle_part(lane_builder& build, const statement& whole, std::size_t part) {
    const int lanes = part_type(whole.result).lanes;
    const auto sources =
        std::span(shuffles_[whole.immediate]).subspan(part * most_lanes, static_cast<std::size_t>(lanes));
    value result = no_value;
    for (std::size_t from = 0; from < count_of(whole.operands[0]); ++from) {
      unsigned taken = 0;  // A bit for each lane that comes from this part.
      bool stays_in_place = lanes == most_lanes;
      for (int lane = 0; const int source : sources) {
        if (static_cast<std::size_t>(source / most_lanes) == from) taken |= 1U << lane;
        stays_in_place = stays_in_place && source % most_lanes == lane;
        ++lane;
      }
      if (taken == 0) continue;
      value moved = part_of(whole.operands[0], from);
      if (!stays_in_place)
        moved =
            build.shuffle(moved, lanes, [&](int lane) { return sources[static_cast<std::size_t>(lane)] % most_lanes; });
      result = result == no_value ? moved : build.select(lanes_in(build, taken, lanes), moved, result);
    }
    return result;
  }

  static value lanes_in(lane_builder& build, unsigned bits, int lanes) {
    const ir::type of{scalar::int32, static_cast<std::uint8_t>(lanes)};
    const value own =
        build.binary(operation::shift_right, build.constant(of, bits), build.emit(operation::lane_index, of));
    return build.with(operation::not_equal, build.with(operation::bit_and, own, 1), 0);
  }

  ir::kernel& kernel_;
  std::span<const std::vector<int>> shuffles_;
  std::unordered_map<value, std::vector<value>> parts_;
  std::map<std::pair<std::uint64_t, std::size_t>, std::uint64_t> variables_;
};

inline void split_wide_vectors(ir::kernel& kernel, std::span<const std::vector<int>> shuffles) {
  vector_splitter(kernel, shuffles).run();
}

}  // namespace amp::detail::passes
