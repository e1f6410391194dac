// Finds stores that together fill a small struct or a pixel for each lane, and so can be shuffled into whole vectors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "amp/analysis/linear_expressions.hpp"
#include "amp/analysis/uniformity.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

// They lie in one region, with nothing between them that could tell if all happened at the last.
struct interleaved_stores {
  std::vector<const statement*> fields;  // By address.
  const statement* last = nullptr;
};

class interleaving {
 public:
  interleaving(const ir::kernel& kernel, const uniformity& analysis) : kernel_(kernel), analysis_(analysis) {
    search(kernel.body);
  }

  [[nodiscard]] const interleaved_stores* group_of(const statement& store) const {
    const auto found = groups_.find(&store);
    return found == groups_.end() ? nullptr : &found->second;
  }

 private:
  static constexpr std::uint64_t most_fields = 4;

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
    const linear_form index = forms_[access.operands[0]];
    const std::uint64_t stride = stride_of(index);
    const auto is_another_field = [&](const statement* store) {
      const std::int64_t distance = index.minus(forms_[store->operands[0]]).value_or(0);
      const auto reach = static_cast<std::int64_t>(stride);
      return distance != 0 && distance > -reach && distance < reach &&
             ir::accessed_type(kernel_, *store) == ir::accessed_type(kernel_, access);
    };
    if (!std::all_of(group.begin(), group.end(), is_another_field)) group.clear();
    const bool is_pair = stride == 2 && ir::size_of(ir::accessed_type(kernel_, access).element) >= 4;
    if (access.op != operation::store || stride < 2 || is_pair) return;  // Pairs have a pass of their own.
    group.push_back(&access);
    if (group.size() < stride) return;
    std::sort(group.begin(), group.end(), [&](const statement* left, const statement* right) {
      return forms_[left->operands[0]].minus(forms_[right->operands[0]]) < 0;
    });
    for (const statement* field : group) groups_[field] = {group, &access};
    group.clear();
  }

  // From one lane to the next, or zero unless that is a small constant.
  [[nodiscard]] std::uint64_t stride_of(const linear_form& index) const {
    std::uint64_t stride = 0;
    for (const auto& [term, factor] : index.terms) {
      if (!analysis_.varies(term)) continue;
      if (forms_.definition(term).op != operation::lane_index) return 0;
      stride += factor;
    }
    return stride <= most_fields ? stride : 0;
  }

  const ir::kernel& kernel_;
  const uniformity& analysis_;
  linear_forms forms_{kernel_};
  std::unordered_map<const statement*, interleaved_stores> groups_;
};

}  // namespace amp::detail::passes
