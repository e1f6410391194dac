// Barriers in uniform control flow run exactly as often as the source says.
#include <amp/amp.hpp>
#include <vector>

#include "support/catch.hpp"

using amp::val;

TEST_CASE("statements on both sides of a barrier in a uniform branch in a loop run once a turn") {
  const amp::array_view<int, 1> counts(48);
  amp::parallel_for_each(counts.extent.tile<16>(), [=](amp::tiled_index<16> t) {
    val<int> seen = 0;
    for (val<int> turn = 0; turn < 5 + t.tile[0]; ++turn) {
      if (t.local[0] % 2 == 0) seen += 1;
      if (turn % 2 == 0) {
        seen += 100;
        t.barrier.wait();
        seen += 10000;
      }
    }
    counts[t] = seen;
  });
  for (int i = 0; i < 48; ++i) {
    const int turns = 5 + i / 16;
    CHECK(counts[i] == (i % 2 == 0 ? turns : 0) + (turns + 1) / 2 * 10100);
  }
}

TEST_CASE("a loop may be ended by what tile memory says, and may start with a divergent loop") {
  std::vector<int> numbers(24);
  for (int i = 0; i < 24; ++i) numbers[i] = i * 13 % 29 + 1;
  std::vector<int> expected = numbers;
  const amp::array_view<int, 1> data(24, numbers);
  amp::parallel_for_each(data.extent.tile<8>(), [=](amp::tiled_index<8> t) {
    amp::tile_static<int> first;
    val<int> mine = data[t];
    val<int> seen;
    do {
      while (mine % 2 == 0) mine /= 2;
      mine += 3;
      if (t.local[0] == 0) first = mine;
      t.barrier.wait();
      seen = first;
      t.barrier.wait();
    } while (seen > 6);
    if (t.local[0] == 7) return;
    data[t] = mine;
  });
  for (int tile = 0; tile < 24; tile += 8) {
    do {
      for (int i = tile; i < tile + 7; ++i) {
        while (expected[i] % 2 == 0) expected[i] /= 2;
        expected[i] += 3;
      }
    } while (expected[tile] > 6);
  }
  data.synchronize();
  CHECK(numbers == expected);
}

TEST_CASE("tile variables in successive scopes, and on one line, are distinct") {
  const amp::array_view<int, 2> out(4, 6);
  amp::parallel_for_each(out.extent.tile<2, 3>(), [=](amp::tiled_index<2, 3> t) {
    val<int> sum = 0;
    {
      amp::tile_static<int[2][3]> a, b;
      a[t.local[0]][t.local[1]] = t.global[0];
      b[t.local[0]][t.local[1]] = t.global[1];
      t.barrier.wait();
      sum = a[1 - t.local[0]][0] * 10 + b[0][2 - t.local[1]];
    }
    amp::tile_static<int[2][3]> c;
    c[t.local[0]][t.local[1]] = 100 * t.tile_origin[1];
    t.barrier.wait_with_tile_static_memory_fence();
    out[t] = sum + c[0][0];
  });
  for (int row = 0; row < 4; ++row)
    for (int column = 0; column < 6; ++column)
      CHECK(out(row, column) == (row ^ 1) * 10 + (column / 3 * 3 + 2 - column % 3) + column / 3 * 300);
}
