// `popcount`, `countl_zero` and `mul_hi`, for integers of any width, plain or val.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "amp/lang/math/math.hpp"
#include "amp/lang/values/structure.hpp"

namespace amp {
namespace detail {

template <class X>
concept integer_or_val = std::integral<plain_type<X>> && !std::same_as<plain_type<X>, bool>;

// Counts bits of the caller's own by-value parameter, widened with zeros to the 32 bits or more that the IR needs.
template <class X, class Count>
result_for<int, X> count_bits(ir::operation op, Count count, X& owned) {
  auto bits = detail::operand_as<unsigned_of<sizeof(X)>, X>(owned);
  auto counted = detail::evaluate_math<unsigned_of<sizeof(X) <= 4 ? 4 : 8>>(op, 0, count, bits);
  return detail::operand_as<int, X>(counted);
}

// Long multiplication in digits of 32 bits, which vector units and GPUs multiply directly.
template <class Word>
Word high_product(const Word& a, const Word& b) {
  constexpr std::uint64_t digit = 0xFFFFFFFF;
  const Word lower = (a >> 32) * (b & digit) + ((a & digit) * (b & digit) >> 32);
  const Word upper = (a & digit) * (b >> 32) + (lower & digit);
  return (a >> 32) * (b >> 32) + (lower >> 32) + (upper >> 32);
}

}  // namespace detail

/// How many bits are set.
template <detail::integer_or_val X, detail::nothing... None>
detail::result_for<int, X> popcount(X x, None... /*none*/) {
  const auto count = [](auto plain) { return std::popcount(plain); };
  return detail::count_bits(detail::ir::operation::count_ones, count, x);
}

/// How many bits are clear above the highest that is set. For zero, that is the width of the type.
template <detail::integer_or_val X, detail::nothing... None>
detail::result_for<int, X> countl_zero(X x, None... /*none*/) {
  constexpr int widened_by = sizeof(X) < 4 ? 32 - 8 * static_cast<int>(sizeof(X)) : 0;
  const auto count = [](auto plain) { return std::countl_zero(plain); };
  return detail::count_bits(detail::ir::operation::leading_zeros, count, x) - widened_by;
}

/// The upper half of the exact product. The operands are converted as for `a * b`, whose type the result has.
template <detail::integer_or_val A, detail::integer_or_val B, detail::nothing... None>
auto mul_hi(A a, B b, None... /*none*/) {
  using T = detail::promoted<detail::plain_type<A>, detail::plain_type<B>>;
  using result = detail::result_for<T, A, B>;
  const result left = detail::operand_as<T, A, B>(a);
  const result right = detail::operand_as<T, A, B>(b);
  if constexpr (sizeof(T) == 4) {
    using wide = detail::result_for<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>, A, B>;
    return static_cast<result>(static_cast<wide>(left) * static_cast<wide>(right) >> 32);
  } else {
    using word = detail::result_for<std::uint64_t, A, B>;
    word high = detail::high_product(static_cast<word>(left), static_cast<word>(right));
    // Read as unsigned, a negative factor is too large by 2^64, which adds the other factor to the upper half.
    if constexpr (std::is_signed_v<T>)
      high -= static_cast<word>(left >> 63 & right) + static_cast<word>(right >> 63 & left);
    return static_cast<result>(high);
  }
}

}  // namespace amp
