// The devices of the process, and the choice of one by name or as the default.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "amp/runtime/backend/queue.hpp"
#include "amp/runtime/opencl/device_query.hpp"
#include "amp/runtime/opencl/driver_scope.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

// Apart from the list, so that a program that stays on the host never loads a driver.
struct host_device : device {
  host_device() : device(nullptr, describe_host()) {}
};

class device_list {
 public:
  device_list() {
    const driver_start_scope scope;
    for_each_opencl_device([&](cl_device_id id, const device_info& info) {
      if (info.quirks.needs_one_thread) immortal<driver_state>().need_one_thread = true;
      if (info.quirks.waits_when_unloaded) immortal<driver_state>().wait_when_unloaded = true;
      ranked_.push_back(&opencl_devices_.emplace_back(id, info));
    });
    std::stable_sort(ranked_.begin(), ranked_.end(),
                     [](const device* left, const device* right) { return merit(left->info) > merit(right->info); });
    ranked_.push_back(&immortal<host_device>());
  }

  // The best first and the host last.
  [[nodiscard]] const std::vector<device*>& ranked() const { return ranked_; }

  // The best device that is of this kind ("gpu" or "cpu"), has this path, or has these words in its name.
  [[nodiscard]] device& find(const std::string& wanted, const std::string& asked_by) {
    const std::string key = lower_case(wanted);
    for (device* each : ranked_) {
      if (matches(each->info, key)) return *each;
    }
    const std::lock_guard lock(mutex_);
    for (device& unlisted : opencl_devices_) {
      if (key == unlisted.info.path) return unlisted;
    }
    std::string message = asked_by + " asks for the device \"" + wanted +
                          "\", and there is none. Give gpu, cpu, or the path or part of the name of one of these:";
    for (const device* each : ranked_) message += "\n  " + each->info.path + "  " + each->info.name;
    throw runtime_exception(message);
  }

  // The device of an application's own queue. One that no platform lists, such as a sub-device, is added and kept.
  device& adopt(cl_device_id id) {
    const std::lock_guard lock(mutex_);
    for (device& each : opencl_devices_) {
      if (each.id == id) return each;
    }
    if (!is_usable(id)) throw unsupported_feature("the queue's device lacks OpenCL 1.2 or a compiler.");
    const device_info info = describe(id, "opencl:adopted:" + std::to_string(opencl_devices_.size()));
    check(clRetainDevice(id), "retain a device");
    return opencl_devices_.emplace_back(id, info);
  }

  // As many sub-devices of `units` compute units as `whole` has room for. They are made once, and kept.
  std::vector<device*> divide(const device& whole, unsigned units) {
    const driver_start_scope scope;
    const std::lock_guard lock(mutex_);
    const std::string prefix = whole.info.path + '/' + std::to_string(units) + ':';
    if (const auto known = divisions_.find(prefix); known != divisions_.end()) return known->second;
    const std::array<cl_device_partition_property, 3> how{CL_DEVICE_PARTITION_EQUALLY,
                                                          static_cast<cl_device_partition_property>(units), 0};
    std::vector<cl_device_id> ids(whole.info.compute_units / units);
    check(clCreateSubDevices(whole.id, how.data(), static_cast<cl_uint>(ids.size()), ids.data(), nullptr),
          "divide a device");
    std::vector<device*> parts;
    parts.reserve(ids.size());
    for (cl_device_id id : ids) {
      parts.push_back(&opencl_devices_.emplace_back(id, describe(id, prefix + std::to_string(parts.size()))));
    }
    return divisions_[prefix] = parts;
  }

  static std::string lower_case(std::string text) {
    for (char& each : text) each = each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
    return text;
  }

 private:
  static std::tuple<bool, bool, bool, unsigned> merit(const device_info& info) {
    return {info.is_gpu, info.is_gpu && !info.has_unified_memory, info.is_cpu, info.compute_units};
  }

  static bool matches(const device_info& info, const std::string& key) {
    if (key == "gpu") return info.is_gpu;
    if (key == "cpu") return info.is_cpu && !info.is_host;
    return key == info.path || (!key.empty() && !info.is_host && lower_case(info.name).find(key) != std::string::npos);
  }

  fork_aware_mutex mutex_;
  std::deque<device> opencl_devices_;
  std::vector<device*> ranked_;
  std::map<std::string, std::vector<device*>> divisions_;  // By the start of their paths.
};

inline device& find_named_device(const std::string& wanted, const std::string& asked_by) {
  if (device_list::lower_case(wanted) == "host") return immortal<host_device>();
  return immortal<device_list>().find(wanted, asked_by);
}

// The default device, which is fixed by its first use.
class default_choice {
 public:
  device& get() {
    if (device* known = in_use_.load(std::memory_order_acquire)) return *known;
    const std::lock_guard lock(mutex_);
    if (in_use_ == nullptr) in_use_ = requested_ != nullptr ? requested_ : &automatic();
    return *in_use_;
  }

  bool request(device& wanted) {
    const std::lock_guard lock(mutex_);
    requested_ = &wanted;
    return in_use_ == nullptr;
  }

 private:
  static device& automatic() {
    const std::string wanted = environment_variable("AMP_DEVICE").value_or("");
    if (!wanted.empty()) return find_named_device(wanted, "AMP_DEVICE");
    device& best = *immortal<device_list>().ranked().front();
    if (best.info.is_host) {
      std::fputs("ampcl: no OpenCL device was found, so kernels run on the host accelerator, slowly.\n", stderr);
    }
    return best;
  }

  fork_aware_mutex mutex_;
  device* requested_ = nullptr;
  std::atomic<device*> in_use_{nullptr};
};

}  // namespace amp::detail::runtime
