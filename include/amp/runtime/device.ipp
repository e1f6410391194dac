// Opens the list of devices and their queues to the layers above.
#pragma once

#include "amp/runtime/background.hpp"
#include "amp/runtime/device.hpp"
#include "amp/runtime/device_list.hpp"

namespace amp::detail::runtime {

AMP_API std::vector<device*> all_devices() { return immortal<device_list>().ranked(); }
AMP_API device& the_host() { return immortal<host_device>(); }
AMP_API device& default_device() { return immortal<default_choice>().get(); }

AMP_API device& find_device(const std::string& wanted) {
  return wanted == "default" ? default_device() : find_named_device(wanted, "the program");
}

AMP_API bool set_default_device(device& wanted) { return immortal<default_choice>().request(wanted); }

AMP_API const device_info& info_of(const device& described) { return described.info; }
AMP_API device& device_of(const queue& target) { return target.owner; }

AMP_API std::shared_ptr<queue> default_queue_of(device& owner) {
  return {std::shared_ptr<void>(), &owner.default_queue};
}

AMP_API std::shared_ptr<queue> create_queue(device& owner, bool flushes_at_once) {
  return std::make_shared<queue>(owner, flushes_at_once);
}

AMP_API void flush(queue& target) { target.flush(); }
AMP_API void wait(queue& target) { target.wait(); }

AMP_API std::shared_future<void> mark(queue& target) {
  return start_in_background([marker = target.mark()](caller& waiting) {
    waiting.release();
    if (marker) marker->wait();
  });
}

AMP_API void run_in_background(std::function<void()> task) { immortal<shutdown>().run_in_background(std::move(task)); }

}  // namespace amp::detail::runtime
