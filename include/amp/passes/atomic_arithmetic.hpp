// What atomic operations compute, as ordinary statements.
#pragma once

#include <cstdint>
#include <limits>

#include "amp/ir/kernel.hpp"
#include "amp/passes/builder.hpp"

namespace amp::detail::passes {

// What an atomic operation leaves in memory.
inline value updated_by(builder& build, const statement& atomic, value old) {
  const scalar of = build.type_of(old).element;
  const value operand = atomic.operands.back();
  switch (atomic.op) {
    case operation::atomic_add: {
      if (ir::is_floating(of)) return build.add(old, operand);
      const value added = build.as_unsigned(operand);  // The sum wraps, even if it is signed.
      return build.reinterpret(of, build.add(build.as_unsigned(old), added));
    }
    case operation::atomic_min:
      return build.select(build.binary(operation::less, operand, old), operand, old);
    case operation::atomic_max:
      return build.select(build.binary(operation::greater, operand, old), operand, old);
    case operation::atomic_and:
      return build.both(old, operand);
    case operation::atomic_or:
      return build.either(old, operand);
    case operation::atomic_xor:
      return build.binary(operation::bit_xor, old, operand);
    case operation::atomic_compare_exchange: {
      const value expected = build.as_unsigned(atomic.operands[1]);
      return build.select(build.binary(operation::equal, build.as_unsigned(old), expected), operand, old);
    }
    default:
      return operand;
  }
}

// The operand with which an atomic operation on integers changes nothing.
inline value neutral_operand(builder& build, operation op, scalar element) {
  const std::uint64_t bits = ir::with_type(element, [&]<class T>(T) {
    if (op == operation::atomic_min) return ir::to_bits(std::numeric_limits<T>::max());
    if (op == operation::atomic_max) return ir::to_bits(std::numeric_limits<T>::lowest());
    return ir::to_bits(static_cast<T>(op == operation::atomic_and ? -1 : 0));
  });
  return build.emit(operation::constant, {element}, {}, bits);
}

}  // namespace amp::detail::passes
