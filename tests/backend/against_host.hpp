// Runs a kernel on the device and, one work-item at a time, as plain C++, and compares the results.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "amp/amp.hpp"
#include "support/catch.hpp"
#include "support/native_lanes.hpp"

namespace backend {

// Small numbers with no pattern, from `lowest` to `highest`.
template <class T>
std::vector<T> noise(std::size_t count, int lowest, int highest) {
  std::vector<T> numbers(count);
  std::uint32_t state = 12345;
  for (T& each : numbers) {
    state = state * 1664525U + 1013904223U;
    each = static_cast<T>(lowest + static_cast<int>((state >> 8U) % static_cast<std::uint32_t>(highest - lowest + 1)));
  }
  return numbers;
}

template <int Rank>
amp::index<Rank> index_of(const amp::extent<Rank>& domain, std::size_t flat) {
  amp::index<Rank> result;
  for (int dimension = Rank - 1; dimension >= 0; --dimension) {
    const auto length = static_cast<std::size_t>(domain[dimension]);
    result[dimension] = static_cast<int>(flat % length);
    flat /= length;
  }
  return result;
}

// `body(idx, in, out)` gets flat views of `size` elements, and `out` starts as a copy of `in`.
template <class T, int Rank, class Body>
void check_against_host(amp::extent<Rank> domain, int size, Body body) {
  const std::vector<T> input = noise<T>(static_cast<std::size_t>(size), -9, 30);
  std::vector<T> expected = input;
  std::vector<T> actual = input;
  {
    const amp::array_view<const T> in(size, input);
    const amp::array_view<T> on_host(size, expected);
    const amp::array_view<T> on_device(size, actual);
    for (std::size_t flat = 0; flat < static_cast<std::size_t>(domain.size()); ++flat) {
      body(index_of(domain, flat), in, on_host);
    }
    amp::parallel_for_each(domain, [=](amp::index<Rank> idx) { body(idx, in, on_device); });
  }
  CHECK(actual == expected);
}

}  // namespace backend
