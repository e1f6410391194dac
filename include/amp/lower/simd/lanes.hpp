// Builds the small idioms of vector code: masks, single lanes, and loops over the active lanes.
//
// A *mask* is a vector of booleans that says which lanes are *active*, which is to say that their work-items have
// reached this code. The other lanes are *idle*. Wherever a mask is expected, no_value stands for all lanes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/lower/plan.hpp"

namespace amp::detail::passes {

class lane_builder : public builder {
 public:
  lane_builder(ir::kernel& kernel, region& into, int lanes)
      : builder(kernel, into), lanes_(static_cast<std::uint8_t>(lanes)) {}

  [[nodiscard]] int lanes() const { return lanes_; }
  [[nodiscard]] ir::type vector_of(scalar element) const { return {element, lanes_}; }

  // Broadcasts a scalar, and leaves a vector as it is.
  value as_vector(value of) {
    return type_of(of).lanes > 1 ? of : emit(operation::broadcast, vector_of(type_of(of).element), {of});
  }

  // A scalar, or no_value, is the same in every lane.
  value lane_of(value vector, int lane) {
    if (vector == no_value || type_of(vector).lanes == 1) return vector;
    return shuffle(vector, 1, [lane](int /*only*/) { return lane; });
  }

  // Lane k of the result is lane `source(k)` of the vector.
  template <class Source>
  value shuffle(value vector, int lanes, Source source) {
    std::uint64_t sources = 0;
    if (lanes > most_lanes || type_of(vector).lanes > most_lanes) {
      sources = wide_shuffles_.size();
      std::vector<int>& listed = wide_shuffles_.emplace_back();
      for (int lane = 0; lane < lanes; ++lane) listed.push_back(source(lane));
    } else {
      for (int lane = 0; lane < lanes; ++lane) sources |= static_cast<std::uint64_t>(source(lane)) << (4 * lane);
    }
    return emit(operation::shuffle, {type_of(vector).element, static_cast<std::uint8_t>(lanes)}, {vector}, sources);
  }

  template <class Source>
  value shuffle(value vector, Source source) {
    return shuffle(vector, lanes_, source);
  }

  value lane_numbers() { return emit(operation::lane_index, vector_of(scalar::int32)); }
  value as_mask(value mask) { return mask == no_value ? constant(vector_of(scalar::boolean), true) : mask; }

  // A uint32, or a uint64 if there are more than 16 lanes.
  value bits_of(value mask) {
    if (lanes_ <= most_lanes) return bits_of_part(as_mask(mask));
    value bits = constant({scalar::uint64}, 0);
    for (int first = 0; first < lanes_; first += most_lanes) {
      const value own = convert(scalar::uint64, bits_of_part(part_from(first, as_mask(mask))));
      bits = either(bits, with(operation::shift_left, own, first));
    }
    return bits;
  }

  value any(value mask) { return with(operation::not_equal, bits_of_parts(operation::bit_or, mask), 0); }

  value all(value mask) {
    return with(operation::equal, bits_of_parts(operation::bit_and, mask), (1U << std::min(lanes(), most_lanes)) - 1);
  }

  // The lanes of each shuffle that has more than its immediate could hold. See split_vectors.hpp.
  [[nodiscard]] const std::vector<std::vector<int>>& wide_shuffles() const { return wide_shuffles_; }

  // What the vector holds in the lowest active lane. Requires that there is one.
  value first_active(value mask, value vector) {
    store(scratch(0, vector), int32(0), vector);
    return load(scratch(0, vector), {type_of(vector).element}, lowest_set(bits_of(mask)));
  }

  // Builds a loop over the active lanes in order. `action(lane, scalars)` gets that lane of each operand, and returns
  // that lane of the result, or no_value. The idle lanes of the result are undefined. Vectors pass through memory,
  // since OpenCL C cannot subscript them.
  template <class Action>
  value for_each_lane(value mask, std::vector<value> operands, Action action) {
    const auto is_vector = [&](value operand) { return operand != no_value && type_of(operand).lanes > 1; };
    for (std::size_t which = 0; which < operands.size(); ++which) {
      if (is_vector(operands[which])) store(scratch(which, operands[which]), int32(0), operands[which]);
    }
    const ir::label loop = kernel().add_label();
    const value active = bits_of(mask);
    const std::uint32_t remaining = kernel().add_variable({type_of(active), ir::variable_kind::carried});
    value result = no_value;
    assign(remaining, active);
    construct(operation::loop, loop, [&] {
      const value bits = read(remaining);
      exit_if(with(operation::equal, bits, 0), loop);
      const value lane = lowest_set(bits);
      for (std::size_t which = 0; which < operands.size(); ++which) {
        value& operand = operands[which];
        if (is_vector(operand)) operand = load(scratch(which, operand), {type_of(operand).element}, lane);
      }
      result = action(lane, operands);
      if (result != no_value) store(scratch(operands.size(), result), lane, result);
      assign(remaining, without_lowest_set(bits));
    });
    return result == no_value ? no_value
                              : load(scratch(operands.size(), result), vector_of(type_of(result).element), int32(0));
  }

  // The position of the lowest set bit, found by counting the zeros below it.
  value lowest_set(value bits) {
    const value below = with(operation::subtract, bits, 1);
    return convert(scalar::int32, unary(operation::count_ones, both(unary(operation::bit_not, bits), below)));
  }

  value without_lowest_set(value bits) { return both(bits, with(operation::subtract, bits, 1)); }

 private:
  value bits_of_part(value mask) { return emit(operation::mask_bits, {scalar::uint32}, {mask}); }

  value part_from(int first, value vector) {
    return shuffle(vector, most_lanes, [first](int lane) { return first + lane; });
  }

  // The bits of a mask's parts, combined by `op`.
  value bits_of_parts(operation op, value mask) {
    mask = as_mask(mask);
    value combined = lanes_ > most_lanes ? part_from(0, mask) : mask;
    for (int first = most_lanes; first < lanes_; first += most_lanes)
      combined = binary(op, combined, part_from(first, mask));
    return bits_of_part(combined);
  }

  // A memory for one vector like `held`. Vectors that are needed at the same time must have different roles.
  std::uint64_t scratch(std::size_t role, value held) {
    const scalar element = type_of(held).element;
    const auto [entry, is_new] = scratch_.try_emplace({role, element});
    if (is_new) entry->second = add_memory({ir::address_space::thread, lanes_ * ir::size_of(element)});
    return entry->second;
  }

  std::uint8_t lanes_;
  std::vector<std::vector<int>> wide_shuffles_;
  std::map<std::pair<std::size_t, scalar>, std::uint64_t> scratch_;
};

}  // namespace amp::detail::passes
