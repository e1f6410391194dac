// Replaces the common maths functions that CPU drivers do slowly by polynomials, which then vectorise like any other
// arithmetic. They are `exp`, `log`, `log2`, `sin`, `cos`, `tan` and `pow`, on floats.
//
//   y = log x     ->     p = a polynomial in the mantissa of x, plus its exponent times log(2)
//                        y = x is positive, normal and finite ? p : log x
//
// `fmin` and `fmax` become selections, for doubles too, since a driver may pick either of two zeros, and may pick
// differently for each width of vector.
//
// What must hold:
// - Results stay within OpenCL's error bounds, which tests/backend/maths.cpp measures. The coefficients interpolate
//   each function at Chebyshev nodes, and are good enough only for floats.
// - An operand for which the polynomial does not hold goes to the driver: a logarithm's operand or a power's base that
//   is not positive, normal and finite, an exponent that is not finite, and an angle beyond 8192. `exp` needs no such
//   call, since it clamps its operand to a range at whose ends the result is already zero or infinite.
// - `pow` is computed in doubles, so it is replaced only if the device has them.
// - The choice between polynomial and driver is made for each work-item, so this must run before `vectorize`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

class maths_expander {
 public:
  explicit maths_expander(builder& build) : build_(build) {}

  // exp(x) = 2^n * exp(r), where n is the whole number nearest to x / log(2), and r is what is left of x.
  value exponential(value x) {
    x = build_.select(build_.with(operation::less, x, -104), like(x, -104), x);
    x = build_.select(build_.with(operation::greater, x, 89), like(x, 89), x);
    constexpr double rounder = float_rounder + 2 * 127;  // The low bits then hold n plus two biases of an exponent.
    const value shifted = multiply_add(x, like(x, 1.4426950408889634), like(x, rounder));
    const value whole = build_.with(operation::subtract, shifted, rounder);
    // These add up to log(2). The first is short enough for its product to be exact.
    for (const double part : {0x1.62e4p-1, 0x1.7f7d1cp-20}) x = multiply_add(whole, like(x, -part), x);
    const value series =
        multiply_add(product(x, x), polynomial(x, {0.5, 0.166665763, 0.0416665524, 0.00836317893, 0.00139262329}), x);
    const value fraction = build_.with(operation::add, series, 1);

    // 2^n may not fit in a float, so it is applied as two factors that do. The last product then overflows, or becomes
    // denormal, just where the result should.
    const value half =
        build_.with(operation::bit_and, build_.with(operation::shift_left, bits(shifted), 22), 0xff800000U);
    const value rest = build_.binary(operation::subtract, build_.with(operation::shift_left, bits(shifted), 23), half);
    const value scaled = product(fraction, build_.reinterpret(scalar::float32, half));
    return product(scaled, build_.reinterpret(scalar::float32, rest));
  }

  // log or log2. With x = 2^e * (1 + f), log(x) = e * log(2) + log(1 + f).
  value logarithm(const statement& call) {
    const value x = call.operands[0];
    const auto [exponent, mantissa] = split(x);
    const value whole = build_.convert(scalar::float32, exponent);
    const value f = build_.with(operation::subtract, mantissa, 1);
    const value series = polynomial(f, {-0.49999997, 0.333333313, -0.250007808, 0.200012341, -0.166266456, 0.142048553,
                                        -0.13127555, 0.127226725, -0.0767364129});
    const value fraction = multiply_add(product(f, f), series, f);
    const value result = call.op == operation::log2 ? multiply_add(fraction, like(x, 1.4426950408889634), whole)
                                                    : multiply_add(whole, like(x, 0.6931471805599453), fraction);
    const value is_usual = build_.both(build_.with(operation::greater_equal, x, std::numeric_limits<float>::min()),
                                       build_.with(operation::less, x, infinity));
    return unless(build_.invert(is_usual), call, result);
  }

