// Ways to gain confidence in a kernel: compare it with the host, and ask how its control flow was established.
#pragma once

#include <string>

#include "amp/parallel_for_each.hpp"

namespace amp {

/// What `compare_with_host` found.
struct comparison {
  std::string difference;  ///< The line, the first element that differs and both values. Empty if none does.

  /// Whether the device and the host agree.
  explicit operator bool() const { return difference.empty(); }
};

/// Runs the kernel on the `host` accelerator and then, from the same data, on that of `view`, and compares all that it
/// may write. The device's results stay. Floating-point results may differ by `tolerance * max(1, |host's value|)`.
template <compute_domain Extent, kernel_for<Extent> Kernel>
comparison compare_with_host(const accelerator_view& view, const Extent& items, const Kernel& kernel,
                             double tolerance = 0, detail::source_position where = detail::source_position::here()) {
  return {detail::launch::compare(&detail::queue_of(view), detail::domain_traits<Extent>::erased(items),
                                  detail::erase_kernel<Extent>(kernel, where), tolerance)};
}

/// The same, with the default accelerator.
template <compute_domain Extent, kernel_for<Extent> Kernel>
comparison compare_with_host(const Extent& items, const Kernel& kernel, double tolerance = 0,
                             detail::source_position where = detail::source_position::here()) {
  return amp::compare_with_host(accelerator().default_view, items, kernel, tolerance, where);
}

/// Whether this launch would be compared with the lambda along every path. If not, as in any kernel with a loop on
/// device data, it is tested along many. Nothing runs on a device.
template <compute_domain Extent, kernel_for<Extent> Kernel>
[[nodiscard]] bool is_proved(const Extent& items, const Kernel& kernel,
                             detail::source_position where = detail::source_position::here()) {
  return detail::launch::is_proved(detail::domain_traits<Extent>::erased(items),
                                   detail::erase_kernel<Extent>(kernel, where));
}

}  // namespace amp
