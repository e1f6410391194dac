// What a launch needs from the runtime: a queue, a built program, and a call that runs one on the other.
//
// Everything here is thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "amp/runtime/types.hpp"
#include "amp/support/config.hpp"

namespace amp::detail::runtime {

// The default queue of the default device.
AMP_DETAIL_API queue& default_queue();

AMP_DETAIL_API const device_info& info_of(const queue& target);

// The queue on which new work for `target` should go: itself, unless it has given way to its twin.
AMP_DETAIL_API queue& serving(queue& target);

// The queue for work that needs an OpenCL driver. That is `target`, unless its device is direct. Then it is its twin
// or, if there is no driver, the host's queue.
AMP_DETAIL_API queue& without_direct(queue& target);

// Queues with equal numbers can run each other's programs. A number is never used again.
AMP_DETAIL_API std::uint64_t context_id(queue& target);

// Builds the kernel function `name` of `source`, or finds it already built. `label` names it in profiles and errors.
AMP_DETAIL_API std::shared_ptr<program> build_program(queue& target, const std::string& source, const std::string& name,
                                                      std::string_view label = {});

// The largest work-group that the driver accepts for this program.
AMP_DETAIL_API std::size_t max_group_size(const program& built);

// While one exists, no thread merges homes, so the homes and offsets that views report stay true. A launch holds one
// from its first run of the lambda until `enqueue` returns. They nest.
class stable_homes {
 public:
  AMP_DETAIL_API stable_homes();
  AMP_DETAIL_API ~stable_homes();
  stable_homes(const stable_homes&) = delete;
  stable_homes& operator=(const stable_homes&) = delete;
};

// Runs a program whose parameters are `buffers` and then `scalars`. Brings stale bytes to the device, orders the kernel
// after conflicting work on other queues, and counts the launch. Waits if the kernel uses the caller's own memory,
// or if the back end asks for that.
// For another order, `parameters` has the number of each buffer's parameter and then of each scalar's.
AMP_DETAIL_API void enqueue(queue& target, program& built, std::span<const buffer_argument> buffers,
                            std::span<const scalar_argument> scalars, const ndrange& range,
                            std::span<const std::size_t> parameters = {});

// Enqueues jobs of which none touches what another writes, and has them all running before it waits for any.
AMP_DETAIL_API void enqueue_together(std::span<const job> jobs);

// Waits for the devices and makes these homes current on the host, as a kernel that runs there needs them.
AMP_DETAIL_API void acquire_on_host(std::span<const buffer_argument> buffers);

}  // namespace amp::detail::runtime

#ifndef AMP_COMPILED
#include "amp/runtime/launch.ipp"
#endif
