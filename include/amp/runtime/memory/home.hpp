// A home: one range of bytes, its copies on devices, and the work that keeps them coherent.
//
// Host memory is one place and each device with memory of its own is another. A device that works in place shares the
// host's. Bytes move only when a place that lacks them is about to use them, and between devices by way of the host.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "amp/runtime/backend/queue.hpp"
#include "amp/runtime/memory/region.hpp"
#include "amp/runtime/memory/source.hpp"
#include "amp/runtime/memory/transfer.hpp"
#include "amp/runtime/memory/use_list.hpp"
#include "amp/runtime/memory/validity_map.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/settings.hpp"

namespace amp::detail::runtime {

// A home's buffer in one context.
struct replica {
  std::shared_ptr<context> owner;
  buffer memory;
  places place = nowhere;  // One bit, which is the host's if the buffer is over host memory.
};

// A source, as its home knows it.
struct tenant : source {
  std::shared_ptr<home> residence;  // Guarded by the registry.
  std::size_t alignment = 1;

  // While it stays the same and is not zero, what the host was allowed to do to parts of the source still holds.
  std::atomic<std::uint64_t> permit{0};

  [[nodiscard]] byte_range range() const { return {home_offset, home_offset + bytes}; }
};

inline void check_allocation(std::size_t bytes, const device_info& target) {
  if (bytes <= target.max_allocation_bytes) return;
  throw out_of_memory(std::to_string(bytes) + " bytes are more than \"" + target.name + "\" can allocate at once (" +
                          std::to_string(target.max_allocation_bytes) +
                          "): split the data over several arrays, or over views that do not overlap.",
                      error_code::invalid_buffer_size);
}

// Every function needs `mutex` held.
class home {
 public:
  struct free_memory {
    void operator()(void* memory) const { std::free(memory); }
  };
  using zeroed_memory = std::unique_ptr<void, free_memory>;

  // Over the caller's memory, or over `storage`.
  home(std::byte* host, std::size_t bytes, zeroed_memory storage = nullptr)
      : host(host), bytes(bytes), storage_(std::move(storage)), validity_(storage_ ? everywhere : on_host) {}

  ~home() { wait_for({on_host, all(), true}); }
  home(const home&) = delete;
  home& operator=(const home&) = delete;

  [[nodiscard]] byte_range all() const { return {0, bytes}; }
  [[nodiscard]] bool is_callers_memory() const { return !storage_; }
  [[nodiscard]] const validity_map& validity() const { return validity_; }

  [[nodiscard]] places holding(const region& part) const {
    places common = everywhere;
    part.for_each_run([&](byte_range run) { common &= validity_.holding(run); });
    return common;
  }

  [[nodiscard]] const replica* find_replica(const context& owner) const {
    for (const replica& each : replicas_) {
      if (each.owner.get() == &owner) return &each;
    }
    return nullptr;
  }

  const replica& replica_in(const std::shared_ptr<context>& owner) {
    if (const replica* known = find_replica(*owner)) return *known;
    owner->throw_if_lost();
    check_allocation(bytes, owner->info);
    if (owner->works_in_place() && get_zero_copy()) {
      return replicas_.emplace_back(replica{owner, owner->wrap(host, bytes), on_host});
    }
    return add_copy(owner, owner->allocate(bytes, /*zeroed=*/!is_callers_memory()));
  }

  // Takes the contents of an application's buffer, which commands that we know nothing of may be using on `shared`.
  void adopt(const std::shared_ptr<queue>& shared, buffer memory) {
    application_place_ = add_copy(shared->connection()->owner, std::move(memory)).place;
    application_queue_ = shared;
    validity_.assign(all(), application_place_);
  }

  // A device's own copy that has all of `part`, if the host's does not.
  [[nodiscard]] const replica* only_device_holding(const region& part) const {
    const places holders = holding(part);
    for (const replica& each : replicas_) {
      if ((holders & on_host) == 0 && (holders & each.place) != 0) return &each;
    }
    return nullptr;
  }

  // Blocks until nothing queued conflicts with `next`.
  void wait_for(const touch& next) {
    if ((next.place & application_place_) != 0) application_queue_->wait();
    settle([&](const use& each) { return each.what.conflicts_with(next); });
  }

  // Makes a command on `on` follow what conflicts with `next`: by `earlier` within a context, and by blocking across
  // two.
  void order_after_conflicts(const touch& next, const stream& on, wait_list& earlier) {
    if (next.place == application_place_ && application_queue_->connection().get() != &on) application_queue_->wait();
    settle([&](const use& each) { return each.by->on->owner != on.owner && each.what.conflicts_with(next); });
    for (const use& each : uses_.all()) {
      if (each.by->on.get() == &on || !each.what.conflicts_with(next) || each.by->is_known_done()) continue;
      each.by->on->flush();
      earlier.push_back(each.by);
    }
  }

  void record(const touch& what, const command_pointer& by) {
    revoke_host_access();
    uses_.add(what, by);
  }

  // Makes `part` current in host memory, with nothing still writing it there.
  void fetch(const region& part) {
    wait_for({everywhere, part.span(), false});
    for (const replica& each : replicas_) {
      if (each.place == on_host) continue;
      const block_list stale = pieces_of(part, on_host, each.place);
      if (stale.bytes() == 0) continue;
      wait_for({on_host, part.span(), true});
      download(*each.owner, each.memory, host, stale);
      part.for_each_run([&](byte_range run) {
        validity_.update(run, [&](places now) { return (now & each.place) != 0 ? now | on_host : now; });
      });
    }
    if ((holding(part) & on_host) == 0) throw_lost();
  }

