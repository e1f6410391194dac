// A size or an origin that does not fit an int is refused, and one that fits is taken in any type.
#include <amp/amp.hpp>
#include <atomic>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "support/catch.hpp"

namespace {

using amp::array;
using amp::array_view;
using amp::extent;

// Its low bits alone would make a size of 2.
constexpr std::uint64_t huge = (std::uint64_t{1} << 32) + 2;

struct sizes {
  static const std::size_t never_defined = 3;  // Binding a reference to it would not link.
  enum : long { enumerated = 4 };
};

static_assert(extent<2>(std::size_t{2}, 3U).size() == 6 && extent<1>(2.75)[0] == 2);
static_assert(extent<1>(std::int64_t{INT_MAX})[0] == INT_MAX && extent<1>(std::int64_t{INT_MIN})[0] == INT_MIN);
static_assert(extent<1>(6) * std::size_t{2} == extent<1>(12) && 20L - extent<1>(6) == extent<1>(14));
static_assert(!std::is_convertible_v<std::size_t, extent<1>> && !std::is_constructible_v<extent<2>, std::size_t>);

// Braces around one size could also make an extent, and must not be ambiguous.
template <class View>
concept takes_braced_size = requires(int* data) {
  View({5}, data);
};
static_assert(takes_braced_size<array_view<int>>);

}  // namespace

#define CHECK_DOES_NOT_FIT(...) CHECK_THROWS_WITH((__VA_ARGS__), mentions("does not fit"))

TEST_CASE("an extent or index refuses a component that does not fit an int") {
  CHECK_THROWS_AS(extent<1>(huge), amp::runtime_exception);
  CHECK_THROWS_WITH(extent<1>(huge), mentions("4294967298"));
  CHECK_DOES_NOT_FIT(extent<1>(SIZE_MAX));
  CHECK_DOES_NOT_FIT(extent<1>(0x80000000U));
  CHECK_DOES_NOT_FIT(extent<2>(1, INT_MIN - 1LL));
  CHECK_DOES_NOT_FIT(extent<3>(1, 1e10, 1));
  CHECK_DOES_NOT_FIT(extent<1>(std::numeric_limits<float>::quiet_NaN()));
  CHECK_DOES_NOT_FIT(extent<1>(std::integral_constant<std::uint64_t, huge>()));
  const std::uint64_t four[] = {1, 2, huge, 4};
  CHECK_DOES_NOT_FIT(extent<4>(four));
  CHECK_DOES_NOT_FIT(amp::index<4>(four));
  CHECK_DOES_NOT_FIT(amp::index<2>(0, huge));
}

TEST_CASE("arithmetic on an extent refuses an operand or a result that does not fit an int") {
  extent<2> shape(4, 65536);
  CHECK_DOES_NOT_FIT(shape / huge);
  CHECK_DOES_NOT_FIT(huge + shape);
  CHECK_DOES_NOT_FIT(shape *= huge);
  CHECK_DOES_NOT_FIT(shape * 65536);
  CHECK_DOES_NOT_FIT(shape + extent<2>(0, INT_MAX));
  CHECK_DOES_NOT_FIT(shape += INT_MAX - 10);
  CHECK(shape + (std::size_t{1} - 2) == extent<2>(3, 65535));
}

TEST_CASE("containers refuse a size that does not fit an int") {
  std::vector<char> data(8);
  CHECK_DOES_NOT_FIT(array_view<char>(huge));
  CHECK_DOES_NOT_FIT(array_view<char>(huge, data));
  CHECK_DOES_NOT_FIT(array_view<char, 2>(2, huge, data.data()));
  CHECK_DOES_NOT_FIT(array_view<char, 3>(1, huge, 1));
  CHECK_DOES_NOT_FIT(array<char>(huge, data.begin()));
  CHECK_DOES_NOT_FIT(array<char, 3>(1, 1, huge));
  CHECK_DOES_NOT_FIT(amp::graphics::texture<float, 2>(huge, 2));
  amp::graphics::texture<float, 1> levels(8, 32, 0);
  CHECK_THROWS_WITH(levels.get_mipmap_extent(huge), mentions("4294967298"));
  CHECK_DOES_NOT_FIT(amp::accelerator().sub_devices(huge));
}

TEST_CASE("sections and projections refuse a size or an origin that does not fit an int") {
  const array_view<char, 3> cube(4, 4, 4);
  const amp::val<std::uint64_t> huge_val = huge;
  CHECK_DOES_NOT_FIT(cube.section(0, 0, 0, 1, huge, 1));
  CHECK_DOES_NOT_FIT(cube[0][0].section(0, huge));
  CHECK_DOES_NOT_FIT(cube[0].section(huge, 0, 1, 1));
  CHECK_DOES_NOT_FIT(cube[0].section(0, huge_val, 1, 1));
  CHECK_DOES_NOT_FIT(cube[huge_val]);
  CHECK_DOES_NOT_FIT(cube[amp::val(0)][huge]);
}

TEST_CASE("a size that fits may have any type that converts to an int") {
  std::vector<int> data(12);
  const std::atomic<int> counted{3};
  const extent<2> braced = {3, 4};
  CHECK(extent<2>(sizes::never_defined, sizes::enumerated) == braced);
  CHECK(extent<2>(counted, 4) == braced);
  CHECK(array_view<int, 2>(sizes::never_defined, sizes::enumerated, data).extent == braced);
  CHECK(array_view<int, 2>({3, 4}, data).extent == braced);
  CHECK(array<int, 2>(counted, short{4}).extent == braced);
  CHECK(array_view<int>(data).section(std::size_t{2}, 3U).extent[0] == 3);
}
