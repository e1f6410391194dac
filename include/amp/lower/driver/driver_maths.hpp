// Makes every call of a CPU driver's maths library work on vectors of one size: eight floats, or four doubles.
//
//   double8 r = pow(x, y)   ->   r = (double8)(pow(x.lo, y.lo), pow(x.hi, y.hi))
//   float s = erf(t)        ->   s = erf((float8)(t)).s0
//
// A driver has separate code for each size, and the last bits of their results differ. One call in a kernel may be a
// vector in one copy of the body and a scalar in another, and the number of lanes may change when a capture becomes an
// argument. With a single size, none of that shows in a result.
//
// The size is 32 bytes because PoCL before 7 is wrong beyond that on AVX-512. Its `frexp` of eight doubles applies one
// lane's correction for a zero or a subnormal to another lane, so `pow`, `fmod` and `remainder` go wrong or never end.
//
// What must hold:
// - A call keeps its size only if its result is the same at every size. That is so for the functions with one correct
//   result, such as `floor`, `fma` and the precise `sqrt`, and for the emitter's own fast `rsqrt` of a float vector.
// - Each lane of the result comes from the same lane of the operands, at the precision that was asked for.
// - The number of lanes is a power of two, so that a wide vector divides into whole pieces.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "amp/analysis/exact_maths.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/lower/simd/lanes.hpp"

namespace amp::detail::passes {

inline constexpr std::size_t driver_maths_bytes = 32;

// The `build.lanes()` lanes of `source` that begin at `first`. A source with fewer lanes is repeated.
inline value piece_of(lane_builder& build, value source, int first) {
  const int lanes = build.type_of(source).lanes;
  if (lanes == 1) return build.as_vector(source);
  return build.shuffle(source, [&](int lane) { return (first + lane) % lanes; });
}

// Makes the call on vectors of `build.lanes()` lanes, as often as it takes, and returns a value of the call's own type.
inline value call_in_pieces(lane_builder& build, const statement& call) {
  const ir::type whole = build.type_of(call.result);
  std::vector<value> results;
  for (int first = 0; first < whole.lanes; first += build.lanes()) {
    std::vector<value> operands;
    for (const value operand : call.operands) operands.push_back(piece_of(build, operand, first));
    results.push_back(build.emit(call.op, build.vector_of(whole.element), std::move(operands), call.immediate));
  }
  if (results.size() > 1) return build.emit(operation::pack, whole, std::move(results));
  return build.shuffle(results[0], whole.lanes, [](int lane) { return lane; });
}

inline void call_maths_at_one_size(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (!calls_maths_library(each)) return false;
    const ir::type of = build.type_of(each.result);
    const auto lanes = static_cast<int>(driver_maths_bytes / ir::size_of(of.element));
    // The emitter has its own code for a fast `rsqrt` of several floats, which is the same at every size.
    const bool emitter_has_code = each.op == operation::rsqrt && each.immediate == ir::fast_precision &&
                                  of.element == scalar::float32 && of.lanes > 1;
    if (of.lanes == lanes || emitter_has_code) return false;
    region calls;
    lane_builder pieces(kernel, calls, lanes);
    define_as(pieces, each, call_in_pieces(pieces, each));
    build.append(std::move(calls));
    return true;
  });
}

}  // namespace amp::detail::passes
