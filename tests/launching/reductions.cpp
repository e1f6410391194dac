// `parallel_reduce` and `parallel_reduce_into`.
#include <amp/algorithm.hpp>

#include <cstdint>
#include <limits>
#include <tuple>
#include <vector>

#include "debugging/checking.hpp"
#include "support/catch.hpp"
#include "support/memory_mode.hpp"

namespace reductions {
struct peak {
  float height;
  int place;
};
}  // namespace reductions
AMP_STRUCT(reductions::peak, height, place)

namespace {

using amp::array_view;
using amp::val;
using reductions::peak;

template <int N>
void check_each_index_runs_once(const amp::extent<N>& shape) {
  const auto size = static_cast<int>(shape.size());
  const array_view<int> flat(size);
  const array_view<int, N> visits = flat.view_as(shape);
  const auto total = amp::parallel_reduce(shape, std::int64_t{5}, [=](amp::index<N> i) {
    ++visits[i];
    return &visits[i] - &flat[val(0)];
  });
  CHECK(total == 5 + std::int64_t{size} * (size - 1) / 2);
  CHECK(contents(flat) == std::vector<int>(size, 1));
}

TEST_CASE("parallel_reduce runs its kernel once for each index, and counts init once") {
  for (const int size : {1, 2, 15, 16, 17, 255, 257, 4099, 70'001}) check_each_index_runs_once(amp::extent<1>(size));
  for (const auto& [rows, columns] : {std::pair{1, 1}, {700, 3}, {3, 700}, {33, 17}})
    check_each_index_runs_once(amp::extent<2>(rows, columns));
  check_each_index_runs_once(amp::extent<3>(5, 7, 19));
}

TEST_CASE("an empty extent gives init, and a negative one is refused") {
  const auto one = [](amp::index<2>) { return val(1); };
  CHECK(amp::parallel_reduce(amp::extent<2>(3, 0), 9, one) == 9);
  CHECK_THROWS_AS(amp::parallel_reduce(amp::extent<2>(-1, -1), 9, one), amp::invalid_compute_domain);
  CHECK_THROWS_WITH(amp::parallel_reduce(amp::extent<3>(1 << 22, 1 << 21, 1 << 21), 9, [](amp::index<3>) { return 1; }),
                    mentions("too many"));
  const array_view<int> result(2);
  amp::parallel_reduce_into(result.section(1, 1), amp::extent<2>(0, 3), 9, one);
  CHECK(contents(result) == std::vector<int>{0, 9});
  CHECK_THROWS_WITH(amp::parallel_reduce_into(result, amp::extent<2>(1, 3), 9, one), mentions("one element"));
}

TEST_CASE("parallel_reduce takes an operation with no identity, on structs, vectors and tuples") {
  const amp::extent<1> items(1000);
  const auto height = [](amp::index<1> i) { return val<float>(-1 - (i[0] - 613) * (i[0] - 613)); };
  const peak found = amp::parallel_reduce(
      items, peak{-1e9F, -1}, [=](amp::index<1> i) { return val<peak>(height(i), i[0]); },
      [](const val<peak>& a, const val<peak>& b) { return amp::select(a.height > b.height, a, b); });
  CHECK((found.place == 613 && found.height == -1));

  using amp::graphics::int_2;
  CHECK(amp::parallel_reduce(items, int_2(1, 2), [](amp::index<1> i) { return val<int_2>(1, i[0]); }) ==
        int_2(1001, 499'502));

  const auto parts = [=](amp::index<1> i) { return std::tuple(val<std::uint8_t>(i[0] == 7), i[0] * 0.5, height(i)); };
  const std::tuple<std::uint8_t, double, float> none{0, 0, -1e9F};
  const auto sums = amp::parallel_reduce(items, none, parts);
  CHECK((std::get<0>(sums) == 1 && std::get<1>(sums) == 249'750));
  const auto mixed = amp::parallel_reduce(items, none, parts, [](const auto& a, const auto& b) {
    return std::tuple(std::get<0>(a) | std::get<0>(b), std::get<1>(a) + std::get<1>(b),
                      amp::max(std::get<2>(a), std::get<2>(b)));
  });
  CHECK(mixed == std::tuple<std::uint8_t, double, float>(1, 249'750, -1));
}

TEST_CASE("halves are summed without stalling") {
  const auto one = [](amp::index<1>) { return val<amp::half>(amp::half(1)); };
  CHECK(amp::parallel_reduce(amp::extent<1>(60'000), amp::half(0), one) == 60'000.0F);
}

TEST_CASE("a sum has the same bits whether its work-items run side by side or in order") {
  using namespace amp::detail::algorithms;
  const fold_plan<2> plan(amp::extent<2>(9, 301), true, 700, 256);
  const array_view<float> side_by_side(plan.tiles()), in_order(plan.tiles());
  const auto term = [](amp::index<2> i) { return 1.0F / val<float>(1 + i[0] * 1000 + i[1]); };
  const std::plus<> add;
  const amp::tiled_extent<16> tiles(side_by_side.extent * 16);
  amp::parallel_for_each(tiles, tile_reduction<16, false>(plan, side_by_side, add, term));
  amp::parallel_for_each(tiles, tile_reduction<16, true>(plan, in_order, add, term));
  CHECK(side_by_side[0] > 6);
  CHECK(contents(side_by_side) == contents(in_order));
}

TEST_CASE("parallel_reduce_into leaves the same bits on the device, for the next kernel to read") {
  const std::vector<int> starts = counting(3001), links = counting(3000);
  const array_view<const int> start(starts), link(links);
  const auto row_sum = [=](amp::index<1> i) {
    val<float> sum = 0;
    for (val<int> e = start[i], end = start[i + 1]; e < end; ++e) sum += 1.0F / val<float>(1 + link[link[e]]);
    return sum;
  };
  const float expected = amp::parallel_reduce(link.extent, 0.25F, row_sum);
  CHECK(expected == Approx(8.83375));
  amp::array<float> scalars(2);
  amp::parallel_reduce_into(scalars.section(0, 1), link.extent, 0.25F, row_sum);
  amp::parallel_reduce_into(scalars.section(1, 1), amp::extent<1>(4), 0.0F,
                            [&](amp::index<1>) -> val<float> { return scalars[val(0)]; });
  CHECK(contents(scalars) == std::vector<float>{expected, 4 * expected});
}

TEST_CASE("a fault in a reduction's kernel names its line") {
  const checking on;
  const array_view<int> data(10);
  const auto past_the_end = [=](amp::index<1> i) -> val<int> { return data[i + 1]; };
  CHECK_THAT(message_of<amp::check_error>([&] { amp::parallel_reduce(data.extent, 0, past_the_end); }),
             mentions(line(-1)));
}

TEST_CASE("a reduction's kernel has no tile memory", "[lowering]") {
  const auto shares = [](amp::index<1> i) -> val<int> {
    amp::tile_static<int[2]> shared;
    return shared[0] = i[0];
  };
  CHECK_THROWS_WITH(amp::parallel_reduce(amp::extent<1>(64), 0, shares), mentions(line(-3)) && mentions("no tiles"));
}

TEST_CASE("scratch memory is used again, and a call is not disturbed by what the last one left there") {
  using amp::detail::algorithms::scratch;
  const amp::accelerator_view view = amp::accelerator().default_view;
  const auto first_byte = [&] { return window_of(scratch<int>(view, amp::extent<1>(100'000))).first; };
  CHECK(first_byte() == first_byte());
  const array_view<int> held = scratch<int>(view, amp::extent<1>(100'000));
  CHECK(first_byte() != window_of(held).first);
  for (const int size : {50'000, 3, 40'000}) {
    amp::array<int> data(size);
    amp::fill(data, 2);
    CHECK(amp::reduce(data, 0) == 2 * size);
  }
}

}  // namespace
