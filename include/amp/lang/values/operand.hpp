// Wrappers through which operators take their operands.
//
// An operator cannot have default arguments, but the constructor of its parameter can, which gives it the user's line.
// A wrapper also records its value as soon as it is made. The arms of a `?:` then meet again at once, whatever else
// the expression has still to evaluate.
#pragma once

#include <cstdint>

#include "amp/lang/values/val.hpp"

namespace amp::detail {

// Either side of a comparison. The type is a run-time tag, since a template could not convert its arguments.
struct operand {
  template <number Plain>
  operand(Plain plain, source_position at = source_position::here())
      : type(ir::scalar_of<promoted<Plain>>()), bits(ir::to_bits(+plain)), where(at) {
    if (trace::is_tracing()) recorded = trace::constant(type, bits);
  }

  template <number T>
  operand(val<T> source, source_position at = source_position::here()) : type(ir::scalar_of<promoted<T>>()), where(at) {
    if (trace::is_tracing()) {
      recorded = take_as<promoted<T>>(source);
    } else {
      bits = ir::to_bits(+peek(source));
    }
  }

  // The value outside a kernel, converted to T.
  template <number T>
  [[nodiscard]] T as() const {
    if (type == ir::scalar::float32) return static_cast<T>(ir::from_bits<float>(bits));
    if (type == ir::scalar::float64) return static_cast<T>(ir::from_bits<double>(bits));
    return ir::is_signed_integer(type) ? static_cast<T>(static_cast<std::int64_t>(bits)) : static_cast<T>(bits);
  }

  ir::scalar type;  // Already promoted.
  std::uint64_t bits = 0;
  trace::temporary recorded = trace::temporary::none;
  source_position where;
};

// A plain number that leaves the type of arithmetic with an A as it is.
template <number A>
struct absorbed_plain {
  template <absorbed_by<A> Plain>
  absorbed_plain(Plain plain, source_position where = source_position::here())
      : held(static_cast<promoted<A>>(plain), where) {}

  val<promoted<A>> held;
};

}  // namespace amp::detail
