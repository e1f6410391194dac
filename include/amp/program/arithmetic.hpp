// Arithmetic on whole arrays, views and expressions. It gives an expression, with C++'s promotions for the elements.
#pragma once

#include <functional>
#include <type_traits>

#include "amp/program/map.hpp"

namespace amp {
namespace detail::programs {

template <class Op, class... Operands>
using arithmetic_result = held_type<std::invoke_result_t<Op, const vals<operand_type<Operands>>&...>>;

}  // namespace detail::programs

// clang-format off
#define AMP_DETAIL_WHOLE_OPERATOR(symbol, op)                                                                          \
  template <class A, class B> requires detail::programs::whole_operands<A, B>                                          \
  auto operator symbol(const A& a, const B& b)                                                                         \
      -> expression<detail::programs::arithmetic_result<op, A, B>, detail::programs::common_rank<A, B>> {              \
    return detail::programs::map<detail::programs::arithmetic_result<op, A, B>>("operator" #symbol, op{}, a, b);       \
  }
// clang-format on

/// Element by element. Either side may be a plain value. Unequal extents throw `runtime_exception`.
AMP_DETAIL_WHOLE_OPERATOR(+, std::plus<>)
AMP_DETAIL_WHOLE_OPERATOR(-, std::minus<>)
AMP_DETAIL_WHOLE_OPERATOR(*, std::multiplies<>)
AMP_DETAIL_WHOLE_OPERATOR(/, std::divides<>)

#undef AMP_DETAIL_WHOLE_OPERATOR

template <detail::programs::array_like A>
auto operator-(const A& a) -> expression<detail::programs::arithmetic_result<std::negate<>, A>, A::rank> {
  return detail::programs::map<detail::programs::arithmetic_result<std::negate<>, A>>("operator-", std::negate<>{}, a);
}

}  // namespace amp
