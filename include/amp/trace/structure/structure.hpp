// Nests translated blocks as branches, loops and labelled blocks, along the dominator tree.
//
// This is Ramsey's "Beyond Relooper", with one change: a block that a loop exits to is written after the loop, where
// the work-items that left on different turns are together again. A block with several predecessors is written after a
// construct, which those predecessors exit from, and its phis become that construct's result variables. Such a block is
// called a follower of the construct.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "amp/trace/record/refusal.hpp"
#include "amp/trace/structure/translate.hpp"

namespace amp::detail::trace {

class structurer {
 public:
  structurer(const flow_graph& flow, const flow_order& order, const flow_loops& loops, translator& code,
             ir::kernel& kernel)
      : flow_(flow), order_(order), loops_(loops), code_(code), kernel_(kernel), layouts_(flow.size()) {}

  void run() && {
    for (const block_id each : std::span(order_.blocks).subspan(1)) list_if_follower(each);
    for (auto each = order_.blocks.rbegin(); *each != entry_block; ++each)
      layouts_[order_.dominator[*each]].size += layouts_[*each].size;
    for (const phi& each : code_.phis) {
      block_layout& owner = layouts_[each.block];
      const auto kind = loops_.is_header(each.block) ? ir::variable_kind::carried : ir::variable_kind::result;
      const std::uint32_t variable = kernel_.add_variable({kernel_.values[each.result], kind});
      owners_.resize(kernel_.variables.size(), ir::kernel_label);
      owners_[variable] = label_of(each.block);
      owner.phis.emplace_back(&each, variable);
    }
    emit(entry_block, kernel_.body);
    drop_exit_to(ir::kernel_label, kernel_.body);
  }

 private:
  struct block_layout {
    std::vector<block_id> merges;      // Blocks that follow this one's branch, in order.
    std::vector<block_id> after_loop;  // Blocks that follow the loop that this one heads.
    bool follows = false;              // It is in one of those lists, and is reached by an exit.
    ir::label label = ir::kernel_label;
    std::size_t size = 1;  // Of its part of the dominator tree.
    std::vector<std::pair<const phi*, std::uint32_t>> phis;
  };

  void list_if_follower(block_id block) {
    if (loops_.is_header(block)) return;
    const block_id left = loops_.left_between(order_.dominator[block], block);
    if (left == no_block && order_.predecessors[block].size() == 1) return;
    (left != no_block ? layouts_[left].after_loop : layouts_[order_.dominator[block]].merges).push_back(block);
    layouts_[block].follows = true;
  }

  // The label of the construct that a block follows. A loop's header and the loop's first follower both give the label
  // of the loop.
  ir::label label_of(block_id block) {
    if (loops_.is_header(block))
      block = layouts_[block].after_loop.empty() ? block : layouts_[block].after_loop.front();
    if (layouts_[block].label == ir::kernel_label) layouts_[block].label = kernel_.add_label();
    return layouts_[block].label;
  }

  static void drop_exit_to(ir::label left, ir::region& from) {
    if (!from.empty() && from.back().op == ir::operation::exit && from.back().immediate == left) from.pop_back();
  }

  // Emits a block and all that it dominates. It recurses only for nesting, and iterates over what comes next, so a long
  // kernel needs no deep stack.
  void emit(block_id block, ir::region& out) {
    if (++depth_ > limits::nesting) throw nested_too_deep(latest_branch_);
    while (block != no_block) block = loops_.is_header(block) ? emit_loop(block, out) : emit_block(block, out);
    --depth_;
  }

  // These give the block that comes next in `out`, if any.
  block_id emit_loop(block_id header, ir::region& out) {
    ir::statement loop{.op = ir::operation::loop, .immediate = label_of(header)};
    emit(emit_block(header, loop.body), loop.body);
    return wrap(std::move(loop), layouts_[header].after_loop, out);
  }

