// Translates the events of each block to IR statements, in which a value that comes from an earlier block is a phi.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/trace/structure/flow_graph.hpp"
#include "amp/trace/structure/ir_memories.hpp"

namespace amp::detail::trace {

// What holds a value from one block to the next: a slot, or the element of some age in a register.
struct holder {
  bool is_slot = true;
  std::uint64_t key = 0;   // Of the register.
  std::size_t number = 0;  // The slot, or the age.

  friend auto operator<=>(const holder&, const holder&) = default;
};

// The value that a holder has when a block starts.
struct phi {
  block_id block = no_block;
  holder held;
  ir::value result = ir::no_value;
  bool typed = false;
  std::vector<ir::value> inputs{};  // In the order of the block's predecessors.
};

struct translated_block {
  ir::region statements;
  ir::value condition = ir::no_value;
};

class translator {
 public:
  std::vector<translated_block> blocks;
  std::vector<phi> phis;
  std::vector<block_id> defined_in;  // For each value. Leaves are made once, in the entry block.

  translator(const graph& source, const flow_graph& flow, const flow_order& order, ir::kernel& kernel,
             ir_memories& memories)
      : blocks(flow.size()), graph_(source), kernel_(kernel), memories_(memories), states_(flow.size()) {
    for (const block_id each : order.blocks) {
      current_ = each;
      for (int at = 0; at < flow[each].live; ++at) live().push_back({.entry_slot = static_cast<std::size_t>(at)});
      for (const flow_step& step : flow[each].steps) translate(step);
    }
    for (std::size_t next = 0; next < phis.size(); ++next) {  // Asking for an input may add a phi.
      for (const block_id from : order.predecessors[phis[next].block]) {
        const ir::value input = at_exit(from, phis[next].held, kernel_.values[phis[next].result].element);
        phis[next].inputs.push_back(input);
      }
    }
  }

 private:
  // A value, or else whatever `entry_slot` held at the start of the block. A phi is made for that only if it is used.
  struct held_value {
    ir::value value = ir::no_value;
    std::size_t entry_slot = 0;
  };

  struct block_state {
    std::vector<held_value> live;
    std::map<std::uint64_t, std::vector<ir::value>> registers;  // What this block kept, the newest last.
    std::map<holder, ir::value> phis;
  };

  std::vector<held_value>& live() { return states_[current_].live; }

  ir::value add_value(block_id block, ir::scalar type) {
    const ir::value added = kernel_.add_value({type});
    defined_in.resize(added + std::size_t{1}, block);
    return added;
  }

  // An element register that nothing has filled on some path is not read on that path either, so any value will do.
  ir::value at_entry(block_id block, holder held, ir::scalar type) {
    if (block == entry_block) return leaf(ir::operation::constant, type, 0);
    const auto [found, is_new] = states_[block].phis.try_emplace(held);
    if (is_new) {
      found->second = add_value(block, type);
      phis.push_back({block, held, found->second, !held.is_slot});
    }
    return found->second;
  }

  ir::value at_exit(block_id block, holder held, ir::scalar type) {
    if (held.is_slot) return value_of(block, states_[block].live[held.number]);
    const auto found = states_[block].registers.find(held.key);
    const std::size_t kept = found == states_[block].registers.end() ? 0 : found->second.size();
    if (held.number < kept) return found->second[kept - 1 - held.number];
    return at_entry(block, {false, held.key, held.number - kept}, type);
  }

  ir::value value_of(block_id block, held_value held) {
    return held.value != ir::no_value ? held.value : at_entry(block, {true, 0, held.entry_slot}, {});
  }

  ir::value leaf(ir::operation op, ir::scalar type, std::uint64_t immediate) {
    const auto [found, is_new] = leaves_.try_emplace({op, type, immediate});
    if (is_new) {
      found->second = add_value(entry_block, type);
      blocks[entry_block].statements.push_back({.op = op, .result = found->second, .immediate = immediate});
    }
    return found->second;
  }

  // Removes the event's operands from the live list, and gives their values.
  std::vector<ir::value> pop(const event& what) {
    std::vector<slot> slots(what.slots.begin(), what.slots.begin() + static_cast<std::ptrdiff_t>(operand_count(what)));
    std::vector<ir::value> operands;
    operands.reserve(slots.size());
    for (const slot each : slots) operands.push_back(value_of(current_, live()[each]));
    std::sort(slots.rbegin(), slots.rend());
    for (const slot each : slots) live().erase(live().begin() + each);
    return operands;
  }

