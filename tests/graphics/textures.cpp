// Textures and their views: formats, constructors, mipmap levels and copies.
#include <algorithm>
#include <amp/amp.hpp>
#include <array>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <list>
#include <numeric>
#include <type_traits>
#include <vector>

#include "support/catch.hpp"

using namespace amp::graphics;
using amp::extent;

namespace {

template <class Texture>
concept can_set = requires(Texture each) {
  each.set(amp::index<1>(0), 1);
};

template <class Texture>
concept can_get = requires(Texture each) {
  each[0];
};

template <class Texture>
concept assigns_to_texel = requires(Texture each) {
  each[0] = 1;
};

template <class From, class To>
concept can_copy = requires(From from, To to) {
  amp::copy(from, to);
};

static_assert(can_set<texture<int, 1>> && !can_set<const texture<int, 1>> && can_set<const texture_view<int, 1>>);
static_assert(!can_set<texture_view<const int, 1>> && !can_get<writeonly_texture_view<int, 1>>);
static_assert(can_get<texture<int, 1>> && !assigns_to_texel<texture<int, 1>>);
static_assert(can_copy<texture_view<const int, 1>, writeonly_texture_view<int, 1>>);
static_assert(!can_copy<texture<int, 1>, texture_view<const int, 1>> && !can_copy<texture<int, 1>, texture<uint, 1>>);
static_assert(!std::is_constructible_v<texture<unorm, 1>, extent<1>> && !amp::detail::texel_type<char>);
static_assert(!std::is_constructible_v<texture<unorm, 2>, int, int> &&
              !std::is_constructible_v<texture<int, 1>, int, float>);
static_assert(std::is_constructible_v<texture<unorm, 2>, int, int, unsigned, unsigned, amp::accelerator_view>);
static_assert(!std::is_constructible_v<texture_view<int, 1>, const texture<int, 1>&>);

template <class Stored, class Texture>
std::vector<Stored> stored_in(const Texture& source) {
  std::vector<Stored> all(source.data_length / sizeof(Stored));
  copy(source, all.data(), source.data_length);
  return all;
}

std::vector<int> counting(int count) {
  std::vector<int> numbers(static_cast<std::size_t>(count));
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// One texel in each narrow format, and one in the widest.
struct formats {
  texture<int_4, 1> int8{1, 8U}, int16{1, 16U};
  texture<uint_4, 1> uint8{1, 8U}, uint16{1, 16U};
  texture<float_4, 1> float16{1, 16U};
  texture<norm_4, 1> norm8{1, 8U}, norm16{1, 16U};
  texture<unorm_4, 1> unorm8{1, 8U};
  texture<double_2, 1> float64{1};
  amp::array_view<double_4> read{9};

  void write_and_read(const amp::index<1>& at) {
    using amp::val;
    const val<int_4> whole = int_4(-40000, -100, 200, 70000) + at[0];
    const val<float_4> real = float_4(-2, -0.5F, 0.25F, 1) + at[0];
    int next = 0;
    const auto round_trip = [&]<class T>(texture<T, 1>& target, const auto& value) {
      writeonly_texture_view<T, 1>(target).set(at, val<T>(value));
      read[at + next++] = val<double_4>(target[at]);
    };
    round_trip(int8, whole);
    round_trip(int16, whole);
    round_trip(uint8, whole);
    round_trip(uint16, whole);
    round_trip(float16, real * float_4(1e5F, 1, 1.0001F, std::numeric_limits<float>::infinity()));
    round_trip(norm8, real);
    round_trip(norm16, real);
    round_trip(unorm8, real);
    float64.set(at, double_2(0.1, 1e300) + at[0]);
    read[at + next].xy = float64(0);
  }

  void check() const {
    CHECK(stored_in<std::int8_t>(int8) == std::vector<std::int8_t>{-128, -100, 127, 127});
    CHECK(stored_in<std::uint16_t>(float16) == std::vector<std::uint16_t>{0xFBFF, 0xB800, 0x3400, 0x7C00});
    CHECK(stored_in<std::int8_t>(norm8) == std::vector<std::int8_t>{-127, -64, 32, 127});
    CHECK(stored_in<std::int16_t>(norm16) == std::vector<std::int16_t>{-32767, -16384, 8192, 32767});
    CHECK(stored_in<std::uint8_t>(unorm8) == std::vector<std::uint8_t>{0, 0, 64, 255});
    CHECK(read[0] == double_4(-128, -100, 127, 127));
    CHECK(read[1] == double_4(-32768, -100, 200, 32767));
    CHECK(read[2] == double_4(255, 255, 200, 255));
    CHECK(read[3] == double_4(65535, 65535, 200, 65535));
    CHECK(read[4] == double_4(-65504, -0.5, 0.25, std::numeric_limits<double>::infinity()));
    CHECK(int_4(read[5] * 127.001) == int_4(-127, -64, 32, 127));
    CHECK(int_4(read[6] * 32767.1) == int_4(-32767, -16384, 8192, 32767));
    CHECK(int_4(read[7] * 255.001) == int_4(0, 0, 64, 255));
    CHECK(read[8].xy == double_2(0.1, 1e300));
  }
};

}  // namespace

TEST_CASE("texels are clamped and rounded to their bits") {
  formats all;
  SECTION("on the host") { all.write_and_read(amp::index<1>(0)); }
  SECTION("in a kernel") {
    amp::parallel_for_each(extent<1>(1), [&all](amp::index<1> idx) { all.write_and_read(idx); });
  }
  all.check();
  const std::int8_t lowest[] = {-128, -127, 0, 127};
  CHECK(texture<norm_4, 1>(1, lowest, sizeof lowest, 8U)[0].value() == norm_4(-1, -1, 0, 1));
}

TEST_CASE("a texture is made from a shape, contents and a place") {
  const std::vector<int> numbers = counting(24);
  const amp::accelerator_view host = amp::accelerator(amp::accelerator::cpu_accelerator).default_view;
  const amp::accelerator_view device = amp::accelerator().default_view;

  const texture<int, 3> cube(2, 3, 4, numbers.begin(), numbers.end());
  CHECK((cube(1, 2, 3).value() == 23 && cube.get(amp::index<3>(1, 0, 1)).value() == 13));
  CHECK((cube.extent == extent<3>(2, 3, 4) && cube.get_data_length() == 96 && cube.bits_per_scalar_element == 32));
  CHECK((cube.row_pitch == 16 && cube.get_depth_pitch() == 48 && cube.mipmap_levels == 1));
  CHECK(cube.get_accelerator_view() == device);

  texture<int, 2> staging(2, 3, 16U, host, device);
  CHECK((staging.accelerator_view == host && staging.associated_accelerator_view == device));
  CHECK(stored_in<short>(staging) == std::vector<short>(6));
  static_cast<short*>(staging.data())[4] = -9;

  texture<int, 2> copied(staging, device);
  const texture_view<int, 2> before(copied);
  texture<int, 2> deep = copied;
  deep.set(amp::index<2>(1, 1), 5);
  CHECK((copied(1, 1).value() == -9 && copied.accelerator_view == device));
  copied = deep;
  const texture<int, 2> moved = std::move(deep);
  CHECK((copied(1, 1).value() == 5 && moved(1, 1).value() == 5 && before(1, 1).value() == -9));
  CHECK(texture<int, 2>(before)(1, 1).value() == -9);
}

TEST_CASE("a texture refuses a shape, format or level that it cannot have") {
  CHECK_THROWS_WITH((texture<int, 2>(0, 4)), mentions("each side must be from 1"));
  CHECK_THROWS_WITH((texture<int, 1>(4, 64U)), mentions("8 or 16 or 32"));
  CHECK_THROWS_WITH((texture<unorm_4, 1>(4, 0U)), mentions("must be 8 or 16."));
  CHECK_THROWS_WITH((texture<float_4, 1>(4, 8U)), mentions("16 or 32"));
  CHECK_THROWS_WITH((texture<int, 2>(extent<2>(4, 7), 32U, 4U)), mentions("at most 3"));
  CHECK_THROWS_AS((texture<int, 3>(1 << 24, 1 << 24, 1 << 24)), amp::out_of_memory);
  texture<int, 2> levels(extent<2>(4, 7), 32U, 2U);
  CHECK_THROWS_AS((texture_view<int, 2>(levels, 2)), amp::runtime_exception);
  CHECK_THROWS_AS((texture_view<const int, 2>(levels, 1, 2)), amp::runtime_exception);
  CHECK_THROWS_AS((texture_view<const int, 2>(levels, 0, 0)), amp::runtime_exception);
  CHECK_THROWS_AS(levels.get_mipmap_extent(2), amp::runtime_exception);
}

TEST_CASE("a kernel cannot make or copy a texture", "[lowering]") {
  texture<int, 1> line(1);
  int number = 0;
  CHECK_THROWS_AS(amp::parallel_for_each(line.extent, [](amp::index<1>) { texture<int, 1>(4); }), amp::kernel_error);
  CHECK_THROWS_AS(amp::parallel_for_each(line.extent, [&](amp::index<1>) { copy(line, &number, 4); }),
                  amp::kernel_error);
}

TEST_CASE("kernels write a mipmap level through its view, and read the level that they choose") {
  texture<int, 2> pyramid(extent<2>(5, 20), 16U, 0U);
  REQUIRE(pyramid.mipmap_levels == 5);
  CHECK((pyramid.get_mipmap_extent(1) == extent<2>(2, 10) && pyramid.get_mipmap_extent(3) == extent<2>(1, 2)));
  CHECK(pyramid.data_length == 2 * (100 + 20 + 5 + 2 + 1));
  for (int level = 4; level >= 0; --level) {
    const texture_view<int, 2> target(pyramid, static_cast<unsigned>(level));
    amp::parallel_for_each(
        target.extent, [=](amp::index<2> idx) { target.set(idx, 1000 * level + 100 * idx[0] + idx[1] + target[idx]); });
  }
  const texture<int, 2> copied = pyramid;
  const texture_view<const int, 2> coarse(copied, 1, 4);
  const amp::array_view<int> found(5);
  amp::parallel_for_each(found.extent, [=](amp::index<1> idx) {
    found[idx] = coarse.get(amp::index<2>(1 >> idx[0], amp::max((10 >> idx[0]) - 1, 0)), idx[0]);
  });
  CHECK(std::vector<int>(found.data(), found.data() + 5) == std::vector<int>{1109, 2004, 3001, 4000, 4000});
  CHECK(copied(4, 19).value() == 419);
  CHECK(stored_in<short>(texture_view<const int, 2>(coarse, 2, 1)) == std::vector<short>{3000, 3001});
  CHECK_THROWS_WITH(stored_in<short>(coarse), mentions("texture_view of one level"));
}

TEST_CASE("textures copy to and from bytes, iterators and each other") {
  const std::vector<int> numbers = counting(12);
  const amp::index<2> corner(1, 2);
  const extent<2> square(2, 2);
  texture<int, 2> grid(3, 4);
  texture<int, 2> other(3, 4);
  std::array<int, 4> four{};

  copy(numbers.begin(), numbers.end(), grid);
  copy(grid, corner, square, four.data(), sizeof four);
  CHECK(four == std::array{6, 7, 10, 11});

  grid.copy_to(other);
  copy_async(four.data(), sizeof four, texture_view<int, 2>(other), amp::index<2>(0, 0), square).get();
  copy(other, amp::index<2>(0, 0), other, amp::index<2>(1, 1), square);
  std::list<int> listed;
  copy_async(other, std::back_inserter(listed)).get();
  CHECK(listed == std::list{6, 7, 2, 3, 10, 6, 7, 7, 8, 10, 11, 11});

  writeonly_texture_view<int, 2> sink(grid);
  copy(listed.begin(), listed.end(), sink);
  copy(numbers.begin(), numbers.begin() + 4, grid, corner, square);
  copy_async(grid, other).wait();
  amp::copy(other, amp::index<2>(1, 1), square, four.begin());
  CHECK(four == std::array{6, 0, 10, 2});

  // Four bytes are one texel here.
  texture<uint_4, 1> packed(4, 8U);
  copy(four.begin(), four.end(), texture_view<uint_4, 1>(packed));
  CHECK(stored_in<int>(packed) == std::vector{6, 0, 10, 2});

  std::vector<uint_4> wide(4);
  CHECK_THROWS_WITH(copy(packed, wide.begin()), mentions("texels of 4 bytes"));
  CHECK_THROWS_WITH(copy(grid, four.data(), sizeof four), mentions("16 bytes is too small for the 48"));
  CHECK_THROWS_WITH(copy(nullptr, 48, grid), mentions("too small"));
  CHECK_THROWS_WITH(copy(four.begin(), four.end(), grid), mentions("range of 4"));
  CHECK_THROWS_WITH(copy(grid, corner, extent<2>(2, 3), listed.begin()), mentions("does not lie within"));
  CHECK_THROWS_WITH(copy(grid, texture<int, 2>(4, 3)), mentions("(3, 4)"));
  CHECK_THROWS_WITH(copy(grid, texture<int, 2>(3, 4, 16U)), mentions("bits_per_scalar_element"));
  CHECK_THROWS_WITH(copy(grid, texture<int, 2>(3, 4, 32U, 2U)), mentions("2 mipmap"));
  CHECK(stored_in<int>(grid) == stored_in<int>(other));
}
