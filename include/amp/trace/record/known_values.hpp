// Works out the `int`s that a run has computed from constants alone since its latest branch.
//
// A value from before that branch is never known. Other paths may reach the same branch with other values, and the
// learner does not run the code after it once for each of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "amp/trace/record/event.hpp"

namespace amp::detail::trace {

using known_value = std::optional<int>;

inline known_value known_arithmetic(ir::operation op, std::int64_t left, std::int64_t right) {
  switch (op) {
    case ir::operation::add:
      return static_cast<int>(left + right);
    case ir::operation::subtract:
      return static_cast<int>(left - right);
    case ir::operation::multiply:
      return static_cast<int>(left * right);
    case ir::operation::divide:
      return right == 0 ? known_value() : static_cast<int>(left / right);
    case ir::operation::modulo:
      return right == 0 ? known_value() : static_cast<int>(left % right);
    default:
      return {};
  }
}

// What an event pushes, given the values that are live before it.
inline known_value known_result(const event& made, std::span<const known_value> live) {
  if (made.type != ir::scalar::int32) return {};
  if (made.kind == event_kind::constant && made.immediate != always_parameter) return ir::from_bits<int>(made.bits);
  if (made.kind == event_kind::copy) return live[made.slots[0]];
  if (made.kind != event_kind::operation || operand_count(made) != 2) return {};
  const known_value left = live[made.slots[0]];
  const known_value right = live[made.slots[1]];
  return left && right ? known_arithmetic(made.op, *left, *right) : known_value();
}

// Does to `live` what an event did to the list of live values.
inline void follow(const event& made, std::vector<known_value>& live) {
  const auto size_after = static_cast<std::size_t>(static_cast<int>(live.size()) + live_change(made));
  const known_value result = known_result(made, live);
  if (made.kind == event_kind::assign) {
    live[made.slots[0]] = live[made.slots[1]];
    live.erase(live.begin() + made.slots[1]);
  } else if (made.kind != event_kind::copy) {
    auto popped = made.slots;
    std::sort(popped.begin(), popped.end(), std::greater<>());
    for (const slot each : popped)
      if (each != no_slot) live.erase(live.begin() + each);
  }
  live.resize(size_after, result);
}

// One for each of the `live_count` values that are live after `events`, which start at the latest branch.
inline std::vector<known_value> known_values(std::span<const event> events, std::size_t live_count) {
  auto count_before = static_cast<int>(live_count);
  for (const event& each : events) count_before -= live_change(each);
  std::vector<known_value> live(static_cast<std::size_t>(count_before));
  for (const event& each : events) follow(each, live);
  return live;
}

}  // namespace amp::detail::trace
