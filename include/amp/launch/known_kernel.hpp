// The table of kernels seen so far, each with the specialisations that its captures have given it.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "amp/codegen/generate.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/launch/domain.hpp"
#include "amp/launch/group_tuner.hpp"
#include "amp/launch/outside_watch.hpp"
#include "amp/runtime/types.hpp"
#include "amp/simplify/checks.hpp"
#include "amp/support/config.hpp"
#include "amp/trace/replay/replay.hpp"
#include "amp/trace/structure/ir_memories.hpp"

namespace amp::detail::launch {

// What a specialisation's generated code depends on.
struct build_key {
  std::uint64_t context = 0;
  bool vectorize = false;
  bool source_lines = false;
  int variant = 0;

  friend bool operator==(const build_key&, const build_key&) = default;
};

struct built_kernel {
  build_key key;
  codegen::generated_kernel generated;
  std::shared_ptr<runtime::program> program;  // Null if a direct device cannot run it.
  std::size_t max_group_size = 0;
  mutable group_tuner tuner;
};

// One shape of a kernel. A capture that decides a plain `if` gives it another.
struct specialisation {
  trace::graph learned;
  ir::kernel code;
  std::vector<trace::memory_origin> memories;
  std::optional<trace::rolled_inputs> inputs;
  std::vector<passes::check_site> checks;  // If there are any, the code has one more memory, for its report.

  std::mutex building;
  std::vector<std::unique_ptr<const built_kernel>> builds;
  std::unique_ptr<const ir::kernel> simplified;  // Made by the first split launch, which studies it.
};

// Runs the lambda, and holds what that found out about one launch. It is reused, so that launches do not allocate.
struct binding {
  trace::runner runs;
  trace::replayer replay;
  std::shared_ptr<specialisation> specialised;
  std::shared_ptr<const trace::replay_plan> plan;  // The one that the lambda followed.
  outside_watch outside;
  std::size_t versions_seen = 0;  // How many the kernel had been given when the search began.
  bool proved = false;            // The lambda was compared with the specialisation along every path.

  // What a memory of `specialised->code` is in this launch.
  [[nodiscard]] const trace::memory_use& memory(const trace::memory_origin& origin) const {
    return runs.record.memories[replay.memories.partner(origin.in_graph)];
  }
};

// Finds or learns the specialisation that the kernel has now. Its parameters' values are then in
// `into.replay.arguments`. Throws trace::too_many_states for a kernel that only the host can run.
AMP_DETAIL_API void bind(const domain& items, const trace::kernel_call& call, binding& into);

// The same, but for such a kernel it warns, once, and gives false.
AMP_DETAIL_API bool bind_or_warn(const domain& items, const trace::kernel_call& call, binding& into);

// Lowers a graph. Throws kernel_error.
AMP_DETAIL_API std::shared_ptr<specialisation> specialise(trace::graph learned, const domain& items,
                                                          source_position where);

// Makes every kernel be learned afresh, so that a test does not depend on those before it.
AMP_DETAIL_API void forget_specialisations();

}  // namespace amp::detail::launch

#ifndef AMP_COMPILED
#include "amp/launch/known_kernel.ipp"
#endif
