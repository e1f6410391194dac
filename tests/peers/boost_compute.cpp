// Boost.Compute and ampcl take turns on one buffer, whichever of them made it.
#include <amp/interop.hpp>

#include <boost/compute/algorithm/reverse.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include "runtime/fixtures.hpp"

namespace {

namespace compute = boost::compute;

void reverse_ints(const compute::buffer& buffer, std::size_t first, std::size_t count, compute::command_queue& queue) {
  const auto begin = compute::make_buffer_iterator<int>(buffer, first);
  compute::reverse(begin, begin + static_cast<std::ptrdiff_t>(count), queue);
}

}  // namespace

TEST_CASE("ampcl works on Boost.Compute's buffer and queue", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  const compute::device device(amp::opencl::get_device(opencl_device().default_view));
  const compute::context context(device);
  compute::command_queue queue(context, device);
  ints numbers{1, 2, 3, 4};
  const compute::buffer buffer(context, 4 * sizeof(int), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, numbers.data());

  const amp::accelerator_view view = amp::opencl::adopt_queue(queue.get());
  const auto data = amp::opencl::adopt_buffer<int>(view, amp::extent<1>(4), buffer.get());
  const traffic moved;
  add_to(data.section(0, 2), 10, view);
  reverse_ints(buffer, 0, 4, queue);
  data.refresh();
  add_to(data.section(0, 1), 100, view);
  queue.enqueue_read_buffer(buffer, 0, buffer.size(), numbers.data());
  CHECK(numbers == ints{104, 3, 12, 11});
  CHECK(moved.to_device() + moved.to_host() == 0);
}

TEST_CASE("Boost.Compute works on ampcl's buffer and queue", "[opencl]") {
  const memory_mode mode(GENERATE(true, false));
  const amp::accelerator_view view = opencl_device().default_view;
  compute::command_queue queue(amp::opencl::get_queue(view));
  ints numbers = counting(6);
  const amp::array_view<int> data(numbers);
  add_to(data, 10, view);
  {
    const amp::opencl::loan lent(view, data.section(1, 4));
    reverse_ints(compute::buffer(lent.buffer()), lent.offset(), 4, queue);
  }
  add_to(data.section(0, 2), 100, view);
  data.synchronize();
  CHECK(numbers == ints{110, 114, 13, 12, 11, 15});
}
