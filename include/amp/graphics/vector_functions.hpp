// Functions of short vectors: `dot`, `length`, `min` and the like. They take plain vectors, vals and swizzles in any
// mix, give a plain result for plain operands, and never branch.
#pragma once

#include <concepts>

#include "amp/graphics/vector_operators.hpp"
#include "amp/lang/math/math_exact.hpp"

namespace amp::detail::vectors {

// Two vectors of one type and size, whose arithmetic is not clamped as that of a `norm` is.
template <class A, class B>
concept vector_pair =
    vector_like<A> && vector_like<B> && suits<B, A> && !is_encoded_float<typename shape_of<A>::scalar>;

template <class A, class B>
concept floating_pair = vector_pair<A, B> && std::floating_point<typename shape_of<A>::scalar>;

// The vector of `compute(components...)`. It is of vals if any operand is.
template <class Shape, class Compute, class... Operands>
constexpr auto by_component(Compute compute, Operands... owned) {
  return vectors::apply<Shape>(compute, owned...);
}

/// The lesser of each pair of components. Either operand may be a scalar.
template <class A, class B, nothing... None>
requires operands<A, B>
constexpr auto min(const A& a, const B& b, None... /*none*/) {
  const auto least = [](const auto& x, const auto& y) { return amp::min(x, y); };
  return vectors::by_component<joint<A, B>>(least, vectors::own(a), vectors::own(b));
}

/// The greater of each pair of components. Either operand may be a scalar.
template <class A, class B, nothing... None>
requires operands<A, B>
constexpr auto max(const A& a, const B& b, None... /*none*/) {
  const auto greatest = [](const auto& x, const auto& y) { return amp::max(x, y); };
  return vectors::by_component<joint<A, B>>(greatest, vectors::own(a), vectors::own(b));
}

/// `min(max(x, low), high)`. Either bound may be a scalar.
template <vector_like X, suits<X> Low, suits<X> High, nothing... None>
constexpr auto clamp(const X& x, const Low& low, const High& high, None... /*none*/) {
  return vectors::min(vectors::max(x, low), high);
}

/// The magnitude of each component.
template <vector_like X, nothing... None>
auto abs(const X& x, None... /*none*/) {
  return vectors::by_component<shape_of<X>>([](const auto& each) { return amp::abs(each); }, vectors::own(x));
}

/// The scalar `lerp` of each component: `a` where `t` is 0, and `b` where it is 1. `t` is a scalar or a vector.
template <class A, class B, suits<A> T, nothing... None>
requires floating_pair<A, B>
auto lerp(const A& a, const B& b, const T& t, None... /*none*/) {
  const auto between = [](const auto&... each) { return precise_math::lerp(each...); };
  return vectors::by_component<joint<typename joint<A, B>::type, T>>(between, vectors::own(a), vectors::own(b),
                                                                     vectors::own(t));
}

/// The sum of the products of the components, added in order from x.
template <class A, class B, nothing... None>
requires vector_pair<A, B>
constexpr typename joint<A, B>::component dot(const A& a, const B& b, None... /*none*/) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return (... + (vectors::component_of(a, lane<Lane>()) * vectors::component_of(b, lane<Lane>())));
  }
  (std::make_integer_sequence<int, shape_of<A>::size>());
}

/// The right-handed cross product of two vectors of three components.
template <class A, class B, nothing... None>
requires vector_pair<A, B> &&(shape_of<A>::size == 3) constexpr auto cross(const A& a, const B& b, None... /*none*/) {
  return typename joint<A, B>::type(generated{}, [&]<int Lane>(lane<Lane>) {
    constexpr lane<(Lane + 1) % 3> next;
    constexpr lane<(Lane + 2) % 3> last;
    return vectors::component_of(a, next) * vectors::component_of(b, last) -
           vectors::component_of(a, last) * vectors::component_of(b, next);
  });
}

/// `sqrt(dot(x, x))`, which overflows or vanishes where that square does.
template <class X, nothing... None>
requires floating_pair<X, X>
auto length(const X& x, None... /*none*/) { return precise_math::sqrt(vectors::dot(x, x)); }

/// `length(a - b)`.
template <class A, class B, nothing... None>
requires floating_pair<A, B>
auto distance(const A& a, const B& b, None... /*none*/) { return vectors::length(a - b); }

/// The vector of length one in the direction of x. A zero vector gives NaNs.
template <class X, nothing... None>
requires floating_pair<X, X>
auto normalize(const X& x, None... /*none*/) { return x * (1 / vectors::length(x)); }

/// `direction` after it bounces off a surface. `normal` must have length one.
template <class A, class B, nothing... None>
requires floating_pair<A, B>
constexpr auto reflect(const A& direction, const B& normal, None... /*none*/) {
  return direction - normal * (2 * vectors::dot(direction, normal));
}

}  // namespace amp::detail::vectors
