// Kernels whose addresses or trip counts come from the data, which is hard on vector code.
#include <numeric>

#include "harness/workload.hpp"

namespace bench {
namespace {

using amp::extent;
using amp::index;
using amp::val;

void histogram(workload& work) {
  const int n = work.size;
  const auto in = work.input(extent<1>(n), random_ints(n, 0, 255, 1));
  const auto counts = work.output<unsigned>(extent<1>(256));
  work.domain = {n};
  work.bytes = 4.0 * n;
  work.launch = [=] { for_each(in.extent, [=](index<1> idx) { amp::atomic_fetch_add(&counts[in[idx]], 1u); }); };
}

// Compressed rows of 1 to 31 entries, in random columns.
void sparse_product(workload& work) {
  const int n = work.size;
  std::vector<int> starts = random_ints(n + 1, 1, 31, 1);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const int entries = starts.back();
  const auto row_starts = work.input(extent<1>(n + 1), starts);
  const auto columns = work.input(extent<1>(entries), random_ints(entries, 0, n - 1, 2));
  const auto values = work.input(extent<1>(entries), random_floats(entries, -1, 1, 3));
  const auto x = work.input(extent<1>(n), random_floats(n, -1, 1, 4));
  const auto y = work.output<float>(extent<1>(n));
  work.domain = {n};
  work.bytes = 8.0 * entries + 12.0 * n;
  work.tolerance = 1e-5;
  work.launch = [=] {
    for_each(y.extent, [=](index<1> idx) {
      val<float> sum = 0;
      for (val<int> k = row_starts[idx]; k < row_starts[idx + 1]; ++k) sum += values[k] * x[columns[k]];
      y[idx] = sum;
    });
  };
}

// One work-item in 64 takes 2,000 steps; the rest take fewer than 8.
void uneven_loop(workload& work) {
  const int n = work.size;
  std::vector<int> steps = random_ints(n, 0, 63, 1);
  for (int& count : steps) count = count == 0 ? 2000 : count % 8;
  const auto lengths = work.input(extent<1>(n), steps);
  const auto out = work.output<unsigned>(extent<1>(n));
  work.domain = {n};
  work.launch = [=] {
    for_each(out.extent, [=](index<1> idx) {
      val<unsigned> state(idx[0]);
      for (val<int> k = 0; k < lengths[idx]; ++k) state = (state ^ (state >> 7)) * 1664525u + 1013904223u;
      out[idx] = state >> 8;
    });
  };
}

}  // namespace

std::vector<kernel> irregular_kernels() {
  return {{"histogram", histogram, 1 << 22, 4'000'003, 1003},
          {"sparse_product", sparse_product, 1 << 19, 500'003, 1003},
          {"uneven_loop", uneven_loop, 1 << 20, 1'000'003, 1003}};
}

}  // namespace bench
