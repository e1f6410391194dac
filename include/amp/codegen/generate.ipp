// Lowers a kernel, and writes the result as text.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "amp/codegen/closing_barriers.hpp"
#include "amp/codegen/emitter.hpp"
#include "amp/codegen/generate.hpp"
#include "amp/codegen/prelude.hpp"
#include "amp/codegen/workarounds.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/lower.hpp"

namespace amp::detail::codegen {

// In the order that `launch_plan` gives.
inline std::vector<std::string> launch_argument_names(const passes::launch_plan& plan) {
  std::vector<std::string> names;
  if (!plan.is_tiled()) {
    for (int dimension = 0; dimension < plan.rank; ++dimension) names.push_back("extent" + std::to_string(dimension));
    for (int each = 0; plan.lanes == 0 && each < plan.layout().reciprocals(); ++each)
      names.push_back("reciprocal" + std::to_string(each));
    if (plan.lanes > 0) names.emplace_back("chunk_columns");
    if (plan.lanes > 0 && plan.rank > 1) names.emplace_back("chunk_rows");
    if (plan.can_stream()) names.emplace_back(streaming_argument);
  }
  if (plan.takes_zero) names.emplace_back("zero");
  return names;
}

inline std::string attributes_of(const passes::lowered_kernel& lowered) {
  // The first two keep a driver from adding loops or vectors of its own to the CPU form.
  const int lanes = std::min(lowered.plan.lanes, passes::most_lanes);
  std::string text = lanes > 0 ? "__attribute__((reqd_work_group_size(1, 1, 1)))\n" : "";
  if (lanes > 1) text += "__attribute__((vec_type_hint(float" + std::to_string(lanes) + ")))\n";
  if (lanes == 0 && lowered.plan.is_tiled()) {
    // Unless it is told, a GPU's compiler may build for fewer work-items than the tile has.
    std::vector<std::string> sides(3, "1");
    std::transform(lowered.plan.tile.rbegin(), lowered.plan.tile.rend(), sides.begin(),
                   [](int side) { return std::to_string(side); });
    text += "__attribute__((reqd_work_group_size(" + joined(sides) + ")))\n";
  }
  if (ir::contains_operation(lowered.code.body, ir::operation::lane_exchange)) text += "AMP_SUB_GROUP_ATTRIBUTES\n";
  return text;
}

inline generated_kernel emit(const passes::lowered_kernel& lowered, const target& device) {
  const passes::launch_plan& plan = lowered.plan;
  prelude helpers;
  if (plan.lanes > 1 || plan.sieves_loops) helpers.allow_wide_vectors();
  helpers.compiler_may_fuse = !device.is_cpu;
  helpers.aligns_wide_loads = plan.lanes == 0;
  emitter_options options{.source_lines = device.source_lines,
                          .may_have_offset = !device.is_cpu,
                          .joins_loop_tests = !device.is_cpu,
                          .pairs_words = plan.pairs_words(),
                          .streamed = plan.streaming.outputs,
                          .prefetched = plan.streaming.inputs};
  apply_workarounds(device.quirks, plan, lowered.code, options, helpers);
  if (device.is_direct && plan.lanes > 0) options.body_apart = options.direct_entry = true;
  const std::string attributes = attributes_of(lowered) + workaround_attributes(device.quirks, plan, lowered.code);
  const std::string function =
      emitter(lowered.code, launch_argument_names(plan), helpers, options).function(attributes);
  return {plan, helpers.text() + '\n' + function, lowered.code.name, helpers.enables("cl_khr_fp64"),
          helpers.enables("cl_khr_int64_base_atomics")};
}

AMP_DETAIL_API generated_kernel generate(const ir::kernel& kernel, const target& device, int variant,
                                         passes::pass_observer* observer) {
  passes::pass_observer nobody;
  passes::lowered_kernel lowered =
      passes::lower(kernel, device, kernel.rank - 1 - variant, observer != nullptr ? *observer : nobody);
  if (device.quirks.needs_closing_barriers) add_closing_barriers(lowered.code.body);
  return emit(lowered, device);
}

}  // namespace amp::detail::codegen
