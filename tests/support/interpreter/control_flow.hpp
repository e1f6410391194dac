// Follows one work-item through a kernel's branches, loops and exits. It keeps its own stack, so that it can stop where
// it must meet other work-items, and go on later.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "amp/ir/kernel.hpp"
#include "amp/ir/walk.hpp"
#include "support/interpreter/executor.hpp"

namespace testing {

class running_item {
 public:
  executor state;

  explicit running_item(launch_state& launch) : state(launch) {}

  void start(const ir::region& body) {
    state.reset();
    turns_ = 0;
    enter(body, ir::kernel_label, false);
  }

  // Returns the barrier or lane exchange at which the work-item has stopped, or null once it has ended.
  const ir::statement* run() {
    while (!stack_.empty()) {
      open_region& top = stack_.back();
      if (top.next == top.end) {
        finish_region();
        continue;
      }
      const ir::statement& each = *top.next++;
      if (each.op == ir::operation::barrier || each.op == ir::operation::lane_exchange) return &each;
      if (each.op == ir::operation::exit) {
        leave(each.immediate);
      } else if (ir::is_construct(each)) {
        const bool is_skipped = each.op == ir::operation::branch && *state.lanes_of(each.operands[0]) == 0;
        enter(is_skipped ? each.otherwise : each.body, each.immediate, each.op == ir::operation::loop);
      } else {
        state.execute(each);
      }
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t most_turns = 10'000'000;

  struct open_region {
    const ir::statement *first, *next, *end;
    std::uint64_t label;
    bool repeats;
  };

  void enter(const ir::region& statements, std::uint64_t label, bool repeats) {
    stack_.push_back({statements.data(), statements.data(), statements.data() + statements.size(), label, repeats});
  }

  void finish_region() {
    open_region& top = stack_.back();
    if (!top.repeats) return stack_.pop_back();
    require_defined(++turns_ < most_turns, "a loop does not end");
    top.next = top.first;
  }

  void leave(std::uint64_t label) {
    while (stack_.back().label != label) stack_.pop_back();
    stack_.pop_back();
  }

  std::vector<open_region> stack_;
  std::size_t turns_ = 0;
};

}  // namespace testing
