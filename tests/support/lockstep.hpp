// Runs the work-items of a tile in turn, each up to its next barrier. It shares no code with the library.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "support/undefined_behaviour.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace testing {

class lockstep {
 public:
  // Calls `body` with each number below `count`. Throws if the work-items do not all meet at the same barriers.
  void run(std::size_t count, const std::function<void(std::size_t)>& body) {
    body_ = &body;
    failure_ = nullptr;
    while (items_.size() < count) items_.push_back(std::make_unique<item>());
    for (std::size_t i = 0; i < count; ++i) restart(*items_[i]);

    for (bool waiting = true; waiting;) {
      waiting = false;
      for (current_ = 0; current_ < count; ++current_) {
        item& each = *items_[current_];
        running = this;
        if (!each.done) switch_context(scheduler_, each.context, {each.stack.get(), stack_bytes});
        waiting = waiting || !each.done;
        if (!failure_ && each.barrier != items_[0]->barrier)
          failure_ = std::make_exception_ptr(undefined_behaviour("work-items wait at different barriers"));
      }
    }
    if (failure_) std::rethrow_exception(failure_);
  }

  // `barrier` is any address that tells one barrier from another.
  void wait(const void* barrier) {
    items_[current_]->barrier = barrier;
    switch_context(items_[current_]->context, scheduler_, scheduler_stack_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20;

  struct item {
    std::unique_ptr<char[]> stack{new char[stack_bytes]};
    ucontext_t context{};
    const void* barrier = nullptr;
    bool done = false;
  };

  struct stack_range {
    const void* bottom = nullptr;
    std::size_t bytes = 0;
  };

  // AddressSanitizer must be told of each change of stack, or it reports false faults after an exception.
  static void leave_for([[maybe_unused]] const stack_range& next, [[maybe_unused]] void** own_state) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(own_state, next.bottom, next.bytes);
#endif
  }

  // Gives the stack that was left.
  static stack_range arrive([[maybe_unused]] void* own_state) {
    stack_range left;
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(own_state, &left.bottom, &left.bytes);
#endif
    return left;
  }

  static void switch_context(ucontext_t& from, const ucontext_t& to, const stack_range& its_stack) {
    void* own_state = nullptr;
    leave_for(its_stack, &own_state);
    swapcontext(&from, &to);
    arrive(own_state);
  }

  void restart(item& each) {
    each.done = false;
    getcontext(&each.context);
    each.context.uc_stack.ss_sp = each.stack.get();
    each.context.uc_stack.ss_size = stack_bytes;
    each.context.uc_link = &scheduler_;
    makecontext(&each.context, enter, 0);
  }

  static void enter() {
    lockstep& self = *running;
    self.scheduler_stack_ = arrive(nullptr);
    try {
      (*self.body_)(self.current_);
    } catch (...) {
      if (!self.failure_) self.failure_ = std::current_exception();
    }
    self.items_[self.current_]->barrier = nullptr;
    self.items_[self.current_]->done = true;
    leave_for(self.scheduler_stack_, nullptr);
  }

  static inline thread_local lockstep* running = nullptr;

  const std::function<void(std::size_t)>* body_ = nullptr;
  std::vector<std::unique_ptr<item>> items_;
  std::size_t current_ = 0;
  ucontext_t scheduler_{};
  stack_range scheduler_stack_;
  std::exception_ptr failure_;
};

// Where a work-item is, in C++ AMP's order of dimensions.
struct work_item {
  std::vector<int> global, local, tile;
};

// Runs every work-item of a launch. `tile` is empty for a simple launch. `begin_tile` is called before each tile.
class launcher {
 public:
  void run(const std::vector<int>& extent, std::vector<int> tile, bool backwards,
           const std::function<void()>& begin_tile, const std::function<void(const work_item&)>& body) {
    const bool tiled = !tile.empty();
    tile.resize(extent.size(), 1);
    std::vector<int> tiles = extent;
    for (std::size_t d = 0; d < extent.size(); ++d) tiles[d] /= tile[d];

    const std::size_t tile_count = size_of(tiles), item_count = size_of(tile);
    for (std::size_t t = 0; t < tile_count; ++t) {
      const auto run_item = [&](std::size_t i) {
        work_item at;
        at.tile = point_in(tiles, backwards ? tile_count - 1 - t : t);
        at.global = at.local = point_in(tile, backwards ? item_count - 1 - i : i);
        for (std::size_t d = 0; d < extent.size(); ++d) at.global[d] += at.tile[d] * tile[d];
        body(at);
      };
      if (tiled) {
        begin_tile();
        tile_.run(item_count, run_item);
      } else {
        run_item(0);
      }
    }
  }

  void wait(const void* barrier) { tile_.wait(barrier); }

  static std::size_t size_of(const std::vector<int>& extent) {
    std::size_t size = 1;
    for (const int length : extent) size *= static_cast<std::size_t>(length);
    return size;
  }

 private:
  static std::vector<int> point_in(std::vector<int> extent, std::size_t number) {
    for (auto each = extent.rbegin(); each != extent.rend(); ++each) {
      const auto length = static_cast<std::size_t>(*each);
      *each = static_cast<int>(number % length);
      number /= length;
    }
    return extent;
  }

  lockstep tile_;
};

}  // namespace testing
