// The devices of the process, and the choice of one by name or as the default.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "amp/runtime/backend/queue.hpp"
#include "amp/runtime/backends.hpp"
#include "amp/runtime/host_device.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/profile.hpp"

namespace amp::detail::runtime {

class device_list {
 public:
  device_list() {
    for (backend* source : backends_) {
      for (device* each : source->devices()) ranked_.push_back(each);
    }
    std::stable_sort(ranked_.begin(), ranked_.end(),
                     [](const device* left, const device* right) { return merit(left->info) > merit(right->info); });
    ranked_.push_back(&immortal<host_device>());
  }

  // The best first and the host last.
  [[nodiscard]] const std::vector<device*>& ranked() const { return ranked_; }

  // The best device that is of this kind ("gpu" or "cpu"), has this path, or has these words in its name.
  [[nodiscard]] device& find(const std::string& wanted, const std::string& asked_by) const {
    const std::string key = lower_case(wanted);
    for (device* each : ranked_) {
      if (matches(each->info, key)) return *each;
    }
    for (backend* source : backends_) {
      if (device* const unlisted = source->find_device(key)) return *unlisted;
    }
    std::string message = asked_by + " asks for the device \"" + wanted +
                          "\", and there is none. Give gpu, cpu, or the path or part of the name of one of these:";
    for (const device* each : ranked_) message += "\n  " + each->info.path + "  " + each->info.name;
    throw runtime_exception(message);
  }

  static std::string lower_case(std::string text) {
    for (char& each : text) each = each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
    return text;
  }

 private:
  // A GPU is best, above all one with memory of its own. Then comes a CPU, above all the direct one. Vendors count a
  // GPU's compute units differently, so its memory breaks ties before they do.
  static std::tuple<bool, bool, bool, bool, std::uint64_t, unsigned> merit(const device_info& info) {
    const bool is_discrete = info.is_gpu && !info.has_unified_memory;
    return {info.is_gpu,       is_discrete, info.is_cpu, info.is_direct, is_discrete ? info.global_memory_bytes : 0,
            info.compute_units};
  }

  static bool matches(const device_info& info, const std::string& key) {
    if (key == "gpu") return info.is_gpu;
    if (key == "cpu") return info.is_cpu && !info.is_host;
    return key == info.path || (!key.empty() && !info.is_host && lower_case(info.name).find(key) != std::string::npos);
  }

  static std::vector<backend*> start_backends() {
    const profile_scope timed("start", "load the drivers");
    return all_backends();
  }

  const std::vector<backend*> backends_ = start_backends();
  std::vector<device*> ranked_;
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
      std::fputs(
          "ampcl: no OpenCL device was found, so kernels run on the host accelerator, slowly. Install clang or an "
          "OpenCL driver.\n",
          stderr);
    }
    return best;
  }

  fork_aware_mutex mutex_;
  device* requested_ = nullptr;
  std::atomic<device*> in_use_{nullptr};
};

}  // namespace amp::detail::runtime
