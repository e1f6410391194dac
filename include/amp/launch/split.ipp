// Divides a launch among queues, has the division proved, and starts the parts together.
#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <new>
#include <vector>

#include "amp/launch/checks.hpp"
#include "amp/launch/launch.hpp"
#include "amp/launch/split.hpp"
#include "amp/launch/split_proof.hpp"
#include "amp/runtime/launch.hpp"
#include "amp/support/process/floating_point.hpp"

namespace amp::detail::launch {

// As evenly as whole steps allow. With fewer steps than queues, the last queues get no part.
inline std::list<split_part> divide(std::span<runtime::queue* const> queues, const domain& items) {
  const std::int64_t steps = items.extent[0] / rows_in_step(items);
  const std::int64_t count = std::min(steps, static_cast<std::int64_t>(queues.size()));
  std::list<split_part> parts;
  for (std::int64_t each = 0; each < count; ++each) {
    const auto first = static_cast<int>(steps * each / count), end = static_cast<int>(steps * (each + 1) / count);
    parts.emplace_back(queue_for(queues[static_cast<std::size_t>(each)]), items, first, end - first);
  }
  return parts;
}

// False, and nothing has started, if the kernel has to go to the twin of some queue.
inline bool start_on_devices(std::list<split_part>& parts, source_position where) {
  std::vector<runtime::job> jobs;
  for (split_part& each : parts) {
    if (runtime::info_of(each.queue).is_host) continue;
    jobs.push_back(prepare(each.queue, each.items(), where, each.work()));
    if (jobs.back().built == nullptr) return false;
    each.narrow_buffers();
  }
  runtime::enqueue_together(jobs);
  return true;
}

inline std::vector<runtime::queue*> without_direct(std::span<runtime::queue* const> queues) {
  std::vector<runtime::queue*> others;
  for (runtime::queue* each : queues) others.push_back(&runtime::without_direct(*each));
  return others;
}

AMP_DETAIL_API void run_split(std::span<runtime::queue* const> queues, const domain& items,
                              const trace::kernel_call& call, int& first_step) try {
  const default_floating_point kernel_arithmetic;
  if (queues.empty()) {
    throw runtime_exception(to_string(call.where) + ": the list of accelerators to split this launch over is empty.");
  }
  check_domain(items, call.where);
  std::list<split_part> parts = divide(queues, items);
  bool is_lowered = true;
  {
    const runtime::stable_homes stable;
    trace::kernel_call unchecked = call;
    unchecked.checked = false;
    for (split_part& each : parts) {
      const runtime::device_info& device = runtime::info_of(each.queue);
      check_tile_size(items, device.max_group_size, device, call.where);
      first_step = each.first_step;
      is_lowered = is_lowered && each.bind(unchecked);
    }
    if (!is_lowered) parts.clear();
    for (split_part& writer : parts) {
      for (split_part& other : parts) {
        if (&writer != &other) require_apart(writer, other, call.where);
      }
    }
    if (is_lowered && !call.checked && !start_on_devices(parts, call.where))
      return run_split(without_direct(queues), items, call, first_step);
  }
  // Checks see the launch whole, so that they name its work-items and find every race.
  first_step = 0;
  if (call.checked || !is_lowered) return run(queues.front(), items, call);
  for (const split_part& each : parts) {
    first_step = each.first_step;
    if (runtime::info_of(each.queue).is_host) run(&each.queue, each.items(), call);
  }
} catch (const std::bad_alloc&) {
  throw_out_of_memory(call.where);
}

}  // namespace amp::detail::launch
