// Combines the atomic operations that all lanes aim at one element into a single one. Memory, and the old value that
// each lane gets back, are as if the lanes had gone one by one in order.
//
//   old = atomic_add m[k] x     ->     first = atomic_add m[k] (x0 + x1 + x2 + x3)
//                                      old = first + (0, x0, x0 + x1, x0 + x1 + x2)
//
// What must hold:
// - The index is the same in all lanes, and some lane is active. The caller sees to both.
// - An idle lane contributes the operand that changes nothing. For a sum of floats that is -0, since -0 + +0 is +0.
// - Only integer add, min, max, and, or and xor are regrouped. Floats are added one by one, and the sum is stored with
//   a single compare-and-exchange. That pays only in global memory, where an atomic operation is slow.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/atomic_arithmetic.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

inline bool lanes_can_combine(const ir::kernel& kernel, const statement& atomic) {
  if (ir::is_integer(kernel.values[atomic.result].element)) return atomic.op < operation::atomic_exchange;
  return atomic.op == operation::atomic_add && kernel.memories[atomic.immediate].space == ir::address_space::global;
}

// Returns the old value that each lane would have seen.
inline value combine_integer_lanes(lane_builder& build, const statement& atomic, value index, value mask) {
  const scalar element = build.type_of(atomic.result).element;
  const value neutral = build.as_vector(neutral_operand(build, atomic.op, element));
  const auto combined = [&](value left, value right) {
    return updated_by(build, {.op = atomic.op, .operands = {right}}, left);
  };
  // Lane k gets lane k - by, and the lowest lanes get the neutral operand.
  const auto moved_up = [&](value vector, int by) {
    const value moved = build.shuffle(vector, [by](int lane) { return std::max(lane - by, 0); });
    return build.select(build.with(operation::less, build.lane_numbers(), by), neutral, moved);
  };
  const value operands = build.select(build.as_mask(mask), build.as_vector(atomic.operands[1]), neutral);

  // `running` becomes the inclusive prefix sums, whose last lane is the total too. But most kernels do not use the old
  // values, so the total is computed apart, in fewer steps, and the prefix sums are then dead code.
  value total = operands;
  value running = operands;
  for (int by = 1; by < build.lanes(); by *= 2) {
    const int half = build.lanes() / (2 * by);
    total = combined(total, build.shuffle(total, [half](int lane) { return lane ^ half; }));
    running = combined(running, moved_up(running, by));
  }
  const value old = build.emit(atomic.op, {element}, {index, build.lane_of(total, 0)}, atomic.immediate);
  return combined(build.as_vector(old), moved_up(running, 1));
}

// Likewise for a sum of floats. The exchange is tried again until no other thread has changed the element meanwhile.
// Bits are compared, since a NaN is not equal to itself, and the two zeros are equal to each other.
inline value combine_floating_lanes(lane_builder& build, const statement& atomic, value index, value mask) {
  const ir::type of{build.type_of(atomic.result).element};
  const ir::type vector = build.vector_of(of.element);
  const value operands =
      build.select(build.as_mask(mask), build.as_vector(atomic.operands[1]), build.constant(vector, -0.0));
  const ir::label loop = build.kernel().add_label();
  const std::uint32_t seen = build.kernel().add_variable({of, ir::variable_kind::carried});
  const std::uint32_t result = build.kernel().add_variable({vector, ir::variable_kind::result});
  build.assign(seen, build.load(atomic.immediate, of, index));
  build.construct(operation::loop, loop, [&] {
    const value expected = build.read(seen);
    std::vector<value> before;
    value sum = expected;
    for (int lane = 0; lane < build.lanes(); ++lane) {
      before.push_back(sum);
      sum = build.add(sum, build.lane_of(operands, lane));
    }
    const value found = build.emit(operation::atomic_compare_exchange, of, {index, expected, sum}, atomic.immediate);
    const value found_bits = build.as_unsigned(found);
    build.branch(build.binary(operation::equal, found_bits, build.as_unsigned(expected)), [&] {
      build.assign(result, build.emit(operation::pack, vector, std::move(before)));
      build.exit(loop);
    });
    build.assign(seen, found);
  });
  return build.read(result);
}

// Requires `lanes_can_combine`.
inline value combine_lanes(lane_builder& build, const statement& atomic, value index, value mask) {
  return ir::is_integer(build.type_of(atomic.result).element) ? combine_integer_lanes(build, atomic, index, mask)
                                                              : combine_floating_lanes(build, atomic, index, mask);
}

}  // namespace amp::detail::passes
