// Brings sizes and origins into the `int`s that hold them, and refuses those that do not fit.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include "amp/support/error.hpp"
#include "amp/trace/record/record.hpp"

namespace amp::detail {

// A mistake that can be made on the host and inside a kernel alike.
[[noreturn]] inline void reject(const std::string& message) {
  if (trace::is_tracing()) trace::refuse({}, message);
  throw runtime_exception(message);
}

template <class T>
concept passes_as_int = std::convertible_to<T, int> && std::copy_constructible<T>;

// Converts to an int, but has values that an int lacks: `unsigned`, `std::size_t` and `double` are examples.
template <class T>
concept may_exceed_int = passes_as_int<T> && requires(T number) {
  requires !std::same_as<decltype(+number), int> && !std::is_class_v<decltype(+number)>;
};

// The type of a parameter that is one side of an extent. It is wide, so that the extent sees the caller's number and
// not its low bits. It is not a template parameter, so that `{5}` and anything else that converts to an int still fit.
using side_length = std::int64_t;

[[noreturn]] inline void reject_size(long double size) {
  const std::string digits = std::to_string(size);
  reject("the size " + digits.substr(0, digits.find('.')) +
         " does not fit an int, which holds one dimension of an extent. Use more dimensions.");
}

// A component of an extent. A fraction is dropped, as in any conversion to an int.
template <class Number>
constexpr int as_extent(Number size) {
  if constexpr (may_exceed_int<Number>) {
    constexpr auto limit = static_cast<long double>(std::numeric_limits<int>::max()) + 1;
    const auto wide = static_cast<long double>(+size);
    const bool fits = wide > -limit - 1 && wide < limit;
    if (!fits) reject_size(wide);
  }
  return static_cast<int>(size);
}

// A number that may be negative. A `std::size_t` that has wrapped round below zero counts as the negative number.
template <class Number>
constexpr int as_component(Number number, const char* what = "the origin") {
  if constexpr (std::integral<decltype(+number)>) {
    const auto wide = static_cast<std::uint64_t>(+number);
    const bool fits = static_cast<std::uint64_t>(static_cast<int>(number)) == wide;
    if (!fits) reject(what + (' ' + std::to_string(+number)) + " does not fit an int.");
    return static_cast<int>(number);
  } else {
    return detail::as_extent(number);
  }
}

}  // namespace amp::detail
