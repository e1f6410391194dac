// `dot`: the sum of the products of two arrays' elements.
#pragma once

#include <functional>

#include "amp/algorithm/reduce.hpp"
#include "amp/blas/operands.hpp"

namespace amp {

/// The sum of `x[i] * y[i]`, in any rank. Unequal extents throw `runtime_exception`.
template <detail::algorithms::input X, detail::linalg::fusable_like<X> Y>
requires detail::linalg::real<detail::algorithms::value_in<X>>
[[nodiscard]] detail::algorithms::value_in<X> dot(const X& x, const Y& y) {
  namespace algorithms = detail::algorithms;
  algorithms::require_equal("dot", x.get_extent(), y.get_extent());
  return algorithms::reduce_over(x.get_extent(), algorithms::value_in<X>{}, std::plus<>{}, std::multiplies<>{},
                                 algorithms::as_input(x), algorithms::as_input(y));
}

}  // namespace amp
