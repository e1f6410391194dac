// Rolls the turns of a long plain loop, which a run records one after another, back into a loop.
//
// Turns may differ in their constants. One that steps evenly is computed from the counter, and any other is read from a
// table. The count, the starts and the steps are ordinary constants, so they become parameters if they ever change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "amp/trace/record/event.hpp"
#include "amp/trace/record/recorder.hpp"

namespace amp::detail::trace {

inline void append_value(std::vector<std::byte>& table, ir::scalar type, std::uint64_t bits) {
  ir::with_type(type, [&](auto zero) {
    const auto plain = ir::from_bits<decltype(zero)>(bits);
    table.resize(table.size() + sizeof plain);
    std::memcpy(&table[table.size() - sizeof plain], &plain, sizeof plain);
  });
}

// One pass over a segment, which rolls loops whose turn is at most `longest` events.
class roller {
 public:
  roller(std::span<const event> events, std::size_t longest, recorder& record, std::ptrdiff_t& effort, segment& out)
      : events_(events), longest_(longest), record_(record), effort_(effort), out_(out) {}

  bool run() {
    out_.clear();
    int live = live_before(events_);
    int nesting = 0;
    bool rolled = false;
    for (std::size_t at = 0; at < events_.size();) {
      const loop found = nesting == 0 && at >= unrolled_until_ && effort_ > 0 ? loop_at(at) : loop{};
      if (found.turns > 0) {
        emit(at, found, live);
        at += found.turns * found.length;
        rolled = true;
        continue;
      }
      live += live_change(events_[at]);
      nesting += nesting_change(events_[at]);
      out_.push_back(events_[at++]);
    }
    return rolled;
  }

  // Short loops stay unrolled, which is faster, unless their turns are long.
  static constexpr std::size_t many_turns = 32;
  static constexpr std::size_t many_events = 2048;
  static constexpr std::size_t few_turns = 4;

  // Whether `now` is `first` plus `turn` times the step from `first` to `second`, without overflow on the device.
  static bool steps_evenly(const event& first, const event& second, const event& now, std::size_t turn) {
    const std::uint64_t step = second.bits - first.bits;
    if (step == 0) return now.bits == first.bits;
    if (!ir::is_integer(first.type) || ir::size_of(first.type) < 4 || now.bits != first.bits + step * turn)
      return false;
    if (!ir::is_signed_integer(first.type)) return true;
    const std::uint64_t size = static_cast<std::int64_t>(step) < 0 ? 0 - step : step;
    return size <= (first.type == ir::scalar::int32 ? INT32_MAX : INT64_MAX) / turn;
  }

  // The events that push a value which steps evenly, onto `live` others. `counter` pushes the number of the turn.
  static segment stepped(const event& first, const event& second, const event& counter, int live) {
    const ir::scalar type = first.type;
    const std::uint64_t step = second.bits - first.bits;
    segment made{first, counter};
    if (type != ir::scalar::int32)
      made.push_back(on_newest(ir::operation::convert, type, ir::scalar::int32, 1, live + 2));
    made.push_back(
        {.kind = event_kind::constant, .type = type, .bits = type == ir::scalar::uint32 ? step & UINT32_MAX : step});
    made.push_back(on_newest(ir::operation::multiply, type, type, 2, live + 3));
    made.push_back(on_newest(ir::operation::add, type, type, 2, live + 2));
    return made;
  }

  // The same for a value that is read from a table.
  static segment looked_up(ir::scalar type, memory_id table, const event& counter, int live) {
    segment made{counter, on_newest(ir::operation::load, type, ir::scalar::int32, 1, live + 1)};
    made.back().immediate = table;
    return made;
  }

 private:
  struct loop {
    std::size_t length = 0;
    std::size_t turns = 0;
  };

  static bool worth_rolling(std::size_t length, std::size_t turns) {
    return turns >= many_turns || (turns >= few_turns && length * turns >= many_events);
  }

  [[nodiscard]] bool same_shape(const event& a, const event& b) const {
    --effort_;
    return std::memcmp(&a, &b, is_host_value(a) ? offsetof(event, bits) : sizeof a) == 0;
  }

  // How many turns of `length` events from `start` are alike, up to `most`. Stepping evenly is optional.
  [[nodiscard]] std::size_t count_turns(std::size_t start, std::size_t length, bool evenly,
                                        std::size_t most = INT32_MAX) const {
    const event* const first = events_.data() + start;
    std::size_t turn = 1;
    for (; turn < most && start + (turn + 1) * length <= events_.size(); ++turn) {
      const event* const now = first + turn * length;
      for (std::size_t at = 0; at < length; ++at) {
        if (!same_shape(first[at], now[at])) return turn;
        if (evenly && is_host_value(now[at]) && !steps_evenly(first[at], first[length + at], now[at], turn))
          return turn;
      }
    }
    return turn;
  }

