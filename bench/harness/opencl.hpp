// Plain OpenCL, on the device that ampcl uses by default.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "harness/workload.hpp"

namespace bench {

// A kernel of baselines/kernels.cl, bound to a workload's memory.
class opencl_kernel {
 public:
  using sizes = std::vector<std::size_t>;  // In OpenCL's order.

  opencl_kernel(const std::string& name, const workload& work);

  [[nodiscard]] std::size_t largest_group() const;
  void enqueue(const sizes& global, const sizes& group) const;
  void wait() const;
  void fetch_output() const;

 private:
  template <class Handle>
  using owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

  owned<cl_kernel> kernel_;
  std::vector<owned<cl_mem>> buffers_;
  buffer output_;
};

}  // namespace bench
