// `val<T>` for scalars: a value that records itself inside a kernel and computes at once outside one.
#pragma once

#include <bit>
#include <cstring>
#include <iosfwd>
#include <memory>
#include <string>

#include "amp/host/host.hpp"
#include "amp/lang/values/concepts.hpp"
#include "amp/support/error.hpp"
#include "amp/trace/record/record.hpp"

namespace amp {
namespace detail {

// Asks for a val whose bytes are given, and which the tracer does not hear of.
struct unrecorded {};

// Throws kernel_error, inside a kernel or outside.
[[noreturn]] inline void refuse(source_position where, const std::string& message) {
  if (trace::is_tracing()) trace::refuse(where, message);
  throw kernel_error(where, message);
}

[[noreturn]] inline void refuse_narrowing(const std::string& number, source_position where) {
  refuse(where, number +
                    " does not fit the narrower val that it is converted to. If it is meant to wrap, cast it; "
                    "if this is `c ? some_val : plain`, write amp::select(c, some_val, plain).");
}

inline void refuse_value_of_device_data(const void* address, source_position where) {
  if (trace::is_tracing() && trace::is_device_data(address))
    trace::refuse(where,
                  "value() is called on device data, which the host cannot know while it lowers the kernel. "
                  "Keep computing with the val, or print it with amp::printf.");
}

// The value that a val holds outside a kernel. A val may be laid over a plain T, hence the memcpy.
template <scalar_type T>
T peek(const val<T>& source) {
  if (host::is_checking()) host::note_access(std::addressof(source), host::access::read);
  T plain;
  std::memcpy(static_cast<void*>(&plain), static_cast<const void*>(std::addressof(source)), sizeof plain);
  return plain;
}

template <scalar_type T>
T peek(T plain) {
  return plain;
}

// Records conversions to and from an encoded float, whose bits the tracer knows as an unsigned integer. See half.hpp.
template <class Encoded>
struct float_encoding;

template <scalar_type T>
std::uint64_t bits_of(T plain) {
  if constexpr (is_encoded_float<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>>(plain);
  } else {
    return ir::to_bits(plain);
  }
}

// Uses up a by-value parameter, or records a plain value, as a temporary of type As.
template <scalar_type As, scalar_type T>
trace::temporary take_as(val<T>& owned) {
  if constexpr (is_encoded_float<T> && !std::same_as<As, T>) {
    return float_encoding<T>::template decode<As>(owned);
  } else if constexpr (is_encoded_float<As> && !std::same_as<As, T>) {
    return float_encoding<As>::encode(owned);
  } else {
    return trace::take(std::addressof(owned), ir::scalar_of<T>(), ir::scalar_of<As>());
  }
}

template <scalar_type As, scalar_type T>
trace::temporary take_as(T plain) {
  return trace::constant(ir::scalar_of<As>(), detail::bits_of(static_cast<As>(plain)));
}

}  // namespace detail

/// A value that may depend on device data. It has the size, operators and promotions of T, and starts as zero.
template <scalar_type T>
class val<T> {
 public:
  using value_type = T;

  val() : val(T{}, {}) {}

  /// From a plain value. Floating to integer needs a cast, as does an integer that does not fit a narrower T.
  template <scalar_type Plain, bool IsCast = false>
  explicit(!detail::implicitly_becomes<Plain, T>)
      val(Plain plain, detail::source_position where = detail::source_position::here()) {
    if constexpr (detail::narrower_than<T, Plain> && detail::whole_number<Plain> && !std::same_as<Plain, T>) {
      const auto kept = static_cast<detail::promoted<T>>(static_cast<T>(plain));
      if (static_cast<long double>(kept) != static_cast<long double>(+plain))
        detail::refuse_narrowing(std::to_string(+plain), where);
    }
    start_as(static_cast<T>(plain), where);
  }

  // IsCast only keeps the two apart for a linker, since some compilers leave constraints out of a symbol.
  template <scalar_type Plain, bool IsCast = true>
  requires detail::narrower_than<T, Plain>
  explicit val(Plain plain, detail::source_position where = detail::source_position::here()) {
    start_as(static_cast<T>(plain), where);
  }

