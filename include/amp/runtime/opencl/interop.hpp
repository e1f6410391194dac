// What <amp/interop.hpp> needs from the runtime: OpenCL objects taken in, and handed out.
#pragma once

#include <cstddef>
#include <memory>

#include "amp/runtime/memory/region.hpp"
#include "amp/runtime/memory/source.hpp"
#include "amp/runtime/opencl/api.hpp"
#include "amp/support/config.hpp"

namespace amp::detail::runtime::opencl {

// The queue itself or, if its device is direct, its twin. Throws if that is not an OpenCL driver's.
AMP_DETAIL_API std::shared_ptr<queue> driver_queue_of(const std::shared_ptr<queue>& target);

// The queue that runs hand-written kernels for `target`, which a direct device leaves to its twin.
AMP_DETAIL_API std::shared_ptr<queue> queue_for_source(const std::shared_ptr<queue>& target);

AMP_DETAIL_API std::shared_ptr<queue> adopt_queue(cl_command_queue native);

// The whole of a buffer, which must have at least `bytes` and allow `wanted`.
AMP_DETAIL_API std::shared_ptr<source> adopt_buffer(const std::shared_ptr<queue>& on, cl_mem buffer, std::size_t bytes,
                                                    intent wanted);

struct native_queue {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
};

// The OpenCL objects behind a queue.
AMP_DETAIL_API native_queue handles_of(const std::shared_ptr<queue>& target);

// The same, for an application that may add commands to the queue from now on.
AMP_DETAIL_API native_queue share(const std::shared_ptr<queue>& target);

// The same, for commands that must keep their order with all of the queue's work, and not only with that on lent data.
AMP_DETAIL_API cl_command_queue share_in_order(const std::shared_ptr<queue>& target);

// Part of a source, in a buffer that the application's commands on one queue may use until this is destroyed.
class lent_range {
 public:
  AMP_DETAIL_API lent_range(const std::shared_ptr<queue>& on, std::shared_ptr<source> of, byte_range range,
                            intent wanted);
  AMP_DETAIL_API ~lent_range();
  lent_range(const lent_range&) = delete;
  lent_range& operator=(const lent_range&) = delete;

  [[nodiscard]] cl_mem buffer() const { return buffer_.get(); }
  [[nodiscard]] std::size_t offset() const { return in_home_.begin; }

 private:
  AMP_DETAIL_API void take_back();

  std::shared_ptr<queue> on_;
  std::shared_ptr<source> of_;
  bool writes_;
  byte_range in_home_;
  buffer_handle buffer_;
};

}  // namespace amp::detail::runtime::opencl

#ifndef AMP_COMPILED
#include "amp/runtime/opencl/interop.ipp"
#endif
