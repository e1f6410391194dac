// Keeps one `accelerator` alive for each device. Views refer to that one, which breaks the cycle between the two
// classes.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "amp/accelerator.hpp"
#include "amp/lang/values/sizes.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp {
namespace detail {

struct accelerator_record {
  explicit accelerator_record(runtime::device& device) : device(device) {}

  struct table {
    fork_aware_mutex mutex;
    std::unordered_map<runtime::device*, std::unique_ptr<accelerator_record>> records;
  };

  static accelerator_record& of(runtime::device& device) {
    auto& all = immortal<table>();
    const std::lock_guard lock(all.mutex);
    auto& record = all.records[&device];
    if (!record) record = std::make_unique<accelerator_record>(device);
    return *record;
  }

  static accelerator_record& of(const accelerator_view& view) { return of(runtime::device_of(*view.queue_)); }
  static const std::shared_ptr<runtime::queue>& queue_in(const accelerator_view& view) { return view.queue_; }

  [[nodiscard]] accelerator_view view(std::shared_ptr<runtime::queue> queue, queuing_mode mode = queuing_mode_automatic,
                                      bool is_auto_selection = false) const {
    return {lasting, info.version, std::move(queue), mode, is_auto_selection};
  }

  // Fixes the default access type, as `wanted` unless that is automatic. False if it was fixed already.
  bool fix_cpu_access(access_type wanted) {
    const std::lock_guard lock(mutex);
    if (std::exchange(cpu_access_is_fixed, true)) return false;
    if (wanted != access_type_auto) cpu_access = wanted;
    return true;
  }

  runtime::device& device;
  const runtime::device_info& info = runtime::info_of(device);
  const text path{info.path};
  const text description{info.name};
  fork_aware_mutex mutex;
  access_type cpu_access = info.has_unified_memory ? access_type_read_write : access_type_none;
  bool cpu_access_is_fixed = false;
  const accelerator lasting{*this};
};

AMP_DETAIL_API accelerator_view view_of(std::shared_ptr<runtime::queue> queue, queuing_mode mode) {
  const accelerator_record& record = accelerator_record::of(runtime::device_of(*queue));
  return record.view(std::move(queue), mode);
}

struct view_of_host {
  const accelerator_view& view = accelerator_record::of(runtime::the_host()).lasting.default_view;
};

AMP_DETAIL_API const accelerator_view& host_view() { return immortal<view_of_host>().view; }

struct latest_default {
  std::atomic<const accelerator_record*> record{nullptr};
};

AMP_DETAIL_API const accelerator_view& default_view() {
  runtime::device& device = runtime::default_device();
  std::atomic<const accelerator_record*>& latest = immortal<latest_default>().record;
  const accelerator_record* record = latest.load(std::memory_order_acquire);
  if (record == nullptr || &record->device != &device) latest = record = &accelerator_record::of(device);
  return record->lasting.default_view;
}

AMP_DETAIL_API access_type cpu_access_on(const accelerator_view& view, access_type wanted) {
  if (wanted != access_type_auto) return wanted;
  accelerator_record& record = accelerator_record::of(view);
  record.fix_cpu_access(access_type_auto);
  return record.cpu_access;
}

AMP_DETAIL_API const std::shared_ptr<runtime::queue>& shared_queue_of(const accelerator_view& view) {
  return accelerator_record::queue_in(view);
}

}  // namespace detail

AMP_DETAIL_API accelerator accelerator_view::get_accelerator() const { return accelerator; }

AMP_DETAIL_API accelerator::accelerator(detail::accelerator_record& record)
    : device_path(record.path),
      description(record.description),
      version(record.info.version),
      dedicated_memory(record.info.has_unified_memory ? 0 : record.info.global_memory_bytes / 1024),
      is_emulated(record.info.is_host),
      is_cpu(record.info.is_cpu || record.info.is_host),
      supports_double_precision(record.info.has_double),
      supports_limited_double_precision(record.info.has_double),
      supports_cpu_shared_memory(record.info.has_unified_memory),
      default_cpu_access_type(record.cpu_access),
      default_view(record.view(detail::runtime::default_queue_of(record.device))) {}

AMP_DETAIL_API accelerator::accelerator()
    : accelerator(detail::accelerator_record::of(detail::runtime::default_device())) {}

AMP_DETAIL_API accelerator::accelerator(const std::string& path)
    : accelerator(detail::accelerator_record::of(detail::runtime::find_device(path))) {}

AMP_DETAIL_API accelerator::accelerator(const std::wstring& path) : accelerator(detail::recode<char, wchar_t>(path)) {}

AMP_DETAIL_API std::vector<accelerator> accelerator::get_all() {
  std::vector<accelerator> all;
  for (detail::runtime::device* each : detail::runtime::all_devices()) {
    all.push_back(detail::accelerator_record::of(*each).lasting);
  }
  return all;
}

AMP_DETAIL_API bool accelerator::set_default(const std::string& path) {
  return detail::runtime::set_default_device(detail::runtime::find_device(path));
}

AMP_DETAIL_API bool accelerator::set_default(const std::wstring& path) {
  return set_default(detail::recode<char, wchar_t>(path));
}

AMP_DETAIL_API accelerator_view accelerator::get_auto_selection_view() {
  const auto& record = detail::accelerator_record::of(detail::runtime::default_device());
  return record.view(detail::runtime::default_queue_of(record.device), queuing_mode_automatic, true);
}

AMP_DETAIL_API accelerator_view accelerator::create_view(queuing_mode mode) const {
  const auto& record = detail::accelerator_record::of(default_view);
  return record.view(detail::runtime::create_queue(record.device, mode == queuing_mode_immediate), mode);
}

AMP_DETAIL_API std::vector<accelerator> accelerator::sub_devices(std::int64_t count, std::int64_t compute_units) const {
  detail::runtime::device& whole = detail::accelerator_record::of(default_view).device;
  const int wanted = detail::as_component(count, "the number of sub-devices");
  const int units = detail::as_component(compute_units, "the number of compute units");
  std::vector<accelerator> parts;
  for (detail::runtime::device* each : detail::runtime::sub_devices(whole, wanted, units)) {
    parts.push_back(detail::accelerator_record::of(*each).lasting);
  }
  return parts;
}

AMP_DETAIL_API bool accelerator::set_default_cpu_access_type(access_type type) const {
  return detail::accelerator_record::of(default_view).fix_cpu_access(type);
}

}  // namespace amp