  // Makes `range` current in `target`, once the commands that are queued there have run.
  void send(byte_range range, const replica& target) {
    if ((validity_.holding(range) & target.place) != 0) return;
    std::vector<byte_range> stale;
    validity_.for_each(range, [&](byte_range piece, places now) {
      if ((now & target.place) == 0) stale.push_back(piece);
    });
    for (const byte_range piece : stale) {
      fetch(contiguous(piece));
      wait_for({target.place, piece, true});
    }
    if (target.place == on_host) return;
    upload(*target.owner, host, target.memory, pieces_of(contiguous(range), target.place, on_host));
    revoke_host_access();
    validity_.update(range, [&](places now) { return now | target.place; });
  }

  // Makes `range` current in `target` now.
  void deliver(byte_range range, const replica& target) {
    wait_for({target.place, range, false});
    send(range, target);
  }

  // Declares that exactly `holders` have the current value of `part`.
  void set_holders(const region& part, places holders) {
    if (holders != on_host) revoke_host_access();
    part.for_each_run([&](byte_range run) { validity_.assign(run, holders); });
  }

  // Declares the copies on devices stale wherever the host's is current.
  void prefer_host(const region& part) {
    part.for_each_run([&](byte_range run) {
      validity_.update(run, [](places now) { return (now & on_host) != 0 ? on_host : now; });
    });
  }

  void acquire_on_host(byte_range range, intent wanted) {
    fetch(contiguous(range));
    if (wanted != intent::write) return;
    wait_for({on_host, range, true});
    validity_.assign(range, on_host);
  }

  // Lets the host use `range` of a source directly, and all of it if that needs no more work.
  void grant_host_access(tenant& to, byte_range range, intent wanted) {
    acquire_on_host(range, wanted);
    if (to.permit == 0) {
      permitted_.push_back(&to);
      to.permit = unique_number();
    }
    to.host_may.store(allowed_on_host(to.range()), std::memory_order_release);
  }

  void revoke_host_access() {
    for (tenant* each : permitted_) {
      each->host_may.store(intent::none, std::memory_order_relaxed);
      each->permit.store(0, std::memory_order_relaxed);
    }
    permitted_.clear();
  }

  // Accounts for contexts that have been lost since the home was last used.
  void forget_lost_devices() {
    const auto is_lost = [](const replica& each) { return each.owner->is_lost(); };
    if (std::none_of(replicas_.begin(), replicas_.end(), is_lost)) return;
    std::erase_if(replicas_, [&](const replica& each) {
      if (!is_lost(each)) return false;
      settle([&](const use& queued) { return queued.by->on->owner == each.owner; });
      if (each.place != on_host) lose(all(), each.place, *each.owner);
      if (each.place == application_place_) application_place_ = nowhere;
      return true;
    });
  }

  fork_aware_mutex mutex;
  std::byte* const host;
  const std::size_t bytes;
  std::unordered_set<tenant*> tenants;
  int loans = 0;
  bool is_retired = false;  // Merged into another home, or left by its last tenant.

 private:
  const replica& add_copy(const std::shared_ptr<context>& owner, buffer memory) {
    places taken = on_host;
    for (const replica& each : replicas_) taken |= each.place;
    if (taken == everywhere) throw unsupported_feature("data cannot have copies in more than 63 OpenCL contexts.");
    return replicas_.emplace_back(replica{owner, std::move(memory), places{1} << std::countr_one(taken)});
  }

  template <class Predicate>
  void settle(Predicate chosen) {
    uses_.settle(chosen, [&](const use& failed) {
      if (failed.what.writes) lose(failed.what.bytes, failed.what.place, *failed.by->on->owner);
    });
  }

  void lose(byte_range range, places place, const context& lost) {
    loss_ = lost.loss();
    validity_.update(range, [&](places now) { return now == everywhere && place == on_host ? now : now & ~place; });
  }

  [[noreturn]] void throw_lost() const {
    if (drivers_are_inherited()) {
      throw accelerator_view_removed(
          "this data was on a device, or still being computed, when the process was forked. Synchronize it before the "
          "fork, or give it new contents with copy, refresh or discard_data.",
          loss_);
    }
    throw accelerator_view_removed("this data was lost with its device (OpenCL status " + std::to_string(loss_) +
                                       "). Give it new contents with copy, refresh or discard_data.",
                                   loss_);
  }

  // The pieces of `part` that `lacking` lacks and `having` has.
  [[nodiscard]] block_list pieces_of(const region& part, places lacking, places having) const {
    block_list found;
    part.for_each_run([&](byte_range run) {
      validity_.for_each(run, [&](byte_range piece, places now) {
        if ((now & lacking) == 0 && (now & having) != 0) found.add(piece.begin, piece.begin, piece.size());
      });
    });
    return found;
  }

  [[nodiscard]] intent allowed_on_host(byte_range range) const {
    intent allowed = intent::write;
    validity_.for_each(range, [&](byte_range, places now) {
      if (now != on_host) allowed = std::min(allowed, (now & on_host) != 0 ? intent::read : intent::none);
    });
    for (const use& each : uses_.all()) {
      if (each.what.conflicts_with({on_host, range, true}) && !each.by->is_known_done()) {
        allowed = std::min(allowed, each.what.writes ? intent::none : intent::read);
      }
    }
    return allowed;
  }

  zeroed_memory storage_;
  validity_map validity_;
  std::list<replica> replicas_;
  use_list uses_;
  std::vector<tenant*> permitted_;
  places application_place_ = nowhere;
  std::shared_ptr<queue> application_queue_;
  int loss_ = error_code::device_not_available;  // The error code of the last loss of data.
};

}  // namespace amp::detail::runtime
