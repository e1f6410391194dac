// The maths functions, `select`, `min` and their like, on whole arrays, views and expressions.
//
// Each gives an expression whose elements are what the function of that name gives for vals. Any operand may be a plain
// value, so long as one is not. Unequal extents throw `runtime_exception`.
#pragma once

#include "amp/program/arithmetic.hpp"

namespace amp {
namespace detail::programs {

// As for vals, one more constraint lets `using namespace fast_math` win over argument-dependent lookup.
template <class... Operands>
concept fast_whole_operands = whole_operands<Operands...> &&(sizeof...(Operands) > 0);

// These leave a call with fewer operands, such as `max(view)`, to the program's own function.
template <class... Operands>
concept two_operands = whole_operands<Operands...> &&(sizeof...(Operands) == 2);
template <class... Operands>
concept three_operands = whole_operands<Operands...> &&(sizeof...(Operands) == 3);

}  // namespace detail::programs

// clang-format off
// A functor that calls `function`. One with no namespace is also looked up by its arguments, which finds the overloads
// for complex numbers and short vectors.
#define AMP_DETAIL_ELEMENT_FUNCTOR(functor, function)                                                                  \
  namespace detail::programs {                                                                                         \
  struct functor {                                                                                                     \
    template <class... T>                                                                                              \
    auto operator()(const val<T>&... each) const -> decltype(function(each...)) { return function(each...); }          \
  };                                                                                                                   \
  }

#define AMP_DETAIL_WHOLE_FORM(name, accepted, functor)                                                                 \
  template <class... Operands> requires detail::programs::accepted<Operands...>                                        \
  [[nodiscard]] auto name(const Operands&... operands) {                                                               \
    static_assert(detail::programs::computes<detail::programs::functor, Operands...>,                                  \
                  "amp::" #name " does not take this number of operands, or elements of these types");                 \
    return detail::programs::compute<detail::programs::functor>(#name, operands...);                                   \
  }

#define AMP_DETAIL_WHOLE_FUNCTION(name, accepted)                                                                      \
  AMP_DETAIL_ELEMENT_FUNCTOR(name##_of_each, name)                                                                     \
  AMP_DETAIL_WHOLE_FORM(name, accepted, name##_of_each)

#define AMP_DETAIL_WHOLE_MATH(name, count)                                                                             \
  AMP_DETAIL_ELEMENT_FUNCTOR(name##_of_each, name)                                                                     \
  AMP_DETAIL_ELEMENT_FUNCTOR(fast_##name##_of_each, fast_math::name)                                                   \
  namespace precise_math { AMP_DETAIL_WHOLE_FORM(name, whole_operands, name##_of_each) }                               \
  namespace fast_math { AMP_DETAIL_WHOLE_FORM(name, fast_whole_operands, fast_##name##_of_each) }                      \
  using precise_math::name;

#define AMP_DETAIL_COMPOSED_FUNCTIONS(X)                                                                               \
  X(erfcinv, 1) X(erfinv, 1) X(ilogb, 1) X(isfinite, 1) X(isinf, 1) X(isnan, 1) X(isnormal, 1) X(ldexp, 2) X(lerp, 3)  \
  X(llrint, 1) X(llround, 1) X(lrint, 1) X(lround, 1) X(nearbyint, 1) X(rcbrt, 1) X(scalbn, 2) X(signbit, 1)
// clang-format on

AMP_DETAIL_WHOLE_FUNCTION(abs, whole_operands)
AMP_DETAIL_WHOLE_FUNCTION(clamp, three_operands)
AMP_DETAIL_WHOLE_FUNCTION(countl_zero, whole_operands)
AMP_DETAIL_WHOLE_FUNCTION(max, two_operands)
AMP_DETAIL_WHOLE_FUNCTION(min, two_operands)
AMP_DETAIL_WHOLE_FUNCTION(mul_hi, two_operands)
AMP_DETAIL_WHOLE_FUNCTION(popcount, whole_operands)
AMP_DETAIL_WHOLE_FUNCTION(select, three_operands)

AMP_DETAIL_MATH_FUNCTIONS(AMP_DETAIL_WHOLE_MATH)
AMP_DETAIL_COMPOSED_FUNCTIONS(AMP_DETAIL_WHOLE_MATH)

namespace precise_math {
using amp::abs;
}

namespace fast_math {
using amp::abs;
}

#undef AMP_DETAIL_COMPOSED_FUNCTIONS
#undef AMP_DETAIL_WHOLE_MATH
#undef AMP_DETAIL_WHOLE_FUNCTION
#undef AMP_DETAIL_WHOLE_FORM
#undef AMP_DETAIL_ELEMENT_FUNCTOR

}  // namespace amp
