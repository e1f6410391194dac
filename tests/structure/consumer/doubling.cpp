// The shared library.
#include "kernels.hpp"

void double_each(amp::array_view<int, 1> numbers) {
  amp::parallel_for_each(numbers.extent, [=](amp::index<1> idx) { numbers[idx] = twice(numbers[idx]); });
}
