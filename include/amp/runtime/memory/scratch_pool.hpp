// Keeps the temporary storage of algorithms for their next call, which then neither allocates it nor has it zeroed.
//
// Storage may come back while kernels still use it. Its home knows of them, and orders the next user's work after them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

#include "amp/runtime/memory/managed_source.hpp"
#include "amp/support/process/fork.hpp"

namespace amp::detail::runtime {

class scratch_pool {
 public:
  // The source has at least `bytes`, whose contents mean nothing.
  std::shared_ptr<source> lend(std::size_t bytes, std::size_t alignment, std::shared_ptr<queue> own_queue) {
    entries loan = take(own_queue->owner, bytes, alignment);
    if (loan.empty()) {
      check_allocation(bytes, own_queue->owner.info);
      immortal<registry>().allocate(loan.emplace_back(own_queue->owner).storage, bytes, alignment);
    }
    managed_source& lent = loan.front().storage;
    locked_home(lent)->discard(contiguous(lent.range()));
    lent.own_queue = std::move(own_queue);
    return {&lent, [this, loan = std::move(loan)](source* /*lent*/) mutable { give_back(std::move(loan)); }};
  }

  // Frees what is not in use.
  void clear() {
    entries freed;  // Freeing storage waits for its kernels, so that is left until after the lock.
    const std::lock_guard lock(mutex_);
    freed.swap(idle_);
    idle_bytes_ = 0;
  }

 private:
  static constexpr std::size_t most_entries = 32;
  static constexpr std::size_t most_bytes = std::size_t{128} << 20U;

  struct entry {
    explicit entry(const device& used_on) : used_on(used_on) {}

    const device& used_on;
    managed_source storage{origin::library};
  };
  using entries = std::list<entry>;  // An entry moves between lists with no allocation.

  entries take(const device& wanted, std::size_t bytes, std::size_t alignment) {
    constexpr std::size_t small = 4096;
    entries taken;
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(idle_.begin(), idle_.end(), [&](const entry& each) {
      return &each.used_on == &wanted && each.storage.bytes >= bytes &&
             each.storage.bytes / 2 <= std::max(bytes, small) &&
             reinterpret_cast<std::uintptr_t>(each.storage.host) % alignment == 0;
    });
    if (found == idle_.end()) return taken;
    idle_bytes_ -= found->storage.bytes;
    taken.splice(taken.end(), idle_, found);
    return taken;
  }

  // A buffer in a context of the application's own would keep that context alive, so it is not kept.
  void give_back(entries loan) {
    managed_source& returned = loan.front().storage;
    const std::shared_ptr<queue> last_queue = std::exchange(returned.own_queue, nullptr);
    if (last_queue->is_shared || returned.bytes > most_bytes) return;
    unless_interrupted_by_fork([&] {
      const std::lock_guard lock(mutex_);
      idle_bytes_ += returned.bytes;
      idle_.splice(idle_.begin(), loan);
      while (idle_bytes_ > most_bytes || idle_.size() > most_entries) {
        idle_bytes_ -= idle_.back().storage.bytes;
        loan.splice(loan.end(), idle_, std::prev(idle_.end()));
      }
    });
  }

  fork_aware_mutex mutex_;
  entries idle_;  // The most recently used first.
  std::size_t idle_bytes_ = 0;
};

}  // namespace amp::detail::runtime
