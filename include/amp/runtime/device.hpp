// What `accelerator` and `accelerator_view` need from the runtime.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "amp/runtime/types.hpp"
#include "amp/support/config.hpp"

namespace amp::detail::runtime {

AMP_DETAIL_API std::vector<device*> all_devices();  // The best first, and the host last.
AMP_DETAIL_API device& the_host();
AMP_DETAIL_API device& default_device();

// "default", or whatever AMP_DEVICE accepts.
AMP_DETAIL_API device& find_device(const std::string& wanted);

// `count` parts of a device, with `units` of its compute units each, or an equal share if that is zero.
AMP_DETAIL_API std::vector<device*> sub_devices(device& whole, int count, int units);

// False, and no change, if the default has already been used.
AMP_DETAIL_API bool set_default_device(device& wanted);

AMP_DETAIL_API const device_info& info_of(const device& described);
AMP_DETAIL_API device& device_of(const queue& target);

// A default queue never dies, so this pointer counts no references and is free to copy.
AMP_DETAIL_API std::shared_ptr<queue> default_queue_of(device& owner);
AMP_DETAIL_API std::shared_ptr<queue> create_queue(device& owner, bool starts_at_once);

AMP_DETAIL_API void flush(queue& target);
AMP_DETAIL_API void wait(queue& target);
AMP_DETAIL_API std::shared_future<void> mark(queue& target);

// Runs `task` on a thread of its own, which the process waits for when it exits.
AMP_DETAIL_API void run_in_background(std::function<void()> task);

}  // namespace amp::detail::runtime

#ifndef AMP_COMPILED
#include "amp/runtime/device.ipp"
#endif
