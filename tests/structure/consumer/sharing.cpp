// Two translation units and a shared library see one set of data and one set of counters.
#include <iostream>
#include <vector>

#include "kernels.hpp"

int main() {
  std::vector<int> source(100, 3);
  const amp::array_view<int, 1> numbers(100, source);
  double_each(numbers);
  numbers[99] += 1;
  double_each(numbers);
  std::cout << "result " << last_of(numbers) << ", launches " << amp::stats().launches << '\n';
  return last_of(numbers) == 14 && amp::stats().launches == 2 ? 0 : 1;
}
