// C++'s operators on scalar `val`s.
//
// Operands are taken by value. A parameter is the library's own, so the tracer may drop it as soon as it is used,
// although C++ keeps it to the end of the statement.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "amp/lang/values/operand.hpp"
#include "amp/lang/values/val.hpp"

namespace amp {
namespace detail {

// A shift has the type of its left operand alone.
template <number A, number /*B*/>
using shifted = promoted<A>;

// `target = T(compute(target))`, leaving no temporary alive.
template <class T, class Compute>
val<T>& update(val<T>& target, Compute compute) {
  val<T> old = target;
  return target = val<T>(compute(old));
}

// In a kernel, the host accelerator replaces a divisor that would trap by one, as the code for a CPU device does.
template <ir::operation Op, class T>
T right_operand([[maybe_unused]] T left, T right) {
  if constexpr (std::is_integral_v<T> && (Op == ir::operation::divide || Op == ir::operation::modulo)) {
    const bool overflows = std::is_signed_v<T> && right == T(-1) && left == std::numeric_limits<T>::lowest();
    if ((right == 0 || overflows) && host::is_running()) return 1;
  }
  return right;
}

template <class Compare>
val<bool> compare(ir::operation op, const operand& a, const operand& b, Compare holds) {
  // The usual arithmetic conversions pick the later of two promoted types in this enum.
  const ir::scalar common = a.type < b.type ? b.type : a.type;
  if (trace::is_tracing()) {
    const trace::temporary result = trace::compare(op, a.recorded, b.recorded, common, a.where);
    trace::discard(&a, sizeof a);
    trace::discard(&b, sizeof b);
    return val<bool>(result);
  }
  if (host::is_checking()) host::note_position(a.where);
  const bool result = common == ir::scalar::float64   ? holds(a.as<double>(), b.as<double>())
                      : common == ir::scalar::float32 ? holds(a.as<float>(), b.as<float>())
                      : common == ir::scalar::uint64  ? holds(a.as<std::uint64_t>(), b.as<std::uint64_t>())
                      : common == ir::scalar::uint32  ? holds(a.as<std::uint32_t>(), b.as<std::uint32_t>())
                                                      : holds(a.as<std::int64_t>(), b.as<std::int64_t>());
  return {unrecorded{}, result};
}

// `a && b` without a branch.
inline val<bool> both(val<bool> a, val<bool> b) {
  return evaluate<bool>(
      ir::operation::bit_and, [](bool x, bool y) { return x && y; }, a, b);
}

// A scoped enum, or a val of one, as the number that a comparison needs.
template <class X>
auto underlying(const X& source) {
  return result_for<std::underlying_type_t<plain_type<X>>, X>(source);
}

template <class A, class B>
concept same_scoped_enum = (any_val<A> ||
                            any_val<B>)&&std::same_as<plain_type<A>, plain_type<B>>&& std::is_enum_v<plain_type<A>> &&
                           !number<plain_type<A>>;

}  // namespace detail

// clang-format off
#define AMP_DETAIL_BINARY(symbol, name, accepted, result)                                                              \
  namespace detail {                                                                                                   \
  template <class T, class A, class B>                                                                                 \
  val<T> name##_as(A& a, B& b) {                                                                                       \
    return detail::evaluate<T>(ir::operation::name, [](T x, T y) {                                                     \
      return x symbol detail::right_operand<ir::operation::name>(x, y);                                                \
    }, a, b);                                                                                                          \
  }                                                                                                                    \
  }                                                                                                                    \
  template <detail::accepted A, detail::accepted B>                                                                    \
  val<detail::result<A, B>> operator symbol(val<A> a, val<B> b) {                                                      \
    return detail::name##_as<detail::result<A, B>>(a, b);                                                              \
  }                                                                                                                    \
  template <detail::accepted A>                                                                                        \
  val<detail::promoted<A>> operator symbol(val<A> a, std::type_identity_t<detail::absorbed_plain<A>> b) {              \
    return detail::name##_as<detail::promoted<A>>(a, b.held);                                                          \
  }                                                                                                                    \
  template <detail::accepted A, detail::accepted B> requires detail::widens<B, A>                                      \
  val<detail::result<A, B>> operator symbol(val<A> a, B b) {                                                           \
    return detail::name##_as<detail::result<A, B>>(a, b);                                                              \
  }                                                                                                                    \
  template <detail::accepted A, detail::accepted B>                                                                    \
  val<detail::result<A, B>> operator symbol(A a, val<B> b) {                                                           \
    return detail::name##_as<detail::result<A, B>>(a, b);                                                              \
  }                                                                                                                    \
  template <detail::accepted A, detail::accepted B>                                                                    \
  val<A>& operator symbol##=(val<A>& a, val<B> b) {                                                                    \
    return detail::update(a, [&](val<A>& old) { return detail::name##_as<detail::result<A, B>>(old, b); });            \
  }                                                                                                                    \
  template <detail::accepted A, detail::accepted B>                                                                    \
  val<A>& operator symbol##=(val<A>& a, B b) {                                                                         \
    return detail::update(a, [&](val<A>& old) { return detail::name##_as<detail::result<A, B>>(old, b); });            \
  }

#define AMP_DETAIL_COMPARISON(symbol, name)                                                                            \
  inline val<bool> operator symbol(const detail::operand& a, const detail::operand& b) {                               \
    return detail::compare(detail::ir::operation::name, a, b, [](auto x, auto y) { return x symbol y; });              \
  }                                                                                                                    \
  /* Without this, the form above would be ambiguous with the built-in one for a plain half or norm. */                \
  template <detail::number A, detail::number B> requires detail::is_encoded_float<A> || detail::is_encoded_float<B>    \
  constexpr bool operator symbol(A a, B b) {                                                                           \
    return static_cast<detail::promoted<A, B>>(a) symbol static_cast<detail::promoted<A, B>>(b);                       \
  }                                                                                                                    \
  template <class A, class B> requires detail::same_scoped_enum<A, B>                                                  \
  val<bool> operator symbol(const A& a, const B& b) {                                                                  \
    return detail::operand(detail::underlying(a), {}) symbol detail::operand(detail::underlying(b), {});               \
  }
// clang-format on

AMP_DETAIL_BINARY(+, add, number, promoted)
AMP_DETAIL_BINARY(-, subtract, number, promoted)
AMP_DETAIL_BINARY(*, multiply, number, promoted)
AMP_DETAIL_BINARY(/, divide, number, promoted)
AMP_DETAIL_BINARY(%, modulo, whole_number, promoted)
AMP_DETAIL_BINARY(&, bit_and, whole_number, promoted)
AMP_DETAIL_BINARY(|, bit_or, whole_number, promoted)
AMP_DETAIL_BINARY(^, bit_xor, whole_number, promoted)
AMP_DETAIL_BINARY(<<, shift_left, whole_number, shifted)
AMP_DETAIL_BINARY(>>, shift_right, whole_number, shifted)

AMP_DETAIL_COMPARISON(<, less)
AMP_DETAIL_COMPARISON(<=, less_equal)
AMP_DETAIL_COMPARISON(>, greater)
AMP_DETAIL_COMPARISON(>=, greater_equal)
AMP_DETAIL_COMPARISON(==, equal)
AMP_DETAIL_COMPARISON(!=, not_equal)

#undef AMP_DETAIL_BINARY
#undef AMP_DETAIL_COMPARISON

template <detail::number T>
val<detail::promoted<T>> operator+(val<T> a) {
  return a;
}

template <detail::number T>
val<detail::promoted<T>> operator-(val<T> a) {
  return detail::evaluate<detail::promoted<T>>(
      detail::ir::operation::negate, [](auto x) { return -x; }, a);
}

template <detail::whole_number T>
val<detail::promoted<T>> operator~(val<T> a) {
  return detail::evaluate<detail::promoted<T>>(
      detail::ir::operation::bit_not, [](auto x) { return ~x; }, a);
}

template <detail::number T>
val<bool> operator!(val<T> a) {
  return detail::evaluate<bool>(
      detail::ir::operation::logical_not, [](bool x) { return !x; }, a);
}

template <detail::number T>
val<T>& operator++(val<T>& a) {
  return a += 1;
}

template <detail::number T>
val<T>& operator--(val<T>& a) {
  return a -= 1;
}

template <detail::number T>
val<T> operator++(val<T>& a, int) {
  val<T> old = a;
  ++a;
  return old;
}

template <detail::number T>
val<T> operator--(val<T>& a, int) {
  val<T> old = a;
  --a;
  return old;
}

}  // namespace amp
