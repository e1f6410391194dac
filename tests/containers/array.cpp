// Making, copying and moving arrays.
#include <iterator>
#include <list>
#include <sstream>
#include <type_traits>
#include <vector>

#include "amp/amp.hpp"
#include "support/catch.hpp"
#include "support/memory_mode.hpp"

namespace {

using amp::array;
using amp::extent;
using ints = std::vector<int>;

static_assert(std::is_nothrow_move_constructible_v<array<int>>);
static_assert(!std::is_convertible_v<int, array<int>>);
static_assert(!std::is_constructible_v<array<int>, int, int>);
static_assert(!std::is_constructible_v<array<int, 2>, int>);
static_assert(!std::is_constructible_v<array<int>, int, ints>);
static_assert(std::is_same_v<decltype(std::declval<array<int>&>()[0]), int&>);
static_assert(std::is_same_v<decltype(std::declval<const array<int>&>()[0]), const int&>);
static_assert(std::is_same_v<decltype(std::declval<const array<int>&>().section(0, 1)), amp::array_view<const int>>);

template <int N, class... Shape>
void check_every_source(const amp::accelerator_view& expected, const std::tuple<Shape...>& shape,
                        const auto&... place) {
  const ints numbers = counting(6, 1);
  const auto make = [&](const auto&... source) {
    const auto made = std::make_from_tuple<array<int, N>>(std::tuple_cat(shape, std::tuple(source..., place...)));
    CHECK(made.accelerator_view == expected);
    return ints(made);
  };
  CHECK(make() == ints(6));
  CHECK(make(numbers.data()) == numbers);
  CHECK(make(numbers.data(), numbers.data() + 6) == numbers);
}

TEST_CASE("an array is made from any shape, source and place") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view usual = amp::accelerator().default_view, other = amp::accelerator().create_view();
  const amp::accelerator_view host = amp::accelerator(amp::accelerator::cpu_accelerator).default_view;
  check_every_source<1>(usual, std::tuple(6));
  check_every_source<2>(other, std::tuple(2, 3), other);
  check_every_source<3>(other, std::tuple(1, 2, 3), other, amp::access_type_read);
  check_every_source<2>(host, std::tuple(extent<2>(3, 2)), host, other);

  ints numbers = counting(6);
  const amp::array_view<int, 2> grid(2, 3, numbers);
  CHECK(contents(array<int, 2>(grid)) == numbers);
  CHECK(contents(array<int, 2>(grid.section(0, 1, 2, 1), other)) == ints{1, 4});
  CHECK(array<int, 2>(grid, other, amp::access_type_write).cpu_access_type == amp::access_type_write);
  CHECK(array<int>(1).get_cpu_access_type() == usual.accelerator.default_cpu_access_type);
  CHECK(array<int>(1, other).get_associated_accelerator_view() == other);

  CHECK_THROWS_WITH(array<int>(5, numbers.begin(), numbers.end()), mentions("6 elements") && mentions("(5)"));
  CHECK_THROWS_AS(array<int>(-1), amp::runtime_exception);
  CHECK_THROWS_AS((array<char, 2>(1 << 30, 1 << 30)), amp::out_of_memory);
}

TEST_CASE("a staging array keeps its address across copies") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view device = amp::accelerator().default_view;
  array<int> staging(2, amp::accelerator(amp::accelerator::cpu_accelerator).default_view, device), target(2, device);
  CHECK(staging.associated_accelerator_view == device);
  int* const host = staging.data();
  for (const int round : {1, 2}) {
    host[1] = round;
    staging.copy_to(target);
    CHECK(contents(target) == ints{0, round});
  }
}

TEST_CASE("copying an array is deep, and moving one takes its storage") {
  const memory_mode mode(GENERATE(true, false));
  array<int> first(3, counting(3).begin()), second = first;
  second[0] = 9;
  CHECK(ints(first) == ints{0, 1, 2});

  const amp::array_view<int> view = second;
  array<int> moved = std::move(second);
  view[1] = 8;
  CHECK(ints(moved) == ints{9, 8, 2});
  CHECK(ints(second).empty());  // NOLINT(bugprone-use-after-move)

  second = first;
  first = array<int>(1);
  CHECK(ints(second) == ints{0, 1, 2});
  CHECK(first.extent[0] == 1);
  second = view;
  CHECK(ints(second) == ints{9, 8, 2});
  CHECK_THROWS_AS(first = view, amp::runtime_exception);
}

TEST_CASE("views keep an array's storage alive") {
  const amp::accelerator_view place = amp::accelerator().create_view();
  const auto row = [&] {
    array<int, 2> owner(2, 3, counting(6).begin(), place);
    return owner[1];
  }();
  CHECK(contents(row) == ints{3, 4, 5});
  CHECK(row.get_source_accelerator_view() == place);
}

TEST_CASE("an array has the sections and reshapes of a view") {
  array<int, 2> grid(2, 4, counting(8).begin());
  CHECK(contents(grid.section(0, 1, 2, 2)) == ints{1, 2, 5, 6});
  CHECK(contents(std::as_const(grid).section(amp::index<2>(1, 2))) == ints{6, 7});
  CHECK(grid.view_as(extent<1>(8))[5] == 5);
  CHECK(grid.reinterpret_as<short>().extent[0] == 16);
  CHECK(grid.data()[7] == grid[1][3]);
}

}  // namespace
