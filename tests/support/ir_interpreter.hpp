// Runs a well-formed IR kernel with no driver, before lowering or after it. It throws undefined_behaviour where a
// device would trap or go astray: an active lane out of bounds, a division that traps or a conversion out of range in
// any lane, a barrier that only some work-items reach, or two work-groups that store to one element.
//
// This file runs the work-groups, one after another. The files in interpreter/ run one work-item.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "support/interpreter/control_flow.hpp"
#include "support/interpreter/launch_state.hpp"

namespace testing {

class ir_interpreter {
 public:
  // `buffers` has an entry for each of the kernel's memories; only those of global and constant memories are used.
  ir_interpreter(const ir::kernel& kernel, std::vector<std::span<std::byte>> buffers,
                 std::vector<std::uint64_t> parameters)
      : launch_{kernel, std::move(parameters)}, buffers_(std::move(buffers)) {}

  // Runs a kernel that has not been lowered.
  void run(const std::vector<int>& extent) {
    std::vector<int> tile = launch_.kernel.tile;
    tile.resize(extent.size(), 1);
    launch_.range = nullptr;
    run_groups(extent, tile);
  }

  void run_lowered(const ndrange& range) {
    launch_.range = &range;
    run_groups(range.global, range.local);
  }

  [[nodiscard]] const std::vector<printed_line>& printed() const { return launch_.printed; }

 private:
  static std::size_t size_of(const std::vector<int>& extent) {
    std::size_t size = 1;
    for (const int length : extent) size *= static_cast<std::size_t>(length);
    return size;
  }

  // The last dimension varies fastest in C++ AMP's order, and the first in OpenCL's.
  void find_point(std::vector<int>& point, const std::vector<int>& extent, std::size_t number) const {
    point.resize(extent.size());
    for (std::size_t step = 0; step < extent.size(); ++step) {
      const std::size_t dimension = launch_.range != nullptr ? step : extent.size() - 1 - step;
      const auto length = static_cast<std::size_t>(extent[dimension]);
      point[dimension] = static_cast<int>(number % length);
      number /= length;
    }
  }

  void bind_memories() {
    launch_.memories.clear();
    tile_bytes_.clear();
    for (const ir::memory& each : launch_.kernel.memories) {
      std::span<std::byte> bytes;
      if (each.space == ir::address_space::tile) bytes = tile_bytes_.emplace_back(each.bytes);
      if (each.space == ir::address_space::global || each.space == ir::address_space::constant)
        bytes = buffers_.at(launch_.memories.size());
      launch_.memories.emplace_back(bytes);
    }
  }

  void run_groups(const std::vector<int>& global, const std::vector<int>& local) {
    std::vector<int> groups = global;
    for (std::size_t d = 0; d < groups.size(); ++d) {
      require_defined(global[d] % local[d] == 0, "a launch is not made of whole work-groups");
      groups[d] /= local[d];
    }
    bind_memories();
    const std::size_t group_size = size_of(local);
    // Work-items that never meet can use the same registers in turn.
    const bool meet = ir::contains_operation(launch_.kernel.body, ir::operation::barrier) ||
                      ir::contains_operation(launch_.kernel.body, ir::operation::lane_exchange);
    while (items_.size() < (meet ? group_size : 1)) items_.emplace_back(launch_);
    stops_.resize(meet ? group_size : 0);

    for (std::size_t group = 0; group < size_of(groups); ++group) {
      for (std::vector<std::byte>& each : tile_bytes_) checked_memory(each).fill_with_garbage();
      for (std::size_t number = 0; number < group_size; ++number) {
        running_item& item = items_[meet ? number : 0];
        item_position& at = item.state.position;
        at.group_number = group;
        find_point(at.group, groups, group);
        find_point(at.local, local, number);
        at.global = at.local;
        for (std::size_t d = 0; d < local.size(); ++d) at.global[d] += at.group[d] * local[d];
        item.start(launch_.kernel.body);
        const ir::statement* const stop = item.run();
        if (meet) stops_[number] = stop;
      }
      while (meet && pass_next_meeting()) continue;
    }
  }

  // Returns false if the work-items have all ended instead.
  bool pass_next_meeting() {
    const auto exchange = std::find_if(stops_.begin(), stops_.end(), [](const ir::statement* stop) {
      return stop != nullptr && stop->op == ir::operation::lane_exchange;
    });
    std::size_t first = 0, end = stops_.size();
    if (exchange != stops_.end()) {
      first = static_cast<std::size_t>(exchange - stops_.begin()) / ir::sub_group_lanes * ir::sub_group_lanes;
      end = std::min(end, first + ir::sub_group_lanes);
    }
    for (std::size_t number = first; number < end; ++number)
      require_defined(stops_[number] == stops_[first], "work-items wait at different barriers");
    if (stops_[first] == nullptr) return false;
    if (exchange != stops_.end()) exchange_lanes(**exchange, first, end);
    for (std::size_t number = first; number < end; ++number) stops_[number] = items_[number].run();
    return true;
  }

  // The work-items from `first` up to `end` are one sub-group.
  void exchange_lanes(const ir::statement& exchange, std::size_t first, std::size_t end) {
    for (std::size_t number = first; number < end; ++number) {
      executor& taker = items_[number].state;
      const std::uint64_t lane = *taker.lanes_of(exchange.operands[0]);
      require_defined(lane < end - first, "an exchange names a lane that the sub-group lacks");
      *taker.lanes_of(exchange.result) = *items_[first + lane].state.lanes_of(exchange.operands[1]);
    }
  }

  launch_state launch_;
  std::vector<std::span<std::byte>> buffers_;
  std::deque<std::vector<std::byte>> tile_bytes_;
  std::deque<running_item> items_;
  std::vector<const ir::statement*> stops_;  // Where each work-item of the group waits; null if it has ended.
};

}  // namespace testing
