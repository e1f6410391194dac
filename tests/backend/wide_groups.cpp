// Groups of 32 and 64 lanes, and the steps of vector code that differ by processor, on the device itself.
#include <cstdint>

#include "amp/launch/test_hooks.hpp"
#include "backend/against_host.hpp"

namespace {

using amp::extent;
using amp::val;
using backend::check_against_host;

// For the kernels that are first built while it lives.
class forced {
 public:
  forced(int group, bool streams) { set(group, streams); }
  ~forced() { set(0, false); }
  forced(const forced&) = delete;
  forced& operator=(const forced&) = delete;

 private:
  static void set(int group, bool streams) {
    amp::detail::launch::hooks().forced_group = group;
    amp::detail::launch::hooks().always_streams = streams;
  }
};

TEST_CASE("a wide group leaves a loop lane by lane, and has a short tail") {
  check_against_host<int>(extent<2>(3, 197), 3 * 197, [](auto idx, auto in, auto out) {
    val<int> rest = 40 + in[idx[0] * 197 + idx[1]], steps = 0;
    for (; rest > 1; ++steps) rest = (rest & 1) == 0 ? rest >> 1 : 3 * rest + 1;
    out[idx[0] * 197 + idx[1]] = steps;
  });
}

TEMPLATE_TEST_CASE("each kind of access crosses the parts of a wide group", "", std::uint8_t, float) {
  const forced wide(sizeof(TestType) == 1 ? 32 : 64, false);
  check_against_host<TestType>(extent<1>(150), 600, [](auto idx, auto in, auto out) {
    const val<int> i = idx[0];
    out[i] = val<TestType>(in[599 - i] + in[3 * i + 1]);
    for (const int field : {1, 0}) out[150 + 2 * i + field] = in[i + field];
    if (i % 50 > 40) out[450 + i] = val<TestType>(in[i] + in[(val<int>(in[i]) & 31) * 7]);
  });
}

TEMPLATE_TEST_CASE("a stream keeps the order of stores, at each alignment", "", float, double) {
  const forced streaming(0, true);
  check_against_host<TestType>(extent<2>(17, 83), 17 * 83 + 5, [](auto idx, auto in, auto out) {
    const val<int> at = idx[0] * 83 + idx[1];
    out[at] = in[at] + 1;
    if (in[at] > 28) out[at] = in[at + 1];
  });
}

TEST_CASE("the rows of a filter run together, and give each its own window") {
  constexpr int height = 11, width = 53;
  check_against_host<int>(extent<2>(height, width), height * width, [](auto idx, auto in, auto out) {
    val<int> sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        sum = 2 * sum + in[amp::clamp(idx[0] + dy, 0, height - 1) * width + amp::clamp(idx[1] + dx, 0, width - 1)];
    out[idx[0] * width + idx[1]] = sum;
  });
}

TEST_CASE("a tile's row is tested as a whole, except where the data begins or ends") {
  const amp::array_view<int> out(512);
  amp::parallel_for_each(out.extent.tile<128>(), [=](amp::tiled_index<128> item) {
    out[item.global] = item.global[0] >= 5 && item.global[0] < 385 ? item.global[0] : val(-1);
  });
  int wrong = 0;
  for (int at = 0; at < 512; ++at) wrong += out[at] == (at >= 5 && at < 385 ? at : -1) ? 0 : 1;
  CHECK(wrong == 0);
}

}  // namespace
