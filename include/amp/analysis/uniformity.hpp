// Finds which values differ between work-items that run in lockstep, and where those work-items part and meet again.
// The vectoriser takes its vectors and masks from this, and the check on barriers its verdict.
//
// The work-items are called *lanes* here. A value is *uniform* if all lanes that compute it together agree on it, and
// otherwise it *varies*. At a branch on a varying value the arms run one after the other, and the lanes that are not in
// the current arm *wait*. Control cannot jump past waiting lanes, so an exit *lands* at the end of the innermost arm or
// construct in which some may wait. If that is short of the exit's target, its own lanes are *parked* at the target,
// where they wait in turn.
//
//   assign[0] %zero
//   loop[1]                                narrows: some lanes may leave it while others go on
//     %k = read[0]                         uniform: the lanes that are still in the loop agree on it
//     %done = greater_equal %k %local      varies
//     branch[2] %done                      leaks: the lanes that take it do not reach the next statement
//       assign[1] %k                       blends: lanes that left earlier must keep their values
//       exit[1]                            lands at the end of this arm, and parks its lanes after the loop
//     %next = add %k %one
//     assign[0] %next
//   %count = read[1]                       varies, although only uniform values were assigned
//
// It may call a uniform value varying, but never the reverse. For that it assumes:
// - Lanes that load from the same index of a memory that they share get the same value, as they do without data races.
// - A carried variable has one assignment before its loop and one on the only way back to the loop's start.
// - Any other variable is assigned before it is read, as a result is, and keeps nothing from one turn of a loop to the
//   next. The kernel is thus not yet vectorised.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// What lockstep execution means for one statement.
struct lockstep_facts {
  // For an exit: the construct in which it lands. For a construct that leaks: where to land if all its lanes leak.
  ir::label landing = ir::kernel_label;

  // For a construct.
  bool leaks = false;      // Control may go on after it with fewer lanes than entered it.
  bool narrows = false;    // Some lanes may leave it by an exit while others stay inside.
  bool continues = false;  // Some lane may go on to the statement after it.

  // For an assignment: whether the variable also holds values of waiting lanes, which must not be overwritten.
  bool blends = false;

  // For a barrier: the varying branch that may keep some lanes from it, or null if there is none.
  const ir::statement* divider = nullptr;
};

// Whether a statement's result differs between the work-items of a tile whatever its operands are.
inline bool differs_by_work_item(const ir::kernel& kernel, const ir::statement& each) {
  if (each.op == ir::operation::load) return kernel.memories[each.immediate].space == ir::address_space::item;
  return each.op == ir::operation::global_index || each.op == ir::operation::local_index ||
         each.op == ir::operation::lane_index || ir::is_atomic(each);
}

// The analysis walks the kernel until it finds no more variables that vary and no more lanes parked around a loop. It
// points to the kernel's statements, which must not move while it is in use.
class uniformity {
 public:
  // Says where variation starts. Another test than the default finds, say, what depends on one coordinate.
  using source_test = std::function<bool(const ir::kernel&, const ir::statement&)>;

  explicit uniformity(const ir::kernel& kernel, source_test is_source = differs_by_work_item)
      : kernel_(kernel),
        is_source_(std::move(is_source)),
        values_(kernel.values.size()),
        variables_(kernel.variables.size()),
        last_read_(kernel.variables.size()),
        end_of_(kernel.labels) {
    std::size_t position = 0;
    number(kernel.body, position);
    end_of_[ir::kernel_label] = position + 1;
    do {
      changed_ = false;
      facts_.clear();
      frames_.assign(1, frame{});
      parked_lanes parked(1);
      walk(kernel.body, parked);
    } while (changed_);
  }

  [[nodiscard]] bool varies(ir::value value) const { return values_[value]; }
  [[nodiscard]] bool variable_varies(std::size_t variable) const { return variables_[variable]; }

  [[nodiscard]] lockstep_facts facts(const ir::statement& each) const {
    const auto found = facts_.find(&each);
    return found == facts_.end() ? lockstep_facts{} : found->second;
  }

 private:
  // By depth of enclosing construct, with the kernel itself at zero: the varying branch that may have parked lanes at
  // its end, or null.
  using parked_lanes = std::vector<const ir::statement*>;

  // A construct that the walk is inside.
  struct frame {
    ir::label label = ir::kernel_label;
    const ir::statement* varying_branch = nullptr;  // The construct itself, if it is one.
    lockstep_facts facts{};
    std::optional<parked_lanes> at_end{};  // What is parked when control reaches its end; empty until it can.
  };

  // Gives each statement a position in program order, to tell whether a variable is read after a construct.
  void number(const ir::region& statements, std::size_t& position) {
    for (const ir::statement& each : statements) {
      ++position;
      if (each.op == ir::operation::read) last_read_[each.immediate] = position;
      if (!ir::is_construct(each)) continue;
      number(each.body, position);
      number(each.otherwise, position);
      end_of_[each.immediate] = position;
    }
  }

  // Returns whether `into` has gained anything.
  static bool merge(parked_lanes& into, const parked_lanes& from) {
    bool grew = false;
    for (std::size_t depth = 0; depth < into.size(); ++depth) {
      if (into[depth] != nullptr || from[depth] == nullptr) continue;
      into[depth] = from[depth];
      grew = true;
    }
    return grew;
  }

  // Notes one more way for control to reach the end of the construct at this depth.
  void arrive(std::size_t depth, const parked_lanes& parked) {
    std::optional<parked_lanes>& at_end = frames_[depth].at_end;
    if (!at_end) at_end.emplace(depth + 1);
    merge(*at_end, parked);
  }

