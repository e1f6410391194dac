// Copies between two regions by the shortest way: within a device, straight to or from one, or on the host.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

#include "amp/runtime/backend/queue.hpp"
#include "amp/runtime/memory/home.hpp"
#include "amp/runtime/memory/transfer.hpp"

namespace amp::detail::runtime {

// A region of a locked home.
struct located {
  home& in;
  region part;
};

// The blocks that copy one region to another of equal size, whatever their shapes.
inline block_list blocks_between(const region& from, const region& to) {
  block_list pairs;
  byte_range source_run, target_run;
  for (std::size_t source_runs = 0, target_runs = 0, total = from.bytes(); pairs.bytes() < total;) {
    if (source_run.empty()) source_run = from.run(source_runs++);
    if (target_run.empty()) target_run = to.run(target_runs++);
    const std::size_t bytes = std::min(source_run.size(), target_run.size());
    pairs.add(source_run.begin, target_run.begin, bytes);
    source_run.begin += bytes;
    target_run.begin += bytes;
  }
  return pairs;
}

// The bytes to record as written. With very many runs, a record of each would cost more than moving the gaps does.
// The whole span is then made current at the destination first, and counts as written.
inline region written_by_copy(const located& to) {
  constexpr std::size_t max_recorded_runs = std::size_t{1} << 16U;
  return to.part.runs() > max_recorded_runs ? contiguous(to.part.span()) : to.part;
}

inline void copy_to_host(const located& from, const located& to) {
  const region written = written_by_copy(to);
  if (written.bytes() != to.part.bytes()) to.in.fetch(written);
  to.in.wait_for({on_host, to.part.span(), true});
  from.in.wait_for({everywhere, from.part.span(), false});
  const block_list pairs = blocks_between(from.part, to.part);
  if (const replica* only = from.in.only_device_holding(from.part)) {
    download(*only->owner, only->memory, to.in.host, pairs);
  } else {
    from.in.fetch(from.part);
    for (const block& each : pairs.blocks()) {
      for (std::size_t row = 0; row < each.rows; ++row) {
        // Plain memory may be the very memory that a view is over.
        std::memmove(to.in.host + each.to.offset + row * each.to.pitch,
                     from.in.host + each.from.offset + row * each.from.pitch, each.row_bytes);
      }
    }
  }
  to.in.set_holders(written, on_host);
}

inline command_pointer queue_copy(const located& from, const replica& source_copy, const located& to,
                                  const replica& target_copy, queue& on) {
  const touch read{source_copy.location, from.part.span(), false};
  const touch write{target_copy.location, to.part.span(), true};
  wait_list earlier;
  from.in.order_after_conflicts(read, *on.connection(), earlier);
  to.in.order_after_conflicts(write, *on.connection(), earlier);
  const block_list pairs = blocks_between(from.part, to.part);
  command_pointer last;
  for (const block& each : pairs.blocks()) {
    last = on.connection()->copy(source_copy.memory, target_copy.memory, each, earlier);
    from.in.record(read, last);
    to.in.record(write, last);
  }
  return last;
}

// Gives the command, if the copy is still queued on `on`. Without a queue it is finished before this returns.
inline command_pointer copy_to_device(const located& from, const located& to, const replica& target_copy, queue* on) {
  const region written = written_by_copy(to);
  if (written.bytes() != to.part.bytes()) to.in.send(written.span(), target_copy);
  const replica* source_copy = from.in.find_replica(*target_copy.owner);
  command_pointer queued;
  const bool is_there = source_copy != nullptr && source_copy->location != on_host &&
                        (from.in.holding(from.part) & source_copy->location) != 0;
  if (is_there && on != nullptr) {
    queued = queue_copy(from, *source_copy, to, target_copy, *on);
  } else if (is_there) {
    from.in.wait_for({source_copy->location, from.part.span(), false});
    to.in.wait_for({target_copy.location, to.part.span(), true});
    copy_within(*target_copy.owner, source_copy->memory, target_copy.memory, blocks_between(from.part, to.part));
  } else {
    from.in.fetch(from.part);
    to.in.wait_for({target_copy.location, to.part.span(), true});
    upload(*target_copy.owner, from.in.host, target_copy.memory, blocks_between(from.part, to.part));
  }
  to.in.set_holders(written, target_copy.location);
  return queued;
}

// The destination's copy in the memory of `on`'s device, or null if the bytes should go to the host's.
inline const replica* device_destination(home& to, queue* on) {
  if (on == nullptr || on->owner.info.is_host || drivers_are_inherited()) return nullptr;
  const std::shared_ptr<context>& owner = on->connection()->owner;
  if (owner->is_lost() || (to.can_be_used_in_place(*owner) && to.find_replica(*owner) == nullptr)) {
    return nullptr;
  }
  const replica& copy = to.replica_in(owner);
  return copy.location == on_host ? nullptr : &copy;
}

// `own_queue` is the queue of the device that the destination belongs on, if any.
inline command_pointer copy_between(const located& from, const located& to, queue* own_queue) {
  const bool needs_staging = &from.in == &to.in && (from.part.span().overlaps(to.part.span()) ||
                                                    !from.part.axes.empty() || !to.part.axes.empty());
  if (needs_staging) {  // Within one buffer, a back end gets neither overlap nor unequal pitches.
    std::vector<std::byte> bytes(from.part.bytes());
    home between(bytes.data(), bytes.size());
    copy_to_host(from, {between, contiguous(between.all())});
    return copy_between({between, contiguous(between.all())}, to, own_queue);
  }
  const replica* target_copy = device_destination(to.in, own_queue);
  if (target_copy != nullptr) return copy_to_device(from, to, *target_copy, own_queue);
  const replica* only = from.in.only_device_holding(from.part);
  // A destination that belongs on no device, and has no memory of the caller's, gets the bytes where they already are.
  if (own_queue == nullptr && only != nullptr && !to.in.is_callers_memory()) {
    target_copy = &to.in.replica_in(only->owner);
    if (target_copy->location != on_host) return copy_to_device(from, to, *target_copy, nullptr);
  }
  copy_to_host(from, to);
  return nullptr;
}

}  // namespace amp::detail::runtime
