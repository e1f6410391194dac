// Adopting an application's OpenCL objects, lending it ours, and hand-written kernels.
#include "runtime/fixtures.hpp"
#include "runtime/shim.hpp"

namespace {

namespace opencl = amp::opencl;
using amp::array_view;
using amp::extent;
using amp::detail::runtime::opencl::buffer_handle;
using amp::detail::runtime::opencl::query;

const opencl::kernel scale_and_add(R"(
  kernel void scale_and_add(int factor, global const int* in, global int* out, long extra) {
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    out[i] += factor * in[i] + extra * get_group_id(0);
  })",
                                   "scale_and_add");

buffer_handle buffer_of(const application& owner, ints numbers, cl_mem_flags flags = 0) {
  return buffer_handle(clCreateBuffer(owner.context.get(), flags | CL_MEM_COPY_HOST_PTR, numbers.size() * sizeof(int),
                                      numbers.data(), nullptr));
}

ints read(cl_command_queue queue, cl_mem buffer, std::size_t count, std::size_t first = 0) {
  ints numbers(count);
  REQUIRE(clEnqueueReadBuffer(queue, buffer, CL_TRUE, first * sizeof(int), count * sizeof(int), numbers.data(), 0,
                              nullptr, nullptr) == CL_SUCCESS);
  return numbers;
}

void queue_fill(cl_command_queue queue, cl_mem buffer, std::size_t position, int value) {
  REQUIRE(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, position * sizeof value, sizeof value, 0, nullptr,
                              nullptr) == CL_SUCCESS);
}

TEST_CASE("an adopted buffer is the source of its views", "[opencl][driver]") {
  const memory_mode mode(GENERATE(true, false));
  const application owner;
  cl_command_queue queue = owner.queue.get();
  const buffer_handle buffer = buffer_of(owner, {1, 2, 3, 4});
  const amp::accelerator_view view = opencl::adopt_queue(queue);
  CHECK(view.accelerator == opencl_device());
  CHECK((opencl::get_queue(view) == queue && opencl::get_context(view) == owner.context.get()));
  {
    const auto data = opencl::adopt_buffer<int>(view, extent<1>(4), buffer.get());
    const traffic moved;
    add_to(data, 10, view);
    CHECK(read(queue, buffer.get(), 4) == ints{11, 12, 13, 14});
    CHECK(moved.to_device() + moved.to_host() == 0);

    data[0] = 0;
    data.synchronize();
    CHECK(read(queue, buffer.get(), 4) == ints{0, 12, 13, 14});
    queue_fill(queue, buffer.get(), 1, 50);
    data.refresh();
    CHECK(data[1] == 50);

    const auto again = opencl::adopt_buffer<const int>(view, extent<2>(2, 2), buffer.get());
    add_to(data, 1);
    CHECK(again(1, 1) == 15);
  }
  CHECK(read(queue, buffer.get(), 4) == ints{1, 51, 14, 15});
}

TEST_CASE("adopted objects are retained while in use", "[opencl][driver]") {
  const application owner;
  const buffer_handle buffer = buffer_of(owner, {1});
  const auto counts = [&] {
    return std::vector{query<cl_uint>(clGetCommandQueueInfo, owner.queue.get(), cl_uint{CL_QUEUE_REFERENCE_COUNT}),
                       query<cl_uint>(clGetMemObjectInfo, buffer.get(), cl_uint{CL_MEM_REFERENCE_COUNT}),
                       query<cl_uint>(clGetContextInfo, owner.context.get(), cl_uint{CL_CONTEXT_REFERENCE_COUNT})};
  };
  const std::vector<cl_uint> before = counts();
  {
    const auto data = opencl::adopt_buffer<int>(opencl::adopt_queue(owner.queue.get()), extent<1>(1), buffer.get());
    for (std::size_t each = 0; each < before.size(); ++each) CHECK(counts()[each] > before[each]);
  }
  CHECK(counts()[1] ==
        before[1]);  // A driver's own events may hold the other two for a while; the fault tests count ours.
}

