// Computes each value once. It folds constants, shares equal expressions and loads, forwards a store or an assignment
// to the load or read that follows it, and removes branches whose outcome is known.
//
//   a[i] = x + y;                  t = x + y;
//   if (c) {                       a[i] = t;
//     if (c) b[i] = a[i];     ->   if (c) {
//     d[i] = (x + y) * 1;            b[i] = t;
//   }                                d[i] = t;
//                                  }
//
// Values get new numbers, and leaves move to the top of the kernel. Statements that become unused are left for
// `remove_dead_code`, and simplify/expressions.hpp has the folds.
//
// What must hold:
// - A value is reused only within the region that computed it.
// - A load takes an earlier value only from an access with the same memory, index and type, and not from a masked
//   store. No store to that memory may lie between them, nor a barrier, fence, atomic or the start of a loop.
// - The exception is a memory that cannot change: the kernel never writes it, and has no fence or atomic through which
//   it could see another tile's writes.
// - A read takes the value of the last assignment or read under the same rules. It also takes the value that all
//   assignments give a result or carried variable, if they agree and that value is still visible.
// - A branch's condition is known inside its arms. It is known to be false after the branch only if the first arm
//   always jumps further away.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "amp/simplify/expressions.hpp"

namespace amp::detail::passes {

class value_numbering {
 public:
  explicit value_numbering(ir::kernel& kernel)
      : kernel_(kernel),
        original_(std::exchange(kernel.body, {})),
        types_(std::exchange(kernel.values, {})),
        renamed_(types_.size(), no_value),
        variables_(kernel.variables.size()),
        memory_versions_(kernel.memories.size()),
        is_written_(kernel.memories.size()) {}

  void run() {
    survey();
    visit(original_);
    region leaves = table_.take_leaves();
    kernel_.body.insert(kernel_.body.begin(), std::move_iterator(leaves.begin()), std::move_iterator(leaves.end()));
  }

 private:
  struct variable_state {
    std::size_t version = 0;    // When it was last assigned.
    bool has_one_value = true;  // Whether all assignments that can reach a read give `only_value`.
    value only_value = no_value;
  };

  // Finds the memories that may change, and the variables that may hold more than one value. A result is assigned
  // before it is read, so the main walk can tell that for itself. A carried variable is also assigned after its read:
  // it has one value only if each turn of the loop assigns it what it held, or its first value again.
  void survey() {
    std::unordered_map<value, std::uint64_t> read_from;  // By the result of a read: its variable.
    std::vector<value> first_assigned(variables_.size(), no_value);
    ir::for_each_statement(original_, [&](const statement& each) {
      if (ir::writes_memory(each)) is_written_[each.immediate] = true;
      // Through these the kernel may see what other tiles write. It need not hold those stores itself, since it may be
      // just one phase of a tiled kernel.
      if (each.op == operation::fence || ir::is_atomic(each)) is_written_.assign(is_written_.size(), true);
      if (each.op == operation::read) read_from[each.result] = each.immediate;
      if (each.op != operation::assign) return;
      const ir::variable& assigned = kernel_.variables[each.immediate];
      bool& has_one_value = variables_[each.immediate].has_one_value;
      if (!assigned.is_carried()) {
        has_one_value = assigned.kind == ir::variable_kind::result;
        return;
      }
      const value source = each.operands[0];
      if (const auto read = read_from.find(source); read != read_from.end() && read->second == each.immediate) return;
      if (first_assigned[each.immediate] == no_value) first_assigned[each.immediate] = source;
      if (first_assigned[each.immediate] != source) has_one_value = false;
    });
  }

  // The key under which the table holds what a condition is known to be.
  [[nodiscard]] static expression outcome_of(value condition) { return {operation::branch, {}, {condition}}; }

  // Notes a condition's value for the rest of the scope, and what follows from it: if a && b holds, so do a and b.
  void assume(value condition, bool holds) {
    table_.remember(outcome_of(condition), table_.constant({scalar::boolean}, holds ? 1 : 0));
    const expression defined = table_.definition(condition);
    if (defined.op == operation::logical_not) assume(defined.operands[0], !holds);
    if (defined.op == (holds ? operation::bit_and : operation::bit_or)) {
      for (const value operand : defined.operands) assume(operand, holds);
    }
  }

  // What stands for a value of the original kernel at this point.
  value current(value original) {
    const value renamed = renamed_[original];
    if (types_[original].element != scalar::boolean) return renamed;
    const value outcome = table_.find(outcome_of(renamed));
    return outcome == no_value ? renamed : outcome;
  }

  // The key under which the table holds what a load or read would give now. A change to the memory or variable raises
  // its version, so that older entries no longer match.
  [[nodiscard]] expression contents(operation op, ir::type of, std::vector<value> operands, std::uint64_t from) const {
    std::size_t version = 0;
    if (op == operation::read) {
      version = std::max(variables_[from].version, all_versions_);
    } else if (is_written_[from]) {
      version = std::max(memory_versions_[from], all_versions_);
    }
    return {op, of, std::move(operands), from, version};
  }

