// The program's second translation unit.
#include "kernels.hpp"

amp::val<int> twice(const amp::val<int>& number) { return 2 * number; }

void increment_each(amp::array_view<int, 1> numbers) {
  amp::parallel_for_each(numbers.extent, [=](amp::index<1> idx) { ++numbers[idx]; });
}
