// `count_if`: how many elements pass a test.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>

#include "amp/algorithm/reduce.hpp"
#include "amp/support/no_adl.hpp"

namespace amp::detail::no_adl {

/// The number of elements for which `predicate` holds, or by default that are true. Throws `runtime_exception` if
/// there are more elements than an `int` can count.
template <detail::algorithms::array_like In,
          detail::algorithms::function_of_elements<bool, In> Predicate = detail::algorithms::is_true>
[[nodiscard]] int count_if(const In& in, Predicate predicate = {}) {
  if (in.get_extent().size() > std::size_t{std::numeric_limits<int>::max()})
    throw runtime_exception("count_if gives an int, which cannot count the elements of the extent " +
                            detail::algorithms::shape_text(in.get_extent()) + ". Count sections of it.");
  return amp::transform_reduce(in, 0, std::plus<>{},
                               [&](const auto&... each) { return val<int>(detail::call<bool>(predicate, each...)); });
}

}  // namespace amp::detail::no_adl
