// Keeps the tables of the lengths that were transformed lately, within a fixed budget.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>

#include "amp/support/allocation.hpp"
#include "amp/support/process/floating_point.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::fourier {

// A Value has `bytes()`. Any number of threads may share one cache.
template <class Key, class Value>
class recent_values {
 public:
  static constexpr std::size_t most_entries = 32;
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  // `make` runs with no lock held, so two threads may both run it. Both then get equal values.
  template <class Make>
  std::shared_ptr<const Value> get(const Key& key, const Make& make) {
    if (const std::lock_guard lock(mutex_); promote(key)) return entries_.front().value;
    auto made = allocating_for("a Fourier transform's tables", [&] {
      const default_floating_point for_every_later_user;
      return std::make_shared<const Value>(make());
    });
    std::list<entry> evicted;  // Destroying a table waits for its kernels, so that is left until after the lock.
    const std::lock_guard lock(mutex_);
    if (made->bytes() > most_bytes || promote(key)) return made;
    entries_.push_front({key, made});
    for (bytes_ += made->bytes(); bytes_ > most_bytes || entries_.size() > most_entries;) {
      bytes_ -= entries_.back().value->bytes();
      evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
    }
    return made;
  }

 private:
  struct entry {
    Key key;
    std::shared_ptr<const Value> value;
  };

  bool promote(const Key& key) {
    const auto found =
        std::find_if(entries_.begin(), entries_.end(), [&](const entry& each) { return each.key == key; });
    if (found == entries_.end()) return false;
    entries_.splice(entries_.begin(), entries_, found);
    return true;
  }

  fork_aware_mutex mutex_;
  std::list<entry> entries_;  // The most recently used first.
  std::size_t bytes_ = 0;
};

}  // namespace amp::detail::fourier
