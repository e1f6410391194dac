// Threads that launch, copy and read at once. It is small, so that CI can afford it under the sanitizers.
#include <amp/amp.hpp>
#include <numeric>
#include <thread>
#include <vector>

#include "check.hpp"

namespace {

// Each thread has its own output, and all share one input and one kernel.
void sum_tiles(const amp::array_view<const int, 1>& in, int scale) {
  amp::array<int, 1> sums(4);
  amp::parallel_for_each(in.extent.tile<8>(), [=, &sums](amp::tiled_index<8> t) {
    amp::tile_static<int[8]> partial;
    partial[t.local[0]] = in[t] * scale;
    t.barrier.wait();
    for (int stride = 4; stride > 0; stride /= 2) {
      if (t.local[0] < stride) partial[t.local[0]] += partial[t.local[0] + stride];
      t.barrier.wait();
    }
    if (t.local[0] == 0) sums[t.tile] = partial[0];
  });
  std::vector<int> result(4);
  amp::copy_async(sums, result.begin()).get();
  CHECK(result == std::vector<int>{28 * scale, 92 * scale, 156 * scale, 220 * scale});
}

}  // namespace

int main() {
  std::vector<int> numbers(32);
  std::iota(numbers.begin(), numbers.end(), 0);
  const amp::array_view<const int, 1> in(32, numbers);
  for (const bool checked : {false, true}) {
    amp::set_check(checked);
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (int id = 0; id < 4; ++id)
      threads.emplace_back([&in, id, checked] {
        for (int round = 0; round < (checked ? 3 : 100); ++round) sum_tiles(in, 10 * id + round);
      });
    for (std::thread& each : threads) each.join();
  }
  std::puts("ok");
}
