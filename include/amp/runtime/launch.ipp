// Runs a program on a queue, keeping the homes that it uses coherent.
#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "amp/runtime/backend/queue.hpp"
#include "amp/runtime/build.hpp"
#include "amp/runtime/device.hpp"
#include "amp/runtime/launch.hpp"
#include "amp/runtime/memory/home.hpp"
#include "amp/runtime/memory/registry.hpp"
#include "amp/runtime/thread_exit.hpp"
#include "amp/runtime/timing.hpp"
#include "amp/support/stats.hpp"
#include "amp/support/timeline.hpp"

namespace amp::detail::runtime {

// The home of an argument, or null if it has no bytes of a home to point at.
inline home* home_in(const buffer_argument& argument) {
  auto* const found = static_cast<home*>(argument.home);
  return found != nullptr && found->bytes != 0 ? found : nullptr;
}

inline touch touch_of(const access& made, locations location) {
  return {location, {made.offset, made.offset + made.bytes}, made.written};
}

// Locks the homes of a launch in order of address. They are few, so searching for each next one beats sorting a copy.
class launch_lock {
 public:
  explicit launch_lock(std::span<const buffer_argument> buffers) : buffers_(buffers) {
    // Throwing halfway through the next loop would leave the first homes locked.
    for (const buffer_argument& argument : buffers) {
      if (home* const each = home_in(argument)) each->mutex.throw_if_abandoned();
    }
    for (home* each = after(nullptr); each != nullptr; each = after(each)) each->mutex.lock();
  }
  ~launch_lock() {
    for (home* each = after(nullptr); each != nullptr; each = after(each)) each->mutex.unlock();
  }
  launch_lock(const launch_lock&) = delete;
  launch_lock& operator=(const launch_lock&) = delete;

 private:
  home* after(home* previous) const {
    const std::less<> before;
    home* next = nullptr;
    for (const buffer_argument& argument : buffers_) {
      home* const each = home_in(argument);
      if (each != nullptr && before(previous, each) && (next == nullptr || before(each, next))) next = each;
    }
    return next;
  }

