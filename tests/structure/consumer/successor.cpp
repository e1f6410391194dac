// The program's second translation unit.
#include "kernels.hpp"

amp::val<int> twice(const amp::val<int>& number) { return 2 * number; }

int last_of(amp::array_view<int, 1> numbers) { return numbers[numbers.extent[0] - 1]; }
