// The coherence rules one at a time, with the bytes that each should move.
#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <thread>

#include "runtime/fixtures.hpp"

namespace {

using amp::array_view;
using namespace std::chrono_literals;

TEST_CASE("data moves only where it is stale", "[opencl]") {
  const memory_mode lazy(false);
  ints numbers = counting(100);
  const array_view<int> data(numbers);
  const traffic moved;
  add_to(data.section(0, 40), 1);
  CHECK(moved.to_device() == 160);
  add_to(data, 1);
  add_to(data, 1);
  CHECK(moved.to_device() == 400);
  CHECK(moved.to_host() == 0);

  data.section(10, 5)[0] = 0;
  CHECK(moved.to_host() == 20);
  add_to(data, 1);
  CHECK(moved.to_device() == 420);
  data.synchronize();
  data.synchronize();
  CHECK(moved.to_host() == 420);
  CHECK((numbers[10] == 1 && numbers[11] == 15 && numbers[99] == 102));
  add_to(data, 1);
  CHECK(moved.to_device() == 420);
}

TEST_CASE("a CPU that shares host memory copies nothing", "[opencl]") {
  const memory_mode in_place(true);
  const auto& info = amp::detail::runtime::info_of(amp::detail::queue_of(opencl_device().default_view));
  ints numbers = counting(101);
  const traffic moved;
  const array_view<int> unaligned(100, numbers.data() + 1);
  amp::array<int> owned(unaligned, opencl_device().default_view);
  add_to(unaligned, 1);
  add_to(owned, 2);
  CHECK((unaligned[0] == 2 && owned[0] == 3));
  CHECK((moved.to_device() + moved.to_host() == 0) == (info.is_cpu && info.has_unified_memory));
}

TEST_CASE("discarded and never written data does not move", "[opencl]") {
  const memory_mode lazy(false);
  ints numbers = counting(100);
  const traffic moved;
  add_to(array_view<int>(100), 1);
  CHECK(moved.to_device() == 0);
  {
    const array_view<int> data(numbers);
    data.section(20, 70).discard_data();
    add_to(data, 1);
    CHECK(moved.to_device() == 120);
    data.section(20, 70).discard_data();
  }
  CHECK(moved.to_host() == 120);
  CHECK((numbers[19] == 20 && numbers[90] == 91));
}

TEST_CASE("copies stay on the device, and an edge moves alone", "[opencl]") {
  const memory_mode lazy(false);
  const amp::accelerator_view view = opencl_device().default_view;
  amp::array<int, 2> grid(10, 10, counting(100).begin(), view), other(10, 10, view);
  const array_view<int, 2> sourceless(10, 10);
  const traffic moved;
  amp::copy(grid, other);
  amp::copy(other, sourceless);
  amp::copy(sourceless.section(0, 9, 10, 1), grid.section(0, 0, 10, 1));
  CHECK(moved.to_device() + moved.to_host() == 0);

  ints column = contents(grid.section(0, 0, 10, 1));
  amp::copy(column.begin(), grid.section(0, 5, 10, 1));
  add_to(grid.view_as(amp::extent<1>(100)), 1);
  CHECK((moved.to_host() == 40 && moved.to_device() == 40));
  CHECK(contents(grid[3]) == ints{40, 32, 33, 34, 35, 40, 37, 38, 39, 40});
}

TEST_CASE("between contexts only the stale range moves", "[opencl]") {
  const memory_mode lazy(false);
  const application elsewhere;
  const amp::accelerator_view second = amp::opencl::adopt_queue(elsewhere.queue.get());
  const array_view<int> data(100);
  add_to(data.section(0, 50), 1);
  add_to(data.section(50, 50), 2, second);
  const traffic moved;
  add_to(data.section(0, 51), 10);
  CHECK((moved.to_host() == 4 && moved.to_device() == 4));
  CHECK(contents(data.section(49, 3)) == ints{11, 12, 2});
}

TEST_CASE("a new view writes back what is pending, then takes the host's contents", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  ints numbers(6);
  const array_view<int> left(4, numbers);
  add_to(left, 1);
  const array_view<int> right(4, numbers.data() + 2);
  CHECK(numbers == ints{1, 1, 1, 1, 0, 0});
  add_to(right, 10);
  CHECK(left[3] == 11);

  right.synchronize();
  numbers[5] = 50;
  add_to(array_view<int>(numbers), 100);
  CHECK(contents(right) == ints{111, 111, 110, 150});
}

TEST_CASE("a view over an array's data() is a view of the array", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  amp::array<int> owner(4, opencl_device().default_view);
  const array_view<int> tail(2, owner.data() + 2);
  add_to(tail, 1);
  add_to(owner, 1);
  CHECK(ints(owner) == ints{1, 1, 2, 2});
}

TEST_CASE("the last view writes back, whichever it is", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  ints numbers(4);
  std::optional<array_view<const int>> last;
  {
    const array_view<int> data(numbers);
    last.emplace(data.section(0, 1));
    add_to(data, 1);
  }
  last.reset();
  CHECK(numbers == ints(4, 1));
}

TEST_CASE("refresh takes direct changes, and never loses an array's results", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  ints numbers(2);
  const array_view<int> data(numbers);
  add_to(data, 1);
  numbers[0] = 10;
  data.section(0, 1).refresh();
  add_to(data, 1);
  data.synchronize(amp::access_type_read_write);
  numbers[1] += 20;
  add_to(data, 1);
  CHECK(contents(data) == ints{12, 23});

  amp::array<int> owned(2, opencl_device().default_view);
  add_to(owned, 1);
  array_view<int>(owned).refresh();
  CHECK(ints(owned) == ints{1, 1});
}

TEST_CASE("synchronize_to moves data ahead of its kernel", "[opencl]") {
  const memory_mode lazy(false);
  ints numbers(10);
  const array_view<int> data(numbers);
  const traffic moved;
  data.section(0, 5).synchronize_to(opencl_device().default_view);
  data.synchronize_to_async(opencl_device().default_view).get();
  CHECK(moved.to_device() == 40);
  add_to(data, 1);
  CHECK(moved.to_device() == 40);
  data.synchronize_async().get();
  CHECK(numbers == ints(10, 1));
}

TEST_CASE("a launch has finished with the caller's memory when it returns", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  constexpr int size = 1 << 12;
  auto input = std::make_unique<ints>(size, 3);
  const array_view<const int> in(*input);
  const array_view<int> out(size);
  amp::parallel_for_each(opencl_device().default_view, out.extent, [=](amp::index<1> idx) { out[idx] = in[idx]; });
  input->assign(size, -1);
  input.reset();
  CHECK(contents(out) == ints(size, 3));
}

TEST_CASE("work stays queued, and holds up only what depends on it", "[opencl][driver][large]") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view held = opencl_device().create_view(amp::queuing_mode_immediate);
  const amp::accelerator_view free = opencl_device().create_view(), follower = opencl_device().create_view();
  amp::array<int> data(4, held), unrelated(4, free);
  ints out(4);

