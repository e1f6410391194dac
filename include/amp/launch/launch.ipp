// Builds a kernel's form for a device, binds its arguments and enqueues it.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "amp/codegen/generate.hpp"
#include "amp/launch/checks.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/launch/launch.hpp"
#include "amp/runtime/launch.hpp"
#include "amp/support/process.hpp"
#include "amp/support/settings.hpp"
#include "amp/trace/record.hpp"

namespace amp::detail::launch {

// The storage that a launch works in.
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
    held_->bound.form.reset();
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
    std::mutex mutex;
    std::vector<std::unique_ptr<workspace>> idle;
    std::size_t made = 0;
  };

  pool& pool_ = immortal<pool>();
  std::unique_ptr<workspace> held_;
};

inline codegen::target target_for(const runtime::device_info& device) {
  codegen::target target;
  target.vectorize = device.is_cpu && get_vectorize();
  target.native_float_lanes = static_cast<int>(device.float_lanes);
  target.max_argument_bytes = device.max_argument_bytes;
  target.compute_units = static_cast<int>(device.compute_units);
  target.has_double = device.has_double;
  return target;
}

inline const built_form& build(kernel_form& form, runtime::queue& queue, const domain& items,
                               const codegen::target& target, source_position where) {
  const build_key key{runtime::context_id(queue), target.vectorize,
                      codegen::variant_for(items.extent, !items.tile.empty(), target)};
  const std::lock_guard guard(form.building);
  for (const auto& known : form.builds)
    if (known->key == key) return *known;
  auto built = std::make_unique<built_form>();
  built->key = key;
  built->generated = codegen::generate(form.code, target, key.variant);
  check_features(built->generated, runtime::info_of(queue), where);
  built->program = runtime::build_program(queue, built->generated.source, built->generated.name, to_string(where));
  built->max_group_size = runtime::max_group_size(*built->program);
  if (built->generated.lanes == 0) check_tile_size(items, built->max_group_size, runtime::info_of(queue), where);
  return *form.builds.emplace_back(std::move(built));
}

inline void gather_buffers(workspace& work) {
  const kernel_form& form = *work.bound.form;
  std::size_t ranges = 0;
  for (const trace::memory_origin& origin : form.memories) ranges += work.bound.memory(origin).views.size();
  work.accesses.clear();
  work.accesses.reserve(ranges);  // The buffers point into it.
  work.buffers.clear();
  for (std::size_t each = 0; each < form.memories.size(); ++each) {
    const ir::address_space space = form.code.memories[each].space;
    if (space != ir::address_space::global && space != ir::address_space::constant) continue;
    const trace::memory_use& used = work.bound.memory(form.memories[each]);
    for (const trace::view_range& view : used.views)
      work.accesses.push_back({view.first_byte, view.bytes, view.writable && form.memories[each].written});
    work.buffers.push_back({used.home, std::span(work.accesses).last(used.views.size()), used.table});
  }
}

inline void gather_scalars(workspace& work, const codegen::generated_kernel& generated,
                           const codegen::launch_geometry& geometry) {
  const std::vector<std::uint64_t>& arguments = work.bound.replay.arguments;
  work.scalars.clear();
  if (generated.parameters_in_buffer) {
    work.buffers.push_back({nullptr, {}, std::as_bytes(std::span(arguments))});
  } else {
    for (std::size_t each = 0; each < arguments.size(); ++each)
      work.scalars.push_back({arguments[each], ir::size_of(work.bound.form->code.parameters[each])});
  }
  for (const std::int32_t each : geometry.arguments()) work.scalars.push_back({ir::to_bits(each), sizeof each});
}

// What running a kernel and printing it both begin with.
inline runtime::queue& begin(runtime::queue* queue, const domain& items, source_position where) {
  if (trace::is_tracing())
    trace::refuse(where, "a kernel is launched inside a kernel. Launch it before or after, or make it a loop.");
  check_domain(items, where);
  runtime::queue& chosen = queue != nullptr ? *queue : runtime::default_queue();
  const runtime::device_info& device = runtime::info_of(chosen);
  check_tile_size(items, device.max_group_size, device, where);
  return chosen;
}

AMP_API void run(runtime::queue* queue, const domain& items, const trace::kernel_call& call) {
  runtime::queue& chosen = begin(queue, items, call.where);
  const runtime::device_info& device = runtime::info_of(chosen);
  const codegen::target target = target_for(device);
  const runtime::stable_homes stable;
  const borrowed_workspace borrowed;
  workspace& work = *borrowed;
  launch::bind(items, call, work.bound);
  const built_form& built = build(*work.bound.form, chosen, items, target, call.where);
  const codegen::launch_geometry geometry =
      codegen::geometry_for(built.generated, items.extent, target, built.max_group_size, device.max_item_sizes);
  gather_buffers(work);
  gather_scalars(work, built.generated, geometry);
  runtime::enqueue(chosen, *built.program, work.buffers, work.scalars,
                   {geometry.dimensions, geometry.global, geometry.local});
}

AMP_API std::string source_of(runtime::queue* queue, const domain& items, const trace::kernel_call& call) {
  const codegen::target target = target_for(runtime::info_of(begin(queue, items, call.where)));
  const runtime::stable_homes stable;
  binding bound;
  launch::bind(items, call, bound);
  return codegen::generate(bound.form->code, target, codegen::variant_for(items.extent, !items.tile.empty(), target))
      .source;
}

}  // namespace amp::detail::launch
