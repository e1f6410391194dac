// Keeps an integer division or remainder from trapping, as a CPU's does on a divisor of zero and on INT_MIN / -1.
//
//   n / d   ->   q = n / (d == 0 || d == -1 ? 1 : d);  d == -1 ? 0 - q : q
//
// OpenCL promises that neither raises an exception. A driver may keep that promise with a SIGFPE handler for the whole
// process, but the library removes such a handler. The tests use only the divisor, so the driver can hoist them out of
// a loop in which that does not change.
//
// What must hold:
// - Every division that C++ defines keeps its result. So -1 is special only in signed types, and only a quotient is
//   negated: the remainder is zero for 1 and -1 alike.
// - The negation is unsigned, since that of INT_MIN would overflow.
// - A division is left alone only if its divisor is a constant other than 0 and -1, or a broadcast of one.
#pragma once

#include <vector>

#include "amp/analysis/speculation.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

inline value divide_safely(builder& build, const statement& division) {
  const value dividend = division.operands[0], divisor = division.operands[1];
  const ir::type of = build.type_of(divisor);
  const auto divide_unless = [&](value would_trap) {
    return build.binary(division.op, dividend, build.select(would_trap, build.constant(of, 1), divisor));
  };
  const value is_zero = build.with(operation::equal, divisor, 0);
  if (!ir::is_signed_integer(of.element)) return divide_unless(is_zero);
  const value is_minus_one = build.with(operation::equal, divisor, -1);
  const value result = divide_unless(build.either(is_zero, is_minus_one));
  if (division.op == operation::modulo) return result;
  const value negated = build.reinterpret(of.element, build.unary(operation::negate, build.as_unsigned(result)));
  return build.select(is_minus_one, negated, result);
}

inline void make_divisions_safe(ir::kernel& kernel) {
  std::vector<bool> is_safe(kernel.values.size());  // By value: whether dividing by it cannot trap.
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (is_safe_divisor(each)) is_safe[each.result] = true;
    if (each.op == operation::broadcast) is_safe[each.result] = is_safe[each.operands[0]];
    if (!divides_integers(kernel, each) || is_safe[each.operands[1]]) return false;
    define_as(build, each, divide_safely(build, each));
    return true;
  });
}

}  // namespace amp::detail::passes
