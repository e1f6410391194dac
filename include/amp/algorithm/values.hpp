// Treats one value and a `std::tuple` of several alike, since a program or an expression may give either.
#pragma once

#include <complex>
#include <tuple>
#include <type_traits>

#include "amp/algorithm/arguments.hpp"

namespace amp::detail::algorithms {

template <class T>
struct values {
  static constexpr bool valid = element_type<T> && !std::is_const_v<T>;
  using in_kernel = val<T>;
  using list = std::tuple<T>;
};

template <class... T>
struct values<std::tuple<T...>> {
  static constexpr bool valid = sizeof...(T) > 1 && (element_type<T> && ...);
  using in_kernel = std::tuple<val<T>...>;
  using list = std::tuple<T...>;
};

// An element type, or a tuple of two or more.
template <class T>
concept one_or_more = values<T>::valid;

// val<T>, or a tuple of vals.
template <class T>
using vals = typename values<T>::in_kernel;

// All the element types in each of T, as one tuple.
template <class... T>
using flat_list = decltype(std::tuple_cat(std::declval<typename values<T>::list>()...));

// The type of what a val, a plain value or a tuple of those holds.
template <class X>
struct held {
  using type = X;
};

template <class T>
struct held<val<T>> {
  using type = T;
};

template <class T>
struct held<std::complex<val<T>>> {
  using type = std::complex<T>;
};

template <class... X>
struct held<std::tuple<X...>> {
  using type = std::tuple<typename held<std::remove_cvref_t<X>>::type...>;
};

template <class X>
using held_type = typename held<std::remove_cvref_t<X>>::type;

template <class T>
std::tuple<const val<T>&> references(const val<T>& one) {
  return std::tuple<const val<T>&>(one);
}

template <class... T>
std::tuple<const val<T>&...> references(const std::tuple<val<T>...>& several) {
  return several;
}

// Calls `function` with every val in `groups` as an argument of its own.
template <class Function, class... Groups>
auto spread(const Function& function, const Groups&... groups) {
  return std::apply(function, std::tuple_cat(algorithms::references(groups)...));
}

// `function` of each val in a group, as a group of the same kind.
template <class T, class Function>
auto each_of(const val<T>& one, const Function& function) {
  return function(one);
}

template <class... T, class Function>
auto each_of(const std::tuple<val<T>...>& several, const Function& function) {
  return std::apply([&](const auto&... each) { return std::tuple{function(each)...}; }, several);
}

}  // namespace amp::detail::algorithms