  void translate(const flow_step& step) {
    const event& what = step.what;
    if (what.kind == event_kind::layout && what.extra == first_offset && step.parameter != literal)
      memories_.note_view_start(what.immediate, static_cast<std::uint32_t>(step.parameter));
    switch (what.kind) {
      case event_kind::constant:
      case event_kind::layout:
        return live().push_back({step.parameter == literal ? leaf(ir::operation::constant, what.type, what.bits)
                                                           : leaf(ir::operation::parameter, what.type,
                                                                  static_cast<std::uint64_t>(step.parameter))});
      case event_kind::copy:
        return live().push_back(held_value(live()[what.slots[0]]));
      case event_kind::assign:
        live()[what.slots[0]] = live()[what.slots[1]];
        live().erase(live().begin() + what.slots[1]);
        return;
      case event_kind::destroy:
        live().erase(live().begin() + what.slots[0]);
        return;
      case event_kind::operation:
        return operate(what);
      case event_kind::keep:
        return states_[current_].registers[what.bits].push_back(pop(what).front());
      case event_kind::recall:
        return live().push_back({at_exit(current_, {false, what.bits, what.extra}, what.type)});
      case event_kind::print:
        return print(what);
      case event_kind::initialise:
        return copy_table(what);
      case event_kind::branch:
        blocks[current_].condition = pop(what).front();
        return;
      default:
        return;
    }
  }

  void operate(const event& what) {
    if (ir::family_of(what.op) == ir::family::leaf) return live().push_back({leaf(what.op, what.type, what.immediate)});
    ir::statement made{.op = what.op,
                       .operands = pop(what),
                       .immediate = names_memory(what) ? memories_.accessed(what.immediate) : what.immediate,
                       .where = position_of(what)};
    if (has_result(what.op)) {
      made.result = add_value(current_, what.type);
      live().push_back({made.result});
    }
    blocks[current_].statements.push_back(std::move(made));
  }

  void print(const event& what) {
    ir::statement made{.op = ir::operation::print, .immediate = kernel_.formats.size()};
    kernel_.formats.push_back(graph_.formats.at(what.bits));
    const auto first = live().end() - what.immediate;
    for (auto each = first; each != live().end(); ++each) made.operands.push_back(value_of(current_, *each));
    live().erase(first, live().end());
    blocks[current_].statements.push_back(std::move(made));
  }

  // Fills a private array from its table, by a loop.
  void copy_table(const event& what) {
    if (memories_.is_only_table(what.immediate)) return;
    const auto number = [&](std::uint64_t bits) { return leaf(ir::operation::constant, ir::scalar::int32, bits); };
    const ir::label loop = kernel_.add_label();
    const std::uint32_t counter = kernel_.add_variable({{ir::scalar::int32}, ir::variable_kind::carried});
    const ir::value at = add_value(current_, ir::scalar::int32);
    const ir::value unit = add_value(current_, what.type);
    const ir::value next = add_value(current_, ir::scalar::int32);
    const ir::value done = add_value(current_, ir::scalar::boolean);
    ir::region body{
        {ir::operation::read, at, {}, counter},
        {ir::operation::load, unit, {at}, memories_.table(what.immediate)},
        {ir::operation::store, ir::no_value, {at, unit}, memories_.accessed(what.immediate)},
        {ir::operation::add, next, {at, number(1)}},
        {ir::operation::equal, done, {next, number(graph_.memories[what.immediate].bytes / ir::size_of(what.type))}},
        {ir::operation::branch,
         ir::no_value,
         {done},
         kernel_.add_label(),
         {},
         {{.op = ir::operation::exit, .immediate = loop}}},
        {ir::operation::assign, ir::no_value, {next}, counter}};
    const ir::value zero = number(0);
    blocks[current_].statements.push_back({ir::operation::assign, ir::no_value, {zero}, counter});
    blocks[current_].statements.push_back({.op = ir::operation::loop, .immediate = loop, .body = std::move(body)});
  }

  const graph& graph_;
  ir::kernel& kernel_;
  ir_memories& memories_;
  std::vector<block_state> states_;
  std::map<std::tuple<ir::operation, ir::scalar, std::uint64_t>, ir::value> leaves_;
  block_id current_ = entry_block;
};

}  // namespace amp::detail::trace
