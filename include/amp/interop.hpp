// Works beside other OpenCL code: adopts its queues and buffers, lends it ours, and runs hand-written kernels on views.
#pragma once

#include "amp/support/header_begin.inc"

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include "amp/amp.hpp"
#include "amp/containers/kernel_arguments.hpp"
#include "amp/runtime/opencl/interop.hpp"

namespace amp::opencl {

/// A view that runs its work on an application's in-order queue. The queue and its context are retained until the last
/// view of it, and the last data used on it, have gone.
[[nodiscard]] inline accelerator_view adopt_queue(cl_command_queue queue) {
  return detail::view_of(detail::runtime::opencl::adopt_queue(queue), queuing_mode_automatic);
}

/// The objects behind a view, which stay its own: retain one to keep it longer. The host accelerator has none, and
/// throws.
[[nodiscard]] inline cl_device_id get_device(const accelerator_view& view) {
  return detail::runtime::opencl::handles_of(detail::shared_queue_of(view)).device;
}
[[nodiscard]] inline cl_context get_context(const accelerator_view& view) {
  return detail::runtime::opencl::handles_of(detail::shared_queue_of(view)).context;
}

/// From this call on, every view of a direct accelerator runs its kernels through the driver, in line with yours.
[[nodiscard]] inline cl_command_queue get_queue(const accelerator_view& view) {
  return detail::runtime::opencl::share_in_order(detail::shared_queue_of(view));
}

/// A view whose source is an application's buffer, which it retains. As with host memory, `synchronize` and the last
/// view's destruction update the buffer, and `refresh` says that commands on the queue of `view` have changed it.
template <element_type T, int N>
[[nodiscard]] array_view<T, N> adopt_buffer(const accelerator_view& view, const extent<N>& shape, cl_mem buffer) {
  detail::refuse_in_kernel("adopt_buffer");
  const std::size_t bytes = detail::dense_bytes(detail::components(shape), sizeof(T));
  auto source =
      detail::runtime::opencl::adopt_buffer(detail::shared_queue_of(view), buffer, bytes, detail::intent_for<T>);
  return {detail::window<N>::dense(std::move(source), sizeof(T), shape), view};
}

/// Lends the elements of an array or view to commands that the application queues on `get_queue(view)` while this
/// exists, with no copy. They may write unless the elements are const. Use the data in no other way meanwhile.
template <int N>
class loan {
 public:
  template <detail::any_container Container>
  loan(const accelerator_view& view, Container&& data)
      : lent_(lend(view, window_of(data), detail::writable_container<Container&>)), window_(window_of(data)) {}

  /// Null if there are no elements.
  [[nodiscard]] cl_mem buffer() const { return lent_.buffer(); }

  /// Where the first element lies in the buffer.
  [[nodiscard]] std::size_t offset_bytes() const { return lent_.offset(); }

  /// The same in elements. Throws `runtime_exception` in the rare case that it is not a whole number of them.
  [[nodiscard]] std::size_t offset() const {
    if (offset_bytes() % window_.element_bytes != 0) {
      throw runtime_exception("the lent data starts within an element of its buffer: use offset_bytes().");
    }
    return offset_bytes() / window_.element_bytes;
  }

  /// The elements from one subscript of a dimension to the next. That of the last dimension is 1.
  [[nodiscard]] std::size_t stride(int dimension) const { return static_cast<std::size_t>(window_.stride(dimension)); }

 private:
  static detail::runtime::opencl::lent_range lend(const accelerator_view& view, const detail::window<N>& data,
                                                  bool writes) {
    using detail::runtime::intent;
    detail::refuse_in_kernel("a loan");
    return {detail::shared_queue_of(view), data.source, data.region().span(), writes ? intent::write : intent::read};
  }

  detail::runtime::opencl::lent_range lent_;
  detail::window<N> window_;
};

template <class Container>
loan(const accelerator_view&, Container&&) -> loan<std::remove_cvref_t<Container>::rank>;

/// A kernel function written in OpenCL C. It is built for each device when first launched there.
class kernel {
 public:
  kernel(std::string source, std::string name) : source_(std::move(source)), name_(std::move(name)) {}

  /// Launches as `parallel_for_each` does, with the extent's last dimension as OpenCL's dimension 0, and a tile as the
  /// work-group. A scalar must have its parameter's very type. An array or view becomes a `global` pointer to its
  /// densely packed elements, which the kernel may write unless they are const; a section that has gaps, or does not
  /// start its data, is passed as a copy.
  template <compute_domain Extent, class... Arguments>
  requires(Extent::rank <= 3 && (detail::kernel_argument<Arguments> && ...)) void operator()(
      const accelerator_view& view, const Extent& items, Arguments&&... arguments) const {
    detail::refuse_in_kernel("launching an OpenCL C kernel");
    const detail::launch::domain domain = detail::domain_traits<Extent>::erased(items);
    detail::kernel_arguments given(detail::runtime::opencl::queue_for_source(detail::shared_queue_of(view)), source_,
                                   name_, domain.extent, domain.tile);
    (given.add(arguments), ...);
    given.launch();
  }

 private:
  std::string source_, name_;
};

}  // namespace amp::opencl

#include "amp/support/header_end.inc"
