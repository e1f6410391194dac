// The operators of short vectors, which work component by component on plain vectors, vals and swizzles in any mix.
//
// As for scalars, operands are taken by value, so that the tracer can drop a temporary once it is used. A swizzle
// cannot be copied, so it first becomes a vector.
#pragma once

#include <concepts>
#include <iosfwd>
#include <type_traits>

#include "amp/graphics/vector.hpp"

namespace amp::detail::vectors {

// A vector or number that can be the other operand of a Vector.
template <class X, class Vector>
concept suits = (vector_like<X> && shape_of<X>::size == shape_of<Vector>::size &&
                 std::same_as<typename shape_of<X>::scalar, typename shape_of<Vector>::scalar>) ||
                (number<plain_type<X>> && implicitly_becomes<plain_type<X>, typename shape_of<Vector>::scalar>);

template <class X>
concept holds_vals = any_val<X> || any_val<typename shape_of<X>::component>;

// The shape of what an A and a B give.
template <class A, class B, class Lead = shape_of<std::conditional_t<vector_like<A>, A, B>>>
using joint =
    shape<std::conditional_t<holds_vals<A> || holds_vals<B>, val<typename Lead::scalar>, typename Lead::scalar>,
          Lead::size>;

template <class A, class B>
concept operands = (vector_like<A> && suits<B, A>) || (vector_like<B> && suits<A, B>);

template <class A, class B>
concept integer_operands = operands<A, B> && std::integral<typename joint<A, B>::scalar>;

// `A op= B` has a result that an A can hold.
template <class A, class B>
concept updatable_by = vector_like<A> && !std::is_const_v<A> && (holds_vals<A> || !holds_vals<B>);

// An operand as a value that can be copied.
template <vector_like X>
constexpr typename shape_of<X>::type own(const X& operand) {
  return operand;
}

template <number_or_val X>
constexpr X own(const X& operand) {
  return operand;
}

// The vector of `compute(components...)`, each first converted to the type of the result's. Uses up the operands.
template <class Shape, class Compute, class... Operands>
constexpr typename Shape::type apply(Compute compute, Operands&... owned) {
  using C = typename Shape::component;
  typename Shape::type result(generated{}, [&](auto at) {
    return static_cast<C>(compute(static_cast<C>(vectors::component_of(owned, at))...));
  });
  vectors::drop_vals(owned...);
  return result;
}

// clang-format off
#define AMP_DETAIL_VECTOR_BINARY(symbol, accepted)                                                                     \
  template <class A, class B> requires accepted<A, B> && (!any_swizzle<A> && !any_swizzle<B>)                          \
  constexpr auto operator symbol(A a, B b) {                                                                           \
    return vectors::apply<joint<A, B>>([](const auto& x, const auto& y) { return x symbol y; }, a, b);                 \
  }                                                                                                                    \
  template <class A, class B> requires accepted<A, B> && (any_swizzle<A> || any_swizzle<B>)                            \
  auto operator symbol(const A& a, const B& b) { return vectors::own(a) symbol vectors::own(b); }                      \
  template <class A, class B> requires accepted<A, B> && updatable_by<A, B>                                            \
  constexpr A& operator symbol##=(A& a, const B& b) {                                                                  \
    a = a symbol b;                                                                                                    \
    return a;                                                                                                          \
  }
// clang-format on

AMP_DETAIL_VECTOR_BINARY(+, operands)
AMP_DETAIL_VECTOR_BINARY(-, operands)
AMP_DETAIL_VECTOR_BINARY(*, operands)
AMP_DETAIL_VECTOR_BINARY(/, operands)
AMP_DETAIL_VECTOR_BINARY(%, integer_operands)
AMP_DETAIL_VECTOR_BINARY(&, integer_operands)
AMP_DETAIL_VECTOR_BINARY(|, integer_operands)
AMP_DETAIL_VECTOR_BINARY(^, integer_operands)
AMP_DETAIL_VECTOR_BINARY(<<, integer_operands)
AMP_DETAIL_VECTOR_BINARY(>>, integer_operands)

#undef AMP_DETAIL_VECTOR_BINARY

/// Whether all components are equal: a `bool`, or a `val<bool>` that is made without a branch.
template <class A, class B>
requires operands<A, B>
constexpr result_for<bool, typename joint<A, B>::component> operator==(const A& a, const B& b) {
  using C = typename joint<A, B>::component;
  result_for<bool, C> same = true;
  for_each_lane<joint<A, B>::size>([&](auto at) {
    same = amp::select(static_cast<C>(vectors::component_of(a, at)) == static_cast<C>(vectors::component_of(b, at)),
                       same, false);
  });
  return same;
}

template <class A, class B>
requires operands<A, B>
constexpr result_for<bool, typename joint<A, B>::component> operator!=(const A& a, const B& b) { return !(a == b); }

template <vector_like A>
requires(!one_of<typename shape_of<A>::scalar, unsigned, graphics::unorm>) constexpr auto operator-(const A& a) {
  auto owned = vectors::own(a);
  return vectors::apply<shape_of<A>>([](const auto& x) { return -x; }, owned);
}

template <vector_like A>
requires integer_operands<A, A>
constexpr auto operator~(const A& a) {
  auto owned = vectors::own(a);
  return vectors::apply<shape_of<A>>([](const auto& x) { return ~x; }, owned);
}

template <class A>
requires updatable_by<A, A>
constexpr A& operator++(A& a) { return a += static_cast<typename shape_of<A>::scalar>(1); }

template <class A>
requires updatable_by<A, A>
constexpr A& operator--(A& a) { return a -= static_cast<typename shape_of<A>::scalar>(1); }

template <class A>
requires updatable_by<A, A>
constexpr auto operator++(A& a, int) {
  auto old = vectors::own(a);
  ++a;
  return old;
}

template <class A>
requires updatable_by<A, A>
constexpr auto operator--(A& a, int) {
  auto old = vectors::own(a);
  --a;
  return old;
}

/// Prints "(1, 2, 3)".
template <class Char, class Traits, vector_like A>
requires(!any_val<A>) std::basic_ostream<Char, Traits>
&operator<<(std::basic_ostream<Char, Traits>& out, const A& printed) {
  for_each_lane<shape_of<A>::size>(
      [&](auto at) { out << (at == 0 ? "(" : ", ") << vectors::component_of(printed, at); });
  return out << ")";
}

}  // namespace amp::detail::vectors
