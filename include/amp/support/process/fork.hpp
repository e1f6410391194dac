// Lets a child of `fork` tell what it has inherited from its parent's other threads, which do not exist in the child.
//
// Nothing is locked or waited for at the fork itself: that could take as long as a kernel, and drivers fork too.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>

#include "amp/support/config.hpp"
#include "amp/support/error.hpp"
#include "amp/support/process/state_layout.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace amp::detail {

struct fork_state {
  std::atomic<std::uint32_t> generation{0};
  std::atomic<bool> is_inspecting{false};  // Held by a thread that inspects an inherited mutex.
};

// Not an `immortal`, since those are made under the mutexes below.
template <std::uint64_t Layout>
AMP_DETAIL_EXPORTED inline constinit fork_state forks_of_process{};

#ifndef _WIN32
inline const bool counts_forks = pthread_atfork(nullptr, nullptr, [] {
                                   ++forks_of_process<state_layout>.generation;
                                   forks_of_process<state_layout>.is_inspecting = false;
                                 }) == 0;
#endif

// A number that is greater in a child than in its parent, and otherwise never changes.
inline std::uint32_t fork_generation() noexcept {
  return forks_of_process<state_layout>.generation.load(std::memory_order_relaxed);
}

class AMP_DETAIL_EXPORTED interrupted_by_fork : public runtime_exception {
 public:
  interrupted_by_fork()
      : runtime_exception(
            "this process was forked while another thread was using this data, or the library itself, and that work "
            "will never end here. Fork before starting threads that use the library, or call exec in the child.") {}
};

// A mutex that throws `interrupted_by_fork`, and does not hang, if it was held when this process was forked.
template <class Mutex>
class fork_aware {
 public:
  void lock() {
    throw_if_abandoned();
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

  void lock_shared() {
    throw_if_abandoned();
    mutex_.lock_shared();
  }
  void unlock_shared() { mutex_.unlock_shared(); }

  void throw_if_abandoned() {
    if (seen_free_in_.load(std::memory_order_acquire) != fork_generation() && !inspect()) throw interrupted_by_fork();
  }

 private:
  // No thread of this process takes the mutex until it has been seen free, so any holder is one of the parent's.
  AMP_DETAIL_NOINLINE bool inspect() {
    std::atomic<bool>& is_inspecting = forks_of_process<state_layout>.is_inspecting;
    while (is_inspecting.exchange(true)) std::this_thread::yield();
    if (seen_free_in_ != fork_generation() && mutex_.try_lock()) {
      mutex_.unlock();
      seen_free_in_ = fork_generation();
    }
    is_inspecting = false;
    return seen_free_in_ == fork_generation();
  }

  Mutex mutex_;
  std::atomic<std::uint32_t> seen_free_in_{0};
};

using fork_aware_mutex = fork_aware<std::mutex>;

// For destructors and exit handlers. What they cannot reach is left as it is, and nothing else can reach it either.
template <class Action>
void unless_interrupted_by_fork(Action action) {
  try {
    action();
  } catch (const interrupted_by_fork&) {
    return;
  }
}

}  // namespace amp::detail
