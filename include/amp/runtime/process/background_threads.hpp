// The threads that run asynchronous operations and continuations, counted so that exit can wait for them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "amp/support/error.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::runtime {

// The count that includes this thread, if any.
AMP_DETAIL_PER_THREAD(const void*, counted_in)

class background_threads {
 public:
  void start(std::function<void()> task) {
    count& own = own_count();
    const std::lock_guard lock(own.mutex);
    try {
      std::thread([&own, task = std::move(task)]() mutable {
        counted_in() = &own;
        std::exchange(task, nullptr)();
        if (own.generation != fork_generation()) return;  // The task has forked, and this is the child.
        const std::lock_guard ending(own.mutex);
        --own.threads;
        own.thread_ended.notify_all();
      }).detach();
    } catch (const std::system_error& error) {
      throw out_of_memory(std::string("the host could not start a thread: ") + error.what() + '.');
    }
    ++own.threads;
  }

  void wait_for_others() {
    count& own = own_count();
    std::unique_lock lock(own.mutex);
    own.thread_ended.wait(lock, [&] { return own.threads == (counted_in() == &own ? 1 : 0); });
  }

 private:
  struct count {
    const std::uint32_t generation = fork_generation();
    const count* of_parent = nullptr;  // Kept, since it may be locked and so cannot be destroyed.
    std::mutex mutex;
    std::condition_variable thread_ended;
    int threads = 0;
  };

  // A forked child has none of its parent's threads, so it starts a count of its own.
  count& own_count() {
    count* known = newest_;
    if (known != nullptr && known->generation == fork_generation()) return *known;
    auto fresh = std::make_unique<count>();
    fresh->of_parent = known;
    return newest_.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
  }

  std::atomic<count*> newest_{nullptr};
};

}  // namespace amp::detail::runtime
