// Joins loads of adjacent elements into one of 16 bytes. From tile memory a GPU takes no longer over that than over one
// element, and such loads are what limits a matrix product. From global memory it needs fewer requests to use all its
// bandwidth.
//
//   a = tile[4 * k];      b = tile[4 * k + 1];          v = the four from tile[4 * k] on
//   c = tile[4 * k + 2];  d = tile[4 * k + 3];    ->    a = v.s0;  b = v.s1;  c = v.s2;  d = v.s3;
//
// What must hold:
// - The kernel loads every element of the vector, with one type, and with nothing between those loads that could change
//   memory or skip one of them.
// - In tile memory, the lowest index is a multiple of the vector's length, whatever the values of its terms.
// - A view may start anywhere in global memory, so there the emitter tests the address where a device needs that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

class load_joiner {
 public:
  load_joiner(ir::kernel& kernel, bool joins_global) : kernel_(kernel), joins_global_(joins_global) {}

  bool run() {
    find_groups(kernel_.body);
    rewrite(kernel_, kernel_.body, [&](builder& build, const statement& each) {
      const auto found = members_.find(each.result);
      if (found == members_.end() || groups_[found->second.group].lanes_seen != all_of(each)) return false;
      const scalar element = build.type_of(each.result).element;
      value& vector = groups_[found->second.group].loaded;
      if (vector == no_value) {
        const value lowest = build.with(operation::subtract, each.operands[0], found->second.lane);
        vector = build.load(each.immediate, {element, static_cast<std::uint8_t>(length_for(each))}, lowest);
        has_joined_ = true;
      }
      const auto lane = static_cast<std::uint64_t>(found->second.lane);
      define_as(build, each, build.emit(operation::shuffle, {element}, {vector}, lane));
      return true;
    });
    return has_joined_;
  }

 private:
  struct group {
    unsigned lanes_seen = 0;  // A bit for each.
    value loaded = no_value;
  };

  struct member {
    std::size_t group = 0;
    std::int64_t lane = 0;
  };

  // The memory, the type, and the terms and constant of the lowest index.
  using group_key = std::tuple<std::uint64_t, scalar, linear_expression::factors, std::int64_t>;

  [[nodiscard]] std::int64_t length_for(const statement& load) const {
    return static_cast<std::int64_t>(16 / ir::size_of(kernel_.values[load.result].element));
  }

  [[nodiscard]] unsigned all_of(const statement& load) const { return (1U << length_for(load)) - 1; }

  void find_groups(const region& statements) {
    std::map<group_key, std::size_t> open;
    for (const statement& each : statements) {
      find_groups(each.body);
      find_groups(each.otherwise);
      if (ir::family_of(each.op) > ir::family::state) open.clear();
      if (each.op == operation::load) add_to_group(each, open);
    }
  }

  // Whether a term is like a view's start or a row's, which is often a multiple of the vector's length. With any other,
  // as in a stencil, adjacent work-items would load overlapping vectors, and most of them from odd addresses.
  [[nodiscard]] bool is_start(value term) const {
    const auto is_parameter = [&](value each) { return linear_.definition(each).op == operation::parameter; };
    const statement& made = linear_.definition(term);
    return is_parameter(term) ||
           (made.op == operation::multiply && (is_parameter(made.operands[0]) || is_parameter(made.operands[1])));
  }

  void add_to_group(const statement& load, std::map<group_key, std::size_t>& open) {
    const std::int64_t length = length_for(load);
    const ir::address_space space = kernel_.memories[load.immediate].space;
    const bool is_global = joins_global_ && space == ir::address_space::global;
    if (length > 4 || (!is_global && space != ir::address_space::tile)) return;
    const linear_expression index = linear_.expression_of(load.operands[0]);
    for (const auto& [term, factor] : index.terms) {
      if (factor % length != 0 && !(is_global && is_start(term))) return;
    }
    const std::int64_t lane = index.constant & (length - 1);
    const group_key key{load.immediate, kernel_.values[load.result].element, index.terms, index.constant - lane};
    const auto [entry, is_new] = open.try_emplace(key, groups_.size());
    if (is_new) groups_.emplace_back();
    groups_[entry->second].lanes_seen |= 1U << lane;
    members_[load.result] = {entry->second, lane};
  }

  ir::kernel& kernel_;
  bool joins_global_;
  linear_analysis linear_{kernel_};  // Used only before the kernel is rewritten.
  std::vector<group> groups_;
  std::unordered_map<value, member> members_;  // By the result of a load.
  bool has_joined_ = false;
};

// Returns whether it joined any.
inline bool join_loads(ir::kernel& kernel, bool of_global_memory) {
  return load_joiner(kernel, of_global_memory).run();
}

}  // namespace amp::detail::passes
