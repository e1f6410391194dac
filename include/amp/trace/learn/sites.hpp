// Reduces a kernel's frames at a branch to the few numbers that can tell one visit to that branch from another.
//
// A site is one branch reached through one chain of calls, with the same vals alive. Its frames always have the same
// layout, and are compared in cells of four bytes. Most cells are steady: they are the same on every visit. Others are
// unused: they have been seen to hold the unset pattern, so no variable lives there. The remaining cells vary. Think of
// a table with a column for each of those, and a row for each visit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "amp/trace/learn/hash_table.hpp"
#include "amp/trace/record/frames.hpp"
#include "amp/trace/record/recorder.hpp"

namespace amp::detail::trace {

using site_id = std::uint32_t;

// Thrown when a kernel's frames do not account for what it does.
struct frames_are_inadequate {};

// Thrown when they are too many to keep.
struct frames_are_too_many {};

// Thrown when its variables are not in its frames at all.
struct frames_are_elsewhere {};

// The bytes in which two words differ, as a mask.
inline std::uint64_t differing_bytes(std::uint64_t a, std::uint64_t b) {
  std::uint64_t mask = 0;
  for (std::uint64_t byte = 0xFF; byte != 0; byte <<= 8)
    if (((a ^ b) & byte) != 0) mask |= byte;
  return mask;
}

struct column {
  std::uint32_t cell = 0;         // Counted from the start of the frames.
  std::uint32_t first = 0;        // Its value on every visit before it became a column.
  std::uint32_t mask = ~0U;       // The bytes that may hold a variable. Zero once the cell is known to hold none.
  std::uint32_t values = 1;       // How many different ones it has had.
  std::uint32_t next_probe = 16;  // The number of values at which to see whether they ever end.
  bool holds_local = false;       // It has pointed into the frames, as litter often does.
  bool holds_name = false;        // It has held the address of an element or of unused stack, and not of a capture.
  bool is_gate = false;           // It decides what a column with more values does next. See gates.hpp.

  [[nodiscard]] bool may_be_variable() const { return mask != 0 && !holds_local && !holds_name; }
  [[nodiscard]] bool is_combined() const { return may_be_variable() && (values > 2 || is_gate); }
};

struct site {
  static constexpr std::int32_t steady = -1;
  static constexpr std::int32_t unused = -2;

  // Two cells, each of which is steady, unused or has a column.
  struct word {
    std::uint32_t index = 0;
    std::uint64_t first = 0;
    std::int32_t columns[2] = {steady, steady};
    bool has_held_name = false;
  };

  source_position where;
  std::size_t frame_words = 0;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> returns;  // The word and the value of each return address.
  std::vector<word> words;                                       // Those that the first visit had set.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> private_arrays;  // The ranges of words that they take.
  std::vector<column> columns;
  std::uint32_t frames_start = 0;  // The low half of their address, which is the same on every visit.

  // If `low_half` is that of a pointer into the frames, the words where a small object at that address would lie.
  [[nodiscard]] std::span<const word> words_behind(std::uint32_t low_half) const {
    constexpr std::uint32_t object_words = 4;
    const std::uint32_t target = (low_half - frames_start) / 8;
    const auto from = [this](std::uint32_t index) {
      return std::partition_point(words.begin(), words.end(), [&](const word& each) { return each.index < index; });
    };
    return {from(target), from(target + object_words)};
  }
};

class site_table {
 public:
  // `trusts_unset` is off for a kernel with a variable that is set on only some of the ways to a branch.
  site_table(recorder& record, bool trusts_unset) : record_(record), trusts_unset_(trusts_unset) {}

  [[nodiscard]] std::size_t size() const { return sites_.size(); }
  site& operator[](site_id id) { return sites_[id]; }
  const site& operator[](site_id id) const { return sites_[id]; }

  // The site at which the kernel is now waiting.
  site_id current(source_position where) {
    const frames& now = record_.waiting;
    // The first val is the kernel's index. A sanitizer that moves it off the stack moves plain variables too.
    if (record_.live.size == 0 || !now.holds(record_.live.items[0].name)) throw frames_are_elsewhere{};
    std::uint64_t hash = mix(record_.hash_of_names(), std::uint64_t{where.line} << 32 | where.column);
    returns_.size = 0;
    for (std::size_t word = first_return_word; word < now.words(); word = next_return(word)) {
      hash = mix(mix(hash, word), now[word]);
      returns_.push(static_cast<std::uint32_t>(word));
    }
    std::uint32_t& known = ids_[hash];
    if (known == 0) known = add(where) + 1;
    return known - 1;
  }

