// Reductions that compute an expression as they go.
#pragma once

#include <concepts>
#include <functional>
#include <utility>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/reduce.hpp"
#include "amp/program/arithmetic.hpp"

namespace amp {

/// `reduce`, for an expression.
template <element_type Element, int N, element_type T, detail::combines<T> Op = std::plus<>>
requires std::convertible_to<val<Element>, val<T>>
[[nodiscard]] T reduce(const expression<Element, N>& source, T init, Op op = {}) {
  const detail::programs::sources& from = detail::programs::sources_of(source);
  return detail::algorithms::fold_from(
      from.device_view_with(), source.get_extent(), init, op, [&](const index<N>& point) { return source[point]; },
      from.family());
}

/// The sum of the elements, in the type that adding two of them gives.
template <class Source>
requires detail::programs::computes<std::plus<>, Source, Source>
[[nodiscard]] auto sum(const Source& source) {
  return amp::reduce(source, detail::programs::arithmetic_result<std::plus<>, Source, Source>{});
}

}  // namespace amp
