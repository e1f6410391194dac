// Lists and divides devices, and creates and waits for their queues.
#pragma once

#include "amp/runtime/device.hpp"
#include "amp/runtime/device_list.hpp"
#include "amp/runtime/process/background.hpp"

namespace amp::detail::runtime {

AMP_DETAIL_API std::vector<device*> all_devices() { return immortal<device_list>().ranked(); }
AMP_DETAIL_API device& the_host() { return immortal<host_device>(); }
AMP_DETAIL_API device& default_device() { return immortal<default_choice>().get(); }

AMP_DETAIL_API device& find_device(const std::string& wanted) {
  return wanted == "default" ? default_device() : find_named_device(wanted, "the program");
}

AMP_DETAIL_API std::vector<device*> sub_devices(device& whole, int count, int units) {
  if (count < 1 || units < 0) {
    throw runtime_exception("sub_devices needs a positive count and no negative number of compute units, not " +
                            std::to_string(count) + " and " + std::to_string(units) + '.');
  }
  const unsigned available = whole.info.compute_units, share = available / static_cast<unsigned>(count);
  const unsigned each = units == 0 ? share : static_cast<unsigned>(units);
  if (count == 1 && each == available) return {&whole};
  if (!whole.info.is_host) refuse_inherited_drivers();
  if (whole.info.is_host || !whole.can_be_divided()) {
    throw unsupported_feature('"' + whole.info.name + "\" cannot be divided into sub-devices. Use it whole.");
  }
  if (each == 0 || each > share) {
    throw unsupported_feature('"' + whole.info.name + "\" has " + std::to_string(available) +
                              " compute units, too few for " + std::to_string(count) + " sub-devices of " +
                              std::to_string(std::max(each, 1U)) + " each. Ask for fewer or smaller ones.");
  }
  std::vector<device*> parts = whole.divide(each);
  parts.resize(static_cast<std::size_t>(count));
  return parts;
}

AMP_DETAIL_API bool set_default_device(device& wanted) { return immortal<default_choice>().request(wanted); }

AMP_DETAIL_API const device_info& info_of(const device& described) { return described.info; }
AMP_DETAIL_API device& device_of(const queue& target) { return target.owner; }

AMP_DETAIL_API std::shared_ptr<queue> default_queue_of(device& owner) {
  return {std::shared_ptr<void>(), &owner.default_queue};
}

AMP_DETAIL_API std::shared_ptr<queue> create_queue(device& owner, bool starts_at_once) {
  return std::make_shared<queue>(owner, starts_at_once);
}

AMP_DETAIL_API void flush(queue& target) { target.flush(); }
AMP_DETAIL_API void wait(queue& target) { target.wait(); }

AMP_DETAIL_API std::shared_future<void> mark(queue& target) {
  queue* const twin = target.existing_twin();
  return start_in_background(
      [marker = target.mark(), of_twin = twin != nullptr ? twin->mark() : nullptr](caller& waiting) {
        waiting.release();
        if (marker) marker->wait();
        if (of_twin) of_twin->wait();
      });
}

AMP_DETAIL_API void run_in_background(std::function<void()> task) {
  immortal<shutdown>().run_in_background(std::move(task));
}

}  // namespace amp::detail::runtime
