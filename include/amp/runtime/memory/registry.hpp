// Finds the home for a range of host memory, merging homes so that views that overlap always share one.
//
// Locks are taken in this order: the layout, the registry, homes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include "amp/runtime/memory/home.hpp"
#include "amp/runtime/memory/huge_pages.hpp"
#include "amp/runtime/process/shutdown.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/profile.hpp"

namespace amp::detail::runtime {

AMP_DETAIL_PER_THREAD(int, layout_holds)

// Guards the layout: which home each source lies in, and at what offset.
//
// Launches share the lock and a merge excludes them. A waiting merge holds new launches back, so it cannot starve.
class layout_lock {
 public:
  void lock_shared() {
    if (layout_holds() == 0) {
      if (merge_is_waiting_.load(std::memory_order_relaxed)) {
        const std::lock_guard behind_merge(turnstile_);
      }
      shared_.lock_shared();
    }
    ++layout_holds();
  }

  void unlock_shared() {
    if (--layout_holds() == 0) shared_.unlock_shared();
  }

  void lock() {
    if (layout_holds() > 0)
      throw kernel_error("an array_view is made over host data inside a kernel. Make it before the launch.");
    const std::lock_guard ahead_of_launches(turnstile_);
    merge_is_waiting_ = true;
    shared_.lock();
    merge_is_waiting_ = false;
  }
  void unlock() { shared_.unlock(); }

 private:
  fork_aware<std::shared_mutex> shared_;
  fork_aware_mutex turnstile_;
  std::atomic<bool> merge_is_waiting_{false};
};

// For destructors and exit, which cannot throw.
template <class WriteBack>
void write_back_or_warn(WriteBack write_back) noexcept {
  try {
    write_back();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ampcl: a view could not write back to its source: %s\n", error.what());
  }
}

class registry {
 public:
  registry() {
    immortal<shutdown>().add([] { immortal<registry>().write_back_all(); });
  }

  // Gives `first` a new home in zeroed memory of the library's own.
  void allocate(attached_source& first, std::size_t bytes, std::size_t alignment) {
    const profile_scope timed("memory", "allocate");
    alignment = std::max(alignment, storage_alignment);
    // calloc leaves large blocks to the system's lazily zeroed pages, so data that stays on a device costs no RAM.
    std::size_t space = bytes + alignment;
    std::shared_ptr<void> storage(space > bytes ? std::calloc(space, 1) : nullptr, [](void* own) { std::free(own); });
    if (!storage) throw out_of_memory("the host could not allocate " + std::to_string(bytes) + " bytes.");
    void* start = storage.get();
    auto* const host = static_cast<std::byte*>(std::align(alignment, bytes, start, space));
    prefer_huge_pages(host, bytes);
    add_allocated(first, std::make_shared<home>(host, bytes, std::move(storage)));
  }

  // The same, in memory that suits the device of `owner`. False if it has none to give.
  bool allocate_staging(attached_source& first, std::size_t bytes, std::size_t alignment, context& owner) {
    const profile_scope timed("memory", "allocate");
    const staging_memory given = owner.allocate_staging(bytes);
    auto* const host = static_cast<std::byte*>(given.start.get());
    if (host == nullptr || address_of(host) % std::max(alignment, storage_alignment) != 0) return false;
    std::fill_n(host, bytes, std::byte{0});
    add_allocated(first, std::make_shared<home>(host, bytes, given.start, given.shared_with));
    return true;
  }

  // Puts `added`, whose `host`, `bytes` and `alignment` are set, in the home that covers them.
  void add_borrowed(attached_source& added) {
    const byte_range wanted = addresses_of(added);
    const std::size_t alignment = std::max(added.alignment, borrowed_alignment);
    for (;;) {
      const std::shared_ptr<home> found = covering(wanted, alignment);
      {
        const std::lock_guard lock(found->mutex);
        if (!found->is_retired) return attach(added, found);
      }
      forget(found);
    }
  }

  std::shared_ptr<home> home_of(const attached_source& member) {
    const std::lock_guard lock(mutex_);
    return member.shared_home;
  }

  bool is_borrowed(const std::byte* host) {
    const std::lock_guard lock(mutex_);
    return !overlapping(borrowed_, {address_of(host), address_of(host) + 1}).empty();
  }

  // Removes a retired home from its table.
  void forget(const std::shared_ptr<home>& retired) {
    const std::lock_guard lock(mutex_);
    table& homes = retired->is_callers_memory() ? borrowed_ : allocated_;
    const byte_range addresses{address_of(retired->host), address_of(retired->host) + retired->bytes};
    for (auto each = homes.lower_bound(addresses.begin); each != homes.end() && each->first <= addresses.end; ++each) {
      if (each->second.held == retired) return static_cast<void>(homes.erase(each));
    }
  }

  layout_lock layout;

 private:
  static constexpr std::size_t storage_alignment = 128;  // That of OpenCL's widest type.
  // A home starts at a multiple of this, so that whatever is aligned on the host is aligned in a device's copy too.
  static constexpr std::size_t borrowed_alignment = 16;

