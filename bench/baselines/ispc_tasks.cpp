// Spreads an ISPC kernel over the same OpenMP threads as the other baselines.
#include <omp.h>

#include <algorithm>
#include <functional>

// Calls `part` on pieces of [0, count) that start at multiples of `step`.
extern "C" void spread(int count, int step, const std::function<void(int, int)>& part) {
  const int pieces = 16 * omp_get_max_threads();
  const int length = (count + pieces * step - 1) / (pieces * step) * step;
#pragma omp parallel for schedule(dynamic)
  for (int begin = 0; begin < count; begin += length) part(begin, std::min(begin + length, count));
}
