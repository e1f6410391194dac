// How the library calls an operation, ordering or other function that a user passes to it.
//
// A typed standard functor such as `std::plus<int>` takes only plain values, so one that takes vals stands in for it.
#pragma once

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>

#include "amp/lang/values/operators.hpp"
#include "amp/lang/values/structure.hpp"

namespace amp::detail {

// Function is `F<T>` for one of the Listed templates.
template <class Function, class T, template <class> class... Listed>
concept instance_of = (std::same_as<Function, Listed<T>> || ...);

// Function is `Standard<>` or `Standard<T>`, which mean the same for values of type T.
template <class Function, template <class> class Standard, class T>
concept stands_for = instance_of<Function, void, Standard> || instance_of<Function, T, Standard>;

template <class Function, class T>
concept standard_functor = instance_of<Function, T, std::plus, std::minus, std::multiplies, std::divides, std::modulus,
                                       std::negate, std::equal_to, std::not_equal_to, std::less, std::greater,
                                       std::less_equal, std::greater_equal, std::logical_and, std::logical_or,
                                       std::logical_not, std::bit_and, std::bit_or, std::bit_xor, std::bit_not>;

// Converts the operands to T, and the result to what `Functor<T>` gives.
template <template <class> class Functor, class T>
struct functor_of_vals {
  template <class... X, class Result = std::invoke_result_t<const Functor<T>&, const X&...>>
  requires std::invocable<Functor<void>, std::conditional_t<true, val<T>, X>...>
  auto operator()(const val<X>&... operands) const { return val<Result>(Functor<void>()(val<T>(operands)...)); }
};

template <class Function>
struct stand_in_for {
  using type = void;
};

// A user's own specialisation that takes vals needs none.
template <template <class> class Functor, class T>
requires(!std::is_void_v<T> && standard_functor<Functor<T>, T> && element_type<T> &&
         !std::invocable<const Functor<T>&, val<T>, val<T>>) struct stand_in_for<Functor<T>> {
  using type = functor_of_vals<Functor, std::remove_const_t<T>>;
};

// `function` itself, or what stands in for it.
template <class Function>
decltype(auto) on_vals(Function& function) {
  using replacement = typename stand_in_for<std::remove_const_t<Function>>::type;
  if constexpr (std::is_void_v<replacement>) {
    return (function);
  } else {
    return replacement();
  }
}

template <class Function>
using on_vals_type = decltype(detail::on_vals(std::declval<Function&>()));

template <class Function, class... Arguments>
using result_on_vals = std::invoke_result_t<on_vals_type<const Function>, const val<Arguments>&...>;

// Takes a val of each of Arguments, and gives what converts to a val<Result> without a cast.
template <class Function, class Result, class... Arguments>
concept function_of = std::is_convertible_v<result_on_vals<Function, Arguments...>, val<Result>>;

template <class Op, class T>
concept combines = function_of<Op, T, T, T>;

template <class Less, class T>
concept orders = function_of<Less, bool, T, T>;

// Calls a user's function, which cannot change what it is given.
template <class Result, class Function, class... Arguments>
val<Result> call(const Function& function, const Arguments&... arguments) {
  return detail::on_vals(function)(arguments...);
}

}  // namespace amp::detail
