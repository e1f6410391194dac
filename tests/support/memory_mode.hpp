// Runs a test with and without shared host memory, whatever the device.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "amp/amp.hpp"

// While one exists, new data is used in place or copied lazily.
class memory_mode {
 public:
  explicit memory_mode(bool zero_copy) { amp::set_zero_copy(zero_copy); }
  ~memory_mode() { amp::set_zero_copy(before_); }
  memory_mode(const memory_mode&) = delete;
  memory_mode& operator=(const memory_mode&) = delete;

 private:
  bool before_ = amp::get_zero_copy();
};

inline std::vector<int> counting(std::size_t count, int first = 0) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

// The elements of an array or view, in row-major order.
template <class Container>
auto contents(const Container& data) {
  std::vector<std::remove_const_t<typename Container::value_type>> elements(data.extent.size());
  amp::copy(data, elements.begin());
  return elements;
}
