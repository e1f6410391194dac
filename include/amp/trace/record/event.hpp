// The record of what one run of a kernel's lambda does between two device branches.
//
// Events name a value by its slot: its position in the list of live values, which is kept in order of construction. A
// slot does not depend on how many values have come and gone, so two runs that do the same from some point on record
// equal events, whatever came before. That is how the learner recognises a loop or a join.
//
//   x *= 0.5f, with x in slot 1 of 2:   copy 1;  constant 0.5;  multiply 2 3;  assign 1 2
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "amp/ir/operation.hpp"
#include "amp/ir/type.hpp"
#include "amp/support/source_position.hpp"

namespace amp::detail::trace {

using slot = std::uint16_t;
inline constexpr slot no_slot = 0xFFFF;

// "Pushes" adds a value to the end of the live list; "pops" removes the slots named.
enum class event_kind : std::uint8_t {
  constant,      // Pushes `bits`.
  layout,        // Pushes `bits`: the offset or stride number `extra` of a view of the memory `immediate`.
  copy,          // Pushes the value at slots[0].
  assign,        // Pops slots[1] into slots[0].
  destroy,       // Pops slots[0].
  operation,     // Pops its slots, and pushes the result of `op` if there is one.
  keep,          // Pops slots[0], the offset of a new element, into the shift register `bits`.
  recall,        // Pushes the offset that was kept in the register `bits`, `extra` elements ago.
  print,         // Pops the last `immediate` values. `bits` names the format.
  initialise,    // Fills the memory `immediate` with its table, in units of `type`.
  repeat_begin,  // Pops the count at slots[0], which is at least 1.
  repeat_index,  // Pushes the counter of the repeat that is `immediate` levels further out.
  repeat_end,
  branch,  // Pops the condition at slots[0] and ends the segment. `extra` values stay live.
  finish   // The lambda returned.
};

struct event {
  event_kind kind = event_kind::finish;
  ir::operation op = ir::operation::constant;
  ir::scalar type = ir::scalar::boolean;          // Of the value pushed, stored or moved.
  ir::scalar operand_type = ir::scalar::boolean;  // Of the first operand.
  std::array<slot, 3> slots{no_slot, no_slot, no_slot};
  std::uint16_t immediate = 0;
  std::uint32_t extra = 0;
  std::uint64_t bits = 0;  // An operation keeps its source position here and in `extra`.

  friend bool operator==(const event& a, const event& b) { return std::memcmp(&a, &b, sizeof a) == 0; }
};

static_assert(sizeof(event) == 24, "events are compared and hashed as bytes");

// Events up to and including a `branch` or `finish`.
using segment = std::vector<event>;

// The `immediate` of a constant that is a parameter from the start. Its line and column are in `extra`.
inline constexpr std::uint16_t always_parameter = 1;

inline constexpr int column_bits = 10;

inline void set_position(event& of, source_position where) {
  of.bits = std::bit_cast<std::uintptr_t>(where.file);
  of.extra = where.line << column_bits | (where.column & ((1U << column_bits) - 1));
}

inline source_position position_of(const event& of) {
  if (of.kind != event_kind::operation) return {};
  return {std::bit_cast<const char*>(static_cast<std::uintptr_t>(of.bits)), of.extra >> column_bits,
          of.extra & ((1U << column_bits) - 1)};
}

// Whether `bits` is a host value, which may differ from launch to launch.
inline bool is_host_value(const event& of) { return of.kind == event_kind::constant || of.kind == event_kind::layout; }

// Whether `immediate` is the number of a memory.
inline bool names_memory(const event& of) {
  return of.kind == event_kind::operation ? ir::accesses_memory(of.op)
                                          : of.kind == event_kind::layout || of.kind == event_kind::initialise;
}

inline bool has_result(ir::operation op) { return ir::family_of(op) != ir::family::effect; }

inline std::size_t operand_count(const event& of) {
  return of.slots[0] == no_slot ? 0 : of.slots[1] == no_slot ? 1 : of.slots[2] == no_slot ? 2 : 3;
}

// How many more values are live after the event than before it.
inline int live_change(const event& of) {
  switch (of.kind) {
    case event_kind::constant:
    case event_kind::layout:
    case event_kind::copy:
    case event_kind::recall:
    case event_kind::repeat_index:
      return 1;
    case event_kind::operation:
      return (has_result(of.op) ? 1 : 0) - static_cast<int>(operand_count(of));
    case event_kind::print:
      return -of.immediate;
    case event_kind::initialise:
    case event_kind::repeat_end:
    case event_kind::finish:
      return 0;
    default:
      return -1;
  }
}

inline int nesting_change(const event& of) {
  return of.kind == event_kind::repeat_begin ? 1 : of.kind == event_kind::repeat_end ? -1 : 0;
}

// The number of live values at the start of events that end with a branch or the finish.
inline int live_before(std::span<const event> events) {
  auto live = static_cast<int>(events.back().extra);
  for (const event& each : events) live -= live_change(each);
  return live;
}

// An operation on the newest `operands` of `live` values.
inline event on_newest(ir::operation op, ir::scalar type, ir::scalar operand_type, int operands, int live) {
  event made{.kind = event_kind::operation, .op = op, .type = type, .operand_type = operand_type};
  for (int each = 0; each < operands; ++each)
    made.slots[static_cast<std::size_t>(each)] = static_cast<slot>(live - operands + each);
  return made;
}

// What a hash starts from. A small number would not do, since `mix` gives zero for a word that equals the hash.
inline constexpr std::uint64_t hash_seed = 0xCBF29CE484222325U;

inline std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29);
}

inline std::uint64_t mix(std::uint64_t hash, const event& next) {
  std::uint64_t words[3];
  std::memcpy(words, &next, sizeof words);
  return mix(mix(mix(hash, words[0]), words[1]), words[2]);
}

inline bool same_events(std::span<const event> a, std::span<const event> b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

}  // namespace amp::detail::trace
