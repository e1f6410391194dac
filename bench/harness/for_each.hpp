// The launch that the benchmark's kernels use, so that one source serves several contenders.
#pragma once

#include <amp/amp.hpp>

#include <string>

namespace bench {

struct launch_mode {
  bool is_relaxed = false;
  std::string* gpu_source = nullptr;  // If set, nothing runs, and this receives the OpenCL C that a GPU would get.
};

inline launch_mode mode;

std::string source_for_gpu(const amp::detail::launch::domain& items, const amp::detail::trace::kernel_call& call);

template <class Extent, class Kernel>
void for_each(const Extent& items, const Kernel& kernel,
              amp::detail::source_position where = amp::detail::source_position::here()) {
  const auto launch = [&](const auto& chosen) {
    if (mode.gpu_source == nullptr) return amp::parallel_for_each(items, chosen, where);
    *mode.gpu_source = source_for_gpu(amp::detail::domain_traits<Extent>::erased(items),
                                      amp::detail::erase_kernel<Extent>(chosen, where));
  };
  mode.is_relaxed ? launch(amp::relaxed(kernel)) : launch(kernel);
}

}  // namespace bench