  template <scalar_type Other>
  requires(!std::same_as<Other, T>) explicit(!detail::implicitly_becomes<Other, T>) val(val<Other> other) {
    if (detail::trace::is_tracing()) {
      detail::trace::bind(this, detail::take_as<T>(other));
    } else {
      poke(static_cast<T>(detail::peek(other)));
    }
  }

  val(const val& other) {
    if (detail::trace::is_tracing()) {
      detail::trace::copy(this, std::addressof(other), type);
    } else {
      poke(detail::peek(other));
    }
  }

  explicit val(detail::trace::temporary recorded) { detail::trace::bind(this, recorded); }
  explicit val(detail::unrecorded /*tag*/) {}
  val(detail::unrecorded /*tag*/, T plain) { poke(plain); }

  ~val() {
    if (detail::trace::is_tracing()) detail::trace::forget(this);
  }

  val& operator=(val other) {
    if (detail::trace::is_tracing()) {
      detail::trace::write(this, detail::take_as<T>(other));
    } else {
      if (detail::host::is_checking()) detail::host::note_access(this, detail::host::access::write);
      poke(detail::peek(other));
    }
    return *this;
  }

  /// Makes `if`, `while`, `?:`, `&&` and `||` branch on the device.
  explicit operator bool() const& requires detail::number<T> { return test(false); }

  explicit operator bool() const&& requires detail::number<T> { return test(true); }

  /// The plain value. Inside a kernel this throws kernel_error, unless the val was made outside.
  [[nodiscard]] T value(detail::source_position where = detail::source_position::here()) const {
    detail::refuse_value_of_device_data(this, where);
    return detail::peek(*this);
  }

 private:
  static constexpr detail::ir::scalar type = detail::ir::scalar_of<T>();

  void poke(T plain) { std::memcpy(static_cast<void*>(this), &plain, sizeof plain); }

  void start_as(T plain, detail::source_position where) {
    poke(plain);
    if (detail::host::is_checking()) detail::host::note_position(where);
    if (detail::trace::is_tracing())
      detail::trace::bind(this, detail::trace::constant(type, detail::bits_of(plain), where));
  }

  [[nodiscard]] bool test(bool expiring) const {
    if constexpr (detail::is_encoded_float<T>) {
      return static_cast<bool>(val<detail::promoted<T>>(*this));
    } else {
      return detail::trace::is_tracing() ? detail::trace::decide(this, type, expiring)
                                         : static_cast<bool>(detail::peek(*this));
    }
  }

  [[maybe_unused]] T value_{};  // Typed for a debugger to print. Code reaches it only through memcpy.
};

template <scalar_type T>
val(T) -> val<T>;

template <class Char, class Traits, detail::number T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const val<T>& printed) {
  return out << printed.value({});
}

namespace detail {

// A plain value, or the caller's own by-value parameter, as a val<As>. The parameter is used up.
template <scalar_type As, class Operand>
val<As> consume(Operand& operand) {
  if (trace::is_tracing()) return val<As>(detail::take_as<As>(operand));
  return {unrecorded{}, static_cast<As>(detail::peek(operand))};
}

// Records `op` on operands converted to Operand, or outside a kernel calls `compute` on them. The operands must be
// plain values or the caller's own by-value parameters.
template <scalar_type Result, scalar_type Operand = Result, class Compute, class... Operands>
val<Result> evaluate(ir::operation op, Compute compute, Operands&... operands) {
  if (trace::is_tracing()) {
    if constexpr (sizeof...(Operands) == 2 && (std::same_as<Operands, val<Operand>> && ...)) {
      return val<Result>(
          trace::combine(op, ir::scalar_of<Result>(), ir::scalar_of<Operand>(), std::addressof(operands)...));
    } else {
      return val<Result>(trace::apply(op, ir::scalar_of<Result>(), {detail::take_as<Operand>(operands)...}));
    }
  }
  return {unrecorded{}, static_cast<Result>(compute(static_cast<Operand>(detail::peek(operands))...))};
}

}  // namespace detail
}  // namespace amp