  // sin, cos or tan. With |x| = quadrants * pi / 2 + r, the quadrant picks the sine or the cosine of r, and the sign.
  value circular(const statement& call) {
    const value x = call.operands[0];
    const value size = build_.unary(operation::fabs, x);
    const value shifted = multiply_add(size, like(x, 0.6366197723675814), like(x, float_rounder));
    const value quadrants = build_.with(operation::subtract, shifted, float_rounder);
    value r = size;
    // These add up to pi / 2. The first three have eleven bits, so that their products are exact.
    for (const double part : {0x1.92p0, 0x1.fb4p-12, 0x1.444p-24, 0x1.68c234p-39}) {
      r = multiply_add(quadrants, like(x, -part), r);
    }
    const value square = product(r, r);
    const value sine =
        multiply_add(product(r, square), polynomial(square, {-0.166666642, 0.00833274331, -0.000195868823}), r);
    const value cosine = polynomial(square, {1, -0.5, 0.0416666493, -0.00138875784, 2.44624443e-05});

    const bool is_cosine = call.op == operation::cos;
    const value quadrant = build_.with(operation::add, bits(shifted), is_cosine ? 1 : 0);
    const value is_even = build_.with(operation::equal, build_.with(operation::bit_and, quadrant, 1), 0);
    value result = build_.select(is_even, sine, cosine);
    if (call.op == operation::tan)
      result = build_.binary(operation::divide, result, build_.select(is_even, cosine, sine));
    value sign = build_.with(operation::shift_left, quadrant, call.op == operation::tan ? 31 : 30);
    if (!is_cosine) sign = build_.binary(operation::bit_xor, sign, bits(x));
    sign = build_.with(operation::bit_and, sign, 0x80000000U);
    result = build_.reinterpret(scalar::float32, build_.binary(operation::bit_xor, bits(result), sign));
    return build_.choose(
        build_.with(operation::greater, size, 8192), build_.type_of(x), [&] { return far_circular(call, size); },
        [&] { return result; });
  }

  // fmin or fmax. The second operand wins a tie.
  value extreme(const statement& call) {
    const value x = call.operands[0];
    const value y = call.operands[1];
    const value x_wins = build_.binary(call.op == operation::fmin ? operation::less : operation::greater, x, y);
    return build_.select(build_.binary(operation::not_equal, y, y), x, build_.select(x_wins, x, y));
  }

  // pow(x, y) = 2^(y * log2(x)). The product magnifies the error of the logarithm, so all is done in doubles.
  value power(const statement& call) {
    const value x = call.operands[0];
    const value y = call.operands[1];
    const auto widen = [&](value number) { return build_.convert(scalar::float64, number); };
    const auto [exponent, mantissa] = split(x);
    const value m = widen(mantissa);
    const value below = build_.with(operation::subtract, m, 1);
    const value s = build_.binary(operation::divide, below, build_.with(operation::add, m, 1));
    const value series = polynomial(product(s, s), {2.8853900817899927, 0.96179667344378017, 0.57708356759081392,
                                                    0.41167366555365853, 0.34071399769065808});
    const value log2 = multiply_add(s, series, widen(exponent));
    value t = product(log2, widen(y));
    t = build_.select(build_.with(operation::less, t, 200), t, like(t, 200));
    t = build_.select(build_.with(operation::greater, t, -200), t, like(t, -200));

    const value shifted = build_.with(operation::add, t, double_rounder + 1023);
    const value r =
        build_.binary(operation::subtract, t, build_.with(operation::subtract, shifted, double_rounder + 1023));
    const value scale = build_.reinterpret(scalar::float64, build_.with(operation::shift_left, bits(shifted), 52));
    const value fraction =
        polynomial(r, {1, 0.69314718055983204, 0.24022650922429906, 0.05550410885007525, 0.0096180566484150593,
                       0.0013333500913919954, 0.00015461456740989337, 1.5297796631648888e-05});
    const value result = build_.convert(scalar::float32, product(fraction, scale));

    // A base of +0 is too common, as in a black pixel, to leave to the driver.
    const value has_zero_base = build_.with(operation::equal, bits(x), 0);
    const value is_zero = build_.both(build_.with(operation::greater, y, 0), has_zero_base);
    value is_usual = build_.with(operation::greater_equal, x, std::numeric_limits<float>::min());
    for (const value operand : {x, build_.unary(operation::fabs, y)}) {
      is_usual = build_.both(is_usual, build_.with(operation::less, operand, infinity));
    }
    return unless(build_.invert(build_.either(is_usual, is_zero)), call, build_.select(is_zero, like(x, 0), result));
  }

