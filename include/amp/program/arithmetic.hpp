// Arithmetic on whole arrays, views and expressions. It gives an expression, with C++'s promotions for the elements.
// The one exception is that `&`, `|`, `^` and `~` of truth values give truth values, as in NumPy.
#pragma once

#include <concepts>
#include <functional>
#include <type_traits>

#include "amp/program/map.hpp"

namespace amp {
namespace detail::programs {

template <class Op, class... Operands>
using arithmetic_result = held_type<std::invoke_result_t<Op, const vals<operand_type<Operands>>&...>>;

// The operators deduce their results, since clang 14 works a written one out before it checks the constraints.
template <class Op, class... Operands>
concept computes = whole_operands<Operands...> && one_or_more<arithmetic_result<Op, Operands...>>;

template <class Op, class... Operands>
auto compute(const char* name, const Operands&... operands) {
  return programs::map<arithmetic_result<Op, Operands...>>(name, identity_of<Op>(), Op{}, operands...);
}

template <class Op, class Out, class Operand>
concept updates = writable<Out> && computes<Op, view_type<Out>, Operand> &&
    std::convertible_to<val<arithmetic_result<Op, view_type<Out>, Operand>>, val<value_in<Out>>>;

// C++ would promote two truth values to `int`, and `~` of that result would always be true.
template <class Bitwise>
struct keeping_bool {
  template <class A, class B>
  auto operator()(const val<A>& a, const val<B>& b) const
      -> std::conditional_t<std::same_as<A, bool> && std::same_as<B, bool>, val<bool>, decltype(Bitwise()(a, b))> {
    return Bitwise()(a, b);
  }
};

// `~`, which for a truth value is `!`.
struct complement {
  template <class A>
  auto operator()(const val<A>& a) const -> std::conditional_t<std::same_as<A, bool>, val<bool>, decltype(~a)> {
    if constexpr (std::same_as<A, bool>) {
      return !a;
    } else {
      return ~a;
    }
  }
};

// <functional> has no shifts.
struct shift_left {
  template <class A, class B>
  auto operator()(const val<A>& a, const val<B>& b) const -> decltype(a << b) {
    return a << b;
  }
};

struct shift_right {
  template <class A, class B>
  auto operator()(const val<A>& a, const val<B>& b) const -> decltype(a >> b) {
    return a >> b;
  }
};

}  // namespace detail::programs

// clang-format off
#define AMP_DETAIL_WHOLE_OPERATOR(symbol, op)                                                                          \
  template <class A, class B> requires detail::programs::computes<op, A, B>                                            \
  auto operator symbol(const A& a, const B& b) { return detail::programs::compute<op>("operator" #symbol, a, b); } \
  template <class Out, class B> requires detail::programs::updates<op, Out, B>                                         \
  void operator symbol##=(Out&& out, const B& b) {                                                                     \
    const auto view = detail::algorithms::as_view(out);                                                                \
    detail::programs::compute<op>("operator" #symbol "=", view, b).assign_to(view);                                    \
  }
// clang-format on

/// Element by element. Either side may be a plain value. Unequal extents throw `runtime_exception`.
/// `out += b` is `out = out + b`, and so on.
AMP_DETAIL_WHOLE_OPERATOR(+, std::plus<>)
AMP_DETAIL_WHOLE_OPERATOR(-, std::minus<>)
AMP_DETAIL_WHOLE_OPERATOR(*, std::multiplies<>)
AMP_DETAIL_WHOLE_OPERATOR(/, std::divides<>)
AMP_DETAIL_WHOLE_OPERATOR(%, std::modulus<>)
AMP_DETAIL_WHOLE_OPERATOR(&, detail::programs::keeping_bool<std::bit_and<>>)
AMP_DETAIL_WHOLE_OPERATOR(|, detail::programs::keeping_bool<std::bit_or<>>)
AMP_DETAIL_WHOLE_OPERATOR(^, detail::programs::keeping_bool<std::bit_xor<>>)
AMP_DETAIL_WHOLE_OPERATOR(<<, detail::programs::shift_left)
AMP_DETAIL_WHOLE_OPERATOR(>>, detail::programs::shift_right)

#undef AMP_DETAIL_WHOLE_OPERATOR

template <class A>
requires detail::programs::computes<std::negate<>, A>
auto operator-(const A& a) { return detail::programs::compute<std::negate<>>("operator-", a); }

template <class A>
requires detail::programs::computes<detail::programs::complement, A>
auto operator~(const A& a) { return detail::programs::compute<detail::programs::complement>("operator~", a); }

}  // namespace amp
