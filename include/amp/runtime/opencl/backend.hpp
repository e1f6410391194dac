// The OpenCL back end: its devices, and the list of them.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "amp/runtime/backend/backend.hpp"
#include "amp/runtime/opencl/context.hpp"
#include "amp/runtime/opencl/device_query.hpp"
#include "amp/runtime/opencl/driver_scope.hpp"
#include "amp/runtime/opencl/program.hpp"
#include "amp/runtime/opencl/stream.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime::opencl {

class complete_context final : public context {
 public:
  using context::context;

  std::shared_ptr<runtime::program> build(const std::string& source, const std::string& name,
                                          const std::string& label) override {
    return std::make_shared<program>(*this, source, name, label);
  }

  std::shared_ptr<runtime::stream> create_stream(stream_options options) override {
    queue_handle made = make_queue(options.wants_timestamps ? CL_QUEUE_PROFILING_ENABLE : 0);
    // A GPU's driver may hold a command back until the program waits, and so keep it from overlapping the host's work.
    return std::make_shared<stream>(shared_from_this(), std::move(made), options.starts_at_once || info.is_gpu);
  }
};

class device final : public runtime::device {
 public:
  device(cl_device_id id, device_info info) : runtime::device(std::move(info)), id(id) {}

  [[nodiscard]] bool can_be_divided() const override { return divides_equally(id); }
  inline std::vector<runtime::device*> divide(unsigned units) override;

  // The one context around `native`, which is an application's or, handed back, our own.
  std::shared_ptr<runtime::context> adopt_context(cl_context native) {
    const auto is_around_it = [&](const std::shared_ptr<runtime::context>& each) {
      return each && static_cast<const context&>(*each).native.get() == native;
    };
    if (auto own = existing_context(); is_around_it(own)) return own;
    const std::lock_guard lock(adopted_mutex_);
    std::erase_if(adopted_, [](const auto& each) { return each.expired(); });
    for (const std::weak_ptr<runtime::context>& each : adopted_) {
      if (auto known = each.lock(); is_around_it(known)) return known;
    }
    check(clRetainContext(native), "retain a context");
    auto made = std::make_shared<complete_context>(id, info, context_handle(native));
    adopted_.push_back(made);
    return made;
  }

  cl_device_id const id;  // NOLINT(misc-misplaced-const): the handle is what stays the same.

 private:
  std::shared_ptr<runtime::context> create_context() override {
    return std::make_shared<complete_context>(id, info, context::create_native(id));
  }

  fork_aware_mutex adopted_mutex_;
  std::vector<std::weak_ptr<runtime::context>> adopted_;
};

class backend final : public runtime::backend {
 public:
  // Loads the drivers.
  backend() {
    const driver_start_scope scope;
    for_each_device([&](cl_device_id id, const device_info& info) {
      if (info.quirks.needs_one_thread) immortal<driver_state>().need_one_thread = true;
      if (info.quirks.waits_when_unloaded) immortal<driver_state>().wait_when_unloaded = true;
      listed_.push_back(&devices_.emplace_back(id, info));
    });
  }

  std::vector<runtime::device*> devices() override { return listed_; }

  runtime::device* find_device(const std::string& path) override {
    const std::lock_guard lock(mutex_);
    for (device& each : devices_) {
      if (each.info.path == path) return &each;
    }
    return nullptr;
  }

  // The device of an application's own queue. One that no platform lists, such as a sub-device, is added and kept.
  device& adopt(cl_device_id id) {
    keep_module_loaded();  // The caller may be in another module than the one that made the back end.
    const std::lock_guard lock(mutex_);
    for (device& each : devices_) {
      if (each.id == id) return each;
    }
    if (!is_usable(id)) throw unsupported_feature("the queue's device lacks OpenCL 1.2 or a compiler.");
    const device_info info = describe(id, "opencl:adopted:" + std::to_string(devices_.size()));
    check(clRetainDevice(id), "retain a device");
    return devices_.emplace_back(id, info);
  }

  std::vector<runtime::device*> divide(const device& whole, unsigned units) {
    const driver_start_scope scope;
    const std::lock_guard lock(mutex_);
    const std::string prefix = whole.info.path + '/' + std::to_string(units) + ':';
    if (const auto known = divisions_.find(prefix); known != divisions_.end()) return known->second;
    const std::array<cl_device_partition_property, 3> how{CL_DEVICE_PARTITION_EQUALLY,
                                                          static_cast<cl_device_partition_property>(units), 0};
    std::vector<cl_device_id> ids(whole.info.compute_units / units);
    check(clCreateSubDevices(whole.id, how.data(), static_cast<cl_uint>(ids.size()), ids.data(), nullptr),
          "divide a device");
    std::vector<runtime::device*> parts;
    parts.reserve(ids.size());
    for (cl_device_id id : ids) {
      parts.push_back(&devices_.emplace_back(id, describe(id, prefix + std::to_string(parts.size()))));
    }
    return divisions_[prefix] = parts;
  }

 private:
  std::vector<runtime::device*> listed_;  // Those that the platforms list. It never changes.
  fork_aware_mutex mutex_;
  std::deque<device> devices_;
  std::map<std::string, std::vector<runtime::device*>> divisions_;  // By the start of their paths.
};

inline std::vector<runtime::device*> device::divide(unsigned units) { return immortal<backend>().divide(*this, units); }

}  // namespace amp::detail::runtime::opencl
