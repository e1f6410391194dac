// The keys that a sort moves from one buffer to another, with the values that follow them.
#pragma once

#include <type_traits>
#include <utility>

#include "amp/algorithm/arguments.hpp"

namespace amp::detail::algorithms {

struct no_values {};

// Values is an array_view, or no_values.
template <class Key, class Values>
struct records {
  static constexpr bool has_values = !std::is_same_v<Values, no_values>;

  array_view<Key> keys;
  Values values;

  [[nodiscard]] int size() const { return keys.extent[0]; }

  // Takes the key as read already.
  void put(const val<int>& at, const val<Key>& key, const records& source, const val<int>& from) const {
    keys[at] = key;
    if constexpr (has_values) values[at] = source.values[from];
  }

  // As many records again, with any contents.
  [[nodiscard]] records spare(const accelerator_view& device_view) const {
    records made{scratch<Key>(device_view, keys.extent), values};
    if constexpr (has_values) made.values = scratch<value_in<Values>>(device_view, keys.extent);
    return made;
  }

  // Calls `pass(number, from, to)` for each pass, between these records and a spare set, and leaves the result here.
  template <class Pass>
  void run_passes(const accelerator_view& device_view, int passes, const Pass& pass) const {
    records from = *this;
    records to = spare(device_view);
    for (int number = 0; number < passes; ++number) {
      pass(number, from, to);
      std::swap(from, to);
    }
    if (passes % 2 == 0) return;
    amp::copy(from.keys, keys);
    if constexpr (has_values) amp::copy(from.values, values);
  }
};

}  // namespace amp::detail::algorithms
