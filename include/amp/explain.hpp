// `explain`: why a kernel is as fast as it is.
#pragma once

#include <string>

#include "amp/launch/explain.hpp"
#include "amp/parallel_for_each.hpp"
#include "amp/support/no_adl.hpp"

namespace amp::detail::no_adl {

/// A few lines for people to read, about this launch on the default accelerator: whether it is vectorised, how it
/// reaches memory, what becomes of its loops, and what it costs the host, each with a remedy. Nothing runs on a device.
template <compute_domain Extent, kernel_for<Extent> Kernel>
[[nodiscard]] std::string explain(const Extent& items, const Kernel& kernel,
                                  detail::source_position where = detail::source_position::here()) {
  return detail::launch::explain(detail::domain_traits<Extent>::erased(items),
                                 detail::erase_kernel<Extent>(kernel, where));
}

}  // namespace amp::detail::no_adl
