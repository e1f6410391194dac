// Builds a kernel's specialisation for a device, binds its arguments and enqueues it.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <string>

#include "amp/codegen/generate.hpp"
#include "amp/host/host.hpp"
#include "amp/ir/walk.hpp"
#include "amp/launch/checks.hpp"
#include "amp/launch/known_kernel.hpp"
#include "amp/launch/launch.hpp"
#include "amp/launch/outputs.hpp"
#include "amp/launch/report.hpp"
#include "amp/launch/test_hooks.hpp"
#include "amp/launch/workspace.hpp"
#include "amp/lower/pass_printer.hpp"
#include "amp/runtime/device.hpp"
#include "amp/runtime/launch.hpp"
#include "amp/support/process/floating_point.hpp"
#include "amp/support/profile.hpp"
#include "amp/support/settings.hpp"
#include "amp/support/slow_notice.hpp"
#include "amp/support/stats.hpp"
#include "amp/trace/graph/plain_loops.hpp"
#include "amp/trace/record/record.hpp"

namespace amp::detail::launch {

inline codegen::target target_for(const runtime::device_info& device) {
  codegen::target target;
  target.source_lines = get_source_lines();
  target.vectorize = device.is_cpu && !device.is_host && !target.source_lines && get_vectorize();
  const int forced_lanes = hooks().native_float_lanes;
  target.native_float_lanes = forced_lanes != 0 ? forced_lanes : static_cast<int>(device.float_lanes);
  target.max_argument_bytes = device.max_argument_bytes;
  target.compute_units = static_cast<int>(device.compute_units);
  target.has_double = device.has_double;
  target.quirks = device.quirks;
  target.is_cpu = device.is_cpu;
  target.is_direct = device.is_direct;
  target.has_fma = device.has_fma;
  target.has_exact_division = device.has_exact_division;
  target.cache_bytes = device.cache_bytes;
  target.always_streams = hooks().always_streams;
  target.forced_group = hooks().forced_group;
  return target;
}

// The CPU form has no sub-groups: there a tile is one thread, for which tile memory is as quick.
inline trace::kernel_call fitted(trace::kernel_call call, const runtime::device_info& device,
                                 const codegen::target& target) {
  call.sub_groups = device.has_sub_groups && !target.vectorize && !call.checked;
  return call;
}

// What the notice of a slow build says about this kernel.
inline std::string advice_if_slow(const specialisation& specialised, source_position launched) {
  constexpr std::size_t few_operations = 200, many_copies = 8;
  trace::plain_loop most_copied{{}, 0};
  trace::for_each_plain_loop(specialised.learned, specialised.inputs.has_value(), [&](trace::plain_loop loop) {
    if (loop.copies > most_copied.copies) most_copied = loop;
  });
  const std::size_t operations = ir::count_statements(specialised.code.body);
  const std::string size = "It has " + std::to_string(operations) + " operations";
  if (operations <= few_operations) return size + ", which is few, so the likely cause is a busy machine.";
  if (most_copied.copies >= many_copies) {
    return size + ". The code near " + to_string(most_copied.where.file != nullptr ? most_copied.where : launched) +
           " is written out " + std::to_string(most_copied.copies) +
           " times, by a plain loop or by calls of a helper. A loop with a val counter needs only one copy.";
  }
  if (!specialised.checks.empty()) return size + ", its checks included. With checks off it builds more quickly.";
  return size + ". To build it more quickly, make it shorter, or divide its work among several kernels.";
}

inline codegen::generated_kernel generate_code(const specialisation& specialised, const codegen::target& target,
                                               int variant, source_position where) {
  const slow_notice notice(where, build_step::generating, advice_if_slow(specialised, where));
  const profile_scope timed("generate", where);
  passes::pass_printer printer;
  codegen::generated_kernel generated =
      codegen::generate(specialised.code, target, variant, dumps_ir() ? &printer : nullptr);
  if (generated.divides_quickly) generated.source.insert(0, runtime::quick_division_mark);
  return generated;
}

struct direct_failures {
  std::atomic<bool> has_warned{false};
};

// Null if the device is direct, and the kernel has to go to its twin.
inline std::shared_ptr<runtime::program> program_for(const codegen::generated_kernel& generated, runtime::queue& queue,
                                                     source_position where) {
  if (runtime::info_of(queue).is_direct && generated.lanes == 0) return nullptr;
  try {
    return runtime::build_program(queue, generated.source, generated.name, to_string(where));
  } catch (const runtime::cannot_build& cause) {
    if (immortal<direct_failures>().has_warned.exchange(true)) return nullptr;
    const bool has_driver = !runtime::info_of(runtime::without_direct(queue)).is_host;
    warn(to_string(where) + ": this kernel cannot be built to run directly, so it runs " +
         (has_driver ? "through the OpenCL driver" : "on the host, slowly") +
         ", as will any other that fails. Mend the cause, or set AMP_BACKEND=opencl. The cause: " + cause.what());
    return nullptr;
  }
}

inline const built_kernel& build(specialisation& specialised, runtime::queue& queue, const domain& items,
                                 const codegen::target& target, source_position where) {
  const build_key key{runtime::context_id(queue), target.vectorize, target.source_lines,
                      codegen::variant_for(items.extent, !items.tile.empty(), target)};
  const std::lock_guard guard(specialised.building);
  for (const auto& known : specialised.builds)
    if (known->key == key) return *known;
  auto built = std::make_unique<built_kernel>();
  built->key = key;
  built->generated = generate_code(specialised, target, key.variant, where);
  check_features(built->generated, runtime::info_of(queue), where);
  built->program = program_for(built->generated, queue, where);
  if (built->program != nullptr) {
    built->max_group_size = runtime::max_group_size(*built->program);
    if (built->generated.lanes == 0) check_tile_size(items, built->max_group_size, runtime::info_of(queue), where);
  }
  return *specialised.builds.emplace_back(std::move(built));
}

inline void refuse_nested_launch(source_position where) {
  constexpr const char* message = "a kernel is launched inside a kernel. Launch it before or after, or make it a loop.";
  if (trace::is_tracing()) trace::refuse(where, message);
  if (host::is_running()) throw kernel_error(where, message);
}

AMP_DETAIL_API runtime::queue& queue_for(runtime::queue* asked) {
  runtime::queue& serving = runtime::serving(asked != nullptr ? *asked : runtime::default_queue());
  const bool wants_scalar_form = runtime::info_of(serving).is_direct && (!get_vectorize() || get_source_lines());
  return wants_scalar_form ? runtime::without_direct(serving) : serving;
}

AMP_DETAIL_API std::size_t largest_tile(runtime::queue* asked) {
  return runtime::info_of(queue_for(asked)).max_group_size;
}

AMP_DETAIL_API std::size_t vector_register_bytes(runtime::queue* asked) {
  const processors::instruction_set processor = target_for(runtime::info_of(queue_for(asked))).processor();
  return sizeof(float) * static_cast<std::size_t>(processor.float_lanes * processor.vector_registers);
}

// What every use of a kernel begins with.
inline runtime::queue& begin(runtime::queue* queue, const domain& items, source_position where) {
  refuse_nested_launch(where);
  check_domain(items, where);
  runtime::queue& chosen = queue_for(queue);
  const runtime::device_info& device = runtime::info_of(chosen);
  check_tile_size(items, device.max_group_size, device, where);
  return chosen;
}

inline void run_on_host(const domain& items, const trace::kernel_call& call) {
  const profile_scope timed("kernel", call.where);
  counters().launches.add();
  host::run(items.extent, items.tile, call);
}

AMP_DETAIL_API runtime::job prepare(runtime::queue& queue, const domain& items, source_position where, workspace& work,
                                    const runtime::buffer_argument* report, std::size_t group_shape) {
  const runtime::device_info& device = runtime::info_of(queue);
  const codegen::target target = target_for(device);
  const built_kernel& built = build(*work.bound.specialised, queue, items, target, where);
  if (built.program == nullptr) return {};
  const codegen::launch_geometry geometry =
      codegen::geometry_for(built.generated, items.extent, target, built.max_group_size, device.max_item_sizes,
                            codegen::group_shapes[group_shape]);
  gather_buffers(work);
  if (report != nullptr) work.buffers.push_back(*report);
  gather_scalars(work, built.generated, geometry);
  const runtime::ndrange range{geometry.dimensions, geometry.global, geometry.local, !device.is_cpu};
  return {&queue, built.program.get(), work.buffers, work.scalars, range};
}

// Launches with the shape of work-group that has proved quickest, or times another. False, and nothing has run, if the
// kernel's work-groups cannot be chosen.
inline bool run_tuned(runtime::queue& queue, const domain& items, source_position where, workspace& work) {
  const runtime::device_info& device = runtime::info_of(queue);
  const built_kernel& built = build(*work.bound.specialised, queue, items, target_for(device), where);
  if (built.program == nullptr || built.generated.lanes > 0 || !items.tile.empty()) return false;
  const group_tuner::choice chosen = built.tuner.choose(items.extent, [&] {
    return device.name + '\n' + runtime::without_kernel_name(built.generated.source, built.generated.name);
  });
  const runtime::job ready = prepare(queue, items, where, work, nullptr, chosen.shape);
  if (chosen.is_trial) runtime::wait(queue);
  const auto start = std::chrono::steady_clock::now();
  runtime::enqueue(queue, *ready.built, ready.buffers, ready.scalars, ready.range);
  if (!chosen.is_trial) return true;
  runtime::wait(queue);
  built.tuner.report(items.extent, chosen.shape,
                     std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return true;
}

// Runs on `queue` or, if the kernel has to go there, on its twin. False, and nothing has run, if only the host is left.
// A checked launch waits for its report.
inline bool run_on_device(runtime::queue& queue, const domain& items, source_position where, workspace& work) {
  if (runtime::info_of(queue).is_host) return false;
  const specialisation& specialised = *work.bound.specialised;
  if (get_tune() && specialised.checks.empty() && run_tuned(queue, items, where, work)) return true;
  std::optional<fault_report> report;
  runtime::buffer_argument for_report;
  if (!specialised.checks.empty()) for_report = report.emplace(items.extent.size()).argument();
  const runtime::job ready = prepare(queue, items, where, work, report ? &for_report : nullptr);
  if (ready.built == nullptr) return run_on_device(runtime::without_direct(queue), items, where, work);
  runtime::enqueue(queue, *ready.built, ready.buffers, ready.scalars, ready.range);
  if (report) report->throw_fault(specialised.checks);
  return true;
}

AMP_DETAIL_API void run(runtime::queue* queue, const domain& items, const trace::kernel_call& call) try {
  const profile_scope timed("launch", call.where);
  const default_floating_point kernel_arithmetic;
  runtime::queue& chosen = begin(queue, items, call.where);
  const runtime::device_info& device = runtime::info_of(chosen);
  if (!device.is_host || call.checked) {
    const runtime::stable_homes stable;
    const borrowed_workspace work;
    const codegen::target target = target_for(device);
    const bool is_lowered = bind_or_warn(items, fitted(call, device, target), (*work).bound);
    if (is_lowered && run_on_device(chosen, items, call.where, *work)) return;
  }
  run_on_host(items, call);
} catch (const std::bad_alloc&) {
  throw_out_of_memory(call.where);
}

AMP_DETAIL_API bool run_bound(runtime::queue* queue, const domain& items, source_position where,
                              function_ref<void(binding&)> bind, function_ref<void(binding&)> before_host) try {
  const profile_scope timed("launch", where);
  const default_floating_point kernel_arithmetic;
  runtime::queue& chosen = begin(queue, items, where);
  const runtime::stable_homes stable;
  const borrowed_workspace work;
  bind((*work).bound);
  if (run_on_device(chosen, items, where, *work)) return true;
  before_host((*work).bound);
  return false;
} catch (const std::bad_alloc&) {
  throw_out_of_memory(where);
}

AMP_DETAIL_API void inspect(runtime::queue* queue, const domain& items, const trace::kernel_call& call,
                            function_ref<void(const inspection&)> look) try {
  const default_floating_point kernel_arithmetic;
  const runtime::device_info& device = runtime::info_of(begin(queue, items, call.where));
  const codegen::target target = target_for(device);
  const trace::kernel_call traced = fitted(call, device, target);
  const runtime::stable_homes stable;
  binding bound;
  launch::bind(items, traced, bound);
  const int variant = codegen::variant_for(items.extent, !items.tile.empty(), target);
  look({device, traced, bound, generate_code(*bound.specialised, target, variant, call.where)});
} catch (const std::bad_alloc&) {
  throw_out_of_memory(call.where);
}

AMP_DETAIL_API std::string source_of(runtime::queue* queue, const domain& items, const trace::kernel_call& call) {
  std::string source;
  inspect(queue, items, call, [&](const inspection& found) { source = found.generated.source; });
  return source;
}

AMP_DETAIL_API bool is_vectorised(runtime::queue* queue, const domain& items, const trace::kernel_call& call) try {
  int lanes = 0;
  if (runtime::info_of(queue_for(queue)).is_host) return false;
  inspect(queue, items, call, [&](const inspection& found) { lanes = found.generated.lanes; });
  return lanes > 1;
} catch (const trace::too_many_states&) {
  return false;
}

AMP_DETAIL_API bool is_proved(const domain& items, const trace::kernel_call& call) try {
  const default_floating_point kernel_arithmetic;
  refuse_nested_launch(call.where);
  const runtime::stable_homes stable;
  binding bound;
  return bind_or_warn(items, call, bound) && bound.proved;
} catch (const std::bad_alloc&) {
  throw_out_of_memory(call.where);
}

inline runtime_exception nothing_to_compare_with(source_position where) {
  return runtime_exception(to_string(where) + ": compare_with_host needs an OpenCL device to compare with.");
}

AMP_DETAIL_API std::string compare(runtime::queue* queue, const domain& items, const trace::kernel_call& call,
                                   double tolerance) try {
  const default_floating_point kernel_arithmetic;
  runtime::queue& chosen = begin(queue, items, call.where);
  if (runtime::info_of(chosen).is_host) throw nothing_to_compare_with(call.where);
  const runtime::stable_homes stable;
  workspace work;
  const codegen::target target = target_for(runtime::info_of(chosen));
  if (!bind_or_warn(items, fitted(call, runtime::info_of(chosen), target), work.bound)) {
    run_on_host(items, call);
    return {};
  }
  const outputs written(work);
  const outputs::contents before = written.read();
  outputs::contents on_host;
  try {
    run_on_host(items, call);
    on_host = written.read();
  } catch (...) {
    written.write(before);
    throw;
  }
  written.write(before);
  if (!run_on_device(chosen, items, call.where, work)) throw nothing_to_compare_with(call.where);
  return written.first_difference(written.read(), on_host, tolerance);
} catch (const std::bad_alloc&) {
  throw_out_of_memory(call.where);
}

}  // namespace amp::detail::launch
