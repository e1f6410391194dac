// Finds the bytes of global memory that some of a launch's work-items may touch, without running them. A launch that is
// split between devices uses this to prove that its parts keep apart.
//
//   %i: i32 = global_index[0]       [10, 19], for those work-items
//   %next: i32 = add %i %one
//   %x: f32 = load[0] %next         bytes [44, 83]
//
// The result holds every access that can happen, and may hold more. It assumes only the arguments and the indices that
// it is given. An index that comes from memory may be anything, unless the kernel tests or clamps it.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "amp/analysis/known_bounds.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// An access that may happen, and bounds on the first and last byte that it may touch.
struct reach {
  const statement* access = nullptr;
  interval bytes;
};

class reach_finder {
 public:
  explicit reach_finder(const work_items& items) : items_(items), never_(items) {
    never_.is_reached = false;
    exits_.assign(items.kernel.labels, never_);
  }

  std::vector<reach> run() && {
    known_bounds here(items_);
    visit(items_.kernel.body, here);
    return std::move(found_);
  }

 private:
  // A loop's body is walked several times, so the work grows exponentially with nesting. A loop that is nested deeper
  // than this is walked once, with no bounds on the variables that it assigns.
  static constexpr int most_levels = 5;

  void visit(const region& statements, known_bounds& here) {
    for (const statement& each : statements) {
      if (!here.is_reached) return;
      if (each.op == operation::assign || each.op == operation::read) {
        here.follow(each);
      } else if (each.op == operation::exit) {
        if (each.immediate != ir::kernel_label) exits_[each.immediate].join(here);
        here = never_;
      } else if (ir::is_construct(each)) {
        visit_construct(each, here);
      } else if (ir::accesses_memory(each) && trial_depth_ == 0) {
        note(each, here);
      }
    }
  }

  void visit_construct(const statement& construct, known_bounds& here) {
    exits_[construct.immediate] = never_;
    if (construct.op == operation::loop) {
      known_bounds start = at_start_of(construct, here);
      exits_[construct.immediate] = never_;
      turn(construct, std::move(start));
      here = never_;
    } else if (construct.op == operation::branch) {
      known_bounds otherwise = here;
      here.assume(construct.operands[0], true);
      otherwise.assume(construct.operands[0], false);
      visit(construct.body, here);
      visit(construct.otherwise, otherwise);
      here.join(otherwise);
    } else {
      visit(construct.body, here);
    }
    here.join(exits_[construct.immediate]);
  }

  // What holds at the end of a turn, given what holds at its start.
  known_bounds turn(const statement& loop, known_bounds here) {
    ++levels_;
    visit(loop.body, here);
    --levels_;
    return here;
  }

  // What holds whenever a turn begins. Trial turns loosen the bounds until a turn keeps them, and record no accesses or
  // exits.
  known_bounds at_start_of(const statement& loop, known_bounds entry) {
    if (levels_ >= most_levels) {
      ir::for_each_statement(loop.body, [&](const statement& each) {
        if (each.op == operation::assign) entry.forget_variable(each.immediate);
      });
      return entry;
    }
    const std::vector<known_bounds> exits = exits_;
    ++trial_depth_;
    known_bounds start = entry, end = turn(loop, start);
    while (start.widen(end)) end = turn(loop, start);
    --trial_depth_;
    exits_ = exits;
    entry.join(end);
    return entry;
  }

  void note(const statement& access, const known_bounds& here) {
    if (items_.kernel.memories[access.immediate].space != ir::address_space::global) return;
    const auto size = static_cast<double>(ir::size_of(ir::accessed_type(items_.kernel, access).element));
    const interval index = here.of(access.operands[0]);
    found_.push_back({&access, {index.low * size, index.high * size + size - 1}});
  }

  const work_items& items_;
  known_bounds never_;               // For a point that is not reached.
  std::vector<known_bounds> exits_;  // By label: what holds on the exits to it so far.
  int levels_ = 0;                   // The loops around the current statement.
  int trial_depth_ = 0;              // How many of them are in a trial turn.
  std::vector<reach> found_;
};

inline std::vector<reach> find_reach(const work_items& items) { return reach_finder(items).run(); }

}  // namespace amp::detail::passes
