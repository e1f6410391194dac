// Finds stores that together fill a small struct or a pixel for each lane. Their values can be shuffled into whole
// vectors, which are stored one after another.
//
//   out[3 * x] = r;
//   out[3 * x + 1] = g;          three contiguous stores of r0 g0 b0 r1 g1 b1 ...
//   out[3 * x + 2] = b;
//
// All the stores happen at the last one. For that:
// - The lanes must be exactly two, three or four elements apart, and each of those elements must get one store, of one
//   type. Nothing else is then overwritten.
// - The same lanes must run them all, so they must be in one region with no construct or exit between.
// - Nothing between may tell that a store is late: no fence, atomic operation or print, and no access to that memory
//   except to a field that has yet to be stored.
// Two fields of four bytes or more are left to paired_accesses.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <unordered_map>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

struct interleaved_stores {
  std::vector<const statement*> fields;  // In order of address.
  const statement* last = nullptr;       // In the program.
};

class interleaving {
 public:
  interleaving(const ir::kernel& kernel, const uniformity& analysis, const linear_analysis& linear)
      : kernel_(kernel), analysis_(analysis), linear_(linear) {
    search(kernel.body);
  }

  [[nodiscard]] const interleaved_stores* group_of(const statement& store) const {
    const auto found = groups_.find(&store);
    return found == groups_.end() ? nullptr : &found->second;
  }

 private:
  static constexpr std::int64_t most_fields = 4;

  // The stores so far to a struct that is not yet filled.
  using open_group = std::vector<const statement*>;

  void search(const region& statements) {
    std::map<std::uint64_t, open_group> open;  // By memory.
    for (const statement& each : statements) {
      search(each.body);
      search(each.otherwise);
      if (each.op == operation::load || each.op == operation::store) {
        note(each, open[each.immediate]);
      } else if (ir::family_of(each.op) > ir::family::state && each.op != operation::assign) {
        open.clear();
      }
    }
  }

  void note(const statement& access, open_group& group) {
    const std::int64_t stride = stride_of(access.operands[0]);
    const auto is_another_field = [&](const statement* store) {
      const std::int64_t distance = linear_.distance(access.operands[0], store->operands[0]).value_or(0);
      return distance != 0 && distance > -stride && distance < stride &&
             ir::accessed_type(kernel_, *store) == ir::accessed_type(kernel_, access);
    };
    if (!std::all_of(group.begin(), group.end(), is_another_field)) group.clear();
    const bool is_pair = stride == 2 && ir::size_of(ir::accessed_type(kernel_, access).element) >= 4;
    if (access.op != operation::store || stride < 2 || is_pair) return;
    group.push_back(&access);
    if (std::ssize(group) < stride) return;
    std::sort(group.begin(), group.end(), [&](const statement* left, const statement* right) {
      return linear_.distance(left->operands[0], right->operands[0]) < 0;
    });
    for (const statement* field : group) groups_[field] = {group, &access};
    group.clear();
  }

  // What an index gains from one lane to the next, or zero unless that is a small positive constant.
  [[nodiscard]] std::int64_t stride_of(value index) const {
    std::int64_t stride = 0;
    for (const auto& [term, factor] : linear_.expression_of(index).terms) {
      if (!analysis_.varies(term)) continue;
      if (linear_.definition(term).op != operation::lane_index) return 0;
      stride += factor;
    }
    return stride > 0 && stride <= most_fields ? stride : 0;
  }

  const ir::kernel& kernel_;
  const uniformity& analysis_;
  const linear_analysis& linear_;
  std::unordered_map<const statement*, interleaved_stores> groups_;
};

}  // namespace amp::detail::passes
