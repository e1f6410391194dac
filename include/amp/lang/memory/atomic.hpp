// Atomic operations on what a pointer points to. They impose no order on other accesses.
#pragma once

#include <atomic>
#include <concepts>
#include <type_traits>

#include "amp/ir/atomic_update.hpp"
#include "amp/lang/memory/pointer.hpp"
#include "amp/lang/values/basic_math.hpp"

namespace amp {
namespace detail {

template <class T>
concept atomic_number = scalar_type<T> && std::is_arithmetic_v<T> && sizeof(T) >= 4;

template <class T>
concept atomic_integer = atomic_number<T> && std::integral<T>;

// The operations that ir::atomic_update needs, on an X that is a T or a val<T>. A comparison gives zero or one.
template <class X, class T = plain_type<X>>
struct update_steps {
  static X sum(const X& a, const X& b) {
    if constexpr (std::integral<T>) {
      using wrapping = result_for<std::make_unsigned_t<T>, X>;
      return static_cast<X>(static_cast<wrapping>(a) + static_cast<wrapping>(b));
    } else {
      return a + b;
    }
  }

  static X binary(ir::operation op, const X& a, const X& b) {
    if constexpr (std::integral<T>) {
      if (op == ir::operation::bit_and) return a & b;
      if (op == ir::operation::bit_or) return a | b;
      if (op == ir::operation::bit_xor) return a ^ b;
    }
    return static_cast<X>(op == ir::operation::less ? a < b : op == ir::operation::greater ? a > b : a != b);
  }

  static X select(const X& test, const X& if_true, const X& if_false) {
    return amp::select(test != 0, if_true, if_false);
  }
};

// Replaces `shared` with `update(shared)` in one step, and gives the old value. libc++ has std::atomic_ref only from
// version 19, so the compilers that it serves use their own built-in functions.
template <class T, class Update>
T update_on_host(T& shared, Update update) {
#ifdef __GNUC__
  T old;
  __atomic_load(&shared, &old, __ATOMIC_SEQ_CST);
  T desired = update(old);
  while (!__atomic_compare_exchange(&shared, &old, &desired, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
    desired = update(old);
#else
  const std::atomic_ref<T> atomic(shared);
  T old = atomic.load();
  while (!atomic.compare_exchange_weak(old, update(old))) {
  }
#endif
  return old;
}

// No other work-item can reach a private value, so an ordinary read and write of it are atomic.
template <class T, class Update, class... Operands>
val<T> update_private(val<T>& target, Update update, Operands&... operands) {
  val<T> old = target;
  target = update(old, detail::consume<T>(operands)...);
  return old;
}

// Replaces the target with `update(old, operands...)`, which `op` does on a device. Uses up its operands.
template <class T, class Update, class... Operands>
val<T> apply_atomic(ir::operation op, val<T*>& target, source_position where, Update update, Operands&... operands) {
  loose_pointer pointer = detail::take_pointer(target);
  if (trace::is_tracing()) {
    pointer.where = where;
    if (trace::is_pointer_to_private(pointer.recorded))
      return detail::update_private(detail::pointee<T>(pointer), update, operands...);
    return val<T>(trace::atomic(op, pointer.recorded, {detail::take_as<T>(operands)...}, where));
  }
  if (host::is_checking()) {
    pointer.plain = host::checked_pointee(pointer.plain, trace::footprint_of<T>, where);
    host::note_access(pointer.plain, host::access::atomic);
  }
  return detail::update_on_host(*static_cast<T*>(const_cast<void*>(pointer.plain)),
                                [&](T old) { return update(old, detail::peek(operands)...); });
}

// The same for an operation with one operand.
template <class T, class Operand>
val<T> fetch_and_update(ir::operation op, val<T*>& target, source_position where, Operand& operand) {
  const auto update = [op]<class X>(const X& old, const X& given) {
    return ir::atomic_update(update_steps<X>(), op, ir::scalar_of<T>(), old, given);
  };
  return detail::apply_atomic(op, target, where, update, operand);
}

}  // namespace detail

// clang-format off
#define AMP_DETAIL_ATOMIC(name, op, accepted)                                                                          \
  template <detail::accepted T>                                                                                        \
  val<T> name(val<T*> target, std::type_identity_t<val<T>> operand,                                                    \
              detail::source_position where = detail::source_position::here()) {                                       \
    return detail::fetch_and_update(detail::ir::operation::op, target, where, operand);                                \
  }
// clang-format on

/// Each combines `*target` with `operand` in one step, and returns the old value.
AMP_DETAIL_ATOMIC(atomic_fetch_add, atomic_add, atomic_number)
AMP_DETAIL_ATOMIC(atomic_fetch_min, atomic_min, atomic_number)
AMP_DETAIL_ATOMIC(atomic_fetch_max, atomic_max, atomic_number)
AMP_DETAIL_ATOMIC(atomic_fetch_and, atomic_and, atomic_integer)
AMP_DETAIL_ATOMIC(atomic_fetch_or, atomic_or, atomic_integer)
AMP_DETAIL_ATOMIC(atomic_fetch_xor, atomic_xor, atomic_integer)
AMP_DETAIL_ATOMIC(atomic_exchange, atomic_exchange, atomic_number)

#undef AMP_DETAIL_ATOMIC

template <detail::atomic_number T>
val<T> atomic_fetch_sub(val<T*> target, std::type_identity_t<val<T>> operand,
                        detail::source_position where = detail::source_position::here()) {
  if constexpr (std::integral<T>) {
    operand = val<T>(-val<std::make_unsigned_t<T>>(operand));
  } else {
    operand = -operand;
  }
  return detail::fetch_and_update(detail::ir::operation::atomic_add, target, where, operand);
}

template <detail::atomic_integer T>
val<T> atomic_fetch_inc(val<T*> target, detail::source_position where = detail::source_position::here()) {
  const T step = 1;
  return detail::fetch_and_update(detail::ir::operation::atomic_add, target, where, step);
}

template <detail::atomic_integer T>
val<T> atomic_fetch_dec(val<T*> target, detail::source_position where = detail::source_position::here()) {
  const auto step = static_cast<T>(-1);
  return detail::fetch_and_update(detail::ir::operation::atomic_add, target, where, step);
}

/// Stores `desired` if `*target` equals `expected`, and returns the old value.
template <detail::atomic_integer T>
val<T> atomic_compare_exchange(val<T*> target, std::type_identity_t<val<T>> expected,
                               std::type_identity_t<val<T>> desired,
                               detail::source_position where = detail::source_position::here()) {
  const auto update = [](const auto& old, const auto& match, const auto& replacement) {
    return amp::select(old == match, replacement, old);
  };
  return detail::apply_atomic(detail::ir::operation::atomic_compare_exchange, target, where, update, expected, desired);
}

/// C++ AMP's form: returns whether `desired` was stored, and leaves the old value in `*expected`.
template <detail::atomic_integer T>
val<bool> atomic_compare_exchange(val<T*> target, val<T*> expected, std::type_identity_t<val<T>> desired,
                                  detail::source_position where = detail::source_position::here()) {
  const val<T> match = *expected;
  const val<T> old = amp::atomic_compare_exchange(target, match, desired, where);
  *expected = old;
  return old == match;
}

}  // namespace amp
