// Subscripts, and the `val<T>&` that an element of an array or view is.
#pragma once

#include <cstdint>
#include <type_traits>

#include "amp/lang/values/val.hpp"

namespace amp::detail {

// A plain integer. On an array or view, subscripts of this kind alone mean host access.
struct plain_subscript : trace::subscript {
  template <whole_number Plain>
  plain_subscript(Plain number, source_position at = source_position::here())
      : trace::subscript{static_cast<std::int64_t>(number), trace::temporary::none, at} {}
};

// Uses up the caller's own by-value parameter.
template <whole_number T>
trace::subscript take_subscript(val<T>& owned, source_position where) {
  if (trace::is_tracing()) return {0, take_as<promoted<T>>(owned), where};
  return {static_cast<std::int64_t>(peek(owned)), trace::temporary::none, where};
}

// An integer val. Inside a kernel it is recorded when made, so it must then be used exactly once; outside, `plain`
// has its value.
struct val_subscript : trace::subscript {
  template <whole_number T>
  val_subscript(val<T> number, source_position at = source_position::here())
      : trace::subscript(take_subscript(number, at)) {}
};

struct any_subscript : trace::subscript {
  template <whole_number Plain>
  any_subscript(Plain number, source_position at = source_position::here())
      : trace::subscript(plain_subscript(number, at)) {}

  template <whole_number T>
  any_subscript(val<T> number, source_position at = source_position::here())
      : trace::subscript(take_subscript(number, at)) {}

  any_subscript(const any_subscript&) = default;
  any_subscript& operator=(const any_subscript&) = default;

  // Left behind in one arm of a branch, a loop's counter would look like a record of when that arm was last taken.
  ~any_subscript() {
    if (trace::is_tracing()) trace::discard(this, sizeof *this);
  }
};

template <class X>
concept integer_subscript = whole_number<plain_type<X>>;

// One of a pack of subscripts, which cannot learn their line for themselves. Uses up the caller's by-value parameter.
template <integer_subscript X>
trace::subscript later_subscript(X& owned, source_position where) {
  if constexpr (any_val<X>) {
    return detail::take_subscript(owned, where);
  } else {
    return plain_subscript(owned, where);
  }
}

// val<T>, or const val<T> for const T.
template <class T>
using element_val = std::conditional_t<std::is_const_v<T>, const val<std::remove_const_t<T>>, val<T>>;

// The val at an address that the tracer gave, or laid over a T on the host.
template <class T>
element_val<T>& val_at(const void* address) {
  static_assert(sizeof(element_val<T>) == sizeof(T) && alignof(element_val<T>) == alignof(T));
  return *static_cast<element_val<T>*>(const_cast<void*>(address));
}

// Call before host access to an element.
inline void refuse_host_access_in_kernel(source_position where) {
  if (trace::is_tracing())
    trace::refuse(where,
                  "an array or view is subscripted by plain integers alone, which reads it on the host. Inside a "
                  "kernel, use an index or make one subscript a val, as in a[amp::val(0)].");
}

}  // namespace amp::detail
