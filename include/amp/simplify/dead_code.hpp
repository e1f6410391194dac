// Removes whatever cannot affect memory that the host sees, or the kernel's printed output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// What one phase of a kernel stores, another may load.
enum class scope : std::uint8_t { whole_kernel, phase };

class dead_code_remover {
 public:
  dead_code_remover(ir::kernel& kernel, scope extent)
      : kernel_(kernel),
        extent_(extent),
        definitions_(kernel.values.size()),
        assignments_(kernel.variables.size()),
        writes_(kernel.memories.size()),
        exits_(kernel.labels) {}

  void run() {
    survey(kernel_.body, nullptr);
    mark_all(exits_[ir::kernel_label]);
    while (!pending_.empty()) {
      const statement& each = *pending_.back();
      pending_.pop_back();
      mark_causes(each);
    }
    sweep(kernel_.body);
  }

 private:
  using statements = std::vector<const statement*>;

  void survey(const region& within, const statement* parent) {
    for (const statement& each : within) {
      parents_[&each] = parent;
      if (each.result != no_value) definitions_[each.result] = &each;
      if (each.op == operation::assign) {
        assignments_[each.immediate].push_back(&each);
      } else if (each.op == operation::exit) {
        exits_[each.immediate].push_back(&each);
      } else if (ir::writes_memory(each) && kernel_.memories[each.immediate].space != ir::address_space::global &&
                 extent_ == scope::whole_kernel) {
        writes_[each.immediate].push_back(&each);
      } else if (ir::is_atomic(each) || ir::family_of(each.op) == ir::family::effect) {
        mark(&each);
      }
      survey(each.body, &each);
      survey(each.otherwise, &each);
    }
  }

  void mark(const statement* needed) {
    if (needed != nullptr && live_.insert(needed).second) pending_.push_back(needed);
  }

  void mark_all(statements& needed) {
    for (const statement* each : needed) mark(each);
    needed.clear();
  }

  // An exit matters only if something inside its target does.
  void mark_causes(const statement& each) {
    mark(parents_[&each]);
    for (const value operand : each.operands) mark(definitions_[operand]);
    if (each.op == operation::read) mark_all(assignments_[each.immediate]);
    if (each.op == operation::load || ir::is_atomic(each)) mark_all(writes_[each.immediate]);
    if (ir::is_construct(each)) mark_all(exits_[each.immediate]);
  }

  void sweep(region& within) {
    region kept;
    for (statement& each : within) {
      if (!live_.contains(&each)) continue;
      sweep(each.body);
      sweep(each.otherwise);
      kept.push_back(std::move(each));
    }
    within = std::move(kept);
  }

  ir::kernel& kernel_;
  scope extent_;
  statements definitions_;               // By value.
  std::vector<statements> assignments_;  // By variable.
  std::vector<statements> writes_;       // By memory.
  std::vector<statements> exits_;        // By label.
  std::unordered_map<const statement*, const statement*> parents_;
  std::unordered_set<const statement*> live_;
  statements pending_;
};

inline void remove_dead_code(ir::kernel& kernel, scope extent = scope::whole_kernel) {
  dead_code_remover(kernel, extent).run();
}

}  // namespace amp::detail::passes
