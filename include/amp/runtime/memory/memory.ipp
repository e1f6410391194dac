// The coherence rules that arrays and views call on.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>

#include "amp/runtime/memory/copy.hpp"
#include "amp/runtime/memory/managed_source.hpp"
#include "amp/runtime/memory/memory.hpp"
#include "amp/runtime/memory/registry.hpp"
#include "amp/runtime/memory/scratch_pool.hpp"
#include "amp/runtime/process/background.hpp"
#include "amp/support/allocation.hpp"
#include "amp/support/process/fork.hpp"

namespace amp::detail::runtime {

// The last few ranges that this thread was allowed to touch, so that a loop over a section takes no lock.
class recent_grants {
 public:
  struct grant {
    std::uint64_t grant_id = 0;
    byte_range range;
    intent allowed = intent::none;
  };

  [[nodiscard]] bool cover(const grant& wanted) const {
    return std::any_of(grants_.begin(), grants_.end(), [&](const grant& each) {
      return each.grant_id == wanted.grant_id && each.allowed >= wanted.allowed && each.range.contains(wanted.range);
    });
  }

  void add(const grant& made) { grants_[count_++ % grants_.size()] = made; }

 private:
  std::array<grant, 4> grants_{};
  std::size_t count_ = 0;
};

// The homes of both ends of a copy, locked together. Plain memory gets a home that nothing else knows of.
class copy_lock {
 public:
  copy_lock(const copy_end& from, const copy_end& to) {
    do {
      locks_ = {};
      homes_ = {home_for(from), home_for(to)};
      const auto [first, second] = std::minmax(homes_[0], homes_[1]);
      locks_[0] = std::unique_lock(first->mutex);
      if (second != first) locks_[1] = std::unique_lock(second->mutex);
    } while (homes_[0]->is_retired || homes_[1]->is_retired);
    for (const auto& each : homes_) each->forget_lost_devices();
  }

  [[nodiscard]] located locate(std::size_t which, const copy_end& end) const {
    return {*homes_[which], end.of != nullptr ? managed_source::of(*end.of).in_home(end.part) : end.part};
  }

 private:
  static std::shared_ptr<home> home_for(const copy_end& end) {
    if (end.of != nullptr) return immortal<registry>().home_of(managed_source::of(*end.of));
    return std::make_shared<home>(static_cast<std::byte*>(const_cast<void*>(end.host)), end.part.bytes());
  }

