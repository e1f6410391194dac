// Making views, narrowing and reshaping them, and using them on the host.
#include <array>
#include <cstdint>
#include <span>
#include <sstream>
#include <type_traits>
#include <vector>

#include "amp/amp.hpp"
#include "support/catch.hpp"
#include "support/mdspan.hpp"
#include "support/memory_mode.hpp"

namespace {

using amp::array_view;
using amp::extent;
using amp::runtime_exception;
using ints = std::vector<int>;
using point = amp::index<2>;

static_assert(!std::is_constructible_v<array_view<const int>, int, ints>, "a temporary container would dangle");
static_assert(!std::is_constructible_v<array_view<const int>, ints>);
static_assert(!std::is_constructible_v<array_view<int>, int, const ints&>);
static_assert(!std::is_constructible_v<array_view<int>, int, std::vector<float>&>);
static_assert(!std::is_constructible_v<array_view<int>, array_view<const int>>);
static_assert(!std::is_constructible_v<array_view<int>, const amp::array<int>&>);
static_assert(!std::is_constructible_v<array_view<const int>, int>, "nothing could ever fill it");
static_assert(!std::is_constructible_v<array_view<int, 2>, int, ints&>);
static_assert(!std::is_assignable_v<decltype((std::declval<array_view<int>&>().extent)), extent<1>>);
static_assert(std::is_convertible_v<array_view<int, 2>, array_view<const int, 2>>);
static_assert(std::is_same_v<decltype(std::declval<const array_view<int>&>()[0]), int&>);
static_assert(std::is_same_v<decltype(std::declval<array_view<const int, 2>>()(0, 0)), const int&>);
static_assert(std::is_same_v<decltype(std::declval<array_view<const int, 2>>()[point()]), const amp::val<int>&>);
static_assert(std::is_same_v<decltype(std::declval<array_view<int, 3>>()[0]), array_view<int, 2>>);
static_assert(
    std::is_same_v<decltype(std::declval<array_view<const int>>().reinterpret_as<float>()), array_view<const float>>);

// The members of std::mdspan that a view uses.
struct strided_matrix {
  using reference = int&;
  static constexpr std::size_t rank() { return 2; }
  static constexpr bool is_always_strided() { return true; }
  [[nodiscard]] int* const& data_handle() const { return first; }
  [[nodiscard]] int extent(std::size_t d) const { return extents[d]; }
  [[nodiscard]] int stride(std::size_t d) const { return strides[d]; }

