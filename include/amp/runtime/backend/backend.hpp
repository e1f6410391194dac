// The interface between the runtime and a back end: one way of running kernels.
//
// A back end is a folder beside runtime/opencl/, and a line in runtime/backends.hpp. It derives from six classes:
//
//   backend   here          lists devices
//   device    queue.hpp     creates contexts, and divides into sub-devices
//   context   context.hpp   allocates buffers, copies to and from them, builds programs, and creates streams
//   program   context.hpp   is a built kernel
//   stream    stream.hpp    launches kernels and copies, in order and without waiting
//   command   stream.hpp    waits for one launch or copy
//
// The runtime does the rest, the same for all: it decides which bytes to move and which commands must follow which,
// builds each source text once, counts and profiles the work, and finishes it at exit. Data passes between contexts by
// way of host memory, so devices of different back ends can work on the same array.
//
// Any virtual function may be called from any thread, and reports a failure by throwing a `runtime_exception`.
#pragma once

#include <string>
#include <vector>

#include "amp/runtime/backend/queue.hpp"
#include "amp/runtime/process/keep_loaded.hpp"

namespace amp::detail::runtime {

// A process has one of each kind, made when devices are first listed. It owns its devices, and is never destroyed.
class backend {
 public:
  backend() { keep_module_loaded(); }
  virtual ~backend() = default;
  backend(const backend&) = delete;
  backend& operator=(const backend&) = delete;

  // The devices that `accelerator::get_all` should offer.
  [[nodiscard]] virtual std::vector<device*> devices() = 0;

  // The device with this path, or null. It also finds those that `devices` leaves out, such as sub-devices.
  [[nodiscard]] virtual device* find_device(const std::string& path) = 0;
};

}  // namespace amp::detail::runtime