 private:
  struct parts {
    value exponent;
    value mantissa;
  };

  static constexpr float infinity = std::numeric_limits<float>::infinity();

  // Adding one of these rounds a number to an integer, which is then the low bits of the sum.
  static constexpr double float_rounder = 0x1.8p23;
  static constexpr double double_rounder = 0x1.8p52;

  // A constant of the type of `model`.
  template <class Number>
  value like(value model, Number number) {
    return build_.constant(build_.type_of(model), number);
  }

  value bits(value number) { return build_.as_unsigned(number); }
  value product(value left, value right) { return build_.binary(operation::multiply, left, right); }

  value multiply_add(value left, value right, value added) {
    return build_.emit(operation::multiply_add, build_.type_of(left), {left, right, added});
  }

  // The constant term comes first.
  value polynomial(value x, std::initializer_list<double> coefficients) {
    std::vector<value> terms;
    for (const double coefficient : coefficients) terms.push_back(like(x, coefficient));
    // Estrin's scheme pairs the terms, which makes the chain of dependent operations short.
    for (; terms.size() > 1; x = product(x, x)) {
      std::vector<value> pairs;
      for (std::size_t at = 0; at < terms.size(); at += 2) {
        pairs.push_back(at + 1 == terms.size() ? terms[at] : multiply_add(terms[at + 1], x, terms[at]));
      }
      terms = std::move(pairs);
    }
    return terms[0];
  }

  // Writes a positive normal float as 2^exponent * mantissa, with the mantissa between sqrt(1/2) and sqrt(2).
  parts split(value x) {
    constexpr std::uint32_t root_of_half = 0x3f3504f3;
    const value offset = build_.with(operation::subtract, bits(x), root_of_half);
    const value mantissa = build_.with(operation::add, build_.with(operation::bit_and, offset, 0x7fffff), root_of_half);
    const value exponent = build_.with(operation::shift_right, build_.reinterpret(scalar::int32, offset), 23);
    return {exponent, build_.reinterpret(scalar::float32, mantissa)};
  }

  // PoCL reduces a whole vector of angles by another method, with other last bits, if any lane reaches 2^23. So the
  // lanes below that get a call of their own, in which the rest are zero.
  value far_circular(const statement& call, value size) {
    const value x = call.operands[0];
    const value is_huge = build_.with(operation::greater_equal, size, 0x1p23);
    const value moderate = build_.select(is_huge, like(x, 0), x);
    return build_.choose(
        is_huge, build_.type_of(x), [&] { return build_.unary(call.op, x); },
        [&] { return build_.unary(call.op, moderate); });
  }

  // The usual result, or else that of the driver's own function.
  value unless(value is_unusual, const statement& call, value usual) {
    const ir::type of = build_.type_of(usual);
    return build_.choose(
        is_unusual, of, [&] { return build_.emit(call.op, of, call.operands); }, [&] { return usual; });
  }

  builder& build_;
};

// What stands for a call of a maths function, or no_value if it stays as it is.
inline value expand_maths(builder& build, const statement& call, bool has_double) {
  maths_expander expand(build);
  if (call.op == operation::fmin || call.op == operation::fmax) return expand.extreme(call);
  // This drops `fast_precision`: the processor's own square root is exact, and there is no faster one to ask for.
  if (call.op == operation::sqrt) return build.unary(operation::sqrt, call.operands[0]);
  if (build.type_of(call.result).element != scalar::float32) return no_value;
  switch (call.op) {
    case operation::pow:
      return has_double ? expand.power(call) : no_value;
    case operation::exp:
      return expand.exponential(call.operands[0]);
    case operation::log:
    case operation::log2:
      return expand.logarithm(call);
    case operation::sin:
    case operation::cos:
    case operation::tan:
      return expand.circular(call);
    default:
      return no_value;
  }
}

inline void inline_maths(ir::kernel& kernel, bool has_double) {
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (ir::family_of(each.op) != ir::family::math) return false;
    const value result = expand_maths(build, each, has_double);
    if (result != no_value) define_as(build, each, result);
    return result != no_value;
  });
}

}  // namespace amp::detail::passes
