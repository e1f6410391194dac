// Keeps track of which decisions have been tried with which contents of the frames.
//
// Putting two visits in one state assumes that the columns outside the state's key make no difference to what the
// kernel does next. That is tested by trying both decisions with each value that each such column has in that state. A
// plain counter keeps taking new values, so the tests go on until it has shown its effect or has run out of values.
#pragma once

#include <cstddef>
#include <cstdint>

#include "amp/trace/learn/observations.hpp"

namespace amp::detail::trace {

// A set of decisions: bit 0 for false, and bit 1 for true.
using decisions = std::uint32_t;
inline constexpr decisions both_decisions = 3;

enum class thoroughness {
  each_value,        // Each column's values, and each pointer's with those that it points to. Columns with many values
                     // are also tried together, and with the gates.
  each_combination,  // Every combination of the gates and of the columns that have more than two values and do not
                     // look like litter.
  each_row           // Every combination of values that occurs.
};

class coverage {
 public:
  // `with_names` is false when a relaunch is planned. That leaves out the columns that have held the address of an
  // element or of unused stack, since such an address cannot choose among captures.
  coverage(const observations& seen, bool with_names) : seen_(seen), with_names_(with_names) {}

  // The decisions that have not yet been tried with some value, or combination of values, that this visit has.
  decisions untried(const visit& at, thoroughness level) {
    const decisions open = both_decisions & ~tried_[hash_of_row(at)];
    if (open == 0 || level == thoroughness::each_row) return open;
    decisions done = both_decisions;
    for_each_value(at, [&](std::uint64_t hash) { done &= tried_[hash]; });
    if (level == thoroughness::each_combination) done &= tried_[hash_of_combination(at)];
    return open & ~done;
  }

  void mark(const visit& at, unsigned decision) {
    const decisions made = 1U << decision;
    std::uint32_t& of_row = tried_[hash_of_row(at)];
    if ((of_row & made) != 0) return;
    of_row |= made;
    for_each_value(at, [&](std::uint64_t hash) { tried_[hash] |= made; });
    tried_[hash_of_combination(at)] |= made;
  }

  [[nodiscard]] std::uint64_t hash_of_row(const visit& at) const {
    std::uint64_t sum = 0;
    for_each_column(at, [&](const column& /*own*/, std::uint64_t hash) { sum += hash; });
    return mix(mix(at.state, 1), sum);
  }

  [[nodiscard]] std::uint64_t hash_of_combination(const visit& at) const {
    std::uint64_t sum = 0;
    for_each_column(at, [&](const column& own, std::uint64_t hash) {
      if (own.is_combined()) sum += hash;
    });
    return mix(mix(at.state, hash_seed), sum);
  }

  [[nodiscard]] bool counts(const column& own) const { return own.mask != 0 && (with_names_ || !own.holds_name); }

  [[nodiscard]] std::size_t size() const { return tried_.size(); }

 private:
  // A column with this many values is likely to be a counter, and two counters may matter only together.
  static constexpr std::uint32_t many_values = 32;

  // Calls `action` with each column, and with a hash of its value. A column that has its first value gives zero, so
  // that a sum of the hashes stays the same when a site gains a column.
  template <class Action>
  void for_each_column(const visit& at, Action action) const {
    const std::vector<column>& columns = seen_.sites[at.site].columns;
    const column* const own = columns.data();
    for (std::size_t each = 0, count = columns.size(); each < count; ++each) {
      if (counts(own[each])) action(own[each], hash_of_value(at, each, own[each]));
    }
  }

  [[nodiscard]] std::uint64_t hash_of_value(const visit& at, std::size_t which, const column& own) const {
    const std::uint32_t change = (seen_.value(at, which, own) ^ own.first) & own.mask;
    return change == 0 ? 0 : mix(hash_seed, std::uint64_t{own.cell} << 32 | change);
  }

  // A reference to a plain local passes that local's value on, so the two must be tried together. Calls `action` with a
  // hash of the value of each column that `pointer`, one of the site's own, points to.
  template <class Action>
  void for_each_pointee(const visit& at, const column& pointer, Action action) const {
    if (!pointer.holds_local || pointer.cell % 2 != 0) return;
    const site& of = seen_.sites[at.site];
    const std::uint32_t address = seen_.value(at, static_cast<std::size_t>(&pointer - of.columns.data()), pointer);
    for (const site::word& each : of.words_behind(address)) {
      for (const std::int32_t number : each.columns) {
        const auto which = static_cast<std::size_t>(number);
        if (number >= 0 && counts(of.columns[which])) action(hash_of_value(at, which, of.columns[which]) + which);
      }
    }
  }

  // Calls `action` with a hash of each thing that `thoroughness::each_value` requires to meet both decisions.
  template <class Action>
  void for_each_value(const visit& at, Action action) const {
    std::uint64_t counters = 0;
    std::uint64_t gates = 0;
    for_each_column(at, [&](const column& own, std::uint64_t hash) {
      const std::uint64_t alone = mix(at.state, hash + own.cell + 2);
      action(alone);
      for_each_pointee(at, own, [&](std::uint64_t pointee) { action(mix(alone, pointee)); });
      if (own.values >= many_values) counters += hash;
      if (own.is_gate) gates += hash;
    });
    action(mix(mix(at.state, 0), counters == 0 ? 0 : counters + gates));
  }

  const observations& seen_;
  bool with_names_;
  hash_table tried_;
};

}  // namespace amp::detail::trace
