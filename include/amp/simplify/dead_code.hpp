// Removes the statements that cannot affect global memory or the kernel's printed output.
//
//   t = x * y;
//   for (k = 0; k < n; ++k) sum += k;     ->   out[i] = x;
//   scratch[i] = sum;  // never loaded
//   out[i] = x;
//
// It marks the statements that are needed for their own sake, then all that those depend on, and sweeps away the rest.
// A cycle of values that only feed each other thus goes too. So does a loop with no effect, which is assumed to end, as
// in C++.
//
// Needed for their own sake are:
// - a store or atomic on global memory, or on any memory if the kernel is only one phase of a tiled kernel;
// - a barrier, fence, print or check, and an exit that ends the work-item.
//
// A needed statement depends on:
// - the definitions of its operands, and the construct around it;
// - if it is a read, every assignment to its variable;
// - if it is a load or an atomic, every write to its memory;
// - if it is a construct, every exit that leaves it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// How much of a kernel a pass is given. A phase is the code between two barriers, and what it stores in tile or private
// memory may be loaded by another phase that the pass cannot see.
enum class scope : std::uint8_t { whole_kernel, phase };

class dead_code_remover {
 public:
  dead_code_remover(ir::kernel& kernel, scope covered)
      : kernel_(kernel),
        covered_(covered),
        definitions_(kernel.values.size(), nowhere),
        assignments_(kernel.variables.size()),
        writes_(kernel.memories.size()),
        exits_(kernel.labels) {}

  void run() {
    survey(kernel_.body, nowhere);
    mark_all(exits_[ir::kernel_label]);
    while (!pending_.empty()) {
      const position each = pending_.back();
      pending_.pop_back();
      mark_dependencies(each);
    }
    position next = 0;
    sweep(kernel_.body, next);
  }

 private:
  using position = std::uint32_t;  // Of a statement, in program order.
  using statements = std::vector<position>;

  static constexpr position nowhere = ~position{0};

  struct entry {
    const statement* held = nullptr;
    position parent = nowhere;
    bool is_live = false;
  };

  // Whether a statement writes a memory that only this kernel's own loads and atomics can see.
  [[nodiscard]] bool writes_internal_memory(const statement& each) const {
    return ir::writes_memory(each) && covered_ == scope::whole_kernel &&
           kernel_.memories[each.immediate].space != ir::address_space::global;
  }

  // Marks the effects that are needed for their own sake, and files the others under what would need them.
  void survey(const region& within, position parent) {
    for (const statement& each : within) {
      const auto here = static_cast<position>(entries_.size());
      entries_.push_back({&each, parent});
      if (each.result != no_value) definitions_[each.result] = here;
      if (each.op == operation::assign) {
        assignments_[each.immediate].push_back(here);
      } else if (each.op == operation::exit) {
        exits_[each.immediate].push_back(here);
      } else if (writes_internal_memory(each)) {
        writes_[each.immediate].push_back(here);
      } else if (ir::is_atomic(each) || ir::family_of(each.op) == ir::family::effect) {
        mark(here);
      }
      survey(each.body, here);
      survey(each.otherwise, here);
    }
  }

  void mark(position needed) {
    if (needed != nowhere && !std::exchange(entries_[needed].is_live, true)) pending_.push_back(needed);
  }

  // Empties the list, so that each is gone through only once.
  void mark_all(statements& needed) {
    for (const position each : needed) mark(each);
    needed.clear();
  }

  void mark_dependencies(position at) {
    const statement& each = *entries_[at].held;
    mark(entries_[at].parent);
    for (const value operand : each.operands) mark(definitions_[operand]);
    if (each.op == operation::read) mark_all(assignments_[each.immediate]);
    if (each.op == operation::load || ir::is_atomic(each)) mark_all(writes_[each.immediate]);
    if (ir::is_construct(each)) mark_all(exits_[each.immediate]);
  }

  // `next` is the position of the region's first statement, and is moved past its last.
  void sweep(region& within, position& next) {
    auto kept = within.begin();
    for (statement& each : within) {
      const bool is_live = entries_[next++].is_live;
      sweep(each.body, next);
      sweep(each.otherwise, next);
      if (!is_live) continue;
      if (&*kept != &each) *kept = std::move(each);
      ++kept;
    }
    within.erase(kept, within.end());
  }

  ir::kernel& kernel_;
  scope covered_;
  statements definitions_;               // By value.
  std::vector<statements> assignments_;  // By variable.
  std::vector<statements> writes_;       // By memory.
  std::vector<statements> exits_;        // By label.
  std::vector<entry> entries_;           // By position.
  statements pending_;                   // Marked, but their dependencies are not yet.
};

inline void remove_dead_code(ir::kernel& kernel, scope covered = scope::whole_kernel) {
  dead_code_remover(kernel, covered).run();
}

}  // namespace amp::detail::passes
