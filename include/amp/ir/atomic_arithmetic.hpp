// What atomic operations compute, as ordinary statements.
#pragma once

#include <cstdint>
#include <limits>

#include "amp/ir/atomic_update.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// The operations that ir::atomic_update needs, as statements.
struct statement_arithmetic {
  [[nodiscard]] value sum(value a, value b) const {
    const scalar of = build.type_of(a).element;
    if (ir::is_floating(of)) return build.add(a, b);
    const value added = build.as_unsigned(b);
    return build.reinterpret(of, build.add(build.as_unsigned(a), added));
  }

  [[nodiscard]] value binary(operation op, value a, value b) const { return build.binary(op, a, b); }
  [[nodiscard]] value select(value test, value a, value b) const { return build.select(test, a, b); }

  builder& build;
};

// What an atomic operation leaves in memory.
inline value updated_by(builder& build, const statement& atomic, value old) {
  const value operand = atomic.operands.back();
  if (atomic.op != operation::atomic_compare_exchange)
    return ir::atomic_update(statement_arithmetic{build}, atomic.op, build.type_of(old).element, old, operand);
  const value expected = build.as_unsigned(atomic.operands[1]);
  return build.select(build.binary(operation::equal, build.as_unsigned(old), expected), operand, old);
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
