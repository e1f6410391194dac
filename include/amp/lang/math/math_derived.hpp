// The maths functions that OpenCL lacks, or has in another form, built from those that it has.
#pragma once

#include <numbers>

#include "amp/lang/math/math_exact.hpp"

namespace amp {
namespace detail::composed {

// The r >= 0 with erf(r) = x and erfc(r) = complement, of which the smaller must be exact.
template <class X>
X inverse_error_function(const X& x, const X& complement) {
  using T = plain_type<X>;
  constexpr T half_root_pi = T{0.5} / std::numbers::inv_sqrtpi_v<T>;
  const bool_for<X> central = x < T{0.5};

  // The first guess is two terms of the series near zero, and Winitzki's approximation further out.
  constexpr auto shape = static_cast<T>(0.147);
  const X first_term = x * half_root_pi;
  const X logarithm = -amp::log(complement * (1 + x));
  const X middle = 2 / (std::numbers::pi_v<T> * shape) - logarithm / 2;
  X root = amp::select(central, first_term + first_term * first_term * first_term / 3,
                       amp::sqrt(amp::sqrt(middle * middle + logarithm / shape) - middle));

  // Newton's method. In the tail it works on log(erfc), which is nearly a parabola.
  for (int step = 0; step < (sizeof(T) == 4 ? 2 : 3); ++step) {
    const X tail = amp::erfc(root);
    const X error = amp::select(central, x - amp::erf(root), amp::log(tail / complement) * tail);
    const X correction = error / amp::exp(-root * root) * half_root_pi;
    root += amp::select(composed::isfinite(correction), correction, 0);  // erfc underflows for the last subnormals.
  }
  return root;
}

template <class X>
X erfinv(const X& x) {
  const X magnitude = amp::abs(x);
  const X root = composed::inverse_error_function<X>(magnitude, 1 - magnitude);
  return amp::copysign(amp::select(magnitude == 1, limits<X>::infinity(), root), x);
}

template <class X>
X erfcinv(const X& x) {
  const X complement = amp::min(x, 2 - x);
  const X root = composed::inverse_error_function<X>(amp::abs(1 - x), complement);
  return amp::copysign(amp::select(complement == 0, limits<X>::infinity(), root), 1 - x);
}

// The standard normal distribution function, and its inverse.
template <class X>
X phi(const X& x) {
  return amp::erfc(x * (-std::numbers::sqrt2_v<plain_type<X>> / 2)) / 2;
}

template <class X>
X probit(const X& x) {
  return 0 - std::numbers::sqrt2_v<plain_type<X>> * composed::erfcinv<X>(2 * x);
}

template <class X>
X rcbrt(const X& x) {
  return 1 / amp::cbrt(x);
}

}  // namespace detail::composed

AMP_DETAIL_OFFER_COMPOSED(erfcinv, 1)
AMP_DETAIL_OFFER_COMPOSED(erfinv, 1)
AMP_DETAIL_OFFER_COMPOSED(rcbrt, 1)

// Kept out of namespace amp, where a using-directive would make a program's own `phi` ambiguous.
AMP_DETAIL_OFFER_QUALIFIED(phi, 1)
AMP_DETAIL_OFFER_QUALIFIED(probit, 1)

namespace precise_math {

/// The distance from the origin in three dimensions.
template <class... Operands>
requires detail::math_operands<3, Operands...>
auto hypot(Operands... operands) {
  const auto nested = [](const auto& x, const auto& y, const auto& z) {
    return precise_math::hypot(precise_math::hypot(x, y), z);
  };
  return nested(detail::operand_as<detail::precise_real<Operands...>, Operands...>(operands)...);
}

/// `lgamma(x)`, and in `*sign` the sign of `tgamma(x)`, as 1 or -1.
template <detail::number_or_val X, detail::int_output Pointer>
auto lgamma(X x, Pointer sign) {
  const auto real = detail::operand_as<detail::precise_real<X>, X>(x);
  const auto negative = amp::select(real == 0, precise_math::signbit(real), precise_math::sinpi(amp::min(real, 0)) < 0);
  *sign = amp::select(negative, -1, 1);
  return precise_math::lgamma(real);
}

template <detail::number_or_val X, detail::int_output Pointer>
auto lgammaf(X x, Pointer sign) {
  return precise_math::lgamma(detail::operand_as<float, X>(x), sign);
}

}  // namespace precise_math

namespace fast_math {
using precise_math::hypot, precise_math::lgamma, precise_math::lgammaf;
}

/// `sincos(x, &sine, &cosine)` stores both, computed in the type that they have.
// clang-format off
#define AMP_DETAIL_SINCOS(space, name, accepted)                                                                       \
  namespace space {                                                                                                    \
  template <class X, detail::real_output Pointer> requires detail::accepted<1, X>                                      \
  void name(X x, Pointer sine, Pointer cosine) {                                                                       \
    const auto angle = detail::operand_as<detail::output_type<Pointer>, X>(x);                                         \
    *sine = space::sin(angle);                                                                                         \
    *cosine = space::cos(angle);                                                                                       \
  }                                                                                                                    \
  }
// clang-format on

AMP_DETAIL_SINCOS(precise_math, sincos, math_operands)
AMP_DETAIL_SINCOS(precise_math, sincosf, math_operands)
AMP_DETAIL_SINCOS(fast_math, sincos, fast_operands)
AMP_DETAIL_SINCOS(fast_math, sincosf, fast_operands)

#undef AMP_DETAIL_SINCOS

using precise_math::hypot, precise_math::lgamma, precise_math::lgammaf, precise_math::sincos, precise_math::sincosf;

}  // namespace amp
