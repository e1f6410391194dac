// A half is rounded once: when it is made from a wider number, and when a tile adds halves up.
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "probe.hpp"

using amp::half;

static_assert(half(1027.49999) == 1027 && half(65519.999999L) == 65504 && half(-0.0).bits() == 0x8000);
static_assert(half(std::numeric_limits<double>::quiet_NaN()).bits() == 0x7E00);
static_assert(half(std::int64_t{65519}) == 65504 && half(UINT64_MAX).bits() == 0x7C00);

namespace {

// Numbers, and the bits of the half that is nearest to each.
template <class Real>
struct roundings {
  roundings() {
    // A spread of the finite halves: each tie with the next, and the numbers just either side of it.
    for (int bits = 0x7BFF; bits >= 0; bits -= bits < 37 ? 1 : 37) {
      const Real low = float{amp::bit_cast<half>(static_cast<std::uint16_t>(bits))};
      const Real high = bits == 0x7BFF ? 65536 : float{amp::bit_cast<half>(static_cast<std::uint16_t>(bits + 1))};
      const Real tie = (low + high) / 2;
      add(std::nextafter(tie, low), bits);
      add(tie, bits + bits % 2);
      add(std::nextafter(tie, high), bits + 1);
    }
    add(0, 0);
    add(std::numeric_limits<Real>::min(), 0);
    add(std::numeric_limits<Real>::max(), 0x7C00);
    add(std::numeric_limits<Real>::infinity(), 0x7C00);
  }

  void add(Real magnitude, int bits) {
    numbers.insert(numbers.end(), {magnitude, -magnitude});
    nearest.insert(nearest.end(), {bits, bits | 0x8000});
  }

  std::vector<Real> numbers;
  std::vector<int> nearest;
};

}  // namespace

TEMPLATE_TEST_CASE("a wide number becomes the nearest half on the host", "", double, long double) {
  const roundings<TestType> expected;
  std::vector<int> actual;
  for (const TestType each : expected.numbers) actual.push_back(half(each).bits());
  CHECK((actual == expected.nearest));
}

TEST_CASE("a double becomes the nearest half in a kernel") {
  roundings<double> expected;
  expected.add(std::numeric_limits<double>::quiet_NaN(), 0x7E00);
  const amp::array_view<const double> in(expected.numbers);
  const amp::array_view<half> out(in.extent);
  amp::parallel_for_each(in.extent, [=](amp::index<1> idx) { out[idx] = in[idx]; });
  std::vector<int> actual(expected.nearest.size());
  for (int at = 0; at < out.extent[0]; ++at) actual[static_cast<std::size_t>(at)] = out[at].bits();
  CHECK((actual == expected.nearest));
}

TEST_CASE("every half widens to the host's bits, and narrows again to them") {
  const amp::array_view<float> wide(65536);
  const amp::array_view<half> narrow(wide.extent);
  amp::parallel_for_each(wide.extent,
                         [=](amp::index<1> idx) { wide[idx] = amp::bit_cast<half>(amp::val<std::uint16_t>(idx[0])); });
  amp::parallel_for_each(wide.extent, [=](amp::index<1> idx) { narrow[idx] = wide[idx]; });
  int wrong = 0;
  for (int bits = 0; bits < wide.extent[0]; ++bits) {
    const float expected = amp::bit_cast<half>(static_cast<std::uint16_t>(bits));
    wrong += std::bit_cast<unsigned>(wide[bits]) == std::bit_cast<unsigned>(expected) &&
                     narrow[bits].bits() == half(expected).bits()
                 ? 0
                 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a kernel with no addition still rounds a double that it narrows") {
  const std::vector<double> tenth{0.1};
  const amp::array_view<const double> in(tenth);
  const amp::array_view<double> out(1);
  amp::parallel_for_each(in.extent, [=](amp::index<1> idx) { out[idx] = amp::val<float>(in[idx]); });
  CHECK(out[0] == double{0.1F});
}

TEST_CASE("a tile's sums of halves are rounded only at the end") {
  constexpr int items = 24;
  const amp::array_view<half, 2> out(4, items);
  amp::parallel_for_each(amp::extent<1>(items).tile<items>(), [=](amp::tiled_index<items> t) {
    const val<int> me = t.local[0];
    const val<half> mine = amp::select(me == 0, 2048, 1);
    out(0, me) = tile_reduce(t, mine);
    out(1, me) = sub_group_reduce(t, mine);
    out(2, me) = tile_inclusive_scan(t, mine);
    out(3, me) = tile_exclusive_scan(t, mine, 1);
  });
  for (int item = 0; item < items; ++item) {
    CAPTURE(item);
    CHECK(out(0, item).bits() == half(2047 + items).bits());
    CHECK(out(1, item).bits() == half(2047 + items).bits());
    CHECK(out(2, item).bits() == half(2048 + item).bits());
    CHECK(out(3, item).bits() == half(item == 0 ? 1 : 2048 + item).bits());
  }
}
