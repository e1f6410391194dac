// `min_element` and `max_element`: where the least or greatest element is.
#pragma once

#include <functional>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/inputs.hpp"

namespace amp {
namespace detail::algorithms {

// Two passes, for the value and then for its first position, each of which vectorises.
template <bool Greatest, class In, class Less>
int first_extreme(const In& in, const Less& less) {
  using T = value_in<In>;
  const int size = in.get_extent()[0];
  if (size == 0) return size;
  const workplace place = workplace_for(in);
  const auto before = [&](const val<T>& a, const val<T>& b) {
    val<bool> wins = Greatest ? call<bool>(less, b, a) : call<bool>(less, a, b);
    if constexpr (orders_numbers<Less, T> && fractional<T>) wins |= amp::isnan(b) & !amp::isnan(a);
    return wins;
  };
  const auto earlier = [&](const val<T>& a, const val<T>& b) { return amp::select(before(b, a), b, a); };
  const T best = fold<T>(place, in.get_extent(), earlier, [&](const index<1>& point) { return in[point]; });
  const auto least = [](const val<int>& a, const val<int>& b) { return amp::min(a, b); };
  return fold<int>(place, in.get_extent(), least, [&](const index<1>& point) {
    return amp::select(before(given(best), in[point]), as_argument(size), point[0]);
  });
}

}  // namespace detail::algorithms

/// The index of the first least element, or 0, which is the extent, if there is none. Under `std::less` or
/// `std::greater`, a NaN is passed over if there is any other number.
template <detail::algorithms::input<1> In, detail::orders<detail::algorithms::value_in<In>> Less = std::less<>>
[[nodiscard]] int min_element(const In& in, Less less = {}) {
  return detail::algorithms::first_extreme<false>(detail::algorithms::as_input(in), less);
}

/// The same for the first greatest element.
template <detail::algorithms::input<1> In, detail::orders<detail::algorithms::value_in<In>> Less = std::less<>>
[[nodiscard]] int max_element(const In& in, Less less = {}) {
  return detail::algorithms::first_extreme<true>(detail::algorithms::as_input(in), less);
}

}  // namespace amp
