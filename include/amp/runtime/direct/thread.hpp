// Starts the threads that run kernels, and lets them wait for each other without sleeping at once.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <new>
#include <utility>

#include "amp/runtime/direct/processor.hpp"
#include "amp/support/process/floating_point.hpp"
#include "amp/support/process/signals.hpp"

namespace amp::detail::runtime::direct {

// A kernel keeps its private arrays and tile memory on the stack. Only the pages that it touches cost memory.
inline constexpr std::size_t thread_stack_bytes = std::size_t{32} << 20;

// Runs `task` on a detached thread, which takes none of the application's signals. False if the system refuses.
inline bool start_thread(const processor_set& processors, std::function<void()> task) try {
  using owned_task = std::unique_ptr<std::function<void()>>;
  owned_task whole = std::make_unique<std::function<void()>>([processors, task = std::move(task)] {
    pthread_setname_np(pthread_self(), "ampcl");
    processors.confine_this_thread();
    const default_floating_point kernel_arithmetic;
    task();
  });
  const auto enter = [](void* given) noexcept -> void* {
    (*owned_task(static_cast<std::function<void()>*>(given)))();
    return nullptr;
  };
  const blocked_signals inherited;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, thread_stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const bool has_started = pthread_create(&thread, &attributes, enter, whole.get()) == 0;
  pthread_attr_destroy(&attributes);
  if (has_started) static_cast<void>(whole.release());
  return has_started;
} catch (const std::bad_alloc&) {
  return false;
}

// Tests `is_ready` again and again for a short while. False if it never held, and the caller should sleep instead.
//
// Waking a sleeping thread takes 5 to 50 µs, which is more than many kernels. After the first few microseconds, each
// round offers the core to other threads, so that spinning costs little where the cores are shared.
template <class Predicate>
bool spin_until(Predicate is_ready) {
  constexpr int tests_in_a_round = 128;
  constexpr std::chrono::microseconds patience{500};
  const auto round = [&] {
    for (int test = 0; test < tests_in_a_round; ++test) {
      if (is_ready()) return true;
      __builtin_ia32_pause();
    }
    return false;
  };
  if (round()) return true;
  for (const auto end = std::chrono::steady_clock::now() + patience; std::chrono::steady_clock::now() < end;) {
    sched_yield();
    if (round()) return true;
  }
  return false;
}

}  // namespace amp::detail::runtime::direct
