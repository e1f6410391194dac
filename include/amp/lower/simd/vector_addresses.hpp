// Splits a varying index into scalar parts and at most one vector, so that most accesses need no vector arithmetic.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// A scalar of type int64, whose value may be known already.
struct coefficient {
  std::optional<std::int64_t> known = 0;
  value computed = no_value;
};

// In each active lane, the index is offset + stride * lane + scale * spread[lane].
struct vector_address {
  coefficient offset{};
  coefficient stride{};
  coefficient scale{};
  value spread = no_value;

  [[nodiscard]] bool has_stride(std::int64_t elements) const { return spread == no_value && stride.known == elements; }
};

class address_splitter {
 public:
  address_splitter(builder& build, const uniformity& analysis, const std::vector<const statement*>& definitions)
      : build_(build), analysis_(analysis), definitions_(definitions) {}

  vector_address split(value index) {
    budget_ = 64;  // Expressions share operands, so a walk without a bound could take exponential time.
    return visit(index);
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

  // A uint64 wraps just as the int64 coefficients do.
  [[nodiscard]] bool is_exact(value number) const {
    const scalar of = build_.type_of(number).element;
    return ir::never_wraps(of) || of == scalar::uint64;
  }

  vector_address visit(value index) {
    const statement& each = *definitions_[index];
    if (each.op == operation::constant) return {.offset = {static_cast<std::int64_t>(each.immediate)}};
    if (!analysis_.varies(index)) return {.offset = widened(index)};
    if (each.op == operation::lane_index) return {.stride = {1}};
    if (!is_exact(index) || --budget_ < 0) return whole(index);
    switch (each.op) {
      case operation::add:
      case operation::subtract:
        return visit_sum(each);
      case operation::negate:
        return scaled(visit(each.operands[0]), {-1});
      case operation::multiply: {
        const bool left_varies = analysis_.varies(each.operands[0]);
        if (left_varies && analysis_.varies(each.operands[1])) return whole(index);
        const coefficient factor = visit(each.operands[left_varies ? 1 : 0]).offset;
        return scaled(visit(each.operands[left_varies ? 0 : 1]), factor);
      }
      case operation::convert: {
        const scalar from = build_.type_of(each.operands[0]).element;
        const std::size_t size = ir::size_of(build_.type_of(index).element);
        const bool keeps_value = size == 8 || ir::size_of(from) < size || each.immediate == ir::value_fits;
        return ir::is_integer(from) && keeps_value ? visit(each.operands[0]) : whole(index);
      }
      case operation::select:
        return visit_select(each);
      default:
        return whole(index);
    }
  }

  vector_address visit_sum(const statement& each) {
    const vector_address left = visit(each.operands[0]);
    const vector_address right = scaled(visit(each.operands[1]), {each.op == operation::add ? 1 : -1});
    if (left.spread != no_value && right.spread != no_value) return whole(each.result);
    return {sum(left.offset, right.offset), sum(left.stride, right.stride), sum(left.scale, right.scale),
            left.spread != no_value ? left.spread : right.spread};
  }

  vector_address visit_select(const statement& each) {
    if (analysis_.varies(each.operands[0])) return whole(each.result);
    const vector_address first = visit(each.operands[1]);
    const vector_address second = visit(each.operands[2]);
    if (first.spread != no_value || !first.stride.known || !second.has_stride(*first.stride.known)) {
      return whole(each.result);
    }
    const value offset = build_.select(each.operands[0], materialise(first.offset), materialise(second.offset));
    return {.offset = {std::nullopt, offset}, .stride = first.stride};
  }

  builder& build_;
  const uniformity& analysis_;
  const std::vector<const statement*>& definitions_;
  int budget_ = 0;
};

}  // namespace amp::detail::passes
