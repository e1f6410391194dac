// Tiled kernels, which a CPU runs in phases between the barriers.
#include <cstddef>
#include <numeric>
#include <vector>

#include "amp/runtime/launch.hpp"
#include "backend/against_host.hpp"

namespace {

using amp::val;

// Each work-item repeatedly adds its neighbour's value to its own, and keeps a history in an array of its own.
template <int Rows, int Columns>
void check_neighbour_sums() {
  constexpr int items = Rows * Columns;
  const std::vector<int> input = backend::noise<int>(2 * items, 0, 9);
  const amp::array_view<const int, 2> in(2 * Rows, Columns, input);
  const amp::array_view<int, 2> out(2 * Rows, Columns);
  amp::parallel_for_each(out.extent.template tile<Rows, Columns>(), [=](amp::tiled_index<Rows, Columns> t) {
    amp::tile_static<int[items]> shared;
    val<int[4]> history;
    const val<int> me = t.local[0] * Columns + t.local[1];
    val<int> own = in[t.global];
    for (val<int> round = 0; round < 3 + t.tile[0]; ++round) {
      shared[me] = history[round] = own;
      t.barrier.wait();
      if (own % 3 != 0) own += shared[(me + 1) % items];
      t.barrier.wait();
    }
    if (own % 5 == 0) {
      out[t.global] = -1;
      return;
    }
    out[t.global] = own + 100 * history[own % 3];
  });

  std::vector<int> expected;
  for (int tile = 0; tile < 2; ++tile) {
    std::vector<std::vector<int>> rounds{{input.begin() + tile * items, input.begin() + (tile + 1) * items}};
    for (int round = 0; round < 3 + tile; ++round) {
      std::vector<int> next = rounds.back();
      for (std::size_t me = 0; me < items; ++me) next[me] += next[me] % 3 != 0 ? rounds.back()[(me + 1) % items] : 0;
      rounds.push_back(next);
    }
    for (std::size_t me = 0; me < items; ++me) {
      const int own = rounds.back()[me];
      expected.push_back(own % 5 == 0 ? -1 : own + 100 * rounds[static_cast<std::size_t>(own % 3)][me]);
    }
  }
  CHECK(std::vector<int>(out.data(), out.data() + 2 * items) == expected);
}

TEST_CASE("values and arrays cross barriers in tiles of any shape") {
  check_neighbour_sums<10, 3>();
  check_neighbour_sums<3, 21>();
  check_neighbour_sums<2, 2>();
}

TEST_CASE("a tree of sums whose stride is a device value") {
  const std::vector<int> input = backend::noise<int>(256, -9, 9);
  const amp::array_view<const int> in(256, input);
  const amp::array_view<int> sums(2);
  amp::parallel_for_each(in.extent.tile<128>(), [=](amp::tiled_index<128> t) {
    amp::tile_static<int[128]> partial;
    const val<int> me = t.local[0];
    partial[me] = in[t.global];
    for (val<int> stride = 64; stride > 0; stride /= 2) {
      t.barrier.wait();
      if (me < stride) partial[me] += partial[me + stride];
    }
    if (me == 0) sums[t.tile] = partial[0];
  });
  CHECK(sums[0] == std::accumulate(input.begin(), input.begin() + 128, 0));
  CHECK(sums[1] == std::accumulate(input.begin() + 128, input.end(), 0));
}

TEST_CASE("statements on both sides of a barrier in a uniform branch run once a turn") {
  const amp::array_view<int, 3> out(2, 2, 16);
  amp::parallel_for_each(out.extent.tile<2, 2, 8>(), [=](amp::tiled_index<2, 2, 8> t) {
    amp::tile_static<int> arrivals;
    if (t.local == amp::index<3>()) arrivals = 0;
    t.barrier.wait();
    val<int> count = t.local[0];
    for (val<int> turn = 0; turn < 5; ++turn) {
      count += 10;
      if (turn % 2 == t.tile[2]) {
        amp::atomic_fetch_add(&arrivals, 1);
        t.barrier.wait();
        count += 100;
      }
    }
    out[t.global] = count + 1000 * arrivals;
  });
  CHECK(out(0, 1, 7) == 350 + 1000 * 96);
  CHECK(out(1, 0, 8) == 251 + 1000 * 64);
}

TEST_CASE("a product of tiles, whose rows share loads") {
  constexpr int side = 16;
  constexpr int n = 32;
  const std::vector<float> input = backend::noise<float>(n * n, -5, 5);
  const amp::array_view<const float, 2> a(n, n, input);
  const amp::array_view<float, 2> square(n, n);
  amp::parallel_for_each(square.extent.tile<side, side>(), [=](amp::tiled_index<side, side> t) {
    amp::tile_static<float[side][side]> left;
    amp::tile_static<float[side][side]> right;
    val<float> sum = 0;
    for (val<int> start = 0; start < n; start += side) {
      left[t.local[0]][t.local[1]] = a(t.global[0], start + t.local[1]);
      right[t.local[0]][t.local[1]] = a(start + t.local[0], t.global[1]);
      t.barrier.wait();
      for (val<int> k = 0; k < side; ++k) sum += left[t.local[0]][k] * right[k][t.local[1]];
      t.barrier.wait();
    }
    square[t.global] = sum;
  });
  std::vector<float> expected(n * n);
  for (std::size_t at = 0; at < expected.size(); ++at) {
    for (std::size_t k = 0; k < n; ++k) expected[at] += input[at / n * n + k] * input[k * n + at % n];
  }
  CHECK(std::vector<float>(square.data(), square.data() + n * n) == expected);
}

TEST_CASE("a conversion that would be out of range in an idle lane") {
  const std::vector<int> ones(32, 1);
  const amp::array_view<const int> in(32, ones);
  const amp::array_view<int> out(32);
  amp::parallel_for_each(out.extent.tile<16>(), [=](amp::tiled_index<16> t) {
    if (t.local[0] > 0 && val<int>(10 / val<float>(t.local[0])) > 2) out[t.global] = in[t.global];
  });
  std::vector<int> expected(32);
  for (const std::size_t at : {1U, 2U, 3U, 17U, 18U, 19U}) expected[at] = 1;
  CHECK(std::vector<int>(out.data(), out.data() + 32) == expected);
}

TEMPLATE_TEST_CASE_SIG("tile memory that would be unwritten or out of bounds where it is not read", "",
                       ((int Slot), Slot), 1, 100) {
  const std::vector<int> ones(64, 1);
  const amp::array_view<const int> in(64, ones);
  const amp::array_view<int> out(64);
  amp::parallel_for_each(out.extent.tile<32>(), [=](amp::tiled_index<32> t) {
    amp::tile_static<int[2]> starts;
    if (t.local[0] == 0) starts[0] = in[t.global] + 6;
    t.barrier.wait();
    out[t.global] = starts[0];
    if (in[t.global] > Slot) out[t.global] = in[amp::max(t.local[0] - starts[val(Slot)], 0)];
  });
  CHECK(std::vector<int>(out.data(), out.data() + 64) == std::vector<int>(64, 7));
}

TEST_CASE("a tile whose private arrays would overflow a thread's stack is refused", "[opencl]") {
  if (!amp::detail::runtime::info_of(amp::detail::runtime::default_queue()).is_cpu) return;
  const amp::array_view<int> out(256);
  const auto kernel = [=](amp::tiled_index<256> t) {
    val<int[16384]> own;
    own[t.local[0]] = 1;
    t.barrier.wait();
    out[t.global] = own[t.local[0] / 2];
  };
  CHECK_THROWS_WITH(amp::parallel_for_each(out.extent.tile<256>(), kernel), mentions("private arrays of one tile"));
}

}  // namespace
