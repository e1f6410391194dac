// A tree reduction in tile memory, for any operation. In a real program, call amp::reduce or amp::tile_reduce.
#include <amp/amp.hpp>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "support/example.hpp"

namespace {

using number = std::int64_t;

// Each tile folds its elements into one, and further launches fold those, until one is left.
template <class Combine>
number reduce(amp::array_view<const number> in, number neutral, Combine combine) {
  constexpr int tile_size = 256;
  if (in.extent[0] == 1) return in[0];

  const auto tiles = in.extent.tile<tile_size>().pad();
  const amp::array_view<number> out(tiles[0] / tile_size);
  amp::parallel_for_each(tiles, [=](amp::tiled_index<tile_size> t) {
    amp::tile_static<number[tile_size]> partial;
    const auto me = t.local[0];
    partial[me] = in.extent.contains(t.global) ? in[t.global] : neutral;
    t.barrier.wait();

    // The counter is a plain int, since it is the same for every work-item. The loop is unrolled.
    for (int half = tile_size / 2; half > 0; half /= 2) {
      if (me < half) partial[me] = combine(partial[me], partial[me + half]);
      t.barrier.wait();
    }
    if (me == 0) out[t.tile] = partial[0];
  });
  return reduce(out, neutral, combine);
}

}  // namespace

int main(int argc, char** argv) try {
  int size = 1'000'003;
  example::parse(argc, argv, "Finds the sum and the minimum of random numbers.",
                 {example::option("size", size, 1, 1 << 27, "How many numbers")});

  std::vector<number> numbers(size);
  std::generate(numbers.begin(), numbers.end(), std::minstd_rand());
  const amp::array_view<const number> view(numbers);

  const number sum = reduce(view, 0, [](auto a, auto b) { return a + b; });
  const number least = reduce(view, std::numeric_limits<number>::max(), [](auto a, auto b) { return amp::min(a, b); });
  std::cout << "Sum " << sum << ", minimum " << least << '\n';

  example::check(sum == std::accumulate(numbers.begin(), numbers.end(), number{0}), "the sum equals the host's");
  example::check(least == *std::min_element(numbers.begin(), numbers.end()), "the minimum equals the host's");
} catch (const std::exception& error) {
  return example::fail(error);
}
