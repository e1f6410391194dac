// The device of the host accelerator, which runs the lambda itself and so belongs to no back end.
//
// It is kept apart from the list of devices, so that a program that stays on the host never loads a driver.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <thread>

#include "amp/runtime/backend/queue.hpp"

namespace amp::detail::runtime {

class host_device final : public device {
 public:
  host_device() : device(describe()) {}

 private:
  static device_info describe() {
    constexpr std::size_t max_tile_size = 1024;  // C++ AMP's own limit.
    constexpr std::size_t unlimited = std::numeric_limits<std::ptrdiff_t>::max();
    device_info info;
    info.name = "Host (runs the lambda itself)";
    info.path = "host";
    info.is_host = info.is_cpu = info.has_double = info.has_int64_atomics = info.has_unified_memory = true;
    info.compute_units = std::max(1U, std::thread::hardware_concurrency());
    info.max_group_size = max_tile_size;
    info.max_item_sizes = {max_tile_size, max_tile_size, max_tile_size};
    info.max_argument_bytes = unlimited;
    info.local_memory_bytes = info.max_allocation_bytes = unlimited;
    return info;
  }

  // Never asked, since its queues refuse to connect.
  std::shared_ptr<context> create_context() override { return nullptr; }
};

}  // namespace amp::detail::runtime
