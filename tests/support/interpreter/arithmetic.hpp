// What the IR's operations compute in one lane. It shares no code with the library's constant folding.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"
#include "support/undefined_behaviour.hpp"

namespace testing {

namespace ir = amp::detail::ir;

template <class T>
bool holds(ir::operation comparison, const T& a, const T& b) {
  // clang-format off
  switch (comparison) {
    case ir::operation::less: return a < b;
    case ir::operation::less_equal: return a <= b;
    case ir::operation::greater: return a > b;
    case ir::operation::greater_equal: return a >= b;
    case ir::operation::equal: return a == b;
    default: return a != b;
  }
  // clang-format on
}

// Integers wrap, and a shift's count is taken modulo the width, as in OpenCL C. An operation with one operand ignores
// `b`. An atomic operation gives the value that it stores.
template <class T>
T combine(ir::operation op, T a, T b) {
  using enum ir::operation;
  using wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  const auto x = static_cast<wrapping>(a), y = static_cast<wrapping>(b);
  const auto as_result = [](auto number) { return ir::from_bits<T>(ir::to_bits(number)); };
  if (op == add || op == atomic_add) return as_result(x + y);
  if (op == subtract) return as_result(x - y);
  if (op == multiply) return as_result(x * y);
  if (op == negate) return as_result(-x);
  if constexpr (std::is_floating_point_v<T>) {
    if ((op == atomic_min || op == atomic_max) && std::isnan(a)) return b;
  }
  if (op == minimum || op == atomic_min) return std::min(a, b);
  if (op == maximum || op == atomic_max) return std::max(a, b);
  if (op == atomic_exchange) return b;
  if constexpr (std::is_integral_v<T>) {
    using word = std::make_unsigned_t<std::conditional_t<std::is_same_v<T, bool>, char, T>>;
    if (op == count_ones) return as_result(std::popcount(static_cast<word>(a)));
    if (op == leading_zeros) return as_result(std::countl_zero(static_cast<word>(a)));
    if (op == logical_not) return as_result(x ^ 1);
    if (op == bit_not) return as_result(~x);
    if (op == bit_and || op == atomic_and) return as_result(x & y);
    if (op == bit_or || op == atomic_or) return as_result(x | y);
    if (op == bit_xor || op == atomic_xor) return as_result(x ^ y);
    if (op == shift_left) return as_result(x << y % (8 * sizeof(T)));
    if (op == shift_right) return as_result(+a >> y % (8 * sizeof(T)));
    if (op == divide || op == modulo) {
      require_defined(y != 0, "a division by zero");
      require_defined(!std::is_signed_v<T> || a != std::numeric_limits<T>::min() || ~y != 0, "a division overflows");
      return as_result(op == divide ? +a / +b : +a % +b);
    }
  } else if (op == divide) {
    return a / b;
  }
  throw std::logic_error("the IR interpreter lacks " + std::string(ir::facts(op).name));
}

// A static_cast, which is undefined if it truncates a floating-point number to more than an integer holds.
template <class To, class From>
To converted(From from) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    const double whole = std::trunc(static_cast<double>(from));
    require_defined(whole >= static_cast<double>(std::numeric_limits<To>::min()) &&
                        whole < std::ldexp(1.0, std::numeric_limits<To>::digits),
                    "a conversion is out of range");
  }
  return static_cast<To>(from);
}

// OpenCL's maths functions: those of <cmath>, and the five that it lacks.
namespace opencl_maths {

using namespace std;

// clang-format off
template <class T> double rsqrt(T x) { return 1 / std::sqrt(double{x}); }
template <class T> double exp10(T x) { return std::pow(10.0, double{x}); }
template <class T> double sinpi(T x) { return std::sin(std::numbers::pi * double{x}); }
template <class T> double cospi(T x) { return std::cos(std::numbers::pi * double{x}); }
template <class T> double tanpi(T x) { return std::tan(std::numbers::pi * double{x}); }
// clang-format on

}  // namespace opencl_maths

// A function ignores the operands that it does not take.
template <class T>
T maths_function(ir::operation op, T a, T b, T c) {
#define OPERANDS_1 a
#define OPERANDS_2 a, b
#define OPERANDS_3 a, b, c
#define CALL(name, count)   \
  case ir::operation::name: \
    return static_cast<T>(opencl_maths::name(OPERANDS_##count));
  switch (op) {
    AMP_DETAIL_MATH_FUNCTIONS(CALL)
    default:
      throw std::logic_error(std::string(ir::facts(op).name) + " is no maths function");
  }
#undef CALL
#undef OPERANDS_3
#undef OPERANDS_2
#undef OPERANDS_1
}

}  // namespace testing
