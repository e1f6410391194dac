// Turns exits into plain nesting, and cheap branches into selections or combined conditions. The source then reads as
// if a person had written it, and the vectoriser needs fewer masks.
//
//   if (a) return; rest               ->   if (!a) { rest }
//   if (a) { cheap; if (b) x }        ->   cheap; if (a && b) x
//   if (a) r = x + 1; else r = y;     ->   r = a ? x + 1 : y;
//
// It also drops unreachable statements, unwraps a block that no exit leaves, and makes a block of a loop that never
// repeats. Afterwards only blocks and loops are the targets of exits.
//
// What must hold:
// - An exit is dropped only where running off the end of its region leads to the same statement. At the end of a
//   loop's body it never does, since the loop would repeat.
// - A statement leaves its branch only if it is safe and cheap to run on both ways; see analysis/speculation.hpp.
// - A branch becomes selections only if both arms assign the same variables.
// - Two branches combine only if neither has a second arm, and the inner one ends the outer one.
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

  // `tail` lists the labels of the constructs that end where this region does, so that an exit to one of them is the
  // same as running off the region's end. Returns how deeply the region nests.
  std::size_t tidy(region& statements, const std::vector<std::uint64_t>& tail) {
    if (statements.empty()) return 0;
    const auto last = std::find_if(statements.begin(), statements.end(),
                                   [](const statement& each) { return !ir::falls_through(each); });
    if (last != statements.end()) statements.erase(last + 1, statements.end());

    // The walk goes backwards, so that all that follows a statement has been tidied when it is reached.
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
  // Drivers limit how deeply brackets may nest, so beyond this depth an early exit stays an exit.
  static constexpr std::size_t deepest_nesting = 12;

  // The tidied statements from some point to the end of a region, and how deeply they nest.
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

  // The `tail` for a construct's contents. A loop has none, since the end of its body leads back to its start.
  static std::vector<std::uint64_t> tail_inside(const statement& construct, const suffix& rest,
                                                const std::vector<std::uint64_t>& tail) {
    if (construct.op == operation::loop) return {};
    std::vector<std::uint64_t> labels;
    if (rest.statements.empty()) {
      labels = tail;
    } else if (rest.statements.front().op == operation::exit) {
      labels.push_back(rest.statements.front().immediate);
    }
    labels.push_back(construct.immediate);
    return labels;
  }

  // Tidies a construct, and puts what becomes of it in front of `rest`.
  void tidy_construct(statement& each, suffix& rest, const std::vector<std::uint64_t>& tail) {
    // A branch may be merged or removed below, so a new block around it takes over its label and its exits.
    if (each.op == operation::branch && ir::is_exit_target(each)) {
      statement block{.op = operation::block, .immediate = std::exchange(each.immediate, kernel_.add_label())};
      block.body.push_back(std::move(each));
      each = std::move(block);
    }
    if (each.op == operation::loop && !ir::falls_through(each.body)) each.op = operation::block;

    const std::vector<std::uint64_t> inner_tail = tail_inside(each, rest, tail);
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
    // An arm that always exits becomes the first, and the other arm's statements move to after the branch. If that exit
    // only skips the rest of the region, the rest becomes the second arm and the exit goes.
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

  // if (a) { cheap; r = x } else { cheap; r = y }  becomes  cheap; cheap; r = a ? x : y
  // Returns whether it did so.
  bool turn_into_selections(statement& branch, builder& build) const {
    std::map<std::uint64_t, std::pair<value, value>> assigned;  // By variable: what each arm gives it.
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
