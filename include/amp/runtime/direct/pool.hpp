// Runs the pieces of a launch on several cores.
//
// The thread that calls `run` leads, and the pool's own threads help. Each has a seat, which starts with an equal run
// of adjacent pieces, so that a core meets the same data in launch after launch. A thread that has emptied its seat
// takes pieces from the far end of the others. So the leader never waits for a helper that has not turned up, which is
// what keeps the pool quick when other processes have the cores.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "amp/runtime/direct/processor.hpp"
#include "amp/runtime/direct/thread.hpp"

namespace amp::detail::runtime::direct {

// `count` pieces of work that can be done in any order. `run(data, first, end, is_alone)` does some adjacent ones.
// If `is_alone`, no other thread does any until it returns.
struct pieces {
  void (*run)(const void* data, std::size_t first, std::size_t end, bool is_alone) = nullptr;
  const void* data = nullptr;
  std::size_t count = 0;
};

// Never destroyed, since its threads never end.
class pool {
 public:
  pool(unsigned threads, const processor_set& processors) : processors(processors), seats_(threads) {}

  [[nodiscard]] std::size_t threads() const { return seats_.size(); }

  // Returns when all the pieces are done. The helpers serve one leader at a time. Another works alone meanwhile, and so
  // does any leader for as long as `stays_alone()`, which it asks before each batch. Gives whether they were called on.
  template <class Predicate>
  bool run(const pieces& work, Predicate stays_alone) {
    const std::size_t batch = (work.count + most_batches * threads() - 1) / (most_batches * threads());
    for (std::size_t first = 0; first < work.count; first += batch) {
      if (work.count - first > 1 && threads() > 1 && !stays_alone() &&
          !is_led_.exchange(true, std::memory_order_acquire)) {
        lead({work, first, batch});
        is_led_.store(false, std::memory_order_release);
        return true;
      }
      work.run(work.data, first, std::min(first + batch, work.count), true);
    }
    return false;
  }

  const processor_set processors;

 private:
  // Pieces are claimed in batches, at most this many for each seat.
  static constexpr std::size_t most_batches = 128;
  static constexpr std::size_t apart = 128;  // Bytes. Processors fetch cache lines in pairs.

  struct shared_work {
    pieces all;
    std::size_t first = 0;  // The leader has done those before it.
    std::size_t batch = 1;

    [[nodiscard]] std::size_t batches() const { return (all.count - first + batch - 1) / batch; }

    void run(std::size_t number) const {
      const std::size_t start = first + number * batch;
      all.run(all.data, start, std::min(start + batch, all.count), false);
    }
  };

  // A run of batches that no thread has claimed.
  class alignas(apart) seat {
   public:
    void fill(std::size_t first, std::size_t end) { left_.store(first | end << 32U, std::memory_order_relaxed); }

    std::optional<std::size_t> take(bool from_front) {
      for (std::uint64_t left = left_.load(std::memory_order_relaxed);;) {
        const std::uint64_t first = left & 0xffffffffU, end = left >> 32U;
        if (first == end) return std::nullopt;
        const std::uint64_t rest = from_front ? left + 1 : first | (end - 1) << 32U;
        if (left_.compare_exchange_weak(left, rest, std::memory_order_relaxed)) return from_front ? first : end - 1;
      }
    }

   private:
    std::atomic<std::uint64_t> left_{0};
  };

  // `door_` counts in its low half the helpers that are inside, and so may be reading `work_`. Its high half counts
  // the times that it has opened or closed, and is odd while it is open.
  static constexpr std::uint64_t one_swing = std::uint64_t{1} << 32U;
  static bool is_open(std::uint64_t door) { return (door & one_swing) != 0; }
  static std::uint64_t swings(std::uint64_t door) { return door >> 32U; }
  static std::uint64_t inside(std::uint64_t door) { return door & (one_swing - 1); }

  void lead(const shared_work& work) {
    const std::size_t batches = work.batches(), used = std::min(batches, threads());
    while (helpers_ + 1 < used && start_thread(processors, [this, own = helpers_ + 1] { help(own); })) ++helpers_;
    work_ = work;
    seats_used_ = used;
    for (std::size_t each = 0; each < used; ++each)
      seats_[each].fill(batches * each / used, batches * (each + 1) / used);
    leaders_processor_.store(sched_getcpu(), std::memory_order_relaxed);
    door_ += one_swing;
    if (const std::size_t asleep = helpers_asleep_; helpers_ - asleep + 1 < used && asleep > 0) wake(door_opened_);

    work_from(0);
    if (inside(door_ += one_swing) == 0) return;
    const auto all_have_left = [this] { return inside(door_) == 0; };
    if (!spin_until(all_have_left)) sleep_until(helper_left_, leaders_asleep_, all_have_left);
  }

  [[noreturn]] void help(std::size_t own_seat) {
    for (std::uint64_t last_visit = 0;;) {
      const auto has_new_work = [&] {
        const std::uint64_t door = door_;
        return swings(door) != last_visit;
      };
      if (!spin_until(has_new_work)) sleep_until(door_opened_, helpers_asleep_, has_new_work);
      last_visit = swings(door_);
      if (last_visit % 2 == 0) continue;
      // With no idle core, the system wakes a thread on its waker's, and the two would take turns there.
      processor_set::step_aside_from(leaders_processor_.load(std::memory_order_relaxed));
      const std::uint64_t door = ++door_;
      last_visit = swings(door);
      if (is_open(door)) work_from(own_seat);
      if (inside(--door_) == 0 && leaders_asleep_ > 0) wake(helper_left_);
    }
  }

  void work_from(std::size_t own_seat) {
    for (std::size_t step = 0; step < seats_used_; ++step) {
      const std::size_t which = (own_seat + step) % seats_used_;
      while (const std::optional<std::size_t> batch = seats_[which].take(which == own_seat)) work_.run(*batch);
    }
  }

  // A sleeper is counted before its last look at the door, and a waker looks at the count after changing the door. Both
  // are sequentially consistent, so at least one of them sees the other.
  template <class Predicate>
  void sleep_until(std::condition_variable& signal, std::atomic<std::size_t>& asleep, Predicate is_ready) {
    std::unique_lock lock(mutex_);
    ++asleep;
    signal.wait(lock, is_ready);
    --asleep;
  }

  void wake(std::condition_variable& signal) {
    { const std::lock_guard after_last_look(mutex_); }
    signal.notify_all();
  }

  alignas(apart) std::atomic<std::uint64_t> door_{0};
  std::atomic<int> leaders_processor_{-1};
  shared_work work_;
  std::size_t seats_used_ = 0;

  alignas(apart) std::vector<seat> seats_;
  std::atomic<std::size_t> helpers_asleep_{0}, leaders_asleep_{0};

  alignas(apart) std::atomic<bool> is_led_{false};
  std::size_t helpers_ = 0;  // Started so far. Only the leader uses it.
  std::mutex mutex_;
  std::condition_variable door_opened_, helper_left_;
};

}  // namespace amp::detail::runtime::direct
