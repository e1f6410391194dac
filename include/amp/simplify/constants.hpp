// Evaluates integer and boolean operations on constants, which are given as the 64 bits of `ir::to_bits`.
//
//   evaluate(divide, int32, -7, 2)   gives -3
//   evaluate(divide, int32, -7, 0)   gives nothing
//
// A result must be the one that the device would compute, and computing it must not trap on the host. So:
// - a shift takes its count modulo the width of the type, as OpenCL C does;
// - a division by 0 or by -1 is not evaluated, since the first traps and the second does for the least integer;
// - nothing with a floating-point operand is evaluated. The device may flush subnormal numbers or round a function
//   differently, and a result must not depend on whether an operand was a literal.
#pragma once

#include <cstdint>
#include <optional>

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"

namespace amp::detail::passes {

// Keeps the low bits that an integer or boolean type has room for, and extends them to 64 again.
inline std::uint64_t wrap(ir::scalar into, std::uint64_t bits) {
  if (into == ir::scalar::boolean) return bits & 1U;
  return ir::with_type(into, [bits]<class T>(T) { return ir::to_bits(static_cast<T>(bits)); });
}

// The result of a `convert`, unless it is from a floating-point type.
inline std::optional<std::uint64_t> convert_constant(ir::scalar to, ir::scalar from, std::uint64_t bits) {
  if (ir::is_floating(from)) return std::nullopt;
  return ir::with_type(to, [&]<class T>(T) {
    return ir::to_bits(ir::is_signed_integer(from) ? static_cast<T>(static_cast<std::int64_t>(bits))
                                                   : static_cast<T>(bits));
  });
}

// The result of an operation on operands of the integer or boolean type `of`, which the caller must still `wrap` into
// the result's type. An operation with one operand ignores `right`.
inline std::optional<std::uint64_t> evaluate(ir::operation op, ir::scalar of, std::uint64_t left, std::uint64_t right) {
  using ir::operation;
  const bool is_signed = ir::is_signed_integer(of);
  const auto signed_left = static_cast<std::int64_t>(left);
  const auto signed_right = static_cast<std::int64_t>(right);
  const bool less = is_signed ? signed_left < signed_right : left < right;
  const std::uint64_t count = right & (8 * ir::size_of(of) - 1);
  const bool may_trap = right == 0 || (is_signed && signed_right == -1);
  // clang-format off
  switch (op) {
    case operation::negate: return 0 - left;
    case operation::bit_not:
    case operation::logical_not: return ~left;
    case operation::add: return left + right;
    case operation::subtract: return left - right;
    case operation::multiply: return left * right;
    case operation::divide:
      if (may_trap) return std::nullopt;
      return is_signed ? static_cast<std::uint64_t>(signed_left / signed_right) : left / right;
    case operation::modulo:
      if (may_trap) return std::nullopt;
      return is_signed ? static_cast<std::uint64_t>(signed_left % signed_right) : left % right;
    case operation::bit_and: return left & right;
    case operation::bit_or: return left | right;
    case operation::bit_xor: return left ^ right;
    case operation::shift_left: return left << count;
    case operation::shift_right: return is_signed ? static_cast<std::uint64_t>(signed_left >> count) : left >> count;
    case operation::less: return less;
    case operation::less_equal: return less || left == right;
    case operation::greater: return !less && left != right;
    case operation::greater_equal: return !less;
    case operation::equal: return left == right;
    case operation::not_equal: return left != right;
    case operation::minimum: return less ? left : right;
    case operation::maximum: return less ? right : left;
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace amp::detail::passes