  std::array<std::shared_ptr<home>, 2> homes_;
  std::array<std::unique_lock<fork_aware_mutex>, 2> locks_;
};

inline queue* serving_or_null(const std::shared_ptr<queue>& given) { return given ? &given->serving() : nullptr; }

inline void copy_for(caller& waiting, const copy_end& from, const copy_end& to) {
  if (from.part.bytes() == 0) return;
  command_pointer queued;
  {
    const std::shared_ptr<queue> own_queue = to.of != nullptr ? managed_source::of(*to.of).own_queue : nullptr;
    const copy_lock lock(from, to);
    const located source_part = lock.locate(0, from), target_part = lock.locate(1, to);
    if (waiting.is_other_thread()) {
      source_part.in.revoke_host_access();
      target_part.in.revoke_host_access();
    }
    waiting.release();
    queued =
        allocating_for("a copy", [&] { return copy_between(source_part, target_part, serving_or_null(own_queue)); });
  }
  if (queued && waiting.is_other_thread()) queued->wait();
}

inline void synchronize_for(caller& waiting, managed_source& of, const region& own_part, std::shared_ptr<queue> target,
                            intent wanted) {
  if (own_part.bytes() == 0 || wanted == intent::none) return;
  if (!target) target = of.own_queue;
  const locked_home current(of);
  const region part = of.in_home(own_part);
  if (waiting.is_other_thread()) current->revoke_host_access();
  waiting.release();
  const replica* copy = device_destination(*current, serving_or_null(target));
  if (copy != nullptr) {
    current->deliver(part.span(), *copy);
  } else {
    current->fetch(part);
  }
  if (wanted != intent::write) return;
  const locations location = copy != nullptr ? copy->location : on_host;
  current->wait_for({location, part.span(), true});
  current->set_holders(part, location);
}

AMP_DETAIL_API std::shared_ptr<source> allocate(std::size_t bytes, std::size_t alignment,
                                                std::shared_ptr<queue> own_queue, queue* associated) {
  if (own_queue) check_allocation(bytes, own_queue->owner.info);
  const bool stages = bytes > 0 && associated != nullptr && associated->owner.info.is_gpu && own_queue &&
                      own_queue->owner.info.is_host && !drivers_are_inherited();
  auto made = std::make_shared<managed_source>(origin::library, std::move(own_queue));
  if (stages && immortal<registry>().allocate_staging(*made, bytes, alignment, *associated->connection()->owner))
    return made;
  try {
    immortal<registry>().allocate(*made, bytes, alignment);
  } catch (const out_of_memory&) {
    immortal<scratch_pool>().clear();
    immortal<registry>().allocate(*made, bytes, alignment);
  }
  return made;
}

AMP_DETAIL_API std::shared_ptr<source> scratch(std::size_t bytes, std::size_t alignment,
                                               std::shared_ptr<queue> own_queue) {
  return immortal<scratch_pool>().lend(bytes, alignment, std::move(own_queue));
}

AMP_DETAIL_API std::shared_ptr<source> borrow(const void* host, std::size_t bytes, std::size_t alignment) {
  if (bytes == 0) return allocate(0, alignment);
  auto made = std::make_shared<managed_source>(origin::host_memory);
  made->host = static_cast<std::byte*>(const_cast<void*>(host));
  made->bytes = bytes;
  made->alignment = alignment;
  immortal<registry>().add_borrowed(*made);
  const locked_home current(*made);
  current->fetch(contiguous(made->range()));
  current->set_holders(contiguous(made->range()), on_host);
  return made;
}

struct shared_empty_source {
  std::shared_ptr<source> only = allocate(0, 1);
};

AMP_DETAIL_API bool is_borrowed(const void* host) {
  return immortal<registry>().is_borrowed(static_cast<const std::byte*>(host));
}

AMP_DETAIL_API std::shared_ptr<source> empty_source() noexcept { return immortal<shared_empty_source>().only; }

AMP_DETAIL_API void allow_host_access(source& of, byte_range range, intent wanted) {
  static thread_local constinit recent_grants recent;
  managed_source& whole = managed_source::of(of);
  if (range.empty() || recent.cover({whole.grant_id.load(std::memory_order_relaxed), range, wanted})) return;
  const locked_home current(whole);
  current->grant_host_access(whole, {whole.home_offset + range.begin, whole.home_offset + range.end}, wanted);
  recent.add({whole.grant_id, range, wanted});
}

AMP_DETAIL_API void synchronize(source& of, const region& part, std::shared_ptr<queue> target, intent wanted) {
  caller self;
  synchronize_for(self, managed_source::of(of), part, std::move(target), wanted);
}

AMP_DETAIL_API std::shared_future<void> synchronize_async(source& of, const region& part, std::shared_ptr<queue> target,
                                                          intent wanted) {
  return start_in_background(
      [&](caller& waiting) { synchronize_for(waiting, managed_source::of(of), part, std::move(target), wanted); });
}

AMP_DETAIL_API void refresh(source& of, const region& part) {
  managed_source& whole = managed_source::of(of);
  const locked_home current(whole);
  switch (whole.from) {
    case origin::host_memory:
      return current->set_holders(whole.in_home(part), on_host);
    case origin::adopted_buffer:
      return current->set_holders(whole.in_home(part),
                                  current->replica_in(whole.own_queue->connection()->owner).location);
    case origin::library:  // Only a pointer from data() can have changed it, and only where the host was current.
      return current->prefer_host(whole.in_home(part));
  }
}

AMP_DETAIL_API void discard(source& of, const region& part) {
  managed_source& whole = managed_source::of(of);
  const locked_home current(whole);
  current->discard(whole.in_home(part));
}

AMP_DETAIL_API void copy(const copy_end& from, const copy_end& to) {
  caller self;
  copy_for(self, from, to);
}

AMP_DETAIL_API std::shared_future<void> copy_async(const copy_end& from, const copy_end& to,
                                                   std::function<void()> afterwards) {
  return start_in_background([&from, &to, afterwards = std::move(afterwards)](caller& waiting) {
    copy_for(waiting, from, to);
    if (afterwards) afterwards();
  });
}

}  // namespace amp::detail::runtime
