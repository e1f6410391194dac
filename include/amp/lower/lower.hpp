// Every pass in order, for each of the two forms that a kernel can take.
//
// Two passes run earlier, once for all devices: `settle_comparisons` and `expand_checks`, in a kernel with checks.
// `simplify` repeats `number_values`, `remove_dead_code` and `tidy_control_flow`.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "amp/analysis/coordinates.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/survey.hpp"
#include "amp/ir/verifier.hpp"
#include "amp/lower/counters_last.hpp"
#include "amp/lower/cpu/hoisting.hpp"
#include "amp/lower/cpu/inline_maths.hpp"
#include "amp/lower/cpu/jam.hpp"
#include "amp/lower/cpu/private_atomics.hpp"
#include "amp/lower/cpu/thread_memory.hpp"
#include "amp/lower/cpu/thread_plan.hpp"
#include "amp/lower/cpu/threads.hpp"
#include "amp/lower/cpu/wide_indices.hpp"
#include "amp/lower/cpu/width.hpp"
#include "amp/lower/driver/driver_maths.hpp"
#include "amp/lower/driver/exact_fmod.hpp"
#include "amp/lower/driver/hidden_constants.hpp"
#include "amp/lower/driver/parameter_buffer.hpp"
#include "amp/lower/driver/safe_division.hpp"
#include "amp/lower/driver/simple_barriers.hpp"
#include "amp/lower/half_conversions.hpp"
#include "amp/lower/pass_observer.hpp"
#include "amp/lower/plan.hpp"
#include "amp/lower/scalar/share_variables.hpp"
#include "amp/lower/scalar/tables.hpp"
#include "amp/lower/scalar/wide_loads.hpp"
#include "amp/lower/scalar/work_items.hpp"
#include "amp/lower/simd/sieve.hpp"
#include "amp/lower/simd/vector_division.hpp"
#include "amp/lower/simd/vectorize.hpp"
#include "amp/lower/view_starts.hpp"
#include "amp/simplify/relaxed_arithmetic.hpp"
#include "amp/simplify/simplify.hpp"
#include "amp/simplify/whole_powers.hpp"

namespace amp::detail::passes {

struct lowered_kernel {
  ir::kernel code;
  launch_plan plan;
};

// One attempt at lowering a kernel.
class pipeline {
 public:
  pipeline(const ir::kernel& input, const target& device, int column_dimension, pass_observer& observer)
      : kernel_(input),
        plan_{.rank = input.rank,
              .tile = input.tile,
              .column_dimension = column_dimension,
              .tile_bytes = bytes_used(input, ir::address_space::tile),
              .item_bytes = bytes_used(input, ir::address_space::item)},
        device_(device),
        observer_(observer) {
    observer_.started(kernel_);
  }

  // One work-item of the launch for each of OpenCL's.
  lowered_kernel scalar_form() && {
    convert_halves(/*by_device=*/!device_.is_cpu);
    plan_.divides_quickly = !device_.is_cpu && allows_quick_division(kernel_);
    relax();
    plan_.prefers_blocks = !plan_.is_tiled() && prefers_narrow_groups();
    if (device_.is_cpu) {
      run("make_divisions_safe", make_divisions_safe);
    } else {
      run("make_varying_tables_global", make_varying_tables_global);
    }
    if (plan_.is_tiled()) {
      if (ir::contains_operation(kernel_.body, operation::lane_exchange))  // A shuffle may go through tile memory.
        plan_.tile_bytes += 4 * tile_runner::items_in(plan_.tile);
      if (device_.quirks.needs_simple_barriers) simplify_barriers();
      run("map_tiles_to_groups", map_tiles_to_groups);
    } else {
      run("map_items_with_guard", map_items_with_guard, plan_.layout());
    }
    simplify();
    // Moving a pointer takes more instructions than adding to one index, so it pays only in a loop.
    const bool has_loop = ir::contains_operation(kernel_.body, operation::loop);
    if (has_loop && keeps_parameters() && run("start_at_views", start_at_views)) simplify();
    if (run("expand_whole_powers", expand_whole_powers)) simplify();
    if ((plan_.is_tiled() || !device_.is_cpu) && run("join_loads", join_loads, !device_.is_cpu)) simplify();
    if (has_loop) run("step_counters_last", step_counters_last);
    run("share_variables", share_variables);
    return fit_to_driver();
  }

