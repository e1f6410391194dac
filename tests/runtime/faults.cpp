// Fails each OpenCL call of a small program in turn, once or for good.
#include <array>
#include <functional>

#include "runtime/fixtures.hpp"
#include "runtime/shim.hpp"

namespace {

using amp::array_view;

// Every trial has a new context, and so builds again. A cache of its own makes that quick.
class own_cache {
 public:
  own_cache() { amp::set_cache_directory(folder_.path); }
  ~own_cache() { amp::set_cache_directory(before_); }
  own_cache(const own_cache&) = delete;
  own_cache& operator=(const own_cache&) = delete;

 private:
  std::string before_ = amp::get_cache_directory();
  scratch_folder folder_;
};

const amp::opencl::kernel add_twice(
    "kernel void add_twice(global int* sum, global const int* in) {"
    "  sum[get_global_id(0)] += 2 * in[get_global_id(0)];"
    "}",
    "add_twice");

// Steps that take an input through an array and a sourceless view into an output.
struct pipeline {
  explicit pipeline(const application& owner) {
    steps = {[&] { view = amp::opencl::adopt_queue(owner.queue.get()); },
             [&] { middle = amp::array<int>(4, view); },
             [&] { add_twice(view, in.extent, middle, in); },
             [&] { amp::copy(middle, spare); },
             [&] { add_twice(view, in.extent, out, std::as_const(middle)); },
             [&] { view.create_marker().get(); },
             [&] { out.synchronize(); }};
  }

  const ints input = counting(4, 1);
  ints output = ints(4, 100);
  const ints expected{104, 108, 112, 116};
  amp::accelerator_view view = amp::accelerator("host").default_view;
  const array_view<const int> in{input};
  const array_view<int> out{output}, spare{4};
  amp::array<int> middle{0, view};
  std::vector<std::function<void()>> steps;
};

// Calls `trial(pipeline)` with the first call failing, then the second, until one run needs no more calls than that.
template <class Trial>
void for_each_failing_call(int status, bool lasting, Trial trial) {
  const own_cache cache;
  add_twice(opencl_device().default_view, amp::extent<1>(4), array_view<int>(4), array_view<int>(4));
  opencl_device().default_view.wait();
  int calls = 0;
  for (bool failed = true; failed; ++calls) {
    CAPTURE(calls);
    const application owner;
    const long references = shim::references();
    {
      pipeline work(owner);
      shim::fail_after(calls, status, lasting);
      failed = trial(work);
    }
    CHECK(shim::references() == references);
  }
  CHECK(calls > 15);
}

TEST_CASE("a refused call throws, leaks nothing, and can be tried again", "[opencl][driver][large]") {
  const memory_mode mode(GENERATE(true, false));
  for_each_failing_call(CL_OUT_OF_HOST_MEMORY, false, [](pipeline& work) {
    for (const auto& step : work.steps) {
      try {
        step();
      } catch (const amp::out_of_memory& error) {
        CHECK(error.get_error_code() == CL_OUT_OF_HOST_MEMORY);
        step();
      }
    }
    const std::string failed = shim::heal();
    CAPTURE(failed);
    CHECK(work.output == work.expected);
    CHECK(contents(work.spare) == ints{2, 4, 6, 8});
    return !failed.empty();
  });
}

TEST_CASE("a lost device never gives stale data, and another takes over", "[opencl][driver][large]") {
  const memory_mode mode(GENERATE(true, false));
  int lost_results = 0;
  for_each_failing_call(CL_DEVICE_NOT_AVAILABLE, true, [&](pipeline& work) {
    const std::uint64_t launches = amp::stats().launches;
    bool removed = false;
    try {
      for (const auto& step : work.steps) step();
    } catch (const amp::accelerator_view_removed&) {
      removed = true;
    }
    const bool output_was_written = amp::stats().launches == launches + 2;
    try {
      const ints found = contents(work.out);
      CHECK(found == (output_was_written ? work.expected : ints(4, 100)));
    } catch (const amp::accelerator_view_removed&) {
      CHECK(output_was_written);
      ++lost_results;
    }
    const std::string failed = shim::heal();
    CAPTURE(failed);
    CHECK(removed == !failed.empty());

    amp::copy(ints(4, 0).begin(), work.out);
    add_twice(opencl_device().default_view, work.in.extent, work.out, work.in);
    CHECK(contents(work.out) == ints{2, 4, 6, 8});
    return removed;
  });
  CHECK(lost_results > 0);
}

// A view whose loss leaves the default views alone: on a sub-device if there can be one, else in a context of its own.
amp::accelerator_view expendable_view() {
  const std::array<cl_device_partition_property, 4> one_unit{CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                             CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
  const application whole;
  cl_device_id part = nullptr;
  if (clCreateSubDevices(whole.device, one_unit.data(), 1, &part, nullptr) != CL_SUCCESS) {
    return amp::opencl::adopt_queue(whole.queue.get());
  }
  const amp::accelerator sub_device = amp::opencl::adopt_queue(application(0, part).queue.get()).accelerator;
  clReleaseDevice(part);
  CHECK(sub_device != opencl_device());
  return sub_device.create_view();
}

TEST_CASE("a new view starts afresh on a device that was lost", "[opencl][driver]") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view doomed = expendable_view();
  amp::array<int> data(4, doomed);
  add_to(data, 1, doomed);
  shim::fail_after(0, CL_OUT_OF_RESOURCES, true);
  CHECK_THROWS_AS(doomed.wait(), amp::accelerator_view_removed);
  shim::heal();

  const amp::accelerator_view fresh = doomed.accelerator.create_view();
  CHECK_THROWS_WITH(add_to(data, 1, doomed), mentions("create_view"));
  CHECK_THROWS_WITH(data[0], mentions("lost"));
  CHECK_THROWS_AS(add_to(data, 1, fresh), amp::accelerator_view_removed);
  CHECK_THROWS_AS(amp::copy_async(data, array_view<int>(4)).get(), amp::accelerator_view_removed);
  amp::copy(counting(4).begin(), data);
  add_to(data, 1, fresh);
  CHECK(ints(data) == counting(4, 1));
}

}  // namespace
