// A long plain loop with device branches in it becomes a real loop.
#include <amp/amp.hpp>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/catch.hpp"
#include "support/frames.hpp"

using amp::val;

namespace {

// Runs `work` on vals in a kernel and on ints on the host, and gives the length of the kernel's source.
template <class Work>
std::size_t check_against_host(Work work) {
  const amp::array_view<int> out(40);
  const auto kernel = [=](amp::index<1> idx) { out[idx] = work(val<int>(idx[0])); };
  amp::parallel_for_each(out.extent, kernel);
  for (int i = 0; i < 40; ++i) CHECK(out[i] == work(i));
  return amp::opencl_source(out.extent, kernel).size();
}

constexpr std::size_t short_source = 30'000;

}  // namespace

TEST_CASE("a plain loop of thousands of turns with a branch is a loop", "[lowering]") {
  if (!sees_frames()) return;
  CHECK(check_against_host([](auto x) {
          for (int turn = 0; turn < 5'000; ++turn) {
            if (x % 3 == 0) continue;
            x = (x + turn) % 1'009;
          }
          return x;
        }) < short_source);
}

TEST_CASE("a plain cap holds round a plain inner loop, and another cap needs no other program", "[lowering]") {
  if (!sees_frames()) return;
  std::uint64_t programs = 0;
  for (const int cap : {150, 97, 120}) {
    CHECK(check_against_host([cap](auto start) {
            auto x = start * 100;
            int step = 0;
            for (; step < cap; ++step) {
              for (int k = 0; k < 40; ++k) x ^= k;
              if (x < 50) break;
              x -= 20;
            }
            return x * 1000 + step;
          }) < short_source);
    const std::uint64_t now = amp::stats().programs_built + amp::stats().cache_hits;
    if (cap != 150) CHECK(now == programs);
    programs = now;
  }
}

TEST_CASE("nested plain loops with branches, and a turn that is unlike the rest") {
  const std::size_t length = check_against_host([](auto x) {
    for (int row = 0; row < 33; ++row) {
      for (int column = 0; column < (sees_frames() ? 35 : 2); ++column)
        if ((x & 1) == 0) x += row * 100 + column;
      x = x / 2 % 10'007;
      if (row == 0 && x > 700) return x;
    }
    return x;
  });
  if (sees_frames()) CHECK(length < 3 * short_source);
}

TEST_CASE("values that differ from turn to turn follow their captures") {
  std::vector<int> weights(50);
  std::iota(weights.begin(), weights.end(), 0);
  for (const int changed : {0, 17, 49, 3}) {
    weights[static_cast<std::size_t>(changed)] *= 7;
    check_against_host([&weights, changed](auto x) {
      for (const int weight : weights)
        if (x % 4 != 1) x += weight + changed;
      return x;
    });
  }
}

TEST_CASE("a rolled loop reads the rows of a view, and may hold barriers") {
  std::vector<int> numbers(40 * 8);
  std::iota(numbers.begin(), numbers.end(), 0);
  const amp::array_view<const int, 2> in(40, 8, numbers);
  const amp::array_view<int> out(8);
  amp::parallel_for_each(out.extent.tile<8>(), [=](amp::tiled_index<8> t) {
    amp::tile_static<int> chosen;
    val<int> sum = 0;
    for (int row = 0; row < 40; ++row) {
      if (t.local[0] == row % 8) chosen = in[row][t.local[0]];
      t.barrier.wait();
      sum += chosen;
      t.barrier.wait();
    }
    out[t] = sum;
  });
  int expected = 0;
  for (int row = 0; row < 40; ++row) expected += row * 8 + row % 8;
  for (int i = 0; i < 8; ++i) CHECK(out[i] == expected);
}

TEST_CASE("a val loop whose body has hundreds of guards lowers", "[lowering]") {
  if (!sees_frames()) return;
  CHECK(check_against_host([](auto x) {
          for (decltype(x) round = 0; round < 9; ++round)
            for (int k = 0; k < 400; ++k)
              if (x != k) x = (x * 5 + k) % 251;
          return x;
        }) < short_source);
}
