// The part of a view's origin that only the device knows, in a projection or section that a kernel makes with a `val`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>

#include "amp/containers/shape.hpp"
#include "amp/lang/values/operators.hpp"
#include "amp/support/settings.hpp"

namespace amp::detail {

// `steps * stride` elements, where `0 <= steps < limit`. The tracer takes it as one more, outermost, dimension.
struct shift {
  val<int> steps;
  int limit;
  std::int64_t stride;

  [[nodiscard]] std::int64_t reach() const { return (limit - std::int64_t{1}) * stride; }
};

inline shift combined(const std::optional<shift>& first, const shift& second) {
  if (!first) return second;
  const std::int64_t stride = std::max<std::int64_t>(1, std::gcd(first->stride, second.stride));
  const std::int64_t limit = (first->reach() + second.reach()) / stride + 1;
  if (limit > std::numeric_limits<int>::max()) {
    reject("this view is too large to be narrowed by a val twice. Subscript it with an index instead.");
  }
  shift sum{
      first->steps * static_cast<int>(first->stride / stride) + second.steps * static_cast<int>(second.stride / stride),
      static_cast<int>(limit), stride};
  // With checks on, one part's excess could hide in the sum, so it makes the sum -1.
  if (trace::is_tracing() ? trace::is_checking() : get_check()) {
    for (const shift* part : {&*first, &second}) {
      sum.steps |= val<int>(val<unsigned>(part->steps) < static_cast<unsigned>(part->limit)) - 1;
    }
  }
  return sum;
}

}  // namespace amp::detail
