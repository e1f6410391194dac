// Two translation units and a shared library see one set of data and one set of counters.
#include <iostream>
#include <vector>

#include "kernels.hpp"

int main() {
  std::vector<int> source(100, 3);
  const amp::array_view<int, 1> numbers(100, source);
  increment_each(numbers);
  double_each(numbers);
  increment_each(numbers);
  std::cout << "result " << numbers[99] << ", launches " << amp::stats().launches << '\n';
  return numbers[99] == 9 && amp::stats().launches == 3 ? 0 : 1;
}
