// Runs the work-items of a launch in order. Those of a tile each run to their next barrier in turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "amp/host/fibre.hpp"
#include "amp/host/tile_memory.hpp"
#include "amp/ir/operation.hpp"
#include "amp/support/describe.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::host {

// Steps through `shape` in row-major order. False once it has wrapped round to the start.
inline bool next_point(std::span<int> point, std::span<const int> shape) {
  for (std::size_t d = point.size(); d-- > 0;) {
    if (++point[d] < shape[d]) return true;
    point[d] = 0;
  }
  return false;
}

struct work_item {
  std::vector<int> global;
  tile_declarations declarations{};
  source_position waiting_at{};  // The barrier, or unknown if the work-item is not at one.
  fibre* stack = nullptr;
};

class scheduler {
 public:
  // Where the launch has got to. In a simple launch each work-item is a tile of its own.
  work_item* current = nullptr;
  std::uint64_t tile_number = 0;
  std::uint64_t tile_epoch = 0;  // These count the barriers that order tile memory, and global memory.
  std::uint64_t global_epoch = 0;
  tile_memory variables;

  const std::span<const int> extent;

  scheduler(std::span<const int> items, std::span<const int> tile, const trace::kernel_call& call)
      : extent(items), tile_(tile), call_(call) {}

  // `enter` prepares a fibre's thread to run work-items.
  void run(const std::function<void()>& enter) {
    if (tile_.empty()) {
      current = &items_.emplace_back(work_item{std::vector<int>(extent.size())});
      do {
        ++tile_number;
        call_.run(call_.kernel, current->global.data());
      } while (next_point(current->global, extent));
      return;
    }
    body_ = [this, enter] {
      enter();
      run_current();
    };
    std::vector<int> tiles(extent.size());
    for (std::size_t d = 0; d < tiles.size(); ++d) tiles[d] = extent[d] / tile_[d];
    std::vector<int> at(tiles.size());
    do {
      run_tile(at);
    } while (next_point(at, tiles));
  }

  void barrier(std::uint64_t fences, source_position where) {
    work_item& waiting = *current;
    if (waiting.stack == nullptr) throw kernel_error(where, "a barrier is used outside its kernel.");
    for (const tile_declaration& each : waiting.declarations) each.save();
    waiting.waiting_at = where;
    fences_ = fences;
    waiting.stack->suspend();
    waiting.waiting_at = {};
    if (error_) throw unwound{};
    for (const tile_declaration& each : waiting.declarations) each.load();
  }

 private:
  // Ends the waiting work-items of a tile that has failed.
  struct unwound {};

  void run_current() noexcept {
    try {
      call_.run(call_.kernel, current->global.data());
    } catch (...) {
      if (!error_) error_ = std::current_exception();
    }
  }

  void set_global_indices(std::span<const int> tile_index) {
    std::vector<int> local(tile_.size());
    std::size_t count = 0;
    do {
      if (count == items_.size()) items_.push_back({local});
      for (std::size_t d = 0; d < local.size(); ++d) items_[count].global[d] = tile_index[d] * tile_[d] + local[d];
      ++count;
    } while (next_point(local, tile_));
  }

  void run_tile(std::span<const int> tile_index) {
    set_global_indices(tile_index);
    ++tile_number;
    try {
      for (work_item& each : items_)
        if (!error_) resume(each);
      while (!error_ && all_wait()) {
        tile_epoch += (fences_ & ir::tile_fence) != 0 ? 1 : 0;
        global_epoch += (fences_ & ir::global_fence) != 0 ? 1 : 0;
        for (work_item& each : items_)
          if (!error_) resume(each);
      }
    } catch (...) {
      error_ = std::current_exception();
    }
    if (!error_) return;
    for (work_item& each : items_)
      while (each.stack != nullptr) resume(each);
    std::rethrow_exception(error_);
  }

  // A work-item keeps its fibre only while it waits at a barrier, so a tile without barriers needs just one fibre.
  void resume(work_item& item) {
    if (item.stack == nullptr) {
      if (idle_.empty()) idle_.push_back(fibres_.emplace_back(std::make_unique<fibre>(body_)).get());
      item.stack = idle_.back();
      idle_.pop_back();
    }
    current = &item;
    item.stack->resume();
    if (item.waiting_at.file == nullptr) idle_.push_back(std::exchange(item.stack, nullptr));
  }

  // Whether all work-items wait at one barrier; false if all have ended.
  [[nodiscard]] bool all_wait() const {
    const work_item& first = items_.front();
    for (const work_item& each : items_) {
      if (each.waiting_at == first.waiting_at) continue;
      const bool first_waits = first.stack != nullptr;
      const work_item& waiting = first_waits ? first : each;
      const work_item& other = first_waits ? each : first;
      throw check_error(to_string(waiting.waiting_at) + ": work-item " + describe(waiting.global) +
                        " waits at this barrier, but work-item " + describe(other.global) +
                        (other.stack == nullptr ? " has ended" : " waits at " + to_string(other.waiting_at)) +
                        ". Every work-item of a tile must reach it: move the barrier out of the branch or loop.");
    }
    return first.stack != nullptr;
  }

  std::span<const int> tile_;
  trace::kernel_call call_;
  std::function<void()> body_;
  std::vector<work_item> items_;
  std::vector<std::unique_ptr<fibre>> fibres_;
  std::vector<fibre*> idle_;
  std::uint64_t fences_ = 0;
  std::exception_ptr error_;
};

}  // namespace amp::detail::host