  // The value of each column of the current site. The row holds until the next call.
  std::span<const std::uint32_t> read(site_id id) {
    site& at = sites_[id];
    row_.resize(at.columns.size());
    const frames now = record_.waiting;
    for (site::word *each = at.words.data(), *const end = each + at.words.size(); each != end; ++each) {
      const std::uint64_t raw = now[each->index];
      if (raw == each->first && each->columns[0] < 0 && each->columns[1] < 0) continue;
      if (each->columns[0] == site::unused && each->columns[1] == site::unused) continue;
      const normal_word word = normalised(raw);
      each->has_held_name = each->has_held_name || word.is_name;
      read_cell(id, *each, 0, word);
      read_cell(id, *each, 1, word);
    }
    return row_;
  }

  // For each cell of a site's frames, the mask of the bytes that are taken for litter.
  [[nodiscard]] std::vector<std::uint32_t> ignored_bytes(site_id id) const {
    std::vector<std::uint32_t> masks(2 * sites_[id].frame_words, ~0U);
    for (const site::word& each : sites_[id].words)
      for (const unsigned half : {0U, 1U})
        if (each.columns[half] == site::steady) masks[2 * each.index + half] = 0;
    for (const column& each : sites_[id].columns) masks[each.cell] = ~each.mask;
    return masks;
  }

 private:
  static constexpr std::uint32_t few_values = 2;

  struct normal_word {
    std::uint64_t bits = 0;
    bool is_name = false;
  };

  // The frames also hold names that the tracer gave out, which change on every turn of a loop and would look like
  // counters. A temporary's name says nothing that the list of live values does not, so it counts as unset. An
  // element's address is replaced by its key and its age, as in events. The age is capped, since a stale element only
  // grows older.
  normal_word normalised(std::uint64_t raw) {
    constexpr std::uint32_t oldest = 3;
    if (event_writer::is_temporary(raw)) return {unset_word};
    if (is_near_frames(raw)) return {raw, points_to_nothing(raw)};
    if (const auto unset = record_.waiting.as_unset_register(raw)) return {*unset};
    if (!record_.elements.may_hold(raw)) return {raw};
    const element* const found = record_.elements.find(raw);
    if (found == nullptr) return {raw};
    const std::uint64_t identity = mix(mix(found->key, found->memory), raw - found->start);
    return {mix(identity, std::min(record_.elements.age(*found), oldest)) >> 32, true};
  }

  // Notes the value of one half of a word. A steady cell that changes becomes a column, and a cell that is found unset
  // becomes unused.
  void read_cell(site_id id, site::word& of, unsigned half, normal_word word) {
    std::int32_t& which = of.columns[half];
    const auto value = static_cast<std::uint32_t>(word.bits >> 32 * half);
    const auto first = static_cast<std::uint32_t>(of.first >> 32 * half);
    if (which == site::unused || (which == site::steady && value == first)) return;
    std::vector<column>& columns = sites_[id].columns;
    // A one-byte counter among unset bytes can pass through the pattern, but will have had other values first.
    if (value == unset_cell && trusts_unset_ && !is_byte_counter(columns, which, first)) {
      if (which != site::steady) columns[static_cast<std::size_t>(which)].mask = 0;
      which = site::unused;
      return;
    }
    if (which == site::steady) {
      which = static_cast<std::int32_t>(columns.size());
      columns.push_back({.cell = 2 * of.index + half, .first = first});
      row_.push_back(value);
    }
    column& own = columns[static_cast<std::size_t>(which)];
    row_[static_cast<std::size_t>(which)] = value;
    if (trusts_unset_ && own.values <= few_values) own.mask &= byte_among_unset(value) & byte_among_unset(first);
    own.holds_name = of.has_held_name;
    own.holds_local = own.holds_local || is_near_frames(word.bits) || is_near_frames(of.first);
    if (((value ^ first) & own.mask) != 0 &&
        values_[mix(mix(hash_seed, std::uint64_t{id} << 32 | own.cell), value & own.mask)]++ == 0)
      ++own.values;
  }

