// Splits an index that varies between lanes into scalar parts and at most one vector. Most accesses then need no vector
// arithmetic, and the distance between their lanes is known.
//
//   row * width + first + lane      offset = row * width + first, stride = 1
//   start + 3 * loaded              offset = start, scale = 3, spread = loaded
//
// The parts are computed in 64 bits, so a step is taken apart only if it is right modulo 2^64
// (analysis/linear_expressions.hpp), and if:
// - a product has a uniform factor;
// - a sum needs no more than one vector;
// - a selection has a uniform condition, and arms with no vector and one known stride.
// Anything else is left whole, as the spread.
#pragma once

#include <cstdint>
#include <optional>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// A scalar of type int64: either `known` now, or `computed` as the kernel runs.
struct coefficient {
  std::optional<std::int64_t> known = 0;
  value computed = no_value;
};

// In each active lane, the index is offset + stride * lane + scale * spread[lane].
struct vector_address {
  coefficient offset{};
  coefficient stride{};
  coefficient scale{};
  value spread = no_value;  // A vector of any integer type, if the index needs one.

  [[nodiscard]] bool has_stride(std::int64_t elements) const { return spread == no_value && stride.known == elements; }
};

class address_splitter {
 public:
  address_splitter(builder& build, const uniformity& analysis, const linear_analysis& linear)
      : build_(build), analysis_(analysis), linear_(linear) {}

  vector_address split(value index) {
    linear_walk walk(linear_, exactness::modulo_2_64);
    return visit(index, walk);
  }

  value materialise(coefficient of) { return of.known ? build_.int64(*of.known) : of.computed; }

  vector_address moved(vector_address address, std::int64_t elements) {
    address.offset = sum(address.offset, {elements});
    return address;
  }

  // The index in one lane. `spread` is that lane of the address's vector, if it has one.
  value in_lane(const vector_address& address, value lane, value spread) {
    coefficient index = sum(address.offset, product(address.stride, widened(lane)));
    if (spread != no_value) index = sum(index, product(address.scale, widened(spread)));
    return materialise(index);
  }

 private:
  coefficient widened(value number) { return {std::nullopt, build_.convert(scalar::int64, number)}; }

  static std::uint64_t bits(coefficient of) { return static_cast<std::uint64_t>(of.known.value_or(0)); }

  coefficient sum(coefficient left, coefficient right) {
    if (left.known && right.known) return {static_cast<std::int64_t>(bits(left) + bits(right))};
    return {std::nullopt, build_.add(materialise(left), materialise(right))};
  }

  coefficient product(coefficient left, coefficient right) {
    if (left.known == 0 || right.known == 0) return {};
    if (left.known && right.known) return {static_cast<std::int64_t>(bits(left) * bits(right))};
    return {std::nullopt, build_.binary(operation::multiply, materialise(left), materialise(right))};
  }

  vector_address scaled(const vector_address& address, coefficient factor) {
    return {product(address.offset, factor), product(address.stride, factor), product(address.scale, factor),
            address.spread};
  }

  static vector_address whole(value index) { return {.scale = {1}, .spread = index}; }

  vector_address visit(value index, linear_walk& walk) {
    if (!analysis_.varies(index)) return {.offset = uniform(index)};
    if (linear_.definition(index).op == operation::lane_index) return {.stride = {1}};
    const linear_step step = walk.open(index);
    switch (step.op) {
      case linear_operation::sum:
      case linear_operation::difference:
        return visit_sum(index, step, walk);
      case linear_operation::negation:
        return scaled(visit(step.left, walk), {-1});
      case linear_operation::product: {
        const bool left_varies = analysis_.varies(step.left);
        if (left_varies && analysis_.varies(step.right)) return whole(index);
        const coefficient factor = uniform(left_varies ? step.right : step.left);
        return scaled(visit(left_varies ? step.left : step.right, walk), factor);
      }
      case linear_operation::conversion:
        return visit(step.left, walk);
      case linear_operation::selection:
        return visit_selection(index, step, walk);
      default:
        return whole(index);
    }
  }

  coefficient uniform(value number) {
    const linear_step step = linear_.step_of(number, exactness::modulo_2_64);
    return step.op == linear_operation::constant ? coefficient{step.number} : widened(number);
  }

  vector_address visit_sum(value index, const linear_step& step, linear_walk& walk) {
    const vector_address left = visit(step.left, walk);
    const vector_address right = scaled(visit(step.right, walk), {step.op == linear_operation::sum ? 1 : -1});
    if (left.spread != no_value && right.spread != no_value) return whole(index);
    return {sum(left.offset, right.offset), sum(left.stride, right.stride), sum(left.scale, right.scale),
            left.spread != no_value ? left.spread : right.spread};
  }

  vector_address visit_selection(value index, const linear_step& step, linear_walk& walk) {
    if (analysis_.varies(step.condition)) return whole(index);
    const vector_address first = visit(step.left, walk);
    const vector_address second = visit(step.right, walk);
    if (first.spread != no_value || !first.stride.known || !second.has_stride(*first.stride.known)) {
      return whole(index);
    }
    const value offset = build_.select(step.condition, materialise(first.offset), materialise(second.offset));
    return {.offset = {std::nullopt, offset}, .stride = first.stride};
  }

  builder& build_;
  const uniformity& analysis_;
  const linear_analysis& linear_;
};

}  // namespace amp::detail::passes
