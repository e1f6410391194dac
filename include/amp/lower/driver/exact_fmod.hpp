// Corrects `fmod` for a driver that gives the divisor, and not zero, when a subnormal divisor goes into x exactly.
//
//   r = fmod x y   ->   given = fmod x y
//                       r = fabs(given) == fabs(y) ? given * 0 : given
//
// What must hold: a right result is never changed. It is always smaller than its divisor, or a NaN, so it fails the
// test. That is not so for `remainder` or any other function, which are left alone.
#pragma once

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

inline void correct_fmod(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [](builder& build, const statement& each) {
    if (each.op != operation::fmod) return false;
    const value given = build.emit(each.op, build.type_of(each.result), each.operands, each.immediate);
    const value size = build.unary(operation::fabs, given);
    const value is_divisor = build.binary(operation::equal, size, build.unary(operation::fabs, each.operands[1]));
    define_as(build, each, build.select(is_divisor, build.with(operation::multiply, given, 0), given));
    return true;
  });
}

}  // namespace amp::detail::passes
