// What each atomic operation leaves in memory.
//
// This is the only definition. The host runs it on numbers, the passes on IR values, and the code generator on pieces
// of OpenCL C. Each supplies an Arithmetic with these members:
//
//   sum(a, b)              a + b, which wraps round even for signed integers
//   binary(op, a, b)       a comparison or a bitwise operation
//   select(test, a, b)     test ? a : b, where `test` comes from a comparison
#pragma once

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"

namespace amp::detail::ir {

// `op` is an atomic operation with one operand, on an element of type `of`.
template <class Arithmetic, class Number>
Number atomic_update(const Arithmetic& compute, operation op, scalar of, const Number& old, const Number& operand) {
  // A tie keeps the old value, and so does a NaN in the operand. A NaN in memory is always replaced.
  const auto operand_if = [&](operation comparison) -> Number {
    Number chosen = compute.select(compute.binary(comparison, operand, old), operand, old);
    if (!is_floating(of)) return chosen;
    chosen = compute.select(compute.binary(operation::not_equal, old, old), operand, chosen);
    // Ties get a test of their own. If the operand is a known zero, LLVM rewrites the first selection as a minimum or
    // a maximum, which may pick the zero of the other sign.
    return compute.select(compute.binary(operation::not_equal, old, operand), chosen, old);
  };
  switch (op) {
    case operation::atomic_add:
      return compute.sum(old, operand);
    case operation::atomic_min:
      return operand_if(operation::less);
    case operation::atomic_max:
      return operand_if(operation::greater);
    case operation::atomic_and:
      return compute.binary(operation::bit_and, old, operand);
    case operation::atomic_or:
      return compute.binary(operation::bit_or, old, operand);
    case operation::atomic_xor:
      return compute.binary(operation::bit_xor, old, operand);
    default:  // An exchange.
      return operand;
  }
}

}  // namespace amp::detail::ir