  // Many work-items of the launch for each of OpenCL's, in vectors. Gives nothing if a tile needs too much stack.
  std::optional<lowered_kernel> cpu_form() && {
    convert_halves(/*by_device=*/false);
    relax();
    if (plan_.is_tiled()) run("express_indices_by_tile", express_indices_by_tile);
    simplify();
    if (keeps_parameters() && run("start_at_views", start_at_views)) simplify();
    if (run("expand_whole_powers", expand_whole_powers)) simplify();
    run("hoist_loop_invariants", hoist_loop_invariants);
    const private_tables tables = plan_.is_tiled() ? private_tables{} : choose_private_tables(kernel_);
    plan_.prefers_large_chunks = !tables.empty();

    // The steps within these two are split_at_barriers, guards, jam_rows, unroll_windows, interior and streaming.
    if (plan_.is_tiled()) {
      run("build_tile_thread", build_tile_thread, plan_, device_, observer_);
    } else {
      run("build_chunk_thread", build_chunk_thread, plan_, device_, observer_);
    }
    simplify();
    if (plan_.is_tiled() && bytes_used(kernel_, ir::address_space::thread) > 2 * most_private_bytes)
      return std::nullopt;

    run("inline_maths", inline_maths, device_.has_double);
    if (plan_.lanes > 1) {
      run("vectorize", vectorize, plan_.lanes, device_.processor());
    } else if (device_.processor().has_masked_loads && device_.has_exact_division && count_checks(kernel_) == 0) {
      plan_.sieves_loops = run("sieve_loops", sieve_loops, device_.native_float_lanes);
    }
    run("make_divisions_safe", make_divisions_safe);
    if (device_.has_double) run("divide_vectors_as_doubles", divide_vectors_as_doubles);
    run("call_maths_at_one_size", call_maths_at_one_size);
    simplify();
    run("widen_indices", widen_indices);
    run("privatise_atomics", privatise_atomics, tables);
    run("make_thread_atomics_plain", make_thread_atomics_plain);
    simplify();
    run("step_counters_last", step_counters_last);
    run("make_tables_global", make_tables_global);
    return fit_to_driver();
  }

 private:
  // Both forms end with these.
  lowered_kernel fit_to_driver() {
    if (device_.quirks.fmod_gives_divisor) run("correct_fmod", correct_fmod);
    plan_.takes_zero = run("hide_constants", hide_constants, plan_.launch_arguments());
    plan_.parameters_in_buffer = exceeds_argument_limit(kernel_, plan_.launch_arguments(), device_.max_argument_bytes);
    if (plan_.parameters_in_buffer) run("move_parameters_to_buffer", move_parameters_to_buffer);
    return {std::move(kernel_), std::move(plan_)};
  }

  // Whether the parameters are sure to stay arguments, however many launch arguments there come to be.
  [[nodiscard]] bool keeps_parameters() const {
    return !exceeds_argument_limit(kernel_, plan_.most_launch_arguments(), device_.max_argument_bytes);
  }

  // A CPU runs the scalar form's work-items one after another. If each loops down a column, as in a matrix product,
  // that column is still in the cache for the next row only in a narrow group.
  [[nodiscard]] bool prefers_narrow_groups() const {
    const bool loops_on_cpu = device_.is_cpu && ir::contains_operation(kernel_.body, operation::loop);
    return has_transposed_access(kernel_, plan_.layout()) ||
           (loops_on_cpu && rows_share_loads(kernel_, plan_.layout()));
  }

  void convert_halves(bool by_device) {
    if (ir::contains_operation(kernel_.body, operation::half_conversion))
      run("choose_half_conversions", choose_half_conversions, by_device);
  }

  void simplify_barriers() {
    simplify();
    if (!has_simple_barriers(kernel_.body)) run("loop_over_phases", loop_over_phases);
  }

  void relax() {
    if (ir::contains(kernel_.body, is_relaxed)) run("relax_arithmetic", relax_arithmetic, device_.has_fma);
  }

  void simplify() { run("simplify", passes::simplify, scope::whole_kernel); }

  // Calls `pass(kernel, options...)`, tells the observer, and returns what the pass does.
  template <class Result, class... Parameters, class... Options>
  Result run(std::string_view name, Result (&pass)(ir::kernel&, Parameters...), Options&&... options) {
    if constexpr (std::is_void_v<Result>) {
      pass(kernel_, std::forward<Options>(options)...);
      observer_.ran(name, kernel_);
    } else {
      const Result result = pass(kernel_, std::forward<Options>(options)...);
      observer_.ran(name, kernel_);
      return result;
    }
  }

  ir::kernel kernel_;
  launch_plan plan_;
  const target& device_;
  pass_observer& observer_;
};

// The kernel is verified before and after, so that a fault in the tracer or in a pass is an error.
inline lowered_kernel lower(const ir::kernel& kernel, const target& device, int column_dimension,
                            pass_observer& observer) {
  ir::verify(kernel);
  std::optional<lowered_kernel> lowered;
  if (device.vectorize) lowered = pipeline(kernel, device, column_dimension, observer).cpu_form();
  if (!lowered) lowered = pipeline(kernel, device, column_dimension, observer).scalar_form();
  ir::verify(lowered->code);
  return std::move(*lowered);
}

}  // namespace amp::detail::passes
