// Works round the quirk `confuses_kernel_copies`, by keeping certain launches of one source text from overlapping.
//
// Such a driver loads a new copy of a kernel for each grid that is wider than any before, and when asked for its
// binary. If another copy is running, in whichever context, it mistakes one for the other and aborts. So a launch waits
// for launches of the same source on other queues while one of them is the widest yet. Once that has run, they all
// overlap freely.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "amp/runtime/opencl/command.hpp"
#include "amp/runtime/types.hpp"

namespace amp::detail::runtime::opencl {

// The launches of one source text. Every function needs `mutex` held, from before a launch until it is noted.
class launch_guard {
 public:
  void wait_before_launch(const runtime::stream& on, const ndrange& range) {
    history& same_groups = by_group_size_[range.local];
    const std::size_t width = width_of(range);
    settle(same_groups, [&](const pending& other) {
      const bool all_equally_wide = other.narrowest == width && other.widest == width;
      const bool loads_new_copy = std::max(width, other.widest) > same_groups.widest_finished;
      return other.stream_id != on.id && loads_new_copy && !all_equally_wide;
    });
  }

  void note_launch(const command& launched, const ndrange& range) {
    std::vector<pending>& all = by_group_size_[range.local].unfinished;
    const std::size_t width = width_of(range);
    const std::uint64_t stream_id = launched.on->id;
    const auto own =
        std::find_if(all.begin(), all.end(), [&](const pending& each) { return each.stream_id == stream_id; });
    if (own == all.end()) {
      return all.push_back({launched.on, launched.native_queue, stream_id, launched.number, width, width});
    }
    own->last = launched.number;
    own->narrowest = std::min(own->narrowest, width);
    own->widest = std::max(own->widest, width);
  }

  void wait_for_all() {
    for (auto& [local, each] : by_group_size_) settle(each, [](const pending&) { return true; });
  }

  std::mutex mutex;

 private:
  // The launches on one stream that may not have finished.
  struct pending {
    std::weak_ptr<runtime::stream> on;
    cl_command_queue native_queue;  // Valid while `on` lives.
    std::uint64_t stream_id;
    std::uint64_t last;  // The number of the latest command.
    std::size_t narrowest, widest;
  };

  // The launches with one size of work-group. The driver keeps separate copies for each size.
  struct history {
    std::size_t widest_finished = 0;
    std::vector<pending> unfinished;
  };

  static std::size_t width_of(const ndrange& range) {
    return *std::max_element(range.global.begin(), range.global.end());
  }

  // Forgets the launches that have ended, and those that `must_end` picks after waiting for them. A failure is left for
  // whoever uses the results to find.
  template <class Predicate>
  static void settle(history& of, Predicate must_end) {
    std::erase_if(of.unfinished, [&](const pending& each) {
      if (const std::shared_ptr<runtime::stream> on = each.on.lock(); on && on->finished < each.last) {
        if (!must_end(each)) return false;
        clFinish(each.native_queue);
      }
      of.widest_finished = std::max(of.widest_finished, each.widest);
      return true;
    });
  }

  std::map<std::array<std::size_t, 3>, history> by_group_size_;
};

// One guard for each source text, whatever the context. Texts with equal hashes share one, which only costs waiting.
class launch_guards {
 public:
  launch_guard& of(const std::string& source) {
    const std::lock_guard lock(mutex_);
    return by_hash_[std::hash<std::string>()(source)];
  }

 private:
  std::mutex mutex_;
  std::map<std::size_t, launch_guard> by_hash_;
};

}  // namespace amp::detail::runtime::opencl
