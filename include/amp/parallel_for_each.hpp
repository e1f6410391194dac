// `parallel_for_each`, which runs a kernel once for each index of an extent.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>

#include "amp/accelerator.hpp"
#include "amp/extent.hpp"
#include "amp/lang/language_files.hpp"
#include "amp/launch/launch.hpp"
#include "amp/support/settings.hpp"
#include "amp/tiled_index.hpp"

namespace amp {
namespace detail {

// What a kind of extent means for its kernel.
template <class Extent>
struct domain_traits;

template <int N>
struct domain_traits<extent<N>> {
  using argument = index<N>;

  static launch::domain erased(const extent<N>& items) { return {components(items), {}}; }
  static argument make(const int* on_host) { return work_item_index<N>(ir::operation::global_index, on_host, nullptr); }
};

template <int D0, int D1, int D2>
struct domain_traits<tiled_extent<D0, D1, D2>> {
  using argument = tiled_index<D0, D1, D2>;

  static launch::domain erased(const tiled_extent<D0, D1, D2>& items) {
    return {components(items), components(argument::tile_extent)};
  }

  static argument make(const int* on_host) { return {generated{}, on_host}; }
};

}  // namespace detail

/// An `extent` or a `tiled_extent`.
template <class Extent>
concept compute_domain = requires {
  typename detail::domain_traits<Extent>::argument;
};

/// A lambda (not `mutable`) or functor that takes the `index` or `tiled_index` of an Extent.
template <class Kernel, class Extent>
concept kernel_for =
    std::is_object_v<Kernel> && std::invocable<const Kernel&, typename detail::domain_traits<Extent>::argument>;

namespace detail {

template <class Kernel, class Extent>
concept no_kernel_for = !kernel_for<Kernel, Extent>;

// One lambda that runs code chosen at run time, as that of an expression does, is many kernels. A launch of this looks
// only among those that were learned with the same `family`. That saves time; any number gives right results.
template <class Kernel>
struct family_member : Kernel {
  family_member(std::size_t number, const Kernel& kernel) : Kernel(kernel), family(number) {}

  std::size_t family;
};

template <class Kernel>
std::size_t family_of(const Kernel& /*kernel*/) {
  return 0;
}

template <class Kernel>
std::size_t family_of(const family_member<Kernel>& kernel) {
  return kernel.family;
}

template <class Extent, class Kernel>
trace::kernel_call erase_kernel(const Kernel& kernel, source_position where) {
  return {
      .run = [](const void* erased,
                const int* on_host) { (*static_cast<const Kernel*>(erased))(domain_traits<Extent>::make(on_host)); },
      .kernel = std::addressof(kernel),
      .where = where,
      .checked = get_check(),
      .kernel_bytes = sizeof(Kernel),
      .family = detail::family_of(kernel),
      .type_name = name_of_type<Kernel>(),
      .is_language_file = is_language_file<Kernel>};
}

// The most work-items that a tile launched on this view can have.
inline std::size_t vector_register_bytes_of(const accelerator_view& view) {
  return launch::vector_register_bytes(&queue_of(view));
}

inline std::size_t largest_tile_of(const accelerator_view& view) { return launch::largest_tile(&queue_of(view)); }

// Whether several work-items of this launch would run at once on a CPU's core.
template <class Extent, class Kernel>
bool is_vectorised(const accelerator_view& view, const Extent& items, const Kernel& kernel, source_position where) {
  return launch::is_vectorised(&queue_of(view), domain_traits<Extent>::erased(items),
                               erase_kernel<Extent>(kernel, where));
}

}  // namespace detail

/// Runs `kernel` for each index of `items` on the default accelerator. It may return before the kernel has finished,
/// but the program behaves as if it had not. If it throws anything but `check_error`, nothing has run.
template <compute_domain Extent, kernel_for<Extent> Kernel>
void parallel_for_each(const Extent& items, const Kernel& kernel,
                       detail::source_position where = detail::source_position::here()) {
  detail::launch::run(nullptr, detail::domain_traits<Extent>::erased(items),
                      detail::erase_kernel<Extent>(kernel, where));
}

/// The same, on the accelerator and in the queue of `view`.
template <compute_domain Extent, kernel_for<Extent> Kernel>
void parallel_for_each(const accelerator_view& view, const Extent& items, const Kernel& kernel,
                       detail::source_position where = detail::source_position::here()) {
  detail::launch::run(&detail::queue_of(view), detail::domain_traits<Extent>::erased(items),
                      detail::erase_kernel<Extent>(kernel, where));
}

// These shorten the error for a wrong call, in which a compiler quotes their lines.
template <class E, detail::no_kernel_for<E> K>
void parallel_for_each(const E&, const K&) = delete;  // Pass an extent and a non-mutable lambda on its index.

template <class E, detail::no_kernel_for<E> K>
void parallel_for_each(const accelerator_view&, const E&, const K&) = delete;  // The kernel must suit the extent.

/// The OpenCL C that the default accelerator would be given for this launch.
template <compute_domain Extent, kernel_for<Extent> Kernel>
[[nodiscard]] std::string opencl_source(const Extent& items, const Kernel& kernel,
                                        detail::source_position where = detail::source_position::here()) {
  return detail::launch::source_of(nullptr, detail::domain_traits<Extent>::erased(items),
                                   detail::erase_kernel<Extent>(kernel, where));
}

}  // namespace amp
