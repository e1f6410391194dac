// `amp::printf`: prints from a kernel.
//
// Under `using namespace amp` the host's own calls of printf may come here too, so outside a kernel a call without
// vals goes to the C library as it is.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <type_traits>

#include "amp/lang/values/val.hpp"
#include "amp/support/config.hpp"

namespace amp {
namespace detail {

// The type in which a scalar is printed.
template <scalar_type T>
using printed_type =
    promoted<typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type>;

// A number or a string, with the user's line. Inside a kernel a number is recorded, and must be printed exactly once.
struct print_argument {
  template <scalar_type T>
  print_argument(val<T> number, source_position at = source_position::here()) : where(at) {
    hold<T>(number);
  }

  template <scalar_type T>
  print_argument(T number, source_position at = source_position::here()) : where(at) {
    hold<T>(number);
  }

  print_argument(const char* string, source_position at = source_position::here())
      : text(string != nullptr ? string : "(null)"), where(at) {}

  const char* text = nullptr;
  ir::scalar type = ir::scalar::int32;
  std::uint64_t bits = 0;
  trace::temporary recorded = trace::temporary::none;
  source_position where;

 private:
  template <class T, class Number>
  void hold(Number& owned) {
    type = ir::scalar_of<printed_type<T>>();
    if (trace::is_tracing()) {
      recorded = detail::take_as<printed_type<T>>(owned);
    } else {
      bits = ir::to_bits(static_cast<printed_type<T>>(detail::peek(owned)));
    }
  }
};

template <class X>
concept printable = std::convertible_to<const X&, print_argument>;

// Checks the format, and then records the call or prints. Gives the count of characters printed at once.
AMP_DETAIL_API int print(const char* format, std::initializer_list<print_argument> arguments);
AMP_DETAIL_API int print_unchecked(const char* format, ...);

}  // namespace detail

/// Prints numbers and host strings with C's format. Length modifiers are optional, since the types are known. Throws
/// kernel_error if the format does not fit the values. The output of work-items appears in no fixed order.
template <detail::printable... Rest>
int printf(const char* format, const detail::print_argument& first, const Rest&... rest) {
  return detail::print(format, {first, detail::print_argument(rest, {})...});
}

template <detail::printable... Plain>
requires(!detail::any_val<Plain> && ...) &&
    (!detail::is_encoded_float<Plain> && ...) int printf(const char* format, Plain... values) {
  if (!detail::trace::is_tracing() && !detail::host::is_running()) return detail::print_unchecked(format, values...);
  return detail::print(format, {detail::print_argument(values, {})...});
}

}  // namespace amp

#ifndef AMP_COMPILED
#include "amp/lang/debug/printf.ipp"
#endif
