// Keeps apart the launches that a driver with the quirk `confuses_namesakes` cannot have running at once.
//
// Such a driver loads a kernel afresh for each grid that is wider than any before, and when asked for its binary. It
// then mistakes the new copy for the one that is running, in whichever context, and aborts. So a launch waits for its
// namesakes on other queues while one of them is the widest yet. Once that has run, they all overlap freely.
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

#include "amp/runtime/backend/stream.hpp"
#include "amp/runtime/types.hpp"

namespace amp::detail::runtime {

// The launches of one source text. Every function needs `mutex` held, from before a launch until it is noted.
class namesakes {
 public:
  void make_way_for(const stream& on, const ndrange& range) {
    shape& same = shapes_[range.local];
    const std::size_t width = width_of(range);
    settle(same, [&](const run& other) {
      const bool all_alike = other.narrowest == width && other.widest == width;
      return other.stream_id != on.id && std::max(width, other.widest) > same.widest_run && !all_alike;
    });
  }

  void note(const command& launched, const ndrange& range) {
    std::vector<run>& runs = shapes_[range.local].unfinished;
    const std::size_t width = width_of(range);
    const auto own =
        std::find_if(runs.begin(), runs.end(), [&](const run& each) { return each.stream_id == launched.on->id; });
    if (own == runs.end()) return runs.push_back({launched.on, launched.on->id, launched.number, width, width});
    own->last = launched.number;
    own->narrowest = std::min(own->narrowest, width);
    own->widest = std::max(own->widest, width);
  }

  void wait_for_all() {
    for (auto& [local, each] : shapes_) settle(each, [](const run&) { return true; });
  }

  std::mutex mutex;

 private:
  // Launches on one queue.
  struct run {
    std::weak_ptr<stream> on;
    std::uint64_t stream_id, last;
    std::size_t narrowest, widest;
  };

  // Launches with one size of work-group.
  struct shape {
    std::size_t widest_run = 0;
    std::vector<run> unfinished;
  };

  static std::size_t width_of(const ndrange& range) {
    return *std::max_element(range.global.begin(), range.global.end());
  }

  // Forgets the runs that have ended, and those that `must_end` picks after waiting for them. A failure is left for
  // whoever uses the results to find.
  template <class Predicate>
  static void settle(shape& of, Predicate must_end) {
    std::erase_if(of.unfinished, [&](const run& each) {
      if (const std::shared_ptr<stream> on = each.on.lock(); on && on->finished < each.last) {
        if (!must_end(each)) return false;
        clFinish(on->native.get());
      }
      of.widest_run = std::max(of.widest_run, each.widest);
      return true;
    });
  }

  std::map<std::array<std::size_t, 3>, shape> shapes_;
};

class namesake_table {
 public:
  namesakes& of(const std::string& source) {
    const std::lock_guard lock(mutex_);
    return by_hash_[std::hash<std::string>()(source)];
  }

 private:
  std::mutex mutex_;
  std::map<std::size_t, namesakes> by_hash_;
};

}  // namespace amp::detail::runtime