  gate closed(held);
  add_to(data, 1, held);
  add_to(data, 10, follower);
  const amp::completion_future marker = follower.create_marker(), copied = amp::copy_async(data, out.begin());
  add_to(unrelated, 5, free);
  free.flush();
  free.wait();
  CHECK(ints(unrelated) == ints(4, 5));
  CHECK(marker.wait_for(0s) == std::future_status::timeout);
  CHECK(copied.wait_for(0s) == std::future_status::timeout);

  closed.open();
  marker.get();
  copied.get();
  CHECK(out == ints(4, 11));
}

TEST_CASE("threads launch one kernel while others merge the homes under it", "[opencl][large]") {
  const memory_mode mode(GENERATE(true, false));
  constexpr int threads = 8, rounds = 20, share = 16;
  ints numbers(threads * share);
  std::vector<std::future<void>> running;
  running.reserve(threads);
  for (int each = 0; each < threads; ++each) {
    running.push_back(std::async(std::launch::async, [&numbers, each] {
      const array_view<int> own(share, numbers.data() + each * share);
      const amp::accelerator_view view = each % 2 == 0 ? opencl_device().default_view : opencl_device().create_view();
      for (int round = 0; round < rounds; ++round) {
        add_to(own, each, view);
        if (each > 0) array_view<const int>(2, numbers.data() + each * share - 1);
      }
    }));
  }
  for (auto& each : running) each.get();
  ints expected;
  for (int each = 0; each < threads; ++each) expected.insert(expected.end(), share, each * rounds);
  CHECK(numbers == expected);
}

TEST_CASE("a view can pass 2^31 bytes, but not the device's limit", "[opencl][large]") {
  const amp::accelerator_view view = opencl_device().default_view;
  const std::uint64_t limit = amp::detail::runtime::info_of(amp::detail::queue_of(view)).max_allocation_bytes;
  constexpr int row = 1 << 20;
  const int too_many_rows = static_cast<int>(limit / row) + 1;
  CHECK_THROWS_WITH((amp::array<char, 2>(too_many_rows, row, view)), mentions(std::to_string(limit)));

  // In place, the pages that nothing touches cost nothing.
  const memory_mode in_place(true);
  const array_view<std::uint8_t, 2> large(std::min(4100, too_many_rows - 1), row);
  const int last = large.extent[0] - 1;
  amp::parallel_for_each(view, amp::extent<1>(2), [=](amp::index<1> idx) { large(idx[0] * last, row - 1) = 7; });
  CHECK(contents(large.section(last, row - 2, 1, 2)) == std::vector<std::uint8_t>{0, 7});
}

}  // namespace