  // The branch because of which lanes may be waiting at this depth, or null.
  [[nodiscard]] const ir::statement* divider_at(std::size_t depth, const parked_lanes& parked) const {
    return frames_[depth].varying_branch != nullptr ? frames_[depth].varying_branch : parked[depth];
  }

  // The greatest depth at which lanes may be waiting. Gives nothing if all lanes are sure to be here.
  [[nodiscard]] std::optional<std::size_t> innermost_waiting(const parked_lanes& parked) const {
    for (std::size_t depth = frames_.size(); depth-- > 0;) {
      if (divider_at(depth, parked) != nullptr) return depth;
    }
    return std::nullopt;
  }

  // Returns whether lanes may reach the end of the region.
  bool walk(const ir::region& statements, parked_lanes& parked) {
    for (const ir::statement& each : statements) {
      if (each.op == ir::operation::exit) {
        leave(each, parked);
        return false;
      }
      if (!ir::is_construct(each)) {
        step(each, parked);
      } else if (!enter(each, parked)) {
        return false;
      }
    }
    return true;
  }

  // Handles a statement that is neither a construct nor an exit.
  void step(const ir::statement& each, const parked_lanes& parked) {
    bool varying = each.op == ir::operation::read ? variables_[each.immediate] : is_source_(kernel_, each);
    for (const ir::value operand : each.operands) varying = varying || values_[operand];
    if (each.result != ir::no_value && varying) values_[each.result] = true;
    if (each.op != ir::operation::assign && each.op != ir::operation::barrier) return;

    const std::optional<std::size_t> waiting = innermost_waiting(parked);
    if (each.op == ir::operation::barrier) {
      if (waiting) facts_[&each].divider = divider_at(*waiting, parked);
      return;
    }
    // Waiting lanes matter only if the variable is read after they have rejoined. They never read a carried variable
    // again, since they have left its loop or never entered it.
    const bool blends = waiting && !kernel_.variables[each.immediate].is_carried() &&
                        last_read_[each.immediate] > end_of_[frames_[*waiting].label];
    if (blends) facts_[&each].blends = true;
    if ((varying || blends) && !variables_[each.immediate]) variables_[each.immediate] = changed_ = true;
  }

  // Finds where an exit lands, and parks its lanes if that is short of its target.
  void leave(const ir::statement& exit, parked_lanes& parked) {
    std::size_t target = frames_.size() - 1;
    while (frames_[target].label != exit.immediate) --target;
    const std::size_t landing = std::max(target, innermost_waiting(parked).value_or(0));
    if (landing != target) {
      if (parked[target] == nullptr) parked[target] = divider_at(landing, parked);
      for (std::size_t depth = target; depth <= landing; ++depth) frames_[depth].facts.narrows = true;
      for (std::size_t depth = target + 1; depth <= landing; ++depth) frames_[depth].facts.leaks = true;
    }
    frames_[target].facts.continues = true;
    facts_[&exit].landing = frames_[landing].label;
    arrive(landing, parked);
  }

  void walk_to_end(const ir::region& statements, parked_lanes parked) {
    if (!walk(statements, parked)) return;
    frames_.back().facts.continues = true;
    arrive(frames_.size() - 1, parked);
  }

  void walk_contents(const ir::statement& construct, parked_lanes parked) {
    if (construct.op == ir::operation::loop) {
      // Lanes that one turn parks are still parked at the start of the next.
      parked_lanes& at_head = loop_heads_.try_emplace(&construct, parked).first->second;
      merge(parked, at_head);
      if (walk(construct.body, parked) && merge(at_head, parked)) changed_ = true;
    } else if (construct.op == ir::operation::block) {
      walk_to_end(construct.body, parked);
    } else if (values_[construct.operands[0]]) {
      // Control reaches the end even if both arms exit, and the second arm runs with what the first has parked.
      frames_.back().varying_branch = &construct;
      arrive(frames_.size() - 1, parked);
      walk_to_end(construct.body, parked);
      walk_to_end(construct.otherwise, frames_.back().at_end.value_or(parked));
    } else {
      walk_to_end(construct.body, parked);
      walk_to_end(construct.otherwise, parked);
    }
  }

  // Walks a construct, and updates `parked` to hold after it. Returns whether lanes may go on after it.
  bool enter(const ir::statement& construct, parked_lanes& parked) {
    frames_.push_back({.label = static_cast<ir::label>(construct.immediate)});
    parked.push_back(nullptr);
    walk_contents(construct, parked);
    frame left = std::move(frames_.back());
    frames_.pop_back();

    if (left.at_end) parked = std::move(*left.at_end);
    parked.pop_back();
    const std::optional<std::size_t> landing = innermost_waiting(parked);
    // If all its lanes leak, control skips on to where the next lanes are waiting.
    left.facts.leaks = left.facts.leaks && left.at_end && landing;
    if (left.facts.leaks && landing) {
      left.facts.landing = frames_[*landing].label;
      arrive(*landing, parked);
    }
    facts_[&construct] = left.facts;
    return left.facts.continues;
  }

  const ir::kernel& kernel_;
  source_test is_source_;
  std::vector<bool> values_;            // By value: whether it varies.
  std::vector<bool> variables_;         // By variable: whether it varies.
  std::vector<std::size_t> last_read_;  // By variable: a position in program order.
  std::vector<std::size_t> end_of_;     // By label: the position of the last statement inside.
  std::unordered_map<const ir::statement*, lockstep_facts> facts_;
  std::unordered_map<const ir::statement*, parked_lanes> loop_heads_;  // What is parked when a turn starts.
  std::vector<frame> frames_;                                          // By depth.
  bool changed_ = false;
};

}  // namespace amp::detail::passes