TEST_CASE("adopting and lending give back every reference that they take", "[opencl][driver]") {
  const memory_mode mode(GENERATE(true, false));
  const application owner;
  const buffer_handle buffer = buffer_of(owner, {1, 2});
  const auto buffer_count = [&] {
    return query<cl_uint>(clGetMemObjectInfo, buffer.get(), cl_uint{CL_MEM_REFERENCE_COUNT});
  };
  const long before = shim::references();
  {
    const amp::accelerator_view view = opencl::adopt_queue(owner.queue.get());
    const auto data = opencl::adopt_buffer<int>(view, extent<1>(2), buffer.get());
    CHECK(shim::references() >= before + 3);  // The queue, its context and the buffer, and perhaps events.
    const auto again = opencl::adopt_buffer<int>(view, extent<1>(1), buffer.get());
    CHECK(buffer_count() == 2);
    const opencl::loan lent(view, data);
    CHECK((lent.buffer() == buffer.get() && buffer_count() == 3));
    CHECK((opencl::get_queue(view) == owner.queue.get() && opencl::get_context(view) == owner.context.get()));
  }
  CHECK(shim::references() == before);
  CHECK(read(owner.queue.get(), buffer.get(), 2) == ints{1, 2});
}

TEST_CASE("what cannot be adopted is refused", "[opencl][driver]") {
  const application owner, stranger, unordered(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const amp::accelerator_view view = opencl::adopt_queue(owner.queue.get());
  const auto adopt = [&](int count, const buffer_handle& buffer) {
    return opencl::adopt_buffer<int>(view, extent<1>(count), buffer.get());
  };
  CHECK_THROWS_WITH(adopt(2, buffer_of(owner, {1})), mentions("too small"));
  CHECK_THROWS_WITH(adopt(1, buffer_of(stranger, {1})), mentions("another context"));
  CHECK_THROWS_WITH(adopt(1, buffer_of(owner, {1}, CL_MEM_READ_ONLY)), mentions("const"));
  CHECK_THROWS_WITH(adopt(1, buffer_handle()), mentions("null"));
  CHECK_THROWS_AS(opencl::adopt_queue(unordered.queue.get()), amp::runtime_exception);
  CHECK_THROWS_WITH(opencl::get_queue(amp::accelerator("host").default_view), mentions("no OpenCL"));
}

TEST_CASE("a loan shows current data, and what is written to it is kept", "[opencl][driver]") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view view = opencl_device().create_view();
  ints numbers = counting(13);
  const array_view<int, 2> grid(3, 4, numbers.data() + 1);
  add_to(grid[1], 100);
  {
    const opencl::loan lent(view, grid.section(1, 1, 2, 2));
    CHECK(lent.stride(0) == 4);
    CHECK(lent.offset_bytes() == lent.offset() * sizeof(int));
    CHECK(read(opencl::get_queue(view), lent.buffer(), 2, lent.offset()) == ints{106, 107});
    queue_fill(opencl::get_queue(view), lent.buffer(), lent.offset() + lent.stride(0), -1);
    CHECK_THROWS_WITH(array_view<int>(numbers), mentions("lent"));
  }
  add_to(grid[2], 1);
  CHECK(contents(grid[2]) == ints{10, 0, 12, 13});
  CHECK(opencl::loan(view, array_view<int>(0)).buffer() == nullptr);
}

TEST_CASE("a hand-written kernel runs on arrays, views and sections", "[opencl][driver]") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view view = opencl_device().default_view;
  const amp::array<int, 2> in(2, 2, counting(4, 1).begin(), view);
  ints numbers(9);
  const array_view<int, 2> grid(3, 3, numbers), whole(2, 2);

  scale_and_add(view, whole.extent.tile<2, 1>(), 10, in, whole, std::int64_t{1000});
  CHECK(contents(whole) == ints{10, 1020, 30, 1040});
  scale_and_add(view, in.extent, 2, in, grid.section(1, 1, 2, 2), std::int64_t{0});
  CHECK(contents(grid) == ints{0, 0, 0, 0, 2, 4, 0, 6, 8});

  CHECK_THROWS_WITH(scale_and_add(view, in.extent, 2, in), mentions("takes 4 arguments"));
  CHECK_THROWS_AS(scale_and_add(view, extent<1>(0)), amp::invalid_compute_domain);
  CHECK_THROWS_AS(scale_and_add(view, extent<1>(3).tile<2>()), amp::invalid_compute_domain);
  CHECK_THROWS_AS(scale_and_add(view, extent<1>(1 << 20).tile<1 << 20>()), amp::unsupported_feature);
  CHECK_THROWS_WITH(opencl::kernel("kernel void f() { no_such_name; }", "f")(view, in.extent),
                    mentions("no_such_name"));
}

}  // namespace