  [[nodiscard]] bool is_near_frames(std::uint64_t word) const {
    constexpr std::uint64_t returned_calls = 1 << 16;
    return word < record_.waiting.end && word + returned_calls >= record_.waiting.start;
  }

  // Whether an address near the frames is that of a temporary which has died, or has yet to be made.
  [[nodiscard]] bool points_to_nothing(std::uint64_t address) const {
    const frames& now = record_.waiting;
    if (address < now.start) return true;
    const std::size_t cell = (address - now.start) / sizeof(std::uint32_t);
    return trusts_unset_ && static_cast<std::uint32_t>(now[cell / 2] >> 32 * (cell % 2)) == unset_cell;
  }

  // For a cell in which only one byte is set, the mask of that byte: the others hold no variable. Otherwise all ones.
  static std::uint32_t byte_among_unset(std::uint32_t cell) {
    const auto set = static_cast<std::uint32_t>(differing_bytes(cell, unset_cell));
    return std::popcount(set) == 8 ? set : ~0U;
  }

  static bool is_byte_counter(const std::vector<column>& columns, std::int32_t which, std::uint32_t first) {
    return which != site::steady && columns[static_cast<std::size_t>(which)].values > few_values &&
           differing_bytes(first, unset_cell) != ~0U;
  }

  // The word of the next return address outwards. Unwinding is slow, so the size of each call's frame is remembered.
  std::size_t next_return(std::size_t word) {
    const frames& now = record_.waiting;
    const auto frame_of = [&](std::size_t at) -> std::uint32_t& {
      return frame_sizes_[mix(mix(hash_seed, now.words() - at), now[at])];
    };
    if (frame_of(word) == 0) {
      std::vector<std::uint32_t> found = find_return_words(now);
      if (found.empty() || found.front() != first_return_word) throw frames_are_inadequate{};
      found.push_back(static_cast<std::uint32_t>(now.words()));
      for (std::size_t at = 0; at + 1 < found.size(); ++at) frame_of(found[at]) = found[at + 1] - found[at];
      if (frame_of(word) == 0) throw frames_are_inadequate{};  // A frame changes its size, as with alloca.
    }
    return word + frame_of(word);
  }

  site_id add(source_position where) {
    const frames now = record_.waiting;
    site& added = sites_.emplace_back();
    added.where = where;
    added.frame_words = now.words();
    added.frames_start = static_cast<std::uint32_t>(now.start);
    for (std::size_t at = 0; at < returns_.size; ++at)
      added.returns.emplace_back(returns_.items[at], now[returns_.items[at]]);
    const auto state_of = [&](std::uint64_t cell) {
      return trusts_unset_ && static_cast<std::uint32_t>(cell) == unset_cell ? site::unused : site::steady;
    };
    for (std::uint32_t index = 0, count = static_cast<std::uint32_t>(now.words()); index < count; ++index) {
      if (record_.is_placed(now.start + 8 * index, 8)) {  // A private array has nothing in its bytes.
        if (added.private_arrays.empty() || added.private_arrays.back().second != index)
          added.private_arrays.emplace_back(index, index);
        ++added.private_arrays.back().second;
        continue;
      }
      if (trusts_unset_ && now[index] == unset_word) continue;
      const normal_word word = normalised(now[index]);
      added.words.push_back({index, word.bits, {state_of(word.bits), state_of(word.bits >> 32)}, word.is_name});
    }
    words_ += added.words.size();
    if (sites_.size() > limits::sites || words_ > limits::frame_words) throw frames_are_too_many{};
    return static_cast<site_id>(sites_.size() - 1);
  }

  recorder& record_;
  bool trusts_unset_;
  std::vector<site> sites_;
  hash_table ids_;          // One more than the id of each site.
  hash_table frame_sizes_;  // In words, by a return address and its depth.
  hash_table values_;       // The values that each column has had.
  plain_stack<std::uint32_t> returns_;
  std::vector<std::uint32_t> row_;
  std::size_t words_ = 0;
};

}  // namespace amp::detail::trace
