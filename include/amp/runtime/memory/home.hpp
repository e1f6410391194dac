// A home: one range of bytes, its copies on devices, and the work that keeps them coherent.
//
// Every view lies in one home, and views that overlap lie in the same one. A home's bytes have several locations: host
// memory, and each context that has a copy in memory of its own. A device that works in place uses the host's. Bytes
// move only when a location that lacks them is about to use them, and between devices by way of the host.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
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
  locations location = nowhere;  // One bit, which is the host's if the buffer is over host memory.
};

// A source, as its home knows it.
struct attached_source : source {
  std::shared_ptr<home> shared_home;  // Keeps `current_home` alive. Guarded by the registry.
  std::size_t alignment = 1;

  // Identifies the host's present access to parts of the source, so that a thread can remember what it was granted.
  // It becomes zero when that access is revoked, and a new number when some is granted again.
  std::atomic<std::uint64_t> grant_id{0};

  [[nodiscard]] byte_range range() const { return {home_offset, home_offset + bytes}; }
};

inline void check_allocation(std::size_t bytes, const device_info& target) {
  if (bytes <= target.max_allocation_bytes) return;
  throw out_of_memory(std::to_string(bytes) + " bytes are more than \"" + target.name + "\" can allocate at once (" +
                          std::to_string(target.max_allocation_bytes) +
                          "): split the data over several arrays, or over views that do not overlap.",
                      error_code::invalid_buffer_size);
}

// Every member function needs `mutex` held.
class home {
 public:
  // Over the caller's memory, or over `storage`, which is zeroed. See `staging_memory` for `shared_with`.
  home(std::byte* host, std::size_t bytes, std::shared_ptr<void> storage = nullptr, std::uint64_t shared_with = 0)
      : host(host),
        bytes(bytes),
        storage_(std::move(storage)),
        shared_with_(shared_with),
        validity_(storage_ ? everywhere : on_host) {}

  ~home() { wait_for({on_host, all(), true}); }
  home(const home&) = delete;
  home& operator=(const home&) = delete;

  [[nodiscard]] byte_range all() const { return {0, bytes}; }
  [[nodiscard]] bool is_callers_memory() const { return !storage_; }
  [[nodiscard]] const validity_map& validity() const { return validity_; }

  [[nodiscard]] locations holding(const region& part) const {
    locations common = everywhere;
    part.for_each_run([&](byte_range run) { common &= validity_.holding(run); });
    return common;
  }

  [[nodiscard]] const replica* find_replica(const context& owner) const {
    for (const replica& each : replicas_) {
      if (each.owner.get() == &owner) return &each;
    }
    return nullptr;
  }

  [[nodiscard]] bool can_be_used_in_place(const context& by) const {
    return (by.works_in_place() || by.id == shared_with_) && get_zero_copy();
  }

  // Creates it on first use. That moves no bytes.
  const replica& replica_in(const std::shared_ptr<context>& owner) {
    if (const replica* known = find_replica(*owner)) return *known;
    owner->throw_if_lost();
    check_allocation(bytes, owner->info);
    if (can_be_used_in_place(*owner)) {
      return replicas_.emplace_back(replica{owner, owner->wrap(host, bytes), on_host});
    }
    return add_copy(owner, owner->allocate(bytes, /*zeroed=*/starts_as_zeros_));
  }

  // Makes an application's buffer the one current copy. The application may have queued commands of its own on
  // `shared` that use it, so using it from anywhere else first waits for that whole queue.
  void adopt(const std::shared_ptr<queue>& shared, buffer memory) {
    application_location_ = add_copy(shared->connection()->owner, std::move(memory)).location;
    application_queue_ = shared;
    validity_.assign(all(), application_location_);
  }

  // A device's own copy that has all of `part`, if the host's does not.
  [[nodiscard]] const replica* only_device_holding(const region& part) const {
    const locations holders = holding(part);
    for (const replica& each : replicas_) {
      if ((holders & on_host) == 0 && (holders & each.location) != 0) return &each;
    }
    return nullptr;
  }

