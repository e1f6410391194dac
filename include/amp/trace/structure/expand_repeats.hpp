// Rewrites rolled loops as ordinary cycles of blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/trace/structure/flow_graph.hpp"

namespace amp::detail::trace {

// A repeat's counter and count are kept in element registers of their own. As live values they would shift the slots
// that the events of its body name.
class repeat_expander {
 public:
  explicit repeat_expander(flow_graph& blocks) : blocks_(blocks) {}

  void run() && {
    for (block_id each = 0, count = static_cast<block_id>(blocks_.size()); each < count; ++each) {
      const flow_block whole = std::exchange(blocks_[each], {.live = blocks_[each].live});
      current_ = each;
      live_ = whole.live;
      for (const flow_step& step : whole.steps) expand(step);
      blocks_[current_].next = whole.next;
      blocks_[current_].branch = whole.branch;
    }
  }

 private:
  static constexpr ir::scalar int32 = ir::scalar::int32;

  static std::uint64_t counter_key(block_id header) { return 2 * std::uint64_t{header}; }
  static std::uint64_t count_key(block_id header) { return counter_key(header) + 1; }

  void expand(const flow_step& step) {
    switch (step.what.kind) {
      case event_kind::repeat_begin:
        return begin(step.what.slots[0]);
      case event_kind::repeat_index:
        return recall(counter_key(headers_[headers_.size() - 1 - step.what.immediate]));
      case event_kind::repeat_end:
        return end();
      default:
        return add(step.what, step.parameter);
    }
  }

  void begin(slot count) {
    const auto header = static_cast<block_id>(blocks_.size());
    keep(count_key(header), count);
    add({.kind = event_kind::constant, .type = int32, .bits = 0});
    keep(counter_key(header), newest());
    blocks_[current_].next = {header};
    current_ = add_block(blocks_, {.live = live_});
    headers_.push_back(header);
  }

  void end() {
    const block_id header = headers_.back();
    headers_.pop_back();
    recall(counter_key(header));
    add({.kind = event_kind::constant, .type = int32, .bits = 1});
    add(on_newest(ir::operation::add, int32, int32, 2, live_));
    keep(counter_key(header), newest());
    recall(counter_key(header));
    recall(count_key(header));
    add(on_newest(ir::operation::less, ir::scalar::boolean, int32, 2, live_));
    add({.kind = event_kind::branch, .slots = {newest(), no_slot, no_slot}});
    const block_id after = add_block(blocks_, {.live = live_});
    blocks_[std::exchange(current_, after)].next = {after, header};
  }

  [[nodiscard]] slot newest() const { return static_cast<slot>(live_ - 1); }

  void keep(std::uint64_t key, slot kept) {
    add({.kind = event_kind::keep, .type = int32, .slots = {kept, no_slot, no_slot}, .bits = key});
  }

  void recall(std::uint64_t key) { add({.kind = event_kind::recall, .type = int32, .bits = key}); }

  void add(const event& what, std::int32_t parameter = literal) {
    blocks_[current_].steps.push_back({what, parameter});
    live_ += live_change(what);
  }

  flow_graph& blocks_;
  block_id current_ = 0;
  int live_ = 0;
  std::vector<block_id> headers_;
};

}  // namespace amp::detail::trace