  // Whether a turn leaves as many values alive as it found, and closes each repeat that it opens.
  static bool is_balanced(std::span<const event> turn) {
    int live = 0;
    int nesting = 0;
    for (const event& each : turn) {
      live += live_change(each);
      nesting += nesting_change(each);
    }
    return live == 0 && nesting == 0;
  }

  // A cheap test that the first event recurs for as many turns as rolling needs.
  [[nodiscard]] bool may_repeat(std::size_t start, std::size_t length) const {
    for (std::size_t turn = 1; !worth_rolling(length, turn); ++turn)
      if (start + (turn + 1) * length > events_.size() || !same_shape(events_[start], events_[start + turn * length]) ||
          !same_shape(events_[start + length / 2], events_[start + length / 2 + turn * length]))
        return false;
    return true;
  }

  loop loop_at(std::size_t start) {
    const std::size_t longest = std::min(longest_, (events_.size() - start) / few_turns);
    std::size_t candidates = 0;
    for (std::size_t length = 1; length <= longest && candidates < 8 * many_turns; ++length) {
      if (!same_shape(events_[start], events_[start + length])) continue;
      ++candidates;
      if (may_repeat(start, length) && worth_rolling(length, count_turns(start, length, false, many_turns)) &&
          is_balanced(events_.subspan(start, length)))
        return best_loop(start, length);
    }
    return {};
  }

  // Chooses the turn to roll. Two nested loops with one body repeat their shape on each inner turn, but their constants
  // may step evenly only from one outer turn to the next. So multiples of `length` are tried too. A loop whose
  // constants need a table has to be longer to be worth rolling.
  loop best_loop(std::size_t start, std::size_t length) {
    for (std::size_t inner = 1; inner < many_turns; ++inner) {
      const std::size_t turns = count_turns(start, inner * length, true);
      if (worth_rolling(inner * length, turns)) return {inner * length, turns};
    }
    const std::size_t turns = count_turns(start, length, false);
    if (turns >= 4 * many_turns || length * turns >= 2 * many_events) return {length, turns};
    unrolled_until_ = start + length * turns;
    return {};
  }

  void emit(std::size_t start, loop found, int live) {
    out_.push_back({.kind = event_kind::constant, .type = ir::scalar::int32, .bits = found.turns});
    out_.push_back({.kind = event_kind::repeat_begin,
                    .operand_type = ir::scalar::int32,
                    .slots = {static_cast<slot>(live), no_slot, no_slot}});
    int nesting = 0;
    for (std::size_t at = start; at < start + found.length; ++at) {
      const event& each = events_[at];
      if (is_host_value(each)) {
        emit_host_value(&each, found, live, static_cast<std::uint16_t>(nesting));
      } else {
        out_.push_back(each);
      }
      live += live_change(each);
      nesting += nesting_change(each);
    }
    out_.push_back({.kind = event_kind::repeat_end});
  }

  void emit_host_value(const event* first, loop found, int live, std::uint16_t nesting) {
    const event& second = first[found.length];
    bool even = true;
    for (std::size_t turn = 1; even && turn < found.turns; ++turn)
      even = steps_evenly(*first, second, first[turn * found.length], turn);
    if (even && second.bits == first->bits) return out_.push_back(*first);
    const event counter{.kind = event_kind::repeat_index, .type = ir::scalar::int32, .immediate = nesting};
    const segment computed =
        even ? stepped(*first, second, counter, live) : looked_up(first->type, table_of(first, found), counter, live);
    out_.insert(out_.end(), computed.begin(), computed.end());
  }

  memory_id table_of(const event* first, loop found) {
    std::vector<std::byte> table;
    for (std::size_t turn = 0; turn < found.turns; ++turn)
      append_value(table, first->type, first[turn * found.length].bits);
    return record_.memories.of_variable({ir::address_space::constant}, {}, table, [](memory_id) { return false; });
  }

  std::span<const event> events_;
  std::size_t longest_;
  recorder& record_;
  std::ptrdiff_t& effort_;  // How many more events may be compared.
  segment& out_;
  std::size_t unrolled_until_ = 0;
};

// Whether any loop was found; if so `rolled` has the result. Short turns go first, so inner loops precede outer ones.
inline bool roll(std::span<const event> events, recorder& record, segment& rolled) {
  constexpr std::size_t longest_turn = 16'384;
  // Events that almost repeat could keep the search going for a long time.
  auto effort = static_cast<std::ptrdiff_t>(8 * events.size() + 16'000'000);
  bool any = false;
  segment next;
  for (std::size_t longest = 64; longest <= longest_turn && effort > 0 && events.size() > 2 * roller::many_turns;) {
    if (roller(events, longest, record, effort, next).run()) {
      effort -= static_cast<std::ptrdiff_t>(events.size());
      rolled.swap(next);
      events = rolled;
      any = true;
    } else if (events.size() / roller::few_turns <= longest) {
      break;
    } else {
      longest *= 16;
    }
  }
  return any;
}

}  // namespace amp::detail::trace
