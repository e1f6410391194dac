// Long plain loops become real loops, whose trip counts are arguments.
#include <amp/amp.hpp>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/catch.hpp"
#include "support/kernel_text.hpp"

using amp::val;

namespace {

std::uint64_t programs() { return amp::stats().programs_built + amp::stats().cache_hits; }

}  // namespace

TEST_CASE("nested plain loops follow both bounds without a rebuild", "[lowering]") {
  std::vector<int> numbers(80 * 90);
  std::iota(numbers.begin(), numbers.end(), -3000);
  const amp::array_view<const int, 2> in(80, 90, numbers);
  const amp::array_view<int, 1> out(5);
  const auto before = programs();
  for (int rows = 50; rows < 56; ++rows) {
    const int columns = 130 - rows;
    const auto kernel = [=](amp::index<1> idx) {
      val<int> sum = 0;
      for (int r = 0; r < rows; ++r) {
        val<int> row = r;
        for (int c = columns - 1; c >= 0; --c) row += in[r][idx[0] + c] * (r * c % 1 + 2) + r * c;
        sum ^= row;
      }
      out[idx] = sum;
    };
    amp::parallel_for_each(out.extent, kernel);
    int expected = 0;
    for (int r = 0; r < rows; ++r) {
      int row = r;
      for (int c = 0; c < columns; ++c) row += numbers[r * 90 + 4 + c] * 2 + r * c;
      expected ^= row;
    }
    CHECK(out[4] == expected);
    CHECK(testing::kernel_text(out.extent, kernel).size() < 6'000);
  }
  CHECK(programs() - before <= 3);
}

TEST_CASE("constants that do not step evenly come from a table") {
  const amp::array_view<float, 1> out(3);
  const auto before = programs();
  for (const int count : {700, 701, 2000, 900}) {
    const auto polynomial = [count]<class Float>(Float x) {
      Float sum = 0;
      for (int k = 0; k < count; ++k) sum = sum * x + 1.0f / static_cast<float>(k + count);
      return sum;
    };
    amp::parallel_for_each(out.extent, [=](amp::index<1> idx) { out[idx] = polynomial(idx[0] * 0.25f); });
    CHECK(out[2] == polynomial(0.5f));
  }
  CHECK(programs() - before <= 2);
}

TEST_CASE("a plain loop with barriers is rolled") {
  const amp::array_view<int, 1> out(16);
  const auto before = programs();
  for (const int turns : {100, 101, 107}) {
    amp::parallel_for_each(out.extent.tile<8>(), [=](amp::tiled_index<8> t) {
      amp::tile_static<int[8]> ring;
      val<int> mine = t.local[0];
      for (int turn = 0; turn < turns; ++turn) {
        ring[t.local[0]] = mine + turn;
        t.barrier.wait();
        mine = ring[(t.local[0] + 1) % 8];
        t.barrier.wait();
      }
      out[t] = mine;
    });
    CHECK(out[11] == (3 + turns) % 8 + turns * (turns - 1) / 2);
  }
  CHECK(programs() - before <= 2);
}

TEST_CASE("a plain loop inside a device loop, and a step too wide for an int, stay exact") {
  const amp::array_view<std::int64_t, 1> out(4);
  const auto work = []<class Int, class Long>(Int times, Long sum) {
    for (Int i = 0; i < times; ++i)
      for (int k = -40; k <= 40; ++k) sum = (sum * 3 + Int(k * 50'000'000)) % 1'000'003;
    return sum;
  };
  amp::parallel_for_each(out.extent, [=](amp::index<1> idx) { out[idx] = work(idx[0], val<std::int64_t>(1)); });
  for (int i = 0; i < 4; ++i) CHECK(out[i] == work(i, std::int64_t{1}));
}