  // Blocks until nothing queued conflicts with `next`.
  void wait_for(const touch& next) {
    if ((next.location & application_location_) != 0) application_queue_->wait();
    settle([&](const use& each) { return each.what.conflicts_with(next); });
  }

  // Makes a command on `on` follow what conflicts with `next`: by `earlier` within a context, and by blocking across
  // two.
  void order_after_conflicts(const touch& next, const stream& on, wait_list& earlier) {
    if (next.location == application_location_ && application_queue_->connection().get() != &on)
      application_queue_->wait();
    settle([&](const use& each) { return each.by->on->owner != on.owner && each.what.conflicts_with(next); });
    for (const use& each : uses_.all()) {
      if (each.by->on.get() == &on || !each.what.conflicts_with(next) || each.by->is_known_done()) continue;
      each.by->on->flush();
      earlier.push_back(each.by);
    }
  }

  // Notes that a queued command will touch the home.
  void record(const touch& what, const command_pointer& by) {
    revoke_host_access();
    uses_.add(what, by);
  }

  // Makes `part` current in host memory, with nothing still writing it there.
  void fetch(const region& part) {
    wait_for({everywhere, part.span(), false});
    for (const replica& each : replicas_) {
      if (each.location == on_host) continue;
      const block_list stale = pieces_of(part, on_host, each.location);
      if (stale.bytes() == 0) continue;
      wait_for({on_host, part.span(), true});
      download(*each.owner, each.memory, host, stale);
      part.for_each_run([&](byte_range run) {
        validity_.update(run, [&](locations now) { return (now & each.location) != 0 ? now | on_host : now; });
      });
    }
    if ((holding(part) & on_host) == 0) throw_lost();
  }

  // Makes `range` current in `target`, once the commands that are queued there have run.
  void send(byte_range range, const replica& target) {
    if ((validity_.holding(range) & target.location) != 0) return;
    std::vector<byte_range> stale;
    validity_.for_each(range, [&](byte_range piece, locations now) {
      if ((now & target.location) == 0) stale.push_back(piece);
    });
    for (const byte_range piece : stale) {
      fetch(contiguous(piece));
      wait_for({target.location, piece, true});
    }
    if (target.location == on_host) return;
    upload(*target.owner, host, target.memory, pieces_of(contiguous(range), target.location, on_host));
    revoke_host_access();
    validity_.update(range, [&](locations now) { return now | target.location; });
  }

  // Makes `range` current in `target` now.
  void deliver(byte_range range, const replica& target) {
    wait_for({target.location, range, false});
    send(range, target);
  }

  // Declares that exactly `holders` have the current value of `part`.
  void set_holders(const region& part, locations holders) {
    if (holders != on_host) revoke_host_access();
    part.for_each_run([&](byte_range run) { validity_.assign(run, holders); });
  }

  // Declares that any copy of `part` will do, whatever it holds.
  void discard(const region& part) {
    set_holders(part, everywhere);
    if (part.bytes() == bytes) starts_as_zeros_ = false;
  }

  // Declares the copies on devices stale wherever the host's is current.
  void prefer_host(const region& part) {
    part.for_each_run([&](byte_range run) {
      validity_.update(run, [](locations now) { return (now & on_host) != 0 ? on_host : now; });
    });
  }

  // Makes `range` current on the host and, for writing, nowhere else.
  void acquire_on_host(byte_range range, intent wanted) {
    fetch(contiguous(range));
    if (wanted != intent::write) return;
    wait_for({on_host, range, true});
    validity_.assign(range, on_host);
  }

  // Lets the host use `range` of a source directly, and all of it if that needs no more work.
  void grant_host_access(attached_source& to, byte_range range, intent wanted) {
    acquire_on_host(range, wanted);
    if (to.grant_id == 0) {
      granted_.push_back(&to);
      to.grant_id = unique_number();
    }
    to.host_may.store(allowed_on_host(to.range()), std::memory_order_release);
  }

