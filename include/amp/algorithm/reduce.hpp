// `reduce` and `transform_reduce`: all the elements as one value.
#pragma once

#include <concepts>
#include <functional>
#include <type_traits>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/inputs.hpp"

namespace amp {
namespace detail::algorithms {

template <class In>
concept row_of_numbers = readable<In, 1> && std::is_arithmetic_v<value_in<In>>;

// A plain sum or a dot product, in which no code of a user's runs.
template <class T, class Op, class Function, class... In>
concept sum_of_numbers = std::is_arithmetic_v<T> && stands_for<Op, std::plus, T> &&(row_of_numbers<In>&&...) &&
                         (std::same_as<Function, std::identity> || std::same_as<Function, std::multiplies<>>);

// The inputs have the extent `shape`.
template <int N, class T, class Op, class Function, class... In>
T reduce_over(const extent<N>& shape, const T& init, const Op& op, const Function& function, const In&... in) {
  if constexpr (sum_of_numbers<T, Op, Function, In...>) {
    return fold_numbers<std::plus<>, Function>(shape, init, in...);
  } else {
    return fold_from(workplace_for(in...), shape, init, op,
                     [&](const index<N>& point) { return call_at<T>(point, function, in...); });
  }
}

}  // namespace detail::algorithms

/// `op` over `init` and `function` of each element, computed as a T. `op` must be associative and commutative.
template <detail::algorithms::array_like In, element_type T, detail::combines<T> Op,
          detail::algorithms::function_of_elements<T, In> Function>
[[nodiscard]] T transform_reduce(const In& in, T init, Op op, Function function) {
  return detail::algorithms::reduce_over(in.get_extent(), init, op, function, detail::algorithms::as_input(in));
}

/// The same over `function(a[i], b[i])`.
template <detail::algorithms::array_like A, detail::algorithms::array_like<detail::algorithms::rank_of<A>> B,
          element_type T, detail::combines<T> Op, detail::algorithms::function_of_elements<T, A, B> Function>
[[nodiscard]] T transform_reduce(const A& a, const B& b, T init, Op op, Function function) {
  namespace algorithms = detail::algorithms;
  algorithms::require_equal("transform_reduce", a.get_extent(), b.get_extent());
  return algorithms::reduce_over(a.get_extent(), init, op, function, algorithms::as_input(a), algorithms::as_input(b));
}

/// The sum of `init` and each `a[i] * b[i]`.
template <detail::algorithms::input A, detail::algorithms::input<detail::algorithms::rank_of<A>> B, element_type T>
requires detail::algorithms::function_of_elements<std::multiplies<>, T, A, B>
[[nodiscard]] T transform_reduce(const A& a, const B& b, T init) {
  return amp::transform_reduce(a, b, init, std::plus<>{}, std::multiplies<>{});
}

/// `op` over `init` and the elements, computed as a T. `op` must be associative and commutative.
template <detail::algorithms::input In, element_type T, detail::combines<T> Op = std::plus<>>
requires detail::algorithms::holds<In, T>
[[nodiscard]] T reduce(const In& in, T init, Op op = {}) {
  return amp::transform_reduce(in, init, op, std::identity{});
}

}  // namespace amp
