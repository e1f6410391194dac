// Turns exits into plain nesting where it can, and cheap branches into selections and combined conditions.
// Afterwards only blocks and loops are the targets of exits.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "amp/analysis/speculation.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"

namespace amp::detail::passes {

class control_flow_tidier {
 public:
  explicit control_flow_tidier(ir::kernel& kernel) : kernel_(kernel) {}

  // `tail` names the labels to which an exit is the same as falling out of the region. Returns the depth of nesting.
  std::size_t tidy(region& statements, const std::vector<std::uint64_t>& tail) {
    const auto last = std::find_if(statements.begin(), statements.end(),
                                   [](const statement& each) { return !ir::falls_through(each); });
    if (last != statements.end()) statements.erase(last + 1, statements.end());

    // Going backwards means that what follows a statement is already in its final form.
    suffix rest;
    for (; !statements.empty(); statements.pop_back()) {
      statement& each = statements.back();
      if (ir::is_construct(each)) {
        tidy_construct(each, rest, tail);
      } else if (!exits_to(each, tail)) {
        rest.statements.push_front(std::move(each));
      }
    }
    statements = rest.take();
    return rest.depth;
  }

 private:
  // Drivers limit how deeply brackets nest.
  static constexpr std::size_t deepest_nesting = 12;

  struct suffix {
    std::deque<statement> statements;
    std::size_t depth = 0;

    void prepend(region added) {
      statements.insert(statements.begin(), std::move_iterator(added.begin()), std::move_iterator(added.end()));
    }

    region take() {
      region taken(std::move_iterator(statements.begin()), std::move_iterator(statements.end()));
      statements.clear();
      return taken;
    }
  };

  static bool exits_to(const statement& each, const std::vector<std::uint64_t>& labels) {
    return each.op == operation::exit && std::find(labels.begin(), labels.end(), each.immediate) != labels.end();
  }

  void tidy_construct(statement& each, suffix& rest, const std::vector<std::uint64_t>& tail) {
    if (each.op == operation::branch && ir::is_exit_target(each)) {
      statement block{.op = operation::block, .immediate = std::exchange(each.immediate, kernel_.add_label())};
      block.body.push_back(std::move(each));
      each = std::move(block);
    }
    if (each.op == operation::loop && !ir::falls_through(each.body)) each.op = operation::block;

    std::vector<std::uint64_t> inner_tail;
    if (each.op != operation::loop) {
      if (rest.statements.empty()) {
        inner_tail = tail;
      } else if (rest.statements.front().op == operation::exit) {
        inner_tail.push_back(rest.statements.front().immediate);
      }
      inner_tail.push_back(each.immediate);
    }
    const std::size_t depth = std::max(tidy(each.body, inner_tail), tidy(each.otherwise, inner_tail));

    if (each.op == operation::branch) {
      tidy_branch(each, rest, tail);
    } else if (each.op == operation::block && !ir::is_exit_target(each)) {
      rest.prepend(std::move(each.body));
    } else {
      rest.statements.push_front(std::move(each));
    }
    rest.depth = std::max(rest.depth, depth + 1);
  }

  void tidy_branch(statement& branch, suffix& rest, const std::vector<std::uint64_t>& tail) {
    region before;
    builder build(kernel_, before);
    const auto swap_arms = [&] {
      branch.operands[0] = build.invert(branch.operands[0]);
      std::swap(branch.body, branch.otherwise);
    };
    // An arm that always exits comes first, and the other follows the branch.
    if (!ir::falls_through(branch.otherwise) && ir::falls_through(branch.body)) swap_arms();
    if (!ir::falls_through(branch.body)) {
      rest.prepend(std::exchange(branch.otherwise, {}));
      if (rest.depth < deepest_nesting && exits_to(branch.body.back(), tail)) {
        branch.body.pop_back();
        branch.otherwise = rest.take();
        ++rest.depth;
      }
    }
    if (branch.body.empty()) swap_arms();

    if (!turn_into_selections(branch, build)) {
      combine_conditions(branch, build);
      build.append(std::move(branch));
    }
    rest.prepend(std::move(before));
  }

  // if (a) { cheap; if (b) x }  becomes  cheap; if (a && b) x
  void combine_conditions(statement& outer, builder& build) const {
    if (outer.body.empty() || !outer.otherwise.empty()) return;
    if (outer.body.back().op != operation::branch || !outer.body.back().otherwise.empty()) return;
    std::size_t cost = 0;
    std::for_each(outer.body.begin(), outer.body.end() - 1,
                  [&](const statement& each) { cost += speculation_cost(kernel_, each); });
    if (cost > speculation_budget) return;
    statement inner = std::move(outer.body.back());
    outer.body.pop_back();
    speculate(build, std::exchange(outer.body, std::move(inner.body)), outer.operands[0], true);
    outer.operands[0] = build.both(outer.operands[0], inner.operands[0]);
  }

  // Replaces a branch whose arms only compute a little and assign the same variables.
  bool turn_into_selections(statement& branch, builder& build) const {
    std::map<std::uint64_t, std::pair<value, value>> assigned;
    std::size_t cost = 0;
    for (const region* arm : {&branch.body, &branch.otherwise}) {
      for (const statement& each : *arm) {
        if (each.op != operation::assign) {
          cost += speculation_cost(kernel_, each);
          continue;
        }
        auto& choices = assigned.try_emplace(each.immediate, no_value, no_value).first->second;
        (arm == &branch.body ? choices.first : choices.second) = each.operands[0];
      }
    }
    const auto one_sided = [](const auto& entry) {
      return entry.second.first == no_value || entry.second.second == no_value;
    };
    if (cost > speculation_budget || std::any_of(assigned.begin(), assigned.end(), one_sided)) return false;

    for (region* arm : {&branch.body, &branch.otherwise}) {
      std::erase_if(*arm, [](const statement& each) { return each.op == operation::assign; });
      speculate(build, std::move(*arm), branch.operands[0], arm == &branch.body);
    }
    for (const auto& [variable, choices] : assigned) {
      build.assign(variable, build.select(branch.operands[0], choices.first, choices.second));
    }
    return true;
  }

  ir::kernel& kernel_;
};

inline void tidy_control_flow(ir::kernel& kernel) { control_flow_tidier(kernel).tidy(kernel.body, {ir::kernel_label}); }

}  // namespace amp::detail::passes
