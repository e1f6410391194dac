// A split launch gives what a whole one gives, moves only what each part needs, and has its parts running at once.
#include <chrono>
#include <future>
#include <thread>

#include "devices/fixtures.hpp"

using amp::array_view;
using amp::val;
using namespace std::chrono_literals;

namespace {

constexpr int grid_rows = 13, grid_columns = 37;

template <class Accelerators>
ints numbered_on(const Accelerators& accelerators, int height, int width) {
  ints numbers(static_cast<std::size_t>(height * width), -1);
  const array_view<int, 2> out(height, width, numbers);
  amp::parallel_for_each(accelerators, out.extent,
                         [=](amp::index<2> idx) { out[idx] = idx[0] * amp::as_argument(width) + idx[1]; });
  out.synchronize();
  return numbers;
}

void blur(const array_view<const int, 2>& in, const array_view<int, 2>& out) {
  amp::parallel_for_each(two_views(), out.extent, [=](amp::index<2> idx) {
    out[idx] = in(amp::max(idx[0] - 1, 0), idx[1]) + in(amp::min(idx[0] + 1, grid_rows - 1), idx[1]);
  });
}

TEST_CASE("every row runs once, with its own index, on any list", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view host = amp::accelerator("host").default_view;
  const amp::accelerator_view &first = two_views()[0], &second = two_views()[1];
  const std::vector<std::vector<amp::accelerator_view>> lists{
      {first}, {first, second}, {first, first, second}, {host, second, first, host}};
  for (const auto& list : lists) {
    for (const int height : {1, 2, grid_rows}) {
      CAPTURE(list.size(), height);
      CHECK(numbered_on(list, height, grid_columns) == counting(static_cast<std::size_t>(height * grid_columns)));
    }
  }
  const ints out = numbered_on(std::vector<amp::accelerator>{opencl_device(), host.accelerator}, 3, grid_columns);
  CHECK(out == counting(3 * grid_columns));
}

TEST_CASE("a tiled launch is split between tiles", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  const ints numbers = counting(grid_rows * grid_columns);
  const array_view<const int, 2> in(grid_rows, grid_columns, numbers);
  const auto tiles = in.extent.tile<4, 8>().pad();
  const auto results = [&](auto launch) {
    const array_view<int, 2> out(in.extent), corners(tiles[0] / 4, tiles[1] / 8);
    launch([=](amp::tiled_index<4, 8> item) {
      amp::tile_static<int[4][8]> shared;
      shared[item.local[0]][item.local[1]] = in.extent.contains(item.global) ? in[item.global] : val(0);
      item.barrier.wait();
      if (out.extent.contains(item.global)) out[item.global] = shared[3 - item.local[0]][item.local[1]];
      if (item.global == item.tile_origin) corners[item.tile] = shared[0][1] + item.tile_origin[0];
    });
    return std::pair(contents(out), contents(corners));
  };
  const amp::accelerator_view host = amp::accelerator("host").default_view;
  const auto whole = results([&](const auto& kernel) { amp::parallel_for_each(host, tiles, kernel); });
  CHECK(whole == results([&](const auto& kernel) {
          amp::parallel_for_each({two_views()[0], host, two_views()[1]}, tiles, kernel);
        }));
}

TEST_CASE("each step of a split stencil moves the halos alone", "[opencl]") {
  const memory_mode lazy(false);
  ints expected = counting(grid_rows * grid_columns), numbers = expected;
  array_view<int, 2> now(grid_rows, grid_columns, numbers), next(grid_rows, grid_columns);
  constexpr std::uint64_t row_bytes = grid_columns * sizeof(int);
  for (int step = 0; step < 4; ++step) {
    const traffic moved;
    blur(now, next);
    std::swap(now, next);
    // At first each part gets its own rows and one of the other's.
    CHECK(moved.to_device() == (step == 0 ? grid_rows + 2 : 2) * row_bytes);
    CHECK(moved.to_host() == (step == 0 ? 0 : 2) * row_bytes);

    const ints before = expected;
    const auto at = [&](int i) { return before[static_cast<std::size_t>(i)]; };
    for (int i = 0; int& each : expected) {
      each =
          at(i < grid_columns ? i : i - grid_columns) + at(i >= (grid_rows - 1) * grid_columns ? i : i + grid_columns);
      ++i;
    }
  }
  CHECK(contents(now) == expected);
}

// The first view is held up, so the second can only finish if it does not wait for the first.
TEST_CASE("disjoint rows of one view run on two devices at once", "[opencl][large]") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view &held = two_views()[0], &free = two_views()[1];
  const array_view<int> data(8);
  const array_view<const int> lower = data.section(4, 4);
  const bool by_hand = GENERATE(true, false);
  const auto add_one = [&] {
    if (!by_hand) return amp::parallel_for_each(two_views(), data.extent, [=](amp::index<1> idx) { data[idx] += 1; });
    add_to(data.section(0, 4), 1, held);
    add_to(data.section(4, 4), 1, free);
  };
  add_one();
  CHECK(contents(data) == ints(8, 1));

