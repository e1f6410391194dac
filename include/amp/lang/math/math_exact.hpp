// The maths functions that classify a number, round it to an integer, or take it apart. None of them branches.
#pragma once

#include <climits>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "amp/lang/math/math.hpp"
#include "amp/lang/memory/pointer.hpp"

namespace amp {
namespace detail {

// In this namespace X is float, double, or a val of one.
namespace composed {

template <class X>
using limits = std::numeric_limits<plain_type<X>>;

template <class X>
using bits_for = std::conditional_t<sizeof(X) == 4, std::int32_t, std::int64_t>;

template <class X>
using bool_for = result_for<bool, X>;

template <class X>
using int_for = result_for<int, X>;

// clang-format off
template <class X> bool_for<X> isnan(const X& x) { return x != x; }  // NOLINT(misc-redundant-expression)
template <class X> bool_for<X> isinf(const X& x) { return amp::abs(x) == limits<X>::infinity(); }
template <class X> bool_for<X> isfinite(const X& x) { return amp::abs(x) < limits<X>::infinity(); }
template <class X> bool_for<X> signbit(const X& x) { return amp::bit_cast<bits_for<X>>(x) < 0; }
template <class X> bool_for<X> isgreater(const X& x, const X& y) { return x > y; }
template <class X> bool_for<X> isgreaterequal(const X& x, const X& y) { return x >= y; }
template <class X> bool_for<X> isless(const X& x, const X& y) { return x < y; }
template <class X> bool_for<X> islessequal(const X& x, const X& y) { return x <= y; }
template <class X> bool_for<X> islessgreater(const X& x, const X& y) { return amp::select(x < y, true, x > y); }
template <class X> X nearbyint(const X& x) { return amp::rint(x); }
template <class X> auto lrint(const X& x) { return result_for<long, X>(amp::rint(x)); }
template <class X> auto llrint(const X& x) { return result_for<long long, X>(amp::rint(x)); }
template <class X> auto lround(const X& x) { return result_for<long, X>(amp::round(x)); }
template <class X> auto llround(const X& x) { return result_for<long long, X>(amp::round(x)); }
// clang-format on

template <class X>
bool_for<X> isunordered(const X& x, const X& y) {
  return amp::select(composed::isnan(x), true, composed::isnan(y));
}

template <class X>
bool_for<X> isnormal(const X& x) {
  return amp::select(composed::isfinite(x), amp::abs(x) >= limits<X>::min(), false);
}

template <class X>
int_for<X> fpclassify(const X& x) {
  const auto finite = amp::select(composed::isnormal(x), FP_NORMAL, amp::select(x == 0, FP_ZERO, FP_SUBNORMAL));
  return amp::select(composed::isfinite(x), finite, amp::select(composed::isnan(x), FP_NAN, FP_INFINITE));
}

// 2 to a power that gives a normal number.
template <class X>
X power_of_two(const int_for<X>& power) {
  const result_for<bits_for<X>, X> field = power + (limits<X>::max_exponent - 1);
  return amp::bit_cast<plain_type<X>>(field << (limits<X>::digits - 1));
}

template <class X>
X frexp(const X& x, int_for<X>& exponent) {
  using bits = bits_for<X>;
  constexpr int shift = limits<X>::digits - 1;
  constexpr bits field = bits{2 * limits<X>::max_exponent - 1} << shift;
  constexpr int field_of_a_half = limits<X>::max_exponent - 2;
  const int_for<X> boost = amp::select(composed::isnormal(x), 0, limits<X>::digits);
  const auto normal = amp::bit_cast<bits>(x * composed::power_of_two<X>(boost));
  const bool_for<X> ordinary = amp::select(x == 0, false, composed::isfinite(x));
  exponent = amp::select(ordinary, int_for<X>((normal & field) >> shift) - field_of_a_half - boost, 0);
  return amp::select(ordinary, amp::bit_cast<plain_type<X>>((normal & ~field) | bits{field_of_a_half} << shift), x);
}

template <class X>
int_for<X> ilogb(const X& x) {
  int_for<X> exponent = 0;
  composed::frexp(x, exponent);
  const auto finite = amp::select(x == 0, FP_ILOGB0, exponent - 1);
  return amp::select(composed::isfinite(x), finite, amp::select(composed::isnan(x), FP_ILOGBNAN, INT_MAX));
}

// The first product is exact, so the result is rounded once.
template <class X, class Power>
X ldexp(const X& x, const Power& power) {
  constexpr int enough = 4 * limits<X>::max_exponent;
  constexpr int lowest = limits<X>::min_exponent - limits<X>::digits - 2;
  int_for<X> exponent = 0;
  const X fraction = composed::frexp(x, exponent);
  using wide = std::conditional_t<std::same_as<promoted<plain_type<Power>>, int>, int, long long>;
  exponent += int_for<X>(amp::clamp(result_for<wide, Power>(power), -enough, enough));
  exponent = amp::clamp(exponent, lowest, limits<X>::max_exponent + 1);
  const int_for<X> first = exponent >> 1;
  return fraction * composed::power_of_two<X>(first) * composed::power_of_two<X>(exponent - first);
}

template <class X>
X scalb(const X& x, const X& power) {
  constexpr auto enough = static_cast<plain_type<X>>(4 * limits<X>::max_exponent);
  const X scaled = composed::ldexp(x, int_for<X>(amp::fmin(amp::fmax(power, -enough), enough)));
  return amp::select(composed::isfinite(power), scaled, x * amp::exp2(power));
}

// The sign and the three lowest bits of the quotient that `remainder` rounds to.
template <class X>
int_for<X> low_quotient(const X& x, const X& y) {
  const X divisor = amp::abs(y);
  const X reduced = amp::fmod(amp::abs(x), 8 * divisor);
  const X quotient = amp::rint(reduced / divisor - amp::remainder(reduced, divisor) / divisor);
  const int_for<X> low = int_for<X>(amp::select(composed::isnan(quotient), 0, quotient)) & 7;
  return amp::select(composed::signbit(x) == composed::signbit(y), low, -low);
}

// Exact at both ends, and monotonic.
template <class X>
X lerp(const X& a, const X& b, const X& t) {
  const X along = a + t * (b - a);
  const X bounded = amp::select((t > 1) == (b > a), amp::max(along, b), amp::min(along, b));
  const bool_for<X> straddles = amp::select(amp::min(a, b) <= 0, amp::max(a, b) >= 0, false);
  return amp::select(straddles, t * b + (1 - t) * a, amp::select(t == 1, b, bounded));
}

}  // namespace composed

template <class T>
std::type_identity<T> target_of(T*);
template <class T>
std::type_identity<T> target_of(val<T*>);

// T for a T* or a val<T*>, through which a function gives a second result.
template <class Pointer>
using output_type = typename decltype(detail::target_of(std::declval<Pointer>()))::type;

template <class Pointer>
concept int_output = std::same_as < output_type<Pointer>,
int > ;

template <class Pointer>
concept real_output = std::floating_point<output_type<Pointer>> && scalar_type<output_type<Pointer>>;

template <class X>
concept whole_number_or_val = whole_number<plain_type<X>>;

}  // namespace detail

AMP_DETAIL_OFFER_COMPOSED(fpclassify, 1)
AMP_DETAIL_OFFER_COMPOSED(ilogb, 1)
AMP_DETAIL_OFFER_COMPOSED(isfinite, 1)
AMP_DETAIL_OFFER_COMPOSED(isgreater, 2)
AMP_DETAIL_OFFER_COMPOSED(isgreaterequal, 2)
AMP_DETAIL_OFFER_COMPOSED(isinf, 1)
AMP_DETAIL_OFFER_COMPOSED(isless, 2)
AMP_DETAIL_OFFER_COMPOSED(islessequal, 2)
AMP_DETAIL_OFFER_COMPOSED(islessgreater, 2)
AMP_DETAIL_OFFER_COMPOSED(isnan, 1)
AMP_DETAIL_OFFER_COMPOSED(isnormal, 1)
AMP_DETAIL_OFFER_COMPOSED(isunordered, 2)
AMP_DETAIL_OFFER_COMPOSED(lerp, 3)
AMP_DETAIL_OFFER_COMPOSED(llrint, 1)
AMP_DETAIL_OFFER_COMPOSED(llround, 1)
AMP_DETAIL_OFFER_COMPOSED(lrint, 1)
AMP_DETAIL_OFFER_COMPOSED(lround, 1)
AMP_DETAIL_OFFER_COMPOSED(nearbyint, 1)
AMP_DETAIL_OFFER_COMPOSED(scalb, 2)
AMP_DETAIL_OFFER_COMPOSED(signbit, 1)

namespace precise_math {

/// A fraction of magnitude in [0.5, 1), and in `*exponent` the power of two that scales it to x.
template <detail::number_or_val X, detail::int_output Pointer>
auto frexp(X x, Pointer exponent) {
  detail::result_for<int, X> power = 0;
  auto fraction = detail::composed::frexp(detail::operand_as<detail::precise_real<X>, X>(x), power);
  *exponent = power;
  return fraction;
}

/// x times 2 to the power of `exponent`. `scalbn` and `scalbln` are the same.
template <detail::number_or_val X, detail::whole_number_or_val Exponent>
auto ldexp(X x, Exponent exponent) {
  return detail::composed::ldexp(detail::operand_as<detail::precise_real<X>, X, Exponent>(x), exponent);
}

template <detail::number_or_val X, detail::whole_number_or_val Exponent>
auto scalbn(X x, Exponent exponent) {
  return precise_math::ldexp(x, exponent);
}

template <detail::number_or_val X, detail::whole_number_or_val Exponent>
auto scalbln(X x, Exponent exponent) {
  return precise_math::ldexp(x, exponent);
}

/// The fractional part of x, and in `*whole` the rest.
template <detail::number_or_val X, detail::real_output Pointer>
auto modf(X x, Pointer whole) {
  const auto real = detail::operand_as<detail::output_type<Pointer>, X>(x);
  const auto truncated = precise_math::trunc(real);
  *whole = truncated;
  return precise_math::copysign(amp::select(precise_math::isinf(real), 0, real - truncated), real);
}

/// `remainder(x, y)`, and in `*quotient` the sign and three lowest bits of the quotient.
template <detail::number_or_val X, detail::number_or_val Y, detail::int_output Pointer>
auto remquo(X x, Y y, Pointer quotient) {
  const auto dividend = detail::operand_as<detail::precise_real<X, Y>, X, Y>(x);
  const auto divisor = detail::operand_as<detail::precise_real<X, Y>, X, Y>(y);
  *quotient = detail::composed::low_quotient(dividend, divisor);
  return precise_math::remainder(dividend, divisor);
}

template <detail::number_or_val X, detail::number_or_val Y, detail::int_output Pointer>
auto remquof(X x, Y y, Pointer quotient) {
  return precise_math::remquo(detail::operand_as<float, X>(x), detail::operand_as<float, Y>(y), quotient);
}

// clang-format off
#define AMP_DETAIL_FLOAT_FORM(name, second)                                                                            \
  template <detail::number_or_val X, detail::second Second>                                                            \
  auto name##f(X x, Second other) { return precise_math::name(detail::operand_as<float, X>(x), other); }
// clang-format on

AMP_DETAIL_FLOAT_FORM(frexp, int_output)
AMP_DETAIL_FLOAT_FORM(ldexp, whole_number_or_val)
AMP_DETAIL_FLOAT_FORM(modf, real_output)
AMP_DETAIL_FLOAT_FORM(scalbln, whole_number_or_val)
AMP_DETAIL_FLOAT_FORM(scalbn, whole_number_or_val)

#undef AMP_DETAIL_FLOAT_FORM

/// A quiet NaN.
inline double nan(int /*payload*/) { return std::numeric_limits<double>::quiet_NaN(); }
inline float nanf(int /*payload*/) { return std::numeric_limits<float>::quiet_NaN(); }

}  // namespace precise_math

// These are exact, so the fast function is the precise one.
// clang-format off
#define AMP_DETAIL_OFFER_EXACT(name)                                                                                   \
  AMP_DETAIL_FIND_BY_ARGUMENT(name)                                                                                    \
  namespace fast_math { using precise_math::name, precise_math::name##f; }
// clang-format on

AMP_DETAIL_OFFER_EXACT(frexp)
AMP_DETAIL_OFFER_EXACT(ldexp)
AMP_DETAIL_OFFER_EXACT(modf)
AMP_DETAIL_OFFER_EXACT(nan)
AMP_DETAIL_OFFER_EXACT(remquo)
AMP_DETAIL_OFFER_EXACT(scalbln)
AMP_DETAIL_OFFER_EXACT(scalbn)

#undef AMP_DETAIL_OFFER_EXACT

}  // namespace amp