  // Makes views ask the runtime again before the host next touches their elements.
  void revoke_host_access() {
    for (attached_source* each : granted_) {
      each->host_may.store(intent::none, std::memory_order_relaxed);
      each->grant_id.store(0, std::memory_order_relaxed);
    }
    granted_.clear();
  }

  // Accounts for contexts that have been lost since the home was last used.
  void forget_lost_devices() {
    const auto is_lost = [](const replica& each) { return each.owner->is_lost(); };
    if (std::none_of(replicas_.begin(), replicas_.end(), is_lost)) return;
    std::erase_if(replicas_, [&](const replica& each) {
      if (!is_lost(each)) return false;
      settle([&](const use& queued) { return queued.by->on->owner == each.owner; });
      if (each.location != on_host) lose(all(), each.location, *each.owner);
      if (each.location == application_location_) application_location_ = nowhere;
      return true;
    });
  }

  fork_aware_mutex mutex;
  std::byte* const host;
  const std::size_t bytes;
  std::unordered_set<attached_source*> sources;
  int loans = 0;            // The ranges that are lent to an application's own commands.
  bool is_retired = false;  // Merged into another home, or its last source has ended.

 private:
  const replica& add_copy(const std::shared_ptr<context>& owner, buffer memory) {
    locations taken = on_host;
    for (const replica& each : replicas_) taken |= each.location;
    if (taken == everywhere) throw unsupported_feature("data cannot have copies in more than 63 OpenCL contexts.");
    return replicas_.emplace_back(replica{owner, std::move(memory), locations{1} << std::countr_one(taken)});
  }

  // Waits for the uses that `chosen` picks. What a failed one was writing is lost.
  template <class Predicate>
  void settle(Predicate chosen) {
    uses_.settle(chosen, [&](const use& failed) {
      if (failed.what.writes) lose(failed.what.bytes, failed.what.location, *failed.by->on->owner);
    });
  }

  // Bytes in host memory that had no value yet have nothing to lose.
  void lose(byte_range range, locations location, const context& lost) {
    loss_ = lost.loss();
    validity_.update(range,
                     [&](locations now) { return now == everywhere && location == on_host ? now : now & ~location; });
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
  [[nodiscard]] block_list pieces_of(const region& part, locations lacking, locations having) const {
    block_list found;
    part.for_each_run([&](byte_range run) {
      validity_.for_each(run, [&](byte_range piece, locations now) {
        if ((now & lacking) == 0 && (now & having) != 0) found.add(piece.begin, piece.begin, piece.size());
      });
    });
    return found;
  }

  [[nodiscard]] intent allowed_on_host(byte_range range) const {
    intent allowed = intent::write;
    validity_.for_each(range, [&](byte_range, locations now) {
      if (now != on_host) allowed = std::min(allowed, (now & on_host) != 0 ? intent::read : intent::none);
    });
    for (const use& each : uses_.all()) {
      if (each.what.conflicts_with({on_host, range, true}) && !each.by->is_known_done()) {
        allowed = std::min(allowed, each.what.writes ? intent::none : intent::read);
      }
    }
    return allowed;
  }

  std::shared_ptr<void> storage_;  // Outlives the replicas, which may be buffers over it.
  std::uint64_t shared_with_;
  bool starts_as_zeros_ = !is_callers_memory();  // Whether a new copy on a device has to be zeroed.
  validity_map validity_;
  std::list<replica> replicas_;
  use_list uses_;
  std::vector<attached_source*> granted_;     // The sources that the host has been granted access to.
  locations application_location_ = nowhere;  // That of an adopted buffer.
  std::shared_ptr<queue> application_queue_;
  int loss_ = error_code::device_not_available;  // The error code of the last loss of data.
};

}  // namespace amp::detail::runtime
