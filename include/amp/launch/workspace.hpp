// The storage in which a launch finds its kernel's specialisation and gathers its arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "amp/codegen/generate.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::launch {

struct workspace {
  binding bound;
  std::vector<runtime::access> accesses;
  std::vector<runtime::buffer_argument> buffers;
  std::vector<runtime::scalar_argument> scalars;
};

// Borrows a workspace. They are pooled rather than thread_local, since a static object's destructor may launch.
class borrowed_workspace {
 public:
  borrowed_workspace() {
    const std::lock_guard guard(pool_.mutex);
    if (pool_.idle.empty()) {
      held_ = std::make_unique<workspace>();
      pool_.idle.reserve(++pool_.made);
    } else {
      held_ = std::move(pool_.idle.back());
      pool_.idle.pop_back();
    }
  }

  borrowed_workspace(const borrowed_workspace&) = delete;
  borrowed_workspace& operator=(const borrowed_workspace&) = delete;

  ~borrowed_workspace() {
    held_->bound.specialised.reset();
    held_->bound.plan.reset();
    const trace::recorder& record = held_->bound.runs.record;
    const bool keep = record.events.capacity() * sizeof(trace::event) + record.elements.reserved_bytes() < kept_bytes;
    const std::lock_guard guard(pool_.mutex);
    if (keep) {
      pool_.idle.push_back(std::move(held_));
    } else {
      --pool_.made;
    }
  }

  workspace& operator*() const { return *held_; }

 private:
  static constexpr std::size_t kept_bytes = std::size_t{16} << 20;

  struct pool {
    fork_aware_mutex mutex;
    std::vector<std::unique_ptr<workspace>> idle;
    std::size_t made = 0;
  };

  pool& pool_ = immortal<pool>();
  std::unique_ptr<workspace> held_;
};

inline void gather_buffers(workspace& work) {
  const specialisation& specialised = *work.bound.specialised;
  std::size_t ranges = 0;
  for (trace::memory_id id = 0; id < work.bound.runs.record.memories.size(); ++id)
    ranges += work.bound.runs.record.memories[id].views.size();
  work.accesses.clear();
  work.accesses.reserve(ranges);  // The buffers point into it.
  work.buffers.clear();
  for (std::size_t each = 0; each < specialised.memories.size(); ++each) {
    const ir::address_space space = specialised.code.memories[each].space;
    if (space != ir::address_space::global && space != ir::address_space::constant) continue;
    const trace::memory_use& used = work.bound.memory(specialised.memories[each]);
    for (const trace::view_range& view : used.views)
      work.accesses.push_back({view.first_byte, view.bytes, view.writable && specialised.memories[each].written});
    work.buffers.push_back({used.home, std::span(work.accesses).last(used.views.size()), used.table});
  }
}

inline void gather_scalars(workspace& work, const codegen::generated_kernel& generated,
                           const codegen::launch_geometry& geometry) {
  const std::vector<std::uint64_t>& arguments = work.bound.replay.arguments;
  work.scalars.clear();
  const auto add = [&](std::uint64_t bits, std::size_t bytes) {
    if (generated.pairs_words() && bytes == 4 && !work.scalars.empty() && work.scalars.back().bytes == 4) {
      work.scalars.back() = {(work.scalars.back().bits & 0xffffffffU) | bits << 32U, 8};
    } else {
      work.scalars.push_back({bits, bytes});
    }
  };
  if (generated.parameters_in_buffer) {
    work.buffers.push_back({nullptr, {}, std::as_bytes(std::span(arguments))});
  } else {
    for (std::size_t each = 0; each < arguments.size(); ++each)
      add(arguments[each], ir::size_of(work.bound.specialised->code.parameters[each]));
  }
  for (const std::int32_t each : geometry.arguments()) add(ir::to_bits(each), sizeof each);
}

}  // namespace amp::detail::launch
