// Data for the algorithms' tests.
#pragma once

#include <amp/algorithm.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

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
