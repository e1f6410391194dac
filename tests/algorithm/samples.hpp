// Data for the algorithms' tests, and checks of their results.
#pragma once

#include <amp/algorithm.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/catch.hpp"
#include "support/small_budgets.hpp"

// The map x -> scale * x + offset. Composing two is associative and not commutative.
struct affine_map {
  unsigned scale;
  unsigned offset;

  friend bool operator==(const affine_map&, const affine_map&) = default;
};
AMP_STRUCT(affine_map, scale, offset)

// Empty, single, and primes within one tile, within one block, and across several blocks of every form.
inline constexpr int awkward_sizes[] = {0, 1, 2, 13, 1031, 70001};

// Scattered numbers below 2^32, the same on every run.
inline unsigned scattered(std::size_t position) {
  const std::uint64_t mixed = (position + 1) * 0x9E3779B97F4A7C15U;
  return static_cast<unsigned>((mixed ^ mixed >> 31) * 0xD6E8FEB86659FD93U >> 32);
}

template <class Make>
auto sample_of(int size, Make make) {
  std::vector<decltype(make(0U))> values(static_cast<std::size_t>(size));
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = make(scattered(at));
  return values;
}

inline std::vector<int> small_ints(int size) {
  return sample_of(size, [](unsigned bits) { return static_cast<int>(bits % 201) - 100; });
}

template <class T>
amp::array<T> array_of(const std::vector<T>& values) {
  return amp::array<T>(static_cast<int>(values.size()), values.begin(), values.end());
}

// Gives a plain bool, so that a failure does not print thousands of elements.
template <class T>
bool has_elements(const amp::array<T>& actual, const std::vector<T>& expected) {
  return std::vector<T>(actual) == expected;
}

// The values are the positions that the keys came from, which shows stability too.
template <class Key, class Less, class Reference>
void check_sort_by_key(const std::vector<Key>& keys, Less less, Reference reference) {
  CAPTURE(keys.size());
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  amp::array<Key> sorted = array_of(keys);
  amp::array<int> values = array_of(order);
  amp::sort_by_key(sorted, values, less);
  const auto key_at = [&](int at) -> const Key& { return keys[static_cast<std::size_t>(at)]; };
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return reference(key_at(a), key_at(b)); });
  CHECK(has_elements(values, order));
  CHECK(std::equal(order.begin(), order.end(), sorted.data(), [&](int at, const Key& key) {
    return std::bit_cast<std::array<char, sizeof key>>(key) == std::bit_cast<std::array<char, sizeof key>>(key_at(at));
  }));
}
