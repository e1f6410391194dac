// Says why a kernel's control flow could not be learned, and what to do about it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <tuple>

#include "amp/support/error.hpp"
#include "amp/trace/record/element_table.hpp"
#include "amp/trace/record/event.hpp"
#include "amp/trace/record/limits.hpp"

namespace amp::detail::trace {

struct position_order {
  bool operator()(source_position a, source_position b) const {
    return std::tuple(a.line, a.column, address_number(a.file)) < std::tuple(b.line, b.column, address_number(b.file));
  }
};

// The kernel is valid, but has too many states for the tracer to find or for a device's program to hold. A launch
// catches this, warns, and runs the kernel on the host.
class AMP_DETAIL_EXPORTED too_many_states : public kernel_error {
 public:
  using kernel_error::kernel_error;
};

inline too_many_states too_many_plain_values(source_position branch) {
  return {branch,
          "this branch on device data is reached with too many different values of plain variables to lower the "
          "kernel. Either a plain variable changes under a device condition, or a long plain loop has this branch in "
          "it. Make that variable, or the loop's counter, a val: `amp::val<int> i = 0`."};
}

inline kernel_error runaway_variable(source_position branch) {
  return {branch,
          "this branch on device data is reached with more than " + std::to_string(limits::copies_of_a_branch) +
              " different values of plain variables. Either a plain variable changes under a device condition, or a "
              "long plain loop has this branch in it. Make that variable, or the loop's counter, a val: "
              "`amp::val<int> i = 0`."};
}

inline kernel_error runaway_recursion(source_position branch) {
  return {branch,
          "more vals are alive each time that this branch on device data is reached, as in recursion or a growing "
          "container. A device has neither: write a loop, with a private array such as val<int[32]> for its stack."};
}

inline kernel_error endless_loop(source_position branch) {
  return {branch,
          "the loop round this branch has no way out, or only a plain counter ends it, after too many turns to follow. "
          "Give it a condition on device data, or make its counter a val."};
}

inline kernel_error too_many_branches(source_position branch) {
  return {branch, "the kernel has more than " + std::to_string(limits::branches) +
                      " branches on device data, counting each turn of a plain loop; this is the most repeated. Make "
                      "the counters of the loops round it vals, or split the kernel."};
}

inline kernel_error too_slow_to_learn(source_position branch) {
  return {branch,
          "the kernel has too many long paths to lower, and this is its most repeated branch on device data. Make the "
          "counters of plain loops near it vals, and so too any plain variable that changes under it."};
}

inline kernel_error too_many_operations(source_position where) {
  return {where,
          "the kernel is too long once its plain loops are unrolled, and this is its most repeated line. A plain loop "
          "is kept as a loop only if all its turns do the same. Make the counter a val, or split the kernel."};
}

inline too_many_states tangled_loop(source_position branch) {
  return {branch,
          "the loop round this branch can be entered in too many ways. That comes of `goto`, or of plain variables "
          "that change under a device condition: make them vals."};
}

inline too_many_states nested_too_deep(source_position branch) {
  return {branch, "branches and loops nest more than " + std::to_string(limits::nesting) +
                      " deep here. Make the counters of plain loops round this branch vals, or write recursion as a "
                      "loop."};
}

inline kernel_error divergent_barrier(source_position barrier, source_position cause) {
  return {barrier, "this barrier depends on a branch on a value that differs between work-items (" + to_string(cause) +
                       "). Every work-item of a tile must reach it: move the barrier out of the branch or loop, and "
                       "guard the work instead of returning early."};
}

inline kernel_error unrepeatable(source_position where) {
  return {where,
          "the lambda did something different near here when it was run again. It runs many times on the host, so it "
          "must not change outside variables, read a clock or draw host random numbers, or read a plain variable that "
          "was never set. Do that before the launch and capture the result."};
}

// A warning, for a kernel that is lowered.

inline std::string unaccounted_state(source_position launch) {
  return to_string(launch) +
         ": this kernel keeps plain state that cannot be followed, as in a container on the heap or in deep recursion, "
         "so it is only tested. A plain counter, or a change to one of several equal captures, may be missed. Prefer "
         "std::array or a val<T[N]> to other containers, and loops to recursion.";
}

// The line that occurs most often among `events`, or else `fallback`.
inline source_position commonest_position(std::span<const event> events, source_position fallback) {
  std::map<source_position, std::size_t, position_order> counts;
  std::size_t most = 0;
  for (const event& each : events) {
    const source_position where = position_of(each);
    if (where.file == nullptr || ++counts[where] <= most) continue;
    most = counts[where];
    fallback = where;
  }
  return fallback;
}

}  // namespace amp::detail::trace