  gate closed(held);
  add_one();
  const amp::completion_future first_part = held.create_marker();
  CHECK(contents(lower) == ints(4, 2));
  CHECK(first_part.wait_for(0s) == std::future_status::timeout);
  closed.open();
  CHECK(contents(data) == ints(8, 2));
}

TEST_CASE("a split launch on the caller's memory starts every part before it waits", "[opencl][large]") {
  const memory_mode in_place(true);
  numbered_on(two_views(), 2, grid_columns);
  const std::uint64_t before = amp::stats().launches;
  std::future<ints> result;
  {
    const gate closed(two_views()[0]);
    result = std::async(std::launch::async, [] { return numbered_on(two_views(), 2, grid_columns); });
    for (int tries = 0; tries < 10000 && amp::stats().launches < before + 2; ++tries) std::this_thread::sleep_for(1ms);
    CHECK(amp::stats().launches == before + 2);
    CHECK(result.wait_for(0s) == std::future_status::timeout);
  }
  CHECK(result.get() == counting(2 * grid_columns));
}

TEST_CASE("with checks on, a fault in a later part names its row of the whole launch", "[opencl]") {
  const array_view<int> in(7), out(8);
  const bool was_on = amp::get_check();
  amp::set_check(true);
  const amp::accelerator host("host");
  CHECK_THROWS_WITH(amp::parallel_for_each({host, host}, out.extent, [=](amp::index<1> idx) { out[idx] = in[idx]; }),
                    mentions("(7)"));
  amp::set_check(was_on);
}

TEST_CASE("sub-devices are accelerators that run ever wider launches side by side", "[opencl][large]") {
  const amp::accelerator whole = opencl_device();
  CHECK(whole.sub_devices(1) == std::vector{whole});
  CHECK_THROWS_AS(whole.sub_devices(0), amp::runtime_exception);
  CHECK_THROWS_AS(whole.sub_devices(1 << 20), amp::unsupported_feature);
  CHECK_THROWS_WITH(amp::accelerator("host").sub_devices(2), mentions("cannot be divided"));
  const auto units =
      static_cast<int>(amp::detail::runtime::info_of(amp::detail::queue_of(two_views()[0])).compute_units);
  if (!whole.is_cpu || units < 2) return;

  const int count = std::min(units, 6);
  const std::vector<amp::accelerator> cores = whole.sub_devices(count, 1);
  REQUIRE(std::ssize(cores) == count);
  CHECK(cores[0] != cores[1]);
  CHECK(cores == whole.sub_devices(count, 1));
  CHECK(amp::accelerator(std::string(cores[1].device_path)) == cores[1]);

  // The last part has the widest grid yet, which PoCL 3.1 does not survive unless the runtime holds it back.
  for (int height = count + 1; height < 4 * count; height += count) {
    const array_view<unsigned> out(height);
    amp::parallel_for_each(cores, out.extent.tile<1>(), [=](amp::tiled_index<1> item) {
      val<unsigned> state = 1;
      for (val<int> turn = 0; turn < 1 << 22; ++turn) state = state * 5 + 1;
      out[item] = state % 4 + val<unsigned>(item.global[0]);
    });
    CHECK(contents(out).back() == static_cast<unsigned>(height));
  }
}

}  // namespace
