// Decides which values may be written where they are used, with no name of their own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::codegen {

class inlining {
 public:
  explicit inlining(const ir::kernel& kernel)
      : values_(kernel.values.size()), assignments_(kernel.variables.size()), stores_(kernel.memories.size()) {
    number(kernel.body);
    decide(kernel.body);
  }

  [[nodiscard]] bool is_used(ir::value value) const { return values_[value].uses > 0; }

  // Whether the value is the same at any point from its definition to its uses, and repeating it costs nothing.
  [[nodiscard]] bool may_inline(ir::value value) const { return values_[value].may_inline; }

 private:
  using positions = std::vector<std::size_t>;  // In program order.

  struct usage {
    std::size_t defined = 0;
    std::size_t last_evaluated = 0;
    std::size_t uses = 0;
    const ir::region* used_in = nullptr;
    bool may_inline = false;
  };

  void number(const ir::region& statements) {
    ir::for_each_statement(statements, [&](const ir::statement& each) {
      ++position_;
      if (each.result != ir::no_value) values_[each.result].defined = position_;
      if (each.op == ir::operation::assign) {
        assignments_[each.immediate].push_back(position_);
      } else if (each.op == ir::operation::store) {
        stores_[each.immediate].push_back(position_);
      } else if (ir::is_atomic(each) || ir::family_of(each.op) == ir::family::effect) {
        synchronisations_.push_back(position_);
      }
    });
  }

  // Whether one of `changes` lies between the value's definition and the last point at which it would be evaluated.
  static bool intervenes(const positions& changes, const usage& value) {
    const auto next = std::upper_bound(changes.begin(), changes.end(), value.defined);
    return next != changes.end() && *next < value.last_evaluated;
  }

  [[nodiscard]] bool can_move(const ir::statement& each, const ir::region& within) const {
    const usage& value = values_[each.result];
    if (ir::family_of(each.op) == ir::family::leaf) return true;
    if (each.op == ir::operation::read) return !intervenes(assignments_[each.immediate], value);
    if (value.uses != 1 || value.used_in != &within || ir::is_atomic(each)) return false;
    return ir::is_pure(each.op) ||
           !(intervenes(stores_[each.immediate], value) || intervenes(synchronisations_, value));
  }

  // Walks backwards. An inlined value is evaluated where its user is, and that user may be inlined in turn, so users
  // have to be decided first.
  void decide(const ir::region& statements) {
    for (auto each = statements.rbegin(); each != statements.rend(); ++each) {
      const bool is_loop = each->op == ir::operation::loop;
      if (is_loop) loops_.emplace_back(position_ - ir::count_statements(each->body), position_ + 1);
      decide(each->otherwise);
      decide(each->body);
      if (is_loop) loops_.pop_back();

      std::size_t evaluated = position_--;
      if (each->result != ir::no_value && can_move(*each, statements)) {
        values_[each->result].may_inline = true;
        evaluated = std::max(evaluated, values_[each->result].last_evaluated);
      }
      for (const ir::value operand : each->operands) record_use(values_[operand], evaluated, statements);
    }
  }

  void record_use(usage& value, std::size_t evaluated, const ir::region& within) const {
    ++value.uses;
    value.used_in = &within;
    value.last_evaluated = std::max(value.last_evaluated, evaluated);
    // A use inside a loop is evaluated again on later turns, so it lasts until that loop ends.
    for (const auto& [begin, end] : loops_) {
      if (begin > value.defined) value.last_evaluated = std::max(value.last_evaluated, end);
    }
  }

  std::vector<usage> values_;
  std::vector<positions> assignments_;  // By variable.
  std::vector<positions> stores_;       // By memory.
  positions synchronisations_;
  std::vector<std::pair<std::size_t, std::size_t>> loops_;  // Where the enclosing loops begin and end.
  std::size_t position_ = 0;
};

}  // namespace amp::detail::codegen
