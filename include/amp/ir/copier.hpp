// Copies statements from one kernel into another with the same memories, under new names.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// Gives new numbers to the values that a region defines, so that it can stand beside another copy.
inline void rename_values(ir::kernel& kernel, region& statements) {
  std::unordered_map<value, value> renamed;
  ir::for_each_statement(statements, [&](statement& each) {
    for (value& operand : each.operands) {
      if (const auto found = renamed.find(operand); found != renamed.end()) operand = found->second;
    }
    if (each.result == no_value) return;
    const value fresh = kernel.add_value(kernel.values[each.result]);
    renamed[std::exchange(each.result, fresh)] = fresh;
  });
}

class copier {
 public:
  copier(const ir::kernel& from, builder& build) : from_(from), build_(build) {}
  copier(const copier&) = delete;
  copier& operator=(const copier&) = delete;
  virtual ~copier() = default;

  // The copy of a value.
  value operator()(value original) {
    const auto found = values_.find(original);
    return found != values_.end() ? found->second : supply(original);
  }

  // Stops after a statement that control cannot pass, and returns whether there was none.
  bool copy(std::span<const statement> statements) {
    for (const statement& each : statements) {
      if (!copy(each)) return false;
    }
    return true;
  }

  // Copies a whole kernel as a block, which its exits then leave.
  void copy_kernel() {
    build_.construct(operation::block, rename_label(ir::kernel_label), [&] { copy(from_.body); });
  }

 protected:
  // What stands for the result of a statement that is not to be copied, or no_value.
  virtual value substitute(const statement&) { return no_value; }

  // What stands for a value whose definition has not been copied.
  virtual value supply(value) { return no_value; }

  virtual bool copy(const statement& each) {
    if (const value substituted = substitute(each); substituted != no_value) {
      values_[each.result] = substituted;
      return true;
    }
    statement added = copy_of(each);
    if (each.result != no_value) values_[each.result] = added.result;
    const bool goes_on = ir::falls_through(added);
    build_.append(std::move(added));
    return goes_on;
  }

  statement copy_of(const statement& each) {
    statement added{.op = each.op, .immediate = each.immediate, .where = each.where};
    for (const value operand : each.operands) added.operands.push_back((*this)(operand));
    if (each.result != no_value) added.result = build_.kernel().add_value(from_.values[each.result]);
    if (each.op == operation::read || each.op == operation::assign) added.immediate = variable(each.immediate);
    if (each.op == operation::exit) added.immediate = labels_[each.immediate];
    if (ir::is_construct(each)) {
      added.immediate = rename_label(each.immediate);
      added.body = build_.collect([&] { copy(each.body); });
      added.otherwise = build_.collect([&] { copy(each.otherwise); });
    }
    return added;
  }

  std::uint64_t rename_label(std::uint64_t original) { return labels_[original] = build_.kernel().add_label(); }
  void forget_variable(std::uint64_t original) { variables_.erase(original); }
  [[nodiscard]] const ir::kernel& original() const { return from_; }
  [[nodiscard]] builder& build() const { return build_; }

 private:
  std::uint64_t variable(std::uint64_t original) {
    const auto [entry, is_new] = variables_.try_emplace(original);
    if (is_new) entry->second = build_.kernel().add_variable(from_.variables[original]);
    return entry->second;
  }

  const ir::kernel& from_;
  builder& build_;
  std::unordered_map<value, value> values_;
  std::unordered_map<std::uint64_t, std::uint64_t> labels_;
  std::unordered_map<std::uint64_t, std::uint64_t> variables_;
};

// A kernel like `model`, with no statements.
inline ir::kernel empty_like(const ir::kernel& model) {
  ir::kernel made;
  made.name = model.name;
  made.rank = model.rank;
  made.tile = model.tile;
  made.memories = model.memories;
  made.parameters = model.parameters;
  made.formats = model.formats;
  return made;
}

}  // namespace amp::detail::passes