  void add_allocated(attached_source& first, const std::shared_ptr<home>& made) {
    first.host = made->host;
    first.bytes = made->bytes;
    if (made->bytes == 0) return attach(first, made);  // No view can find such a home, so this takes no lock.
    const std::lock_guard lock(mutex_);
    attach(first, made);
    allocated_[address_of(first.host)] = {addresses_of(first), made};
  }

  struct entry {
    byte_range addresses;
    std::shared_ptr<home> held;
  };
  using table = std::map<std::size_t, entry>;  // By first address. The entries of a table never overlap.

  static std::size_t address_of(const std::byte* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
  static byte_range addresses_of(const source& of) { return {address_of(of.host), address_of(of.host) + of.bytes}; }

  static void attach(attached_source& added, const std::shared_ptr<home>& to) {
    to->sources.insert(&added);
    added.shared_home = to;
    added.current_home = to.get();
    added.home_offset = address_of(added.host) - address_of(to->host);
    added.home_bytes = to->bytes;
  }

  static std::vector<entry> overlapping(const table& homes, byte_range wanted) {
    std::vector<entry> found;
    auto each = homes.upper_bound(wanted.begin);
    if (each != homes.begin()) --each;
    for (; each != homes.end() && each->first < wanted.end; ++each) {
      if (each->second.addresses.overlaps(wanted)) found.push_back(each->second);
    }
    return found;
  }

  // A home that contains `wanted` and starts at a multiple of `alignment`: one that exists, or else a new one.
  std::shared_ptr<home> covering(byte_range wanted, std::size_t alignment) {
    std::unique_lock lock(mutex_);
    for (const entry& each : overlapping(allocated_, wanted)) {
      if (each.addresses.contains(wanted)) return each.held;  // A view over an array's data().
    }
    const std::vector<entry> others = overlapping(borrowed_, wanted);
    if (others.empty()) return merge({}, wanted, alignment);
    if (others[0].addresses.contains(wanted) && address_of(others[0].held->host) % alignment == 0) {
      return others[0].held;
    }
    lock.unlock();
    const std::lock_guard no_launches(layout);
    lock.lock();
    return merge(overlapping(borrowed_, wanted), wanted, alignment);
  }

  // Replaces `others` by one home for their sources and `wanted`. Changes nothing unless every write-back succeeds.
  std::shared_ptr<home> merge(const std::vector<entry>& others, byte_range wanted, std::size_t alignment) {
    std::vector<home*> old_homes;
    old_homes.reserve(others.size());
    for (const entry& each : others) old_homes.push_back(each.held.get());
    std::sort(old_homes.begin(), old_homes.end(), std::less<>());
    std::vector<std::unique_lock<fork_aware_mutex>> locks;
    for (home* old : old_homes) {
      locks.emplace_back(old->mutex);
      if (old->loans > 0) {
        throw runtime_exception(
            "this view would extend data that is lent to OpenCL. Make it before or after the loan.");
      }
      old->forget_lost_devices();
      old->wait_for({on_host, old->all(), true});
      for (const attached_source* each : old->sources) {
        old->fetch(contiguous(each->range()));
        wanted = wanted.hull(addresses_of(*each));
        alignment = std::max(alignment, each->alignment);
      }
    }
    const std::size_t start = wanted.begin - wanted.begin % alignment;
    auto merged = std::make_shared<home>(reinterpret_cast<std::byte*>(start), wanted.end - start);
    for (const entry& old : others) {
      old.held->revoke_host_access();
      for (attached_source* each : std::exchange(old.held->sources, {})) attach(*each, merged);
      old.held->is_retired = true;
      borrowed_.erase(old.addresses.begin);
    }
    borrowed_[wanted.begin] = {wanted, merged};
    return merged;
  }

  // Views with static storage are destroyed after drivers have shut down, so they write back now.
  void write_back_all() {
    const std::lock_guard lock(mutex_);
    for (const auto& [address, each] : borrowed_) {
      home& pending = *each.held;
      const std::lock_guard home_lock(pending.mutex);
      pending.forget_lost_devices();
      for (const attached_source* alive : pending.sources) {
        write_back_or_warn([&] { pending.fetch(contiguous(alive->range())); });
      }
    }
  }

  fork_aware_mutex mutex_;
  table borrowed_;   // Homes over the caller's memory.
  table allocated_;  // Homes over the library's.
};

// The home of a source, locked.
class locked_home {
 public:
  explicit locked_home(const attached_source& member) {
    do {
      lock_ = {};
      home_ = immortal<registry>().home_of(member);
      lock_ = std::unique_lock(home_->mutex);
    } while (home_->is_retired);
    home_->forget_lost_devices();
  }

  home* operator->() const { return home_.get(); }
  home& operator*() const { return *home_; }
  [[nodiscard]] const std::shared_ptr<home>& shared() const { return home_; }

 private:
  std::shared_ptr<home> home_;
  std::unique_lock<fork_aware_mutex> lock_;
};

}  // namespace amp::detail::runtime