  int* first;
  std::array<int, 2> extents, strides;
};

TEST_CASE("a view is made from a shape and a pointer, container, C array or span") {
  ints numbers = counting(24);
  const ints& fixed = numbers;
  int plain[3] = {7, 8, 9};

  CHECK(array_view<int>(5, numbers)[4] == 4);
  CHECK(array_view<int>(5, numbers.data() + 2)[4] == 6);
  CHECK(array_view<const int, 2>(4, 6, fixed)(2, 1) == 13);
  CHECK(array_view<const int, 2>(extent<2>(4, 6), fixed.data())(3, 5) == 23);
  CHECK(array_view<int, 3>(2, 3, 4, std::span(numbers))(1, 2, 3) == 23);
  CHECK(array_view<int>(numbers).extent == extent<1>(24));
  CHECK(array_view<int>(plain).get_extent() == extent<1>(3));
  CHECK(array_view<const int>(std::span(fixed).last(2))[0] == 22);
  CHECK(array_view<int>(numbers).source_accelerator_view.accelerator ==
        amp::accelerator(amp::accelerator::cpu_accelerator));

  CHECK_THROWS_WITH((array_view<int, 2>(5, 5, numbers)), mentions("24 elements") && mentions("(5, 5)"));
  CHECK_THROWS_AS(array_view<int>(4, plain), runtime_exception);
  CHECK_THROWS_WITH(array_view<int>(-1, numbers), mentions("negative"));
  CHECK_THROWS_WITH(array_view<int>(1, static_cast<int*>(nullptr)), mentions("null"));
}

TEST_CASE("a view is made from an mdspan with contiguous rows") {
  ints numbers = counting(12);
  CHECK(contents(array_view<int, 2>(strided_matrix{&numbers[1], {3, 2}, {4, 1}})) == ints{1, 2, 5, 6, 9, 10});
  CHECK_THROWS_WITH((array_view<int, 2>(strided_matrix{numbers.data(), {3, 4}, {1, 3}})), mentions("layout_right"));
}

#ifdef __cpp_lib_mdspan
TEST_CASE("a view is made from the standard library's own mdspan") {
  using shape = std::dextents<int, 2>;
  ints numbers = counting(12);
  const array_view<int, 2> whole(std::mdspan(numbers.data(), 3, 4));
  amp::parallel_for_each(whole.extent, [=](amp::index<2> idx) { whole[idx] += 100 * idx[0]; });
  CHECK(whole(2, 1) == 209);

  const std::layout_stride::mapping two_columns(shape(3, 2), std::array{4, 1});
  CHECK(contents(array_view<int, 2>(std::mdspan(&numbers[1], two_columns))) == ints{1, 2, 105, 106, 209, 210});
  CHECK(array_view<const int, 2>(std::mdspan<const int, std::extents<int, 2, 6>>(numbers.data()))(1, 0) == 106);
  CHECK_THROWS_WITH((array_view<int, 2>(std::mdspan<int, shape, std::layout_left>(numbers.data(), 3, 4))),
                    mentions("layout_right"));
}
#endif

TEST_CASE("a view with no source starts as zeros") {
  CHECK(contents(array_view<int>(3)) == ints(3));
  CHECK(array_view<int, 2>(2, 3).extent == extent<2>(2, 3));
  CHECK(array_view<int, 3>(2, 3, 4)(1, 2, 3) == 0);
  CHECK_THROWS_AS((array_view<double, 3>(1 << 30, 1 << 30, 1 << 30)), amp::out_of_memory);
}

TEST_CASE("host subscripts reach the source") {
  ints numbers = counting(6);
  const array_view<int, 2> grid(2, 3, numbers);
  CHECK(&grid(1, 2) == &numbers[5]);
  CHECK(&grid[1][0] == &numbers[3]);
  CHECK(&grid(1)(1) == &numbers[4]);
  CHECK(&grid.at(point(0, 1)) == &numbers[1]);
  CHECK(&grid.get_ref(point(0, 2)) == &numbers[2]);
  CHECK(grid.data() == numbers.data());

  grid[point(0, 0)] = 10;
  grid(amp::val(0), 1) += 10;
  grid[amp::val(1)][2] = grid(point(1, 0));
  CHECK(numbers == ints{10, 11, 2, 3, 4, 3});
  std::ostringstream printed;
  printed << grid[point(0, 1)];
  CHECK(printed.str() == "11");

  CHECK_THROWS_WITH(grid.at(point(0, 3)), mentions("(0, 3)") && mentions("(2, 3)"));
  CHECK_THROWS_AS(grid.at(point(-1, 0)), runtime_exception);
  CHECK_THROWS_AS(grid[2], runtime_exception);
}

TEST_CASE("every form of section aliases its parent") {
  ints numbers = counting(24);
  const array_view<int, 2> grid(4, 6, numbers);
  CHECK(contents(grid.section(point(1, 2), extent<2>(2, 2))) == ints{8, 9, 14, 15});
  CHECK(contents(grid.section(point(2, 4))) == ints{16, 17, 22, 23});
  CHECK(contents(grid.section(extent<2>(2, 1))) == ints{0, 6});
  CHECK(contents(grid.section(1, 1, 3, 4).section(1, 2, 2, 1)) == ints{15, 21});
  CHECK(contents(grid[3].section(4, 2)) == ints{22, 23});
  CHECK(contents(grid.view_as(extent<3>(2, 3, 4)).section(0, 1, 2, 2, 2, 1)) == ints{6, 10, 18, 22});
  CHECK(grid.section(point(4, 6)).extent.size() == 0);
  grid.section(1, 1, 2, 2)(1, 1) = -1;
  CHECK(grid(2, 2) == -1);

  CHECK_THROWS_WITH(grid.section(3, 0, 2, 6), mentions("(2, 6)") && mentions("(3, 0)") && mentions("(4, 6)"));
  CHECK_THROWS_AS(grid.section(-1, 0, 1, 1), runtime_exception);
  CHECK_THROWS_AS(grid.section(0, 0, -1, 1), runtime_exception);
  CHECK_THROWS_AS(grid.section(point(5, 0)), runtime_exception);
  CHECK_THROWS_AS(grid[0].section(std::int64_t{1} << 32, 1), runtime_exception);
  CHECK_THROWS_WITH(grid.section(0, 0, 2, 2).data(), mentions("contiguous"));
}

TEST_CASE("view_as and reinterpret_as alias their parent") {
  std::vector<std::uint32_t> words{1, 2, 0x3f800000, 4, 5, 6};
  const array_view<std::uint32_t> line(words);
  CHECK(&line.section(1, 5).view_as(extent<2>(2, 2))(1, 1) == &words[4]);
  CHECK(line.reinterpret_as<float>()[2] == 1.0f);
  const auto bytes = line.reinterpret_as<std::uint8_t>();
  CHECK(bytes.extent[0] == 24);
  bytes[5] = 1;
  CHECK(line[1] == 258);

  CHECK_THROWS_WITH(line.view_as(extent<2>(2, 4)), mentions("more elements"));
  CHECK_THROWS_WITH(line.view_as(extent<2>(2, 3)).section(0, 0, 2, 2).view_as(extent<1>(4)), mentions("contiguous"));
  CHECK_THROWS_WITH(line.section(0, 3).reinterpret_as<double>(), mentions("divide"));
  CHECK_THROWS_WITH(bytes.section(1, 4).reinterpret_as<int>(), mentions("multiple of 4"));
}

TEST_CASE("assigning a view rebinds it") {
  ints left{1, 2}, right{3, 4, 5};
  array_view<int> a(left), b(right);
  std::swap(a, b);
  CHECK(contents(a) == ints{3, 4, 5});
  CHECK(contents(b) == ints{1, 2});
  a = a.section(1, 1);
  CHECK(contents(a) == ints{4});
}

TEST_CASE("ranks go up to 128") {
  extent<128> shape;
  shape += 1;
  shape[0] = 2, shape[64] = 3, shape[127] = 4;
  ints numbers = counting(24);
  const array_view<int, 128> wide(shape, numbers);
  amp::index<128> corner;
  corner[0] = 1, corner[64] = 1, corner[127] = 2;
  CHECK(wide.at(corner) == 18);
  CHECK(contents(wide.section(corner)) == ints{18, 19, 22, 23});
  CHECK(contents(wide[1]) == counting(12, 12));
}

}  // namespace
