// What the algorithms on sorted data share: the order that `sort` leaves, and a binary search.
#pragma once

#include "amp/algorithm/arguments.hpp"

namespace amp::detail::algorithms {

// `less(a, b)`, except that under `std::less` and `std::greater` a NaN comes after every other number.
template <class Less, class A, class B>
val<bool> precedes(const Less& less, const val<A>& a, const val<B>& b) {
  val<bool> is_before = call<bool>(less, a, b);
  if constexpr (fractional<B> && (orders_numbers<Less, A> || orders_numbers<Less, B>))
    is_before |= amp::isnan(b) & (a == a);  // NOLINT(misc-redundant-expression): it is false for a NaN.
  return is_before;
}

// The first position from `first` at which `is_past` holds, or else `end`. It must hold at all later positions too.
template <class IsPast>
val<int> first_past(val<int> first, val<int> end, const IsPast& is_past) {
  while (first < end) {
    const val<int> probe = first + ((end - first) >> 1);
    const val<bool> goes_down = is_past(probe);
    end = amp::select(goes_down, probe, end);
    first = amp::select(goes_down, first, probe + 1);
  }
  return first;
}

}  // namespace amp::detail::algorithms