  block_id emit_block(block_id block, ir::region& out) {
    for (const auto& [merged, variable] : layouts_[block].phis)
      out.push_back({ir::operation::read, merged->result, {}, variable});
    ir::region& statements = code_.blocks[block].statements;
    std::move(statements.begin(), statements.end(), std::back_inserter(out));
    const std::vector<block_id>& next = flow_[block].next;
    if (next.empty()) out.push_back({.op = ir::operation::exit, .immediate = ir::kernel_label});
    if (next.size() < 2) return next.empty() ? no_block : go(block, next.front(), out);

    if (flow_[block].branch.file != nullptr) latest_branch_ = flow_[block].branch;
    ir::statement branch{
        .op = ir::operation::branch, .operands = {code_.blocks[block].condition}, .where = latest_branch_};
    const std::vector<block_id>& merges = layouts_[block].merges;
    if (!merges.empty()) {
      branch.immediate = label_of(merges.front());
      emit(go(block, next[1], branch.body), branch.body);
      emit(go(block, next[0], branch.otherwise), branch.otherwise);
      return wrap(std::move(branch), merges, out);
    }
    // The two sides do not meet again here, so only the smaller is nested in the branch. The other comes after it.
    const auto weight = [&](block_id side) { return layouts_[side].follows ? 0 : layouts_[side].size; };
    const bool nested = weight(next[1]) <= weight(next[0]);
    ir::region& side = nested ? branch.body : branch.otherwise;
    branch.immediate = kernel_.add_label();
    emit(go(block, next[nested ? 1 : 0], side), side);
    out.push_back(std::move(branch));
    return go(block, next[nested ? 0 : 1], out);
  }

  // Writes a construct and its followers, and gives the last follower, which comes next in `out`. Each follower after
  // the first needs a labelled block round everything before it, to exit from.
  block_id wrap(ir::statement inner, const std::vector<block_id>& followers, ir::region& out) {
    if (depth_ + followers.size() > limits::nesting) throw nested_too_deep(latest_branch_);
    for (std::size_t at = 0;; ++at) {
      if (inner.op != ir::operation::loop) {
        drop_exit_to(static_cast<ir::label>(inner.immediate), inner.body);
        drop_exit_to(static_cast<ir::label>(inner.immediate), inner.otherwise);
      }
      if (at + 1 >= followers.size()) break;
      ir::statement outer{.op = ir::operation::block, .immediate = label_of(followers[at + 1])};
      move_carried_starts(inner, out, outer.body);
      outer.body.push_back(std::move(inner));
      emit(followers[at], outer.body);
      inner = std::move(outer);
    }
    out.push_back(std::move(inner));
    return followers.empty() ? no_block : followers.back();
  }

  // A loop's carried variables must get their first values just before it.
  void move_carried_starts(const ir::statement& inner, ir::region& from, ir::region& to) const {
    const auto starts_variable = [&](const ir::statement& each) {
      return each.op == ir::operation::assign && each.immediate < owners_.size() &&
             owners_[each.immediate] == inner.immediate;
    };
    while (!from.empty() && starts_variable(from.back())) {
      to.insert(to.begin(), std::move(from.back()));
      from.pop_back();
    }
  }

  // Passes control along an edge. Gives `to` if it is to be emitted right here.
  block_id go(block_id from, block_id to, ir::region& out) {
    const std::vector<block_id>& sources = order_.predecessors[to];
    const auto way = static_cast<std::size_t>(std::find(sources.begin(), sources.end(), from) - sources.begin());
    for (const auto& [merged, variable] : layouts_[to].phis)
      out.push_back({ir::operation::assign, ir::no_value, {merged->inputs[way]}, variable});
    if (layouts_[to].follows) out.push_back({.op = ir::operation::exit, .immediate = label_of(to)});
    return layouts_[to].follows || order_.goes_back(from, to) ? no_block : to;
  }

  const flow_graph& flow_;
  const flow_order& order_;
  const flow_loops& loops_;
  translator& code_;
  ir::kernel& kernel_;
  std::vector<ir::label> owners_;  // By variable: the construct that a phi's variable leaves, or goes round.
  std::vector<block_layout> layouts_;
  std::size_t depth_ = 0;
  source_position latest_branch_;
};

}  // namespace amp::detail::trace
