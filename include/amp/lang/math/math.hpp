// The maths functions that a device has built in, as `precise_math`, `fast_math` and by argument-dependent lookup.
//
// Each is a variadic template. Under `using namespace`, <cmath> therefore keeps every call that it matches exactly.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <type_traits>

#include "amp/lang/values/basic_math.hpp"

namespace amp {
namespace detail {

// Every function of the IR's table, for the host.
namespace host_math {

using namespace std;  // Qualified lookup goes there for what is not declared here.

template <class T>
T rsqrt(T x) {
  return 1 / std::sqrt(x);
}

template <class T>
T exp10(T x) {
  return std::pow(T{10}, x);
}

// The arguments are reduced exactly, which keeps the results exact at multiples of a half.
template <class T>
T sinpi(T x) {
  const T turn = std::remainder(x, T{2});
  const T folded = std::fabs(turn) > T{0.5} ? std::copysign(T{1}, turn) - turn : turn;
  return folded == 0 ? std::copysign(T{0}, x) : std::sin(std::numbers::pi_v<T> * folded);
}

template <class T>
T cospi(T x) {
  return host_math::sinpi(T{0.5} - std::fabs(std::remainder(x, T{2})));
}

template <class T>
T tanpi(T x) {
  return host_math::sinpi(x) / host_math::cospi(x);
}

}  // namespace host_math

template <std::size_t Count, class... Operands>
concept math_operands = sizeof...(Operands) == Count && (number_or_val<Operands> && ...);

// Argument-dependent lookup always finds the precise function. One more constraint lets `using namespace fast_math`
// win over it.
template <std::size_t Count, class... Operands>
concept fast_operands = math_operands<Count, Operands...> && Count >
0;

// As in <cmath>, an integer counts as a double.
template <class... Operands>
using precise_real = std::conditional_t<(std::same_as<promoted<plain_type<Operands>>, float> && ...), float, double>;

// An integer counts as a float, unless there are only plain integers.
template <class... Operands>
using fast_real =
    std::conditional_t<(std::same_as<plain_type<Operands>, double> || ...) || (whole_number<Operands> && ...), double,
                       float>;

// Records `op` on operands converted to T, which are used up, or else calls `compute` on them.
template <class T, class Compute, class... Operands>
result_for<T, Operands...> evaluate_math(ir::operation op, std::uint16_t precision, Compute compute,
                                         Operands&... operands) {
  if constexpr ((any_val<Operands> || ...)) {
    if (trace::is_tracing())
      return val<T>(trace::apply(op, ir::scalar_of<T>(), {detail::take_as<T>(operands)...}, precision));
    return {unrecorded{}, static_cast<T>(compute(static_cast<T>(detail::peek(operands))...))};
  } else {
    return static_cast<T>(compute(static_cast<T>(operands)...));
  }
}

// An operand as a T, which is a val if any of `All` is one. The operand is used up.
template <class T, class... All, class Operand>
result_for<T, All...> operand_as(Operand& operand) {
  if constexpr ((any_val<All> || ...)) {
    return detail::consume<T>(operand);
  } else {
    return static_cast<T>(operand);
  }
}

}  // namespace detail

// clang-format off
#define AMP_DETAIL_MATH_FORMS(name, accepted, count, real, precision)                                                  \
  template <class... Operands> requires detail::accepted<count, Operands...>                                           \
  auto name(Operands... operands) { return detail::name##_as<detail::real<Operands...>>(precision, operands...); }     \
  template <class... Operands> requires detail::accepted<count, Operands...>                                           \
  auto name##f(Operands... operands) { return detail::name##_as<float>(precision, operands...); }

// Offers `detail::name##_as<T>(precision, operands...)` as `name` and `name##f`, in precise_math and fast_math.
#define AMP_DETAIL_OFFER_MATH(name, count)                                                                             \
  namespace precise_math { AMP_DETAIL_MATH_FORMS(name, math_operands, count, precise_real, 0) }                        \
  namespace fast_math { AMP_DETAIL_MATH_FORMS(name, fast_operands, count, fast_real, detail::ir::fast_precision) }

#define AMP_DETAIL_FIND_BY_ARGUMENT(name) using precise_math::name, precise_math::name##f;

#define AMP_DETAIL_BUILT_IN(name, count)                                                                               \
  namespace detail {                                                                                                   \
  template <class T, class... Operands>                                                                                \
  auto name##_as(std::uint16_t precision, Operands&... operands) {                                                     \
    return detail::evaluate_math<T>(ir::operation::name, precision,                                                    \
                                    [](auto... plain) { return host_math::name(plain...); }, operands...);             \
  }                                                                                                                    \
  }                                                                                                                    \
  AMP_DETAIL_OFFER_MATH(name, count)                                                                                   \
  AMP_DETAIL_FIND_BY_ARGUMENT(name)

// Offers `detail::composed::name`, a template that is written in the language for plain values and vals alike.
#define AMP_DETAIL_OFFER_QUALIFIED(name, count)                                                                        \
  namespace detail {                                                                                                   \
  template <class T, class... Operands>                                                                                \
  auto name##_as(std::uint16_t /*precision*/, Operands&... operands) {                                                 \
    return composed::name(detail::operand_as<T, Operands...>(operands)...);                                            \
  }                                                                                                                    \
  }                                                                                                                    \
  AMP_DETAIL_OFFER_MATH(name, count)

#define AMP_DETAIL_OFFER_COMPOSED(name, count) AMP_DETAIL_OFFER_QUALIFIED(name, count) AMP_DETAIL_FIND_BY_ARGUMENT(name)
// clang-format on

AMP_DETAIL_MATH_FUNCTIONS(AMP_DETAIL_BUILT_IN)

#undef AMP_DETAIL_BUILT_IN

/// The functions of <cmath> and a few more, within OpenCL's error bounds.
namespace precise_math {
using amp::abs;
}

/// The same functions, where a device may give up accuracy and special values for speed.
namespace fast_math {
using amp::abs;
}

}  // namespace amp
