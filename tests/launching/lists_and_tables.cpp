// Kernels that walk short lists or look values up, against the host accelerator, for both widths of processor.
#include <amp/amp.hpp>

#include <array>
#include <cstdint>
#include <string>

#include "support/catch.hpp"
#include "support/native_lanes.hpp"

namespace {

using amp::val;

template <class Point, int Lanes, class Make, class Distance>
void check_neighbours(Make point_at, Distance distance) {
  const native_lanes width(Lanes);
  constexpr int lists = 50, points = lists * (lists - 1) / 2;
  const amp::array_view<Point> whole(points + 5), point = whole.section(5, points);
  const amp::array_view<int> start(lists + 1), found(lists);
  const amp::array_view<float> sum(lists);
  for (int at = 0; at < points; ++at) point[at] = point_at(static_cast<float>(at * at % 23) / 7);
  for (int list = 0; list <= lists; ++list) start[list] = list * (list - 1) / 2;
  const auto kernel = [=](amp::index<1> i) {
    val<float> total = 0;
    val<int> j = start[i];
    for (const val<int> end = start[i + 1]; j < end; ++j) {
      if (j == i[0]) continue;
      const val<float> apart = distance(point[j], point[i]);
      if (apart < 0.9F) total = total * 0.7F + 1 / (apart + 1) + sqrt(apart);
    }
    sum[i] = total, found[i] = j;
  };
  CHECK(amp::compare_with_host(sum.extent, kernel, 0).difference.empty());
  if (std::string(amp::accelerator().device_path) == "direct" && amp::get_vectorize() && !amp::get_check())
    CHECK_THAT(amp::explain(sum.extent, kernel), mentions("turns of a loop are tested in vectors"));
}

TEMPLATE_TEST_CASE_SIG("lists of every short length are searched within a cut-off", "[opencl]", ((int Lanes), Lanes), 8,
                       16) {
  using amp::graphics::float_3;
  check_neighbours<float, Lanes>([](float x) { return x; }, [](val<float> a, val<float> b) { return fabs(a - b); });
  check_neighbours<float_3, Lanes>([](float x) { return float_3(x, 1 - x, x * x); },
                                   [](val<float_3> a, val<float_3> b) {
                                     const val<float_3> d = a - b;
                                     return val<float>(d.x * d.x + d.y * d.y + d.z * d.z);
                                   });
}

template <class T, int Size>
void check_table() {
  std::array<T, Size> values{};
  for (int at = 0; at < Size; ++at) values[at] = static_cast<T>(at * 2'654'435 % 65'521 - 30'000);
  const amp::array_view<int> subscript(1000);
  const amp::array_view<T> out(1000);
  for (int at = 0; at < 1000; ++at) subscript[at] = at % 5 == 0 ? 1 << 28 : at * 7 % Size;
  const amp::comparison found = amp::compare_with_host(out.extent, [=](amp::index<1> i) {
    const val<T[Size]> table(values);
    val<unsigned> work = val<unsigned>(i[0]);  // Enough that vectors pay.
    for (int round = 0; round < 12; ++round) work = work * 5 ^ work >> 3;
    if ((subscript[i] < Size) & (work != 1)) out[i] = table[subscript[i]];
  });
  CHECK(found.difference.empty());
}

TEST_CASE("small tables of each size of element give the right entries", "[opencl]") {
  const native_lanes width(16);
  check_table<std::uint8_t, 256>();
  check_table<std::int8_t, 3>();
  check_table<std::int8_t, 131>();
  check_table<std::int16_t, 64>();
  check_table<std::uint16_t, 97>();
  check_table<int, 17>();
  check_table<float, 64>();
}

}  // namespace
