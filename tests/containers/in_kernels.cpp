// Subscripts, projections, sections and reshapes inside kernels, and what may not be done there.
#include <cstdint>
#include <functional>
#include <vector>

#include "amp/amp.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/memory_mode.hpp"

namespace {

using amp::array_view;
using amp::extent;
using amp::val;
using ints = std::vector<int>;

val<int> first_and_last(const array_view<const int>& row) { return row[val(0)] * 100 + row[val(row.extent[0] - 1)]; }

TEST_CASE("a kernel subscripts, projects and sections by vals") {
  const memory_mode mode(GENERATE(true, false));
  const ints numbers = counting(24);
  const array_view<const int, 3> cube(2, 3, 4, numbers);
  const array_view<const int, 2> grid(4, 6, numbers);
  amp::array<int, 2> out(2, 12);
  amp::parallel_for_each(extent<1>(2), [=, &out](amp::index<1> idx) {
    const val<int> i = idx[0];
    const auto row = out[i];
    row[0] = grid[i][3];
    row[1] = grid[2][i];
    row(2) = cube[i][i + 1][2];
    row[3] = cube(1, i, 0) + cube(0, 0, i);
    row[4] = cube[i](2, 3);
    row[5] = grid.section(i + 1, 2, 2, 3)(1, 2);
    row[6] = grid.section(amp::index<2>(i, 2 * i), extent<2>(2, 2))[amp::index<2>(1, 1)];
    row[7] = grid.section(1, 1, 3, 4)[i].section(i, 2)[1];
    row[8] = grid[i].view_as(extent<2>(2, 3))(1, 1);
    row[9] = grid.view_as(extent<1>(24))[i + 20];
    row[10] = grid[i].reinterpret_as<std::uint8_t>()[4];
    out(i, 11) = first_and_last(grid[i + 2]);
  });
  CHECK(contents(out[0]) == ints{3, 12, 6, 12, 11, 16, 7, 8, 4, 20, 1, 1217});
  CHECK(contents(out[1]) == ints{9, 13, 22, 17, 23, 22, 15, 15, 10, 21, 7, 1823});
}

TEST_CASE("views of one home alias within a kernel") {
  const memory_mode mode(GENERATE(true, false));
  ints numbers(6);
  {
    const array_view<int> early(4, numbers.data() + 1), late(3, numbers.data() + 3);
    const auto bytes = late.reinterpret_as<std::uint8_t>();
    amp::parallel_for_each(extent<1>(1), [=](amp::index<1> idx) {
      early[idx + 2] = 5;
      bytes[idx + 1] = 1;
      late[idx + 2] = early[idx + 2] + late[idx];
    });
  }
  CHECK(numbers == ints{0, 0, 0, 261, 0, 522});
}

TEST_CASE("a kernel runs over a view of high rank") {
  constexpr int sides[] = {2, 1, 3, 1, 2};
  const array_view<int, 5> data{extent<5>(sides)};
  amp::parallel_for_each(data.extent, [=](amp::index<5> idx) { data[idx] = idx[0] * 6 + idx[2] * 2 + idx[4]; });
  CHECK(contents(data) == counting(12));
}

TEST_CASE("shapes and subscripts are separate integers at any rank") {
  ints numbers = counting(24);
  const array_view<const int, 4> in(2, 3, std::size_t{1}, 4, numbers);
  amp::array<int, 5> out(1, 2, 3, 1, 4, numbers.begin(), amp::accelerator().default_view);
  CHECK((out.extent == extent<5>(1, 2, 3, 1, 4) && array_view<int, 4>(2, 3, 1, 4).extent == in.extent));
  amp::parallel_for_each(extent<4>(2, 3, 1, 4), [=, &out](amp::index<4> idx) {
    const auto [q, z, y, x] = idx;
    out(0, q, z, y, x) += in(q, z, 0, x) + in[amp::index<4>(q, z, 0, x)];
    out[y](q, z, 0, x) -= 2 * in(q, z, y, x) - 1;
  });
  CHECK(contents(out) == counting(24, 1));
  int& last = out(0, 1, 2, 0, 3);
  CHECK(last == 24);
  const auto corner = in.section(1, 1, 0, std::size_t{2}, 1, 2, 1, 2);
  CHECK((corner.extent == extent<4>(1, 2, 1, 2) && corner(0, 1, 0, 1) == 23));
  CHECK_THROWS_WITH(extent<4>(1, 2, 3, std::int64_t{1} << 40), mentions("does not fit"));
}

TEST_CASE("an index or an extent unpacks into its components") {
  const array_view<int, 2> out(2, 3);
  amp::parallel_for_each(out.extent, [=](amp::index<2> idx) {
    auto [y, x] = idx;
    const auto [rows, columns] = out.extent;
    auto& [row, column] = idx;
    x += y * columns;  // A copy, unlike `column`.
    column = columns - 1 - column;
    out[idx] = x + rows;
  });
  CHECK(contents(out) == ints{4, 3, 2, 7, 6, 5});
  const auto [padded] = extent<1>(5).tile<4>().pad();
  CHECK(padded == 8);
}

TEST_CASE("an index that a kernel makes of plain values is known on the host") {
  const array_view<int> all(8);
  for (const int start : {4, 6}) {
    amp::parallel_for_each(extent<1>(2), [=](amp::index<1> idx) {
      amp::index<1> origin(start / 2);
      origin *= 2;
      const auto tail = all.section(origin);
      tail[idx] = (tail.extent + amp::index<1>(5))[0];
    });
  }
  CHECK(contents(all) == ints{0, 0, 0, 0, 9, 9, 7, 7});
}

TEST_CASE("a kernel lays views over tile memory, private arrays and elements") {
  const array_view<int, 2> out(8, 4);
  amp::parallel_for_each(extent<1>(8).tile<4>(), [=](amp::tiled_index<4> t) {
    const val<int> me = t.local[0];
    amp::tile_static<int[4]> shared;
    array_view<int>(4, shared)[me] = 10 * t.global[0];
    t.barrier.wait();
    val<int[6]> own = {0, 1, 2, 3, 4, 5};
    const array_view<const int, 2> square(extent<2>(2, 2), &shared[0]), grid(2, 3, own);
    const array_view<int> row(4, &out(t.global[0], 0));
    row[val(0)] = square(me % 2, me / 2);
    row[val(1)] = grid[me % 2][2] + first_and_last(grid[1]);
    row[val(2)] = grid.section(0, 1, 2, 2)(me / 2, 1);
    row.section(3, 1).view_as(extent<2>(1, 1))(val(0), 0) = grid.reinterpret_as<std::uint8_t>()[4 * me];
  });
  CHECK(contents(out[1]) == ints{20, 310, 2, 1});
  CHECK(contents(out[6]) == ints{50, 307, 5, 2});
}

TEST_CASE("a kernel may name an empty view that it never touches") {
  ints none;
  const array_view<const int> empty(none);
  const array_view<int> out(2);
  amp::parallel_for_each(out.extent,
                         [=](amp::index<1> idx) { out[idx] = empty.extent.contains(idx) ? empty[idx] : 7; });
  CHECK(contents(out) == ints{7, 7});
}

TEST_CASE("host operations are refused inside a kernel", "[lowering]") {
  ints numbers(4, 1);
  const array_view<int> data(numbers);
  const amp::accelerator_view view = amp::accelerator().default_view;
  const auto refusal = [&](const std::function<void(const amp::index<1>&)>& body) -> std::string {
    std::string message = message_of<amp::kernel_error>([&] {
      amp::parallel_for_each(data.extent, [&](amp::index<1> idx) {
        data[idx] = 2;
        body(idx);
      });
    });
    CHECK_THAT(message, mentions("in_kernels.cpp:"));
    return message;
  };
  CHECK_THAT(refusal([&](auto&) { data[0] = 1; }), mentions("plain integers"));
  CHECK_THAT(refusal([&](auto&) { data.data(); }), mentions("data()"));
  CHECK_THAT(refusal([&](auto& idx) { data.at(idx); }), mentions("at()"));
  CHECK_THAT(refusal([&](auto&) { data.synchronize(); }), mentions("synchroniz"));
  CHECK_THAT(refusal([&](auto&) { data.refresh(); }), mentions("refresh()"));
  CHECK_THAT(refusal([&](auto&) { data.discard_data(); }), mentions("discard_data()"));
  CHECK_THAT(refusal([&](auto&) { amp::copy(data, numbers.begin()); }), mentions("copy"));
  CHECK_THAT(refusal([&](auto&) { amp::array<int>(4, view); }), mentions("making an array"));
  CHECK_THAT(refusal([&](auto&) { array_view<int>(4, numbers); }), mentions("host data"));
  CHECK_THAT(refusal([&](auto&) { view.wait(); }), mentions("wait()"));
  CHECK_THAT(refusal([&](auto& idx) { data.section(idx); }), mentions("Give the extent"));
  CHECK_THAT(refusal([&](auto& idx) { return data.extent + idx; }), mentions("device data"));
  const auto origin_that_a_branch_changes = [&](auto& idx) {
    amp::index<1> origin(1);
    if (idx[0] > 2) ++origin;
    data.section(origin);
  };
  CHECK_THAT(refusal(origin_that_a_branch_changes), mentions("Give the extent"));
  const auto view_of_scalar = [](auto& idx) { array_view<const int>(1, &idx[0])[idx]; };
  CHECK_THAT(refusal(view_of_scalar), mentions("single val"));
  const auto view_beyond_array = [](auto&) {
    val<int[2]> two;
    array_view<int>(3, two);
  };
  CHECK_THAT(refusal(view_beyond_array), mentions("too small"));
  CHECK_THAT(refusal([&](auto& idx) { data.section(idx[0], 5); }), mentions("does not lie within"));
  CHECK_THAT(refusal([&](auto& idx) { data.section(idx[0], 2).template reinterpret_as<double>(); }),
             mentions("reinterpret_as first"));
  CHECK(contents(data) == ints(4, 1));
}

}  // namespace
