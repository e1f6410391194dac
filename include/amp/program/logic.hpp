// Comparisons of whole arrays, views and expressions, and the operators that join their results. Each gives an
// expression of `bool`.
#pragma once

#include <functional>

#include "amp/program/arithmetic.hpp"

namespace amp {
namespace detail::programs {

// `&&` and `||` on vals would branch.
template <class Bitwise>
struct on_truth_values {
  template <number A, number B>
  val<bool> operator()(const val<A>& a, const val<B>& b) const {
    return Bitwise()(val<bool>(a), val<bool>(b));
  }
};

}  // namespace detail::programs

// clang-format off
#define AMP_DETAIL_WHOLE_TEST(symbol, op)                                                                              \
  template <class A, class B> requires detail::programs::computes<op, A, B>                                            \
  [[nodiscard]] auto operator symbol(const A& a, const B& b) {                                                         \
    return detail::programs::compute<op>("operator" #symbol, a, b);                                                    \
  }
// clang-format on

/// Element by element. Either side may be a plain value. Unequal extents throw `runtime_exception`. `&&` and `||`
/// compute both sides.
AMP_DETAIL_WHOLE_TEST(==, std::equal_to<>)
AMP_DETAIL_WHOLE_TEST(!=, std::not_equal_to<>)
AMP_DETAIL_WHOLE_TEST(<, std::less<>)
AMP_DETAIL_WHOLE_TEST(>, std::greater<>)
AMP_DETAIL_WHOLE_TEST(<=, std::less_equal<>)
AMP_DETAIL_WHOLE_TEST(>=, std::greater_equal<>)
AMP_DETAIL_WHOLE_TEST(&&, detail::programs::on_truth_values<std::bit_and<>>)
AMP_DETAIL_WHOLE_TEST(||, detail::programs::on_truth_values<std::bit_or<>>)

#undef AMP_DETAIL_WHOLE_TEST

template <class A>
requires detail::programs::computes<std::logical_not<>, A>
auto operator!(const A& a) { return detail::programs::compute<std::logical_not<>>("operator!", a); }

}  // namespace amp
