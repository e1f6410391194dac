// Computes each value once: folds constants, shares equal expressions and loads, and sees through variables and
// branches whose outcome is known. Values are numbered afresh, and leaves move to the top of the kernel.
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
    std::size_t version = 0;
    bool has_one_value = true;  // Whether all assignments that can reach a read give `only_value`.
    value only_value = no_value;
  };

  // A result's assignments all precede its reads, so the main walk meets them in time. Other variables need a look
  // ahead.
  void survey() {
    std::unordered_map<value, std::uint64_t> read_from;
    std::vector<value> first_assigned(variables_.size(), no_value);
    ir::for_each_statement(original_, [&](const statement& each) {
      if (ir::writes_memory(each)) is_written_[each.immediate] = true;
      // The kernel may be one phase, and may see what other tiles write in another.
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

  [[nodiscard]] static expression outcome_of(value condition) { return {operation::branch, {}, {condition}}; }

  void assume(value condition, bool holds) {
    table_.remember(outcome_of(condition), table_.constant({scalar::boolean}, holds ? 1 : 0));
    const expression defined = table_.definition(condition);
    if (defined.op == operation::logical_not) assume(defined.operands[0], !holds);
    if (defined.op == (holds ? operation::bit_and : operation::bit_or)) {
      for (const value operand : defined.operands) assume(operand, holds);
    }
  }

  value current(value original) {
    const value renamed = renamed_[original];
    if (types_[original].element != scalar::boolean) return renamed;
    const value outcome = table_.find(outcome_of(renamed));
    return outcome == no_value ? renamed : outcome;
  }

  // What a load or read with these operands would give now, as a key for the table.
  [[nodiscard]] expression contents(operation op, ir::type of, std::vector<value> operands, std::uint64_t where) const {
    std::size_t version = 0;
    if (op == operation::read) {
      version = std::max(variables_[where].version, all_versions_);
    } else if (is_written_[where]) {
      version = std::max(memory_versions_[where], all_versions_);
    }
    return {op, of, std::move(operands), where, version};
  }

  [[nodiscard]] bool is_visible(value of) const { return of >= is_hidden_.size() || !is_hidden_[of]; }

  value known_contents(const statement& each, const expression& key) const {
    if (each.op == operation::read) {
      const variable_state& state = variables_[each.immediate];
      if (state.has_one_value && state.only_value != no_value && is_visible(state.only_value)) return state.only_value;
    }
    return table_.find(key);
  }

  void keep(statement& each) {
    if (each.result != no_value) each.result = renamed_[each.result] = kernel_.add_value(types_[each.result]);
    build_.append(std::move(each));
  }

  void visit_state(statement& each) {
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
        // Without the block, the values of the arm stay known, and a chain of such branches folds in one walk.
        return ir::is_exit_target(taken) ? visit_construct(taken) : visit(taken.body);
      }
      each.body = visit_scope(each.body, condition, true);
      each.otherwise = visit_scope(each.otherwise, condition, false);
      if (!ir::falls_through(each.body) && !ir::is_exit_target(each)) assume(condition, false);
    } else {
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
        visit_state(each);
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
  std::vector<value> renamed_;
  builder build_{kernel_, kernel_.body};
  expression_table table_{build_};
  std::vector<bool> is_hidden_;  // Whether a value's region has ended.
  std::vector<variable_state> variables_;
  std::vector<std::size_t> memory_versions_;
  std::vector<bool> is_written_;
  std::size_t all_versions_ = 0;  // When anything at all may last have changed.
  std::size_t clock_ = 0;
};

inline void number_values(ir::kernel& kernel) { value_numbering(kernel).run(); }

}  // namespace amp::detail::passes
