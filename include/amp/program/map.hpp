// Applies a function to several arrays element by element: the core of program calls, arithmetic and `zip`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "amp/program/expression.hpp"

namespace amp::detail::programs {

// An array-like, or a plain value that stands for every element.
template <class X>
concept whole_operand = array_like<X> ||(element_type<X> && !std::is_array_v<X>);

template <class X>
inline constexpr int rank_in = 0;
template <array_like X>
inline constexpr int rank_in<X> = X::rank;

template <class... X>
inline constexpr int common_rank = std::max({0, rank_in<X>...});

// At least one is array-like, and all such have one rank.
template <class... X>
concept whole_operands = (array_like<X> || ...) && (whole_operand<X> && ...) &&
                         ((!array_like<X> || rank_in<X> == common_rank<X...>)&&...);

template <class X>
struct operand_value : std::type_identity<X> {};
template <array_like X>
struct operand_value<X> : std::type_identity<value_in<X>> {};

template <class X>
using operand_type = typename operand_value<X>::type;

template <class T>
struct repeated {
  T plain;

  val<T> operator[](const auto& /*point*/) const { return plain; }
};

template <class X>
using lazy_operand =
    std::conditional_t<array_like<X>, expression<operand_type<X>, std::max(rank_in<X>, 1)>, repeated<X>>;

// The expression whose element is `function` of the operands' elements at the same index, with tuples spread out.
// `identity` tells the function from others.
template <class T, class Function, class... Operands>
auto map(const char* name, std::uintptr_t identity, Function function, const Operands&... given) {
  constexpr int rank = common_rank<Operands...>;
  const std::tuple<lazy_operand<Operands>...> operands(lazy_operand<Operands>{given}...);
  std::optional<extent<rank>> shape;
  sources from;
  from.note(identity);
  const auto admit = [&]<class X>(const X& operand) {
    if constexpr (lazy<X>) {
      if (shape) require_equal(name, *shape, operand.get_extent());
      shape = operand.get_extent();
      from.add(sources_of(operand));
    } else {
      from.note(identity_of<X>());
    }
  };
  std::apply([&](const auto&... each) { (admit(each), ...); }, operands);
  return make_expression<T>(*shape, std::move(from), [=](const index<rank>& point) -> vals<T> {
    return std::apply([&](const auto&... each) { return programs::spread(function, each[point]...); }, operands);
  });
}

}  // namespace amp::detail::programs
