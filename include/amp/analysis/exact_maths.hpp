// Tells the maths functions that have one correct result from those whose last bits are a library's choice.
#pragma once

#include <algorithm>
#include <iterator>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

inline bool rounds_to_whole(operation op) {
  return op == operation::ceil || op == operation::floor || op == operation::rint || op == operation::round ||
         op == operation::trunc;
}

// Whether a statement runs a routine of the driver's maths library, whose last bits depend on how it is implemented.
// The other maths functions take a few instructions and have only one correct result.
inline bool calls_maths_library(const statement& each) {
  constexpr operation simple[] = {operation::copysign, operation::fabs, operation::fma, operation::fmax,
                                  operation::fmin};
  if (each.op == operation::sqrt) return each.immediate == ir::fast_precision;
  return ir::family_of(each.op) == ir::family::math && !rounds_to_whole(each.op) &&
         std::find(std::begin(simple), std::end(simple), each.op) == std::end(simple);
}

}  // namespace amp::detail::passes
