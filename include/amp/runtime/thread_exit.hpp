// Has queued kernels end before the process destroys its static objects.
//
// A driver may still be compiling such a kernel, and making static objects whose destructors would run before any exit
// handler of ours. But `exit` first destroys the thread-local objects of the thread that calls it.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "amp/runtime/backend/queue.hpp"
#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/process/last_work.hpp"

namespace amp::detail::runtime {

// When the main thread ends, so does the process: it waits for the work of all threads.
inline const bool drains_when_main_ends = [] {
  struct drain_on_destruction {
    ~drain_on_destruction() {
      queue::drain_all();
      immortal<last_work>().run();
    }
  };
  static thread_local const drain_on_destruction guard;
  return true;
}();

// Another thread may or may not be ending by `exit`, so it waits only for its own last launch on each queue.
inline void await_when_thread_ends(const command_pointer& launched) {
  thread_local bool ended = false;
  struct last_launch {
    last_launch() = default;
    last_launch(const last_launch&) = delete;
    last_launch& operator=(const last_launch&) = delete;
    ~last_launch() {
      ended = true;
      for (const auto& [stream_id, each] : watched)
        if (const command_pointer pending = each.lock()) static_cast<void>(pending->succeeds());
    }

    std::vector<std::pair<std::uint64_t, command_pointer::weak_type>> watched;
  };
  if (ended) return;
  thread_local last_launch last;
  std::erase_if(last.watched,
                [&](const auto& each) { return each.first == launched->on->id || each.second.expired(); });
  last.watched.emplace_back(launched->on->id, launched);
}

}  // namespace amp::detail::runtime
