// `select`, `min`, `max`, `clamp`, `abs` and `bit_cast`: they take plain values and vals in any mix, and never branch.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <type_traits>

#include "amp/lang/values/operators.hpp"

namespace amp {
namespace detail {

template <class A, class B>
struct common_of {};

template <number A, number B>
requires(!std::same_as<A, B>) struct common_of<A, B> {
  using type = promoted<A, B>;
};

template <scalar_type T>
struct common_of<T, T> {
  using type = T;
};

// The type that C++ gives `c ? a : b` for the plain types of A and B.
template <class A, class B>
using common = typename common_of<plain_type<A>, plain_type<B>>::type;

// The minimum or maximum of two operands, which are used up. As with std::min and std::max, the first wins where they
// are equal or unordered.
template <ir::operation Which, class A, class B>
constexpr result_for<common<A, B>, A, B> extreme(A& a, B& b);

}  // namespace detail

/// `condition ? if_true : if_false` with both sides evaluated, and promoted as C++ does.
template <detail::number_or_val Condition, class A, class B, detail::nothing... None>
constexpr auto select(Condition condition, A if_true, B if_false, None... /*none*/)
    -> detail::result_for<detail::common<A, B>, Condition, A, B> {
  using T = detail::common<A, B>;
  if constexpr (detail::any_val<Condition> || detail::any_val<A> || detail::any_val<B>) {
    if (detail::trace::is_tracing())
      return val<T>(detail::trace::apply(
          detail::ir::operation::select, detail::ir::scalar_of<T>(),
          {detail::take_as<bool>(condition), detail::take_as<T>(if_true), detail::take_as<T>(if_false)}));
    return {detail::unrecorded{}, amp::select(detail::peek(condition), detail::peek(if_true), detail::peek(if_false))};
  } else {
    return static_cast<bool>(condition) ? static_cast<T>(if_true) : static_cast<T>(if_false);
  }
}

template <detail::ir::operation Which, class A, class B>
constexpr auto detail::extreme(A& a, B& b) -> result_for<common<A, B>, A, B> {
  using T = common<A, B>;
  constexpr bool least = Which == ir::operation::minimum;
  constexpr auto pick = [](const auto& x, const auto& y) { return amp::select(least ? y < x : x < y, y, x); };
  if constexpr (!any_val<A> && !any_val<B>) {
    return pick(static_cast<T>(a), static_cast<T>(b));
  } else if constexpr (fractional<T>) {
    const val<T> first = detail::consume<T>(a);
    return pick(first, detail::consume<T>(b));
  } else {
    return val<T>(detail::evaluate<promoted<T>>(Which, pick, a, b));
  }
}

/// `b < a ? b : a`, as std::min.
template <detail::number_or_val A, detail::number_or_val B, detail::nothing... None>
constexpr auto min(A a, B b, None... /*none*/) {
  return detail::extreme<detail::ir::operation::minimum>(a, b);
}

/// `a < b ? b : a`, as std::max.
template <detail::number_or_val A, detail::number_or_val B, detail::nothing... None>
constexpr auto max(A a, B b, None... /*none*/) {
  return detail::extreme<detail::ir::operation::maximum>(a, b);
}

/// `min(max(x, low), high)`. A NaN in x stays.
template <detail::number_or_val X, detail::number_or_val Low, detail::number_or_val High, detail::nothing... None>
constexpr auto clamp(X x, Low low, High high, None... /*none*/) {
  auto raised = detail::extreme<detail::ir::operation::maximum>(x, low);
  return detail::extreme<detail::ir::operation::minimum>(raised, high);
}

/// The magnitude, in the promoted type of x: signed if that is.
template <detail::number_or_val X, detail::nothing... None>
auto abs(X x, None... /*none*/) -> detail::result_for<detail::promoted<detail::plain_type<X>>, X> {
  using T = detail::promoted<detail::plain_type<X>>;
  if constexpr (!detail::any_val<X> && std::is_unsigned_v<T>) {
    return x;
  } else if constexpr (!detail::any_val<X>) {
    return std::abs(static_cast<T>(x));
  } else if constexpr (std::is_unsigned_v<T>) {
    return detail::consume<T>(x);
  } else if constexpr (std::floating_point<T>) {
    return detail::evaluate<T>(
        detail::ir::operation::fabs, [](T plain) { return std::fabs(plain); }, x);
  } else {
    const val<T> own = detail::consume<T>(x);
    return amp::max(own, -own);
  }
}

/// The bits of x as a scalar of the same size: a `val<To>` for a val, and a plain To for a plain value.
template <scalar_type To, class From>
requires scalar_type<detail::plain_type<From>> &&(sizeof(To) == sizeof(From)) constexpr auto bit_cast(From x)
    -> detail::result_for<To, From> {
  if constexpr (!detail::any_val<From>) {
    return std::bit_cast<To>(x);
  } else if constexpr (sizeof(To) == 1) {
    return detail::consume<To>(x);  // The same bits, and the IR does not reinterpret a boolean.
  } else {
    using T = detail::plain_type<From>;
    return detail::evaluate<To, T>(
        detail::ir::operation::reinterpret, [](T plain) { return std::bit_cast<To>(plain); }, x);
  }
}

}  // namespace amp
