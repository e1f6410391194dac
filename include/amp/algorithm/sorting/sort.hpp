// `sort` and `sort_by_key`, both stable.
#pragma once

#include <functional>

#include "amp/algorithm/arguments.hpp"
#include "amp/algorithm/sorting/merge_sort.hpp"
#include "amp/algorithm/sorting/radix_sort.hpp"

namespace amp {
namespace detail::algorithms {

template <class Key, class Values, class Less>
void sort(const accelerator_view& device_view, const array_view<Key>& keys, const Values& values, const Less& less) {
  if (keys.extent[0] < 2) return;
  if constexpr (orders_numbers<Less, Key>) {
    radix_sort<stands_for<Less, std::greater, Key>>(device_view, records<Key, Values>{keys, values});
  } else {
    merge_sort(device_view, records<Key, Values>{keys, values}, less);
  }
}

}  // namespace detail::algorithms

/// Sorts by the strict weak ordering `less`, and keeps equal keys in their order. Numbers under `std::less` or
/// `std::greater` take linear time, and their NaNs go last.
template <detail::algorithms::writable<1> Keys, detail::orders<detail::algorithms::value_in<Keys>> Less = std::less<>>
void sort(Keys&& keys, Less less = {}) {
  const auto view = detail::algorithms::as_view(keys);
  detail::algorithms::sort(detail::algorithms::device_view_for(view), view, detail::algorithms::no_values{}, less);
}

/// The same, and moves each value with its key. Throws `runtime_exception` if the two overlap.
template <detail::algorithms::writable<1> Keys, detail::algorithms::writable<1> Values,
          detail::orders<detail::algorithms::value_in<Keys>> Less = std::less<>>
void sort_by_key(Keys&& keys, Values&& values, Less less = {}) {
  const auto key_view = detail::algorithms::as_view(keys);
  const auto value_view = detail::algorithms::as_view(values);
  detail::algorithms::require_equal("sort_by_key", keys.extent, values.extent);
  detail::algorithms::require_apart("sort_by_key", "keys and values", keys, values);
  detail::algorithms::sort(detail::algorithms::device_view_for(key_view, value_view), key_view, value_view, less);
}

}  // namespace amp
