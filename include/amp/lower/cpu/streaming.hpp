// Finds the memories that a launch goes through once and in order, for which the code generator gives the cache advice:
// it prefetches `inputs`, and writes `outputs` with non-temporal stores, which go past the cache.
//
//   store c[i] = load a[i] + load b[i]      inputs: a and b; outputs: c; each work-item moves 12 bytes
//   store c[i] = load c[i] + 1              no outputs: the load has brought the line into the cache anyway
//
// Only two conditions matter for the result, and all else here is a guess about speed:
// - A kernel that has a fence or an atomic operation gets no outputs. Other cores see non-temporal stores late, and
//   such a kernel may tell them to look.
// - An output is never loaded, since the code generator holds its last store back.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "amp/analysis/coordinates.hpp"
#include "amp/analysis/patterns.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/lower/plan.hpp"

namespace amp::detail::passes {

// The inputs of a rank-1 tiled kernel: global memories with a single load, which is consecutive within the tile and
// moves on with the tile. A tile loads in a burst and then computes, and meanwhile the hardware's prefetcher falls
// idle.
inline streaming_plan plan_tile_streaming(const ir::kernel& kernel) {
  if (kernel.rank != 1) return {};
  const std::vector<pattern> in_tile = guess_patterns(kernel, variation_along(kernel, 0));
  const uniformity by_tile(kernel,
                           [](const ir::kernel&, const statement& each) { return each.op == operation::tile_index; });
  streaming_plan plan;
  std::set<std::uint64_t> unfit;
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.op != operation::load || kernel.memories[each.immediate].space != ir::address_space::global) return;
    const bool is_swept = in_tile[each.operands[0]] == pattern::consecutive && by_tile.varies(each.operands[0]);
    if (!is_swept || !plan.inputs.insert(each.immediate).second) unfit.insert(each.immediate);
  });
  std::erase_if(plan.inputs, [&](std::uint64_t memory) { return unfit.contains(memory); });
  return plan;
}

// The inputs of a launch without tiles: global memories that are only loaded, a few times, consecutively and outside
// loops. The hardware's prefetcher stops at the end of each page, and a long body hides the next group's loads from the
// processor. What the kernel writes is left out, since the lines ahead may be another core's to write.
inline std::set<std::uint64_t> inputs_of_chunk(const ir::kernel& kernel, int column_dimension) {
  constexpr int most_loads = 8;  // Each gets a prefetch, which takes the place of a load.
  const std::vector<pattern> patterns = guess_patterns(kernel, variation_along(kernel, column_dimension));
  std::map<std::uint64_t, int> loads;  // By memory.
  std::set<std::uint64_t> unfit;
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.op == operation::loop) {
      ir::for_each_statement(each.body, [&](const statement& inner) {
        if (ir::accesses_memory(inner)) unfit.insert(inner.immediate);
      });
    }
    if (!ir::accesses_memory(each) || kernel.memories[each.immediate].space != ir::address_space::global) return;
    const bool is_swept = each.op == operation::load && patterns[each.operands[0]] == pattern::consecutive;
    if (!is_swept || ++loads[each.immediate] > most_loads) unfit.insert(each.immediate);
  });
  std::set<std::uint64_t> inputs;
  for (const auto& entry : loads)
    if (!unfit.contains(entry.first)) inputs.insert(entry.first);
  return inputs;
}

// Every output that is safe, whether or not it pays.
inline streaming_plan stream_where_safe(const ir::kernel& kernel) {
  const auto signals = [](const statement& each) { return each.op == operation::fence || ir::is_atomic(each); };
  if (ir::contains(kernel.body, signals)) return {};
  streaming_plan plan{.item_bytes = 1};
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.op != operation::store || kernel.memories[each.immediate].space != ir::address_space::global) return;
    plan.outputs.insert(each.immediate);
  });
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (each.op == operation::load) plan.outputs.erase(each.immediate);
  });
  return plan;
}

// The outputs that pay in a launch without tiles. A non-temporal store saves reading its cache line from memory first,
// but is slow unless whole lines are filled one after another and nothing reads them soon. So an output must have only
// consecutive stores, and no store may be in a loop or be skipped according to the data.
inline streaming_plan plan_chunk_streaming(const ir::kernel& kernel, int column_dimension) {
  constexpr int most_stores = 4;  // A processor collects only a few lines at once.
  const std::vector<pattern> patterns = guess_patterns(kernel, variation_along(kernel, column_dimension));
  const uniformity by_data(kernel, [](const ir::kernel&, const statement& each) { return each.op == operation::load; });
  const auto is_global = [&](const statement& each) {
    return ir::accesses_memory(each) && kernel.memories[each.immediate].space == ir::address_space::global;
  };
  const auto is_output = [&](const statement& each) { return each.op == operation::store && is_global(each); };
  const auto prevents = [&](const statement& each) {
    if (each.op == operation::loop) return ir::contains(each.body, is_output);
    if (each.op != operation::branch) return false;
    const auto leaves_gaps = [&](const statement& inner) { return is_output(inner) || inner.op == operation::exit; };
    return by_data.varies(each.operands[0]) &&
           (ir::contains(each.body, leaves_gaps) || ir::contains(each.otherwise, leaves_gaps));
  };
  if (ir::contains(kernel.body, prevents)) return {};

  streaming_plan plan{.outputs = stream_where_safe(kernel).outputs};
  std::map<std::uint64_t, std::size_t> swept;  // By memory: the size of an element.
  int stores = 0;
  ir::for_each_statement(kernel.body, [&](const statement& each) {
    if (!is_global(each)) return;
    const bool is_swept = patterns[each.operands[0]] == pattern::consecutive;
    if (is_swept) swept[each.immediate] = ir::size_of(ir::accessed_type(kernel, each).element);
    if (!is_swept || !is_output(each)) plan.outputs.erase(each.immediate);
    stores += is_output(each) ? 1 : 0;
  });
  for (const auto& entry : swept) plan.item_bytes += entry.second;
  return stores <= most_stores ? plan : streaming_plan{};
}

}  // namespace amp::detail::passes
