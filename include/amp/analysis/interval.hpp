// Interval arithmetic: given bounds on the operands of an integer operation, finds bounds on its result.
//
//   [0, 9] * [4, 4] as int32      is [0, 36]
//   [0, 9] - [1, 1] as uint32     is every uint32, since it may wrap
//
// The bounds always hold every possible result, and may hold more. Unlike linear_expressions.hpp, this does not assume
// that signed arithmetic never overflows, so its bounds also hold for code that is computed and then not used.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"

namespace amp::detail::passes {

// Both bounds are included. They are whole numbers, kept as doubles so that no arithmetic on them can overflow. A bound
// beyond `exact_limit` may have been rounded inwards, so `fitted_to` replaces it with the limits of the type.
struct interval {
  static constexpr double exact_limit = 0x1p52;

  double low = 0, high = 0;

  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] bool is_exact() const { return low >= -exact_limit && high <= exact_limit; }
  [[nodiscard]] bool is_one_number() const { return low == high && is_exact(); }
  [[nodiscard]] bool contains(interval other) const { return low <= other.low && other.high <= high; }
  [[nodiscard]] interval hull(interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  [[nodiscard]] interval meet(interval other) const { return {std::max(low, other.low), std::min(high, other.high)}; }

  friend interval operator+(interval a, interval b) { return {a.low + b.low, a.high + b.high}; }
  friend interval operator-(interval a, interval b) { return {a.low - b.high, a.high - b.low}; }
};

// Every value of an integer or boolean type.
inline interval all_of(ir::scalar type) {
  if (type == ir::scalar::boolean) return {0, 1};
  const double count = std::ldexp(1.0, static_cast<int>(8 * ir::size_of(type)));
  return ir::is_signed_integer(type) ? interval{-count / 2, count / 2 - 1} : interval{0, count - 1};
}

// Bounds on `result` once it is held in the type. If it may not fit, it may wrap round to any value of the type.
inline interval fitted_to(ir::scalar type, interval result) {
  return result.is_exact() && all_of(type).contains(result) ? result : all_of(type);
}

// Bounds on a constant or an argument.
inline interval interval_of_bits(ir::scalar type, std::uint64_t bits) {
  const double number = ir::with_type(type, [bits]<class T>(T) { return static_cast<double>(ir::from_bits<T>(bits)); });
  return fitted_to(type, {number, number});
}

namespace intervals {

// The bounds of a function that is monotonic in each argument.
template <class Function>
interval at_corners(interval a, interval b, Function function) {
  const auto [low, high] =
      std::minmax({function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)});
  return {low, high};
}

inline std::int64_t whole(double number) { return static_cast<std::int64_t>(number); }

// Requires exact bounds, and a divisor that cannot be zero.
inline interval quotient(interval a, interval b) {
  return at_corners(a, b, [](double x, double y) {
    const std::int64_t truncated = whole(x) / whole(y);
    return static_cast<double>(truncated);
  });
}

// Requires a positive divisor. Between two multiples of it, a remainder is the dividend less a constant.
inline interval remainder(interval a, interval b) {
  if (a.is_exact() && b.is_one_number()) {
    const interval times = quotient(a, b);
    if (times.is_one_number()) return a - interval{times.low * b.low, times.low * b.low};
  }
  return interval{1 - b.high, b.high - 1}.meet(a.hull({0, 0}));
}

// `a & b`, where `a` is not negative. A negative `b` clears only bits of `~b`, so it takes at most `-1 - b` from `a`.
inline interval masked(interval a, interval b) {
  if (b.low >= 0) return {0, std::min(a.high, b.high)};
  return {b.high < 0 && b.is_exact() ? std::max(0.0, a.low + 1 + b.low) : 0, a.high};
}

inline interval bitwise(ir::operation op, interval a, interval b, interval unknown) {
  using ir::operation;
  if (a.is_one_number() && b.is_one_number()) {
    const std::int64_t x = whole(a.low), y = whole(b.low);
    const auto result = static_cast<double>(op == operation::bit_and ? x & y : op == operation::bit_or ? x | y : x ^ y);
    return {result, result};
  }
  if (op == operation::bit_and) return a.low >= 0 ? masked(a, b) : b.low >= 0 ? masked(b, a) : unknown;
  if (a.low < 0 || b.low < 0) return unknown;
  const double least =
      op == operation::bit_or ? std::max(a.low, b.low) : std::max({0.0, a.low - b.high, b.low - a.high});
  return {least, a.high + b.high};
}

// Bounds on the result as a whole number, before it is fitted to its type.
inline interval unwrapped(ir::operation op, ir::scalar type, interval a, interval b) {
  using ir::operation;
  const interval unknown = all_of(type);
  const bool shifts_within = b.low >= 0 && b.high < static_cast<double>(8 * ir::size_of(type));
  switch (op) {
    case operation::add:
      return a + b;
    case operation::subtract:
      return a - b;
    case operation::multiply:
      return at_corners(a, b, [](double x, double y) { return x * y; });
    case operation::divide:
      return a.is_exact() && b.is_exact() && (b.low > 0 || b.high < 0) ? quotient(a, b) : unknown;
    case operation::modulo:
      return b.low > 0 ? remainder(a, b) : unknown;
    case operation::minimum:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case operation::maximum:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case operation::shift_left:
    case operation::shift_right:
      if (!shifts_within) return unknown;
      return at_corners(a, b, [op](double x, double by) {
        return std::floor(std::ldexp(x, static_cast<int>(op == operation::shift_left ? by : -by)));
      });
    case operation::bit_and:
    case operation::bit_or:
    case operation::bit_xor:
      return bitwise(op, a, b, unknown);
    default:
      return unknown;
  }
}

}  // namespace intervals

// The result of an operation on two integers of one type.
inline interval combine(ir::operation op, ir::scalar type, interval a, interval b) {
  const interval result = intervals::unwrapped(op, type, a, b);
  // These two only pick among their operands' bounds, so one inexact bound does not spoil the other.
  return op == ir::operation::minimum || op == ir::operation::maximum ? result : fitted_to(type, result);
}

}  // namespace amp::detail::passes