  std::span<const buffer_argument> buffers_;
};

// Calls `visit(home, its replica in the context, touch)` for each access of a launch.
template <class Visitor>
void for_each_touch(std::span<const buffer_argument> buffers, const std::shared_ptr<context>& owner, Visitor visit) {
  for (const buffer_argument& argument : buffers) {
    home* const used = home_in(argument);
    if (used == nullptr) continue;
    const replica& copy = used->replica_in(owner);
    for (const access& each : argument.accesses) {
      if (each.bytes != 0) visit(*used, copy, touch_of(each, copy.location));
    }
  }
}

// Null if the argument has no home. Needs the home locked, and `make_current` to have given it a replica.
inline const buffer* find_buffer(const buffer_argument& argument, const context& owner) {
  const home* const used = home_in(argument);
  return used != nullptr ? &used->find_replica(owner)->memory : nullptr;
}

AMP_DETAIL_API stable_homes::stable_homes() { immortal<registry>().layout.lock_shared(); }
AMP_DETAIL_API stable_homes::~stable_homes() { immortal<registry>().layout.unlock_shared(); }

AMP_DETAIL_API queue& default_queue() { return default_device().default_queue; }

AMP_DETAIL_API const device_info& info_of(const queue& target) { return target.owner.info; }

AMP_DETAIL_API queue& serving(queue& target) { return target.serving(); }

AMP_DETAIL_API queue& without_direct(queue& target) {
  if (!target.owner.info.is_direct) return target;
  queue* const twin = target.twin();
  return twin != nullptr ? *twin : the_host().default_queue;
}

AMP_DETAIL_API std::uint64_t context_id(queue& target) {
  return target.owner.info.is_host ? 0 : target.connection()->owner->id;
}

AMP_DETAIL_API std::shared_ptr<program> build_program(queue& target, const std::string& source, const std::string& name,
                                                      std::string_view label) {
  return find_or_build(*target.connection()->owner, source, name, label);
}

AMP_DETAIL_API std::size_t max_group_size(const program& built) { return built.max_group_size; }

// Brings stale bytes to the device. Needs the homes locked. Gives the commands that a kernel on `on` still has to
// follow.
inline wait_list make_current(std::span<const buffer_argument> buffers, const stream& on) {
  for (const buffer_argument& argument : buffers) {
    if (home* const used = home_in(argument)) used->forget_lost_devices();
  }
  wait_list earlier;
  for_each_touch(buffers, on.owner, [&](home& used, const replica& copy, const touch& next) {
    used.order_after_conflicts(next, on, earlier);
    used.send(next.bytes, copy);
  });
  return earlier;
}

struct started_launch {
  command_pointer launched;
  bool must_be_awaited = false;
};

inline started_launch start(queue& target, program& built, std::span<const buffer_argument> buffers,
                            std::span<const scalar_argument> scalars, const ndrange& range,
                            std::span<const std::size_t> parameters) {
  stream& on = *target.connection();
  on.owner->throw_if_lost();
  if (built.context_id != on.owner->id) throw runtime_exception(built.label + " was built for another context.");
  if (buffers.size() + scalars.size() != built.parameter_count) {
    throw runtime_exception(built.label + " takes " + std::to_string(built.parameter_count) + " arguments, not " +
                            std::to_string(buffers.size() + scalars.size()) + '.');
  }

  const bool timed = immortal<timeline>().is_open();
  std::int64_t enqueued = 0;
  bool uses_callers_memory = false;
  command_pointer launched;
  {
    const launch_lock lock(buffers);
    const wait_list earlier = make_current(buffers, on);
    if (timed) enqueued = timeline::now();
    launched = on.launch({built, range, buffers, scalars, parameters, *on.owner, find_buffer}, earlier);
    for_each_touch(buffers, on.owner, [&](home& used, const replica& copy, const touch& made) {
      used.record(made, launched);
      if (made.writes) used.set_holders(contiguous(made.bytes), copy.location);
      uses_callers_memory = uses_callers_memory || (copy.location == on_host && used.is_callers_memory());
    });
  }
  counters().launches.add();
  await_when_thread_ends(launched);

  if (built.claim_first_launch()) built.after_first_launch(*launched);
  if (timed) add_to_timeline(launched, built.label, enqueued);
  return {std::move(launched), uses_callers_memory || exiting()};
}

AMP_DETAIL_API void enqueue(queue& target, program& built, std::span<const buffer_argument> buffers,
                            std::span<const scalar_argument> scalars, const ndrange& range,
                            std::span<const std::size_t> parameters) {
  const auto [launched, must_be_awaited] = start(target, built, buffers, scalars, range, parameters);
  if (must_be_awaited || !launched->leave_running()) launched->wait();
}

AMP_DETAIL_API void enqueue_together(std::span<const job> jobs) {
  // All data moves first, since a device that has begun its job may not serve a transfer until it ends.
  for (const job& each : jobs) {
    const stream& on = *each.target->connection();
    on.owner->throw_if_lost();
    const launch_lock lock(each.buffers);
    make_current(each.buffers, on);
  }
  std::vector<command_pointer> awaited;
  awaited.reserve(jobs.size());
  std::exception_ptr failure;
  try {
    for (const job& each : jobs) {
      started_launch part = start(*each.target, *each.built, each.buffers, each.scalars, each.range, {});
      if (part.must_be_awaited) awaited.push_back(std::move(part.launched));
      each.target->flush();
    }
  } catch (...) {
    failure = std::current_exception();
  }
  // Whatever has failed, the others have to finish with the caller's memory first.
  for (const command_pointer& each : awaited) static_cast<void>(each->succeeds());
  if (failure) std::rethrow_exception(failure);
  for (const command_pointer& each : awaited) each->wait();
}

AMP_DETAIL_API void acquire_on_host(std::span<const buffer_argument> buffers) {
  const launch_lock lock(buffers);
  for (const buffer_argument& argument : buffers) {
    home* const used = home_in(argument);
    if (used == nullptr) continue;
    used->forget_lost_devices();
    for (const access& each : argument.accesses) {
      used->acquire_on_host(touch_of(each, on_host).bytes, each.written ? intent::write : intent::read);
    }
  }
}

}  // namespace amp::detail::runtime