  [[nodiscard]] bool is_visible(value of) const { return of >= is_hidden_.size() || !is_hidden_[of]; }

  value known_contents(const statement& each, const expression& key) const {
    if (each.op == operation::read) {
      const variable_state& state = variables_[each.immediate];
      if (state.has_one_value && state.only_value != no_value && is_visible(state.only_value)) return state.only_value;
    }
    return table_.find(key);
  }

  // Moves a statement to the new kernel, with a new number for its result.
  void keep(statement& each) {
    if (each.result != no_value) each.result = renamed_[each.result] = kernel_.add_value(types_[each.result]);
    build_.append(std::move(each));
  }

  void visit_load_or_read(statement& each) {
    const value original = each.result;
    expression key = contents(each.op, types_[original], each.operands, each.immediate);
    renamed_[original] = known_contents(each, key);
    if (renamed_[original] != no_value) return;
    keep(each);
    table_.remember(std::move(key), renamed_[original]);
  }

  void visit_effect(statement& each) {
    if (each.op == operation::assign) {
      const value assigned = each.operands[0];
      variable_state& state = variables_[each.immediate];
      state.version = ++clock_;
      if (state.only_value == no_value) state.only_value = assigned;
      if (state.only_value != assigned) state.has_one_value = false;
      table_.remember(contents(operation::read, build_.type_of(assigned), {}, each.immediate), assigned);
    } else if (each.op == operation::store) {
      memory_versions_[each.immediate] = ++clock_;
      const ir::type stored = ir::accessed_type(kernel_, each);
      const bool is_masked = each.operands.size() > 2;
      if (!is_masked) {
        table_.remember(contents(operation::load, stored, {each.operands[0]}, each.immediate), each.operands[1]);
      }
    } else if (each.op != operation::exit) {
      all_versions_ = ++clock_;
    }
    keep(each);
  }

  // Rebuilds a construct's body, or the arm of a branch in which `condition` has the value `holds`.
  region visit_scope(region& statements, value condition = no_value, bool holds = true) {
    const std::size_t scope = table_.open_scope();
    if (condition != no_value) assume(condition, holds);
    region rebuilt = build_.collect([&] { visit(statements); });
    table_.close_scope(scope);
    is_hidden_.resize(kernel_.values.size());
    for (const statement& each : rebuilt) {
      if (each.result != no_value) is_hidden_[each.result] = true;
    }
    return rebuilt;
  }

  void visit_construct(statement& each) {
    if (each.op == operation::branch) {
      const value condition = each.operands[0];
      if (const std::optional<std::uint64_t> outcome = table_.bits_of(condition)) {
        statement taken{.op = operation::block,
                        .immediate = each.immediate,
                        .body = std::move(*outcome != 0 ? each.body : each.otherwise)};
        // The block is only needed as the target of exits. Without it the arm's values stay available to what follows,
        // so a chain of branches that depend on each other folds in one walk.
        return ir::is_exit_target(taken) ? visit_construct(taken) : visit(taken.body);
      }
      each.body = visit_scope(each.body, condition, true);
      each.otherwise = visit_scope(each.otherwise, condition, false);
      if (!ir::falls_through(each.body) && !ir::is_exit_target(each)) assume(condition, false);
    } else {
      // An earlier turn of a loop may have changed anything.
      if (each.op == operation::loop) all_versions_ = ++clock_;
      each.body = visit_scope(each.body);
    }
    keep(each);
  }

  void visit(region& statements) {
    for (statement& each : statements) {
      for (value& operand : each.operands) operand = current(operand);
      if (ir::is_pure(each.op)) {
        renamed_[each.result] = table_.make({each.op, types_[each.result], std::move(each.operands), each.immediate});
      } else if (ir::family_of(each.op) == ir::family::state) {
        visit_load_or_read(each);
      } else if (ir::is_construct(each)) {
        visit_construct(each);
      } else {
        visit_effect(each);
      }
    }
  }

  ir::kernel& kernel_;
  region original_;
  std::vector<ir::type> types_;  // Of the original values.
  std::vector<value> renamed_;   // By original value: its new number.
  builder build_{kernel_, kernel_.body};
  expression_table table_{build_};
  std::vector<bool> is_hidden_;  // By new value: whether its region has ended.
  std::vector<variable_state> variables_;
  std::vector<std::size_t> memory_versions_;  // By memory: when it was last stored to.
  std::vector<bool> is_written_;              // By memory: whether it may change while the kernel runs.
  std::size_t all_versions_ = 0;              // When anything at all may last have changed.
  std::size_t clock_ = 0;                     // The latest version handed out.
};

inline void number_values(ir::kernel& kernel) { value_numbering(kernel).run(); }

}  // namespace amp::detail::passes
