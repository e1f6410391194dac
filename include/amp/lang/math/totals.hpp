// The type in which a reduction or a scan keeps its running totals.
//
// A half has 11 significant bits, so a sum that is rounded to one at every step stops growing after 2,048 equal terms.
// Sums and products of halves are therefore kept as floats, and only the results are rounded. An operation of the
// user's is called with the type that the user asked for, since it may depend on that type.
#pragma once

#include <concepts>
#include <functional>
#include <type_traits>

#include "amp/lang/math/half.hpp"
#include "amp/lang/values/user_function.hpp"

namespace amp::detail {

// Op is the standard functor Standard, for any type that holds a half.
template <class Op, template <class> class Standard>
concept standard_for_halves =
    stands_for<Op, Standard, half> || instance_of<Op, float, Standard> || instance_of<Op, double, Standard>;

template <class T, class Op>
concept totals_in_float = std::same_as<T, half> &&
    (standard_for_halves<Op, std::plus> || standard_for_halves<Op, std::multiplies>);

// The type of a running total of Op over values of type T.
template <class T, class Op>
using total_of = std::conditional_t<totals_in_float<T, Op>, float, T>;

// What combines two such totals: `op` itself, or a functor that does not round to a half.
template <class T, class Op>
decltype(auto) on_totals(const Op& op) {
  if constexpr (totals_in_float<T, Op>) {
    return std::conditional_t<standard_for_halves<Op, std::plus>, std::plus<>, std::multiplies<>>();
  } else {
    return (op);
  }
}

}  // namespace amp::detail
