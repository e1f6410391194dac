// `reduce` and `transform_reduce`: all the elements as one value.
#pragma once

#include <concepts>
#include <functional>
#include <type_traits>

#include "amp/algorithm/arguments.hpp"
#include "amp/algorithm/fold.hpp"

namespace amp {
namespace detail::algorithms {

template <class In, int N, class T, class Op, class Function>
T transform_reduce(const array_view<const In, N>& in, const T& init, const Op& op, const Function& function) {
  constexpr bool is_plain_sum = stands_for<Op, std::plus, T> && std::same_as<Function, std::identity>;
  if constexpr (N == 1 && std::is_arithmetic_v<In> && std::is_arithmetic_v<T> && is_plain_sum) {
    return fold_numbers<std::plus<>, std::identity>(in.extent, init, in);
  } else {
    return fold_from(device_view_for(in), in.extent, init, op,
                     [&](const index<N>& point) { return call<T>(function, in[point]); });
  }
}

}  // namespace detail::algorithms

/// `op` over `init` and `function` of each element, computed as a T. `op` must be associative and commutative.
template <detail::algorithms::readable In, element_type T, detail::combines<T> Op,
          detail::function_of<T, detail::algorithms::value_in<In>> Function>
[[nodiscard]] T transform_reduce(const In& in, T init, Op op, Function function) {
  return detail::algorithms::transform_reduce(detail::algorithms::input_view<In>(in), init, op, function);
}

/// `op` over `init` and the elements, computed as a T. `op` must be associative and commutative.
template <detail::algorithms::readable In, element_type T, detail::combines<T> Op = std::plus<>>
requires detail::algorithms::holds<In, T>
[[nodiscard]] T reduce(const In& in, T init, Op op = {}) {
  return amp::transform_reduce(in, init, op, std::identity{});
}

}  // namespace amp
