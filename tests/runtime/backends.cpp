// Coherence and launches on a back end that is not OpenCL, alone and beside OpenCL.
#include "amp/runtime/opencl/timestamps.hpp"
#include "runtime/fake_backend.hpp"
#include "runtime/fixtures.hpp"

namespace {

using amp::array_view;

amp::accelerator_view fake_view(const std::string& path = "fake:own-memory") {
  fake::runtime::device& device = *amp::detail::immortal<fake::backend>().find_device(path);
  return amp::detail::view_of(fake::runtime::create_queue(device, false), amp::queuing_mode_automatic);
}

std::size_t commands_run_on(const amp::accelerator_view& view) {
  return static_cast<fake::stream&>(*amp::detail::queue_of(view).connection()).commands_run();
}

// The fake goes by the name, and OpenCL by the source.
void add_multiple(const amp::accelerator_view& view, int factor, const array_view<int>& sum,
                  const array_view<const int>& in, const std::string& name = "add_multiple") {
  const amp::opencl::kernel code(
      "kernel void add_multiple(int factor, global int* sum, global const int* in) {"
      "  sum[get_global_id(0)] += factor * in[get_global_id(0)];"
      "}",
      name);
  code(view, sum.extent, factor, sum, in);
}

TEST_CASE("another back end builds once, launches without waiting, and moves only stale bytes") {
  const amp::accelerator_view view = fake_view();
  const ints input = counting(4, 1);
  const array_view<const int> in(input);
  const array_view<int> sum(4);
  const traffic moved;
  add_multiple(view, 2, sum, in);
  const amp::statistics after_first = amp::stats();
  add_multiple(view, 1, sum, in);
  CHECK(amp::stats().programs_built == after_first.programs_built);
  CHECK(amp::stats().launches == after_first.launches + 1);
  CHECK(commands_run_on(view) == 0);

  CHECK(contents(sum) == ints{3, 6, 9, 12});
  CHECK(commands_run_on(view) == 2);
  CHECK(moved.to_device() == 16);
  CHECK(moved.to_host() == 16);
}

TEST_CASE("a back end that works in place moves nothing, and is done with the caller's memory on return") {
  const memory_mode mode(true);
  const amp::accelerator_view view = fake_view("fake:in-place");
  const ints input = counting(4, 1);
  ints output(4, 100);
  const array_view<int> sum(output);
  const array_view<const int> in(input);
  const traffic moved;
  add_multiple(view, 2, sum, in);
  CHECK(output == ints{102, 104, 106, 108});
  CHECK(moved.to_device() + moved.to_host() == 0);
}

TEST_CASE("another back end is told which commands on other queues a launch must follow") {
  const amp::accelerator_view first = fake_view(), second = fake_view(), unrelated = fake_view();
  const ints input = counting(4, 1);
  const array_view<const int> in(input);
  const array_view<int> middle(4), last(4), other(4);
  add_multiple(first, 2, middle, in);
  add_multiple(unrelated, 1, other, in);
  add_multiple(second, 3, last, middle);
  CHECK(commands_run_on(first) == 0);
  CHECK(contents(last) == ints{6, 12, 18, 24});
  CHECK(commands_run_on(unrelated) == 0);
}

TEST_CASE("another back end copies sections within its own memory") {
  const amp::accelerator_view view = fake_view();
  const ints input = counting(9);
  const amp::array<int, 2> from(3, 3, input.begin(), view);
  amp::array<int, 2> to(2, 2, view);
  const array_view<int, 2> sourceless(2, 2);
  const traffic moved;
  amp::copy(from.section(1, 1, 2, 2), to);
  amp::copy(from.section(0, 0, 2, 2), sourceless);
  CHECK(moved.to_device() + moved.to_host() == 0);
  CHECK(contents(to) == ints{4, 5, 7, 8});
  CHECK(contents(sourceless) == ints{0, 1, 3, 4});
}

TEST_CASE("a queue of another back end finishes its work and frees its stream when it ends") {
  std::weak_ptr<fake::runtime::stream> stream;
  {
    const array_view<int> sum(4), in(4);  // They keep their last command, and so its stream.
    {
      const amp::accelerator_view view = fake_view();
      add_multiple(view, 1, sum, in);
      stream = amp::detail::queue_of(view).connection();
    }
    CHECK(stream.lock()->finished == 1);
  }
  CHECK(stream.expired());
}

TEST_CASE("a failure on another back end loses its data, and a new view starts afresh") {
  const amp::accelerator_view doomed = fake_view();
  const ints input = counting(4, 1);
  const array_view<const int> in(input);
  const array_view<int> sum(4);
  add_multiple(doomed, 1, sum, in, "fault");
  CHECK_THROWS_WITH(sum[0], mentions("lost") && mentions(std::to_string(fake::fault_code)));
  CHECK_THROWS_AS(add_multiple(doomed, 1, sum, in), amp::accelerator_view_removed);

  amp::copy(ints(4, 10).begin(), sum);
  add_multiple(fake_view(), 1, sum, in);
  CHECK(contents(sum) == ints{11, 12, 13, 14});
}

TEST_CASE("another back end is given a lambda as OpenCL C, and has no OpenCL objects to lend") {
  const amp::accelerator_view view = fake_view();
  const array_view<int> data(4);
  CHECK_THROWS_WITH(add_to(data, 1, view), mentions("no compiler") && mentions("get_global_id"));
  CHECK_THROWS_WITH(amp::opencl::get_queue(view), mentions("has no OpenCL behind it"));
  CHECK_THROWS_WITH(amp::opencl::loan(view, data), mentions("has no OpenCL behind it"));
  CHECK_THROWS_AS(view.accelerator.sub_devices(2), amp::unsupported_feature);
}

TEST_CASE("devices of different back ends take turns on one view", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  const std::vector views{fake_view(), fake_view("fake:in-place"), opencl_device().default_view};
  const ints input = counting(4, 1);
  const array_view<const int> in(input);
  const array_view<int> sum(4);
  for (const amp::accelerator_view& first : views) {
    for (const amp::accelerator_view& second : views) {
      add_multiple(first, 1, sum, in);
      add_multiple(second, 10, sum, in);
    }
  }
  CHECK(contents(sum) == ints{99, 198, 297, 396});
}

TEST_CASE("timestamps in the ticks of Apple silicon become nanoseconds") {
  const fake::runtime::opencl::tick_length apple_silicon{125, 3}, standard;
  constexpr cl_ulong late = cl_ulong{1} << 62U;  // Scaling this itself would overflow.
  CHECK(apple_silicon.nanoseconds_between(late, late + 24'000'000) == 1'000'000'000);
  CHECK(standard.nanoseconds_between(late, late + 7) == 7);
}

}  // namespace
