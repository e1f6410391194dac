// Lets `std::min`, `max`, `clamp` and `pow` take vals under libc++, as they do under other standard libraries.
#pragma once

#include <algorithm>
#include <complex>

#include "amp/lang/values/operators.hpp"

#ifdef _LIBCPP_VERSION
namespace std {

// libc++'s own return a comparison as a `bool`, to which a val<bool> does not convert implicitly.
template <class T>
const amp::val<T>& min(const amp::val<T>& a, const amp::val<T>& b) {
  return b < a ? b : a;
}

template <class T>
const amp::val<T>& max(const amp::val<T>& a, const amp::val<T>& b) {
  return a < b ? b : a;
}

template <class T>
const amp::val<T>& clamp(const amp::val<T>& x, const amp::val<T>& low, const amp::val<T>& high) {
  return x < low ? low : high < x ? high : x;
}

// In version 19, merely considering its `pow` for a complex val fails an assertion in this trait. Empty, it drops out.
#if _LIBCPP_VERSION / 10000 == 19
template <class T, class U>
class __promote<amp::val<T>, U> {};
template <class T, class U>
class __promote<T, amp::val<U>> {};
template <class T, class U>
class __promote<amp::val<T>, amp::val<U>> {};
#endif

}  // namespace std
#endif
