// Kernels that share tile memory and wait at barriers.
#include "harness/workload.hpp"

namespace bench {
namespace {

using amp::extent;
using amp::val;

// The size is a multiple of the tile's side.
void tiled_product(workload& work) {
  constexpr int side = 16;
  const int n = work.size;
  const auto a = work.input(extent<2>(n, n), random_floats(n * n, -1, 1, 1));
  const auto b = work.input(extent<2>(n, n), random_floats(n * n, -1, 1, 2));
  const auto c = work.output<float>(extent<2>(n, n));
  work.domain = {n, n};
  work.tile = {side, side};
  work.flops = 2.0 * n * n * n;
  work.tolerance = 1e-5;
  work.launch = [=] {
    for_each(c.extent.tile<side, side>(), [=](amp::tiled_index<side, side> t) {
      amp::tile_static<float[side][side]> a_tile, b_tile;
      auto row = t.local[0], column = t.local[1];
      val<float> sum = 0;
      for (val<int> start = 0; start < n; start += side) {
        a_tile[row][column] = a(t.global[0], start + column);
        b_tile[row][column] = b(start + row, t.global[1]);
        t.barrier.wait();
        for (int k = 0; k < side; ++k) sum += a_tile[row][k] * b_tile[k][column];
        t.barrier.wait();
      }
      c[t.global] = sum;
    });
  };
}

// One sum for each 256 numbers.
void reduction(workload& work) {
  constexpr int width = 256;
  const int n = work.size;
  const auto in = work.input(extent<1>(n), random_floats(n, 0, 1, 1));
  const auto sums = work.output<float>(extent<1>((n + width - 1) / width));
  work.domain = {n};
  work.tile = {width};
  work.bytes = 4.0 * n;
  work.tolerance = 1e-5;
  work.launch = [=] {
    for_each(in.extent.tile<width>().pad(), [=](amp::tiled_index<width> t) {
      amp::tile_static<float[width]> partial;
      auto me = t.local[0];
      partial[me] = t.global[0] < n ? in[t.global] : 0.0f;
      t.barrier.wait();
      for (int stride = width / 2; stride > 0; stride /= 2) {
        if (me < stride) partial[me] += partial[me + stride];
        t.barrier.wait();
      }
      if (me == 0) sums[t.tile] = partial[0];
    });
  };
}

}  // namespace

std::vector<kernel> tiled_kernels() {
  return {{"tiled_product", tiled_product, 1024, 1008, 48, true},
          {"reduction", reduction, 1 << 24, 16'000'003, 1003, true}};
}

}  // namespace bench
