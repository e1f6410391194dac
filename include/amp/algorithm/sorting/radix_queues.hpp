// How a CPU thread moves records to their places in a pass of radix sort.
//
// Keys wait in a queue for each digit, and leave several cache lines at a time. Stored one by one, they would wait for
// each line of memory in turn.
#pragma once

#include <array>
#include <cstddef>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/sorting/records.hpp"

namespace amp::detail::algorithms {

inline constexpr int radix = 256;

// Lives in a kernel, in a tile of one work-item.
template <class Key, class Values, class DigitOf>
class radix_queues {
 public:
  radix_queues(const records<Key, Values>& from, const records<Key, Values>& to, const DigitOf& digit_of,
               const array_view<int, 2>& starts, const val<int>& block)
      : from_(from), to_(to), digit_of_(digit_of) {
    for (val<int> digit = 0; digit < radix; ++digit) next_[digit] = starts(digit, block);
  }

  void move(val<int> at, const val<int>& end) {
    for (; end - at >= group; at += group) {
      if (!overfills<group>(at)) continue;
      for (val<int> each = 0; each < group; ++each) {
        const val<int> digit = digit_of_(from_.keys[at + each]);
        if (waiting_[digit] > room) empty(digit);
      }
    }
    for (; at < end; ++at) overfills<1>(at);
    for (val<int> digit = 0; digit < radix; ++digit) empty(digit);
  }

 private:
  static constexpr bool has_values = records<Key, Values>::has_values;
  static constexpr int group = 4;
  static constexpr int room = sizeof(Key) > 4 || has_values ? 64 : 128;  // A power of two.
  static constexpr int pitch = room + 16;  // Has space for two more groups, and spreads the queues over the cache.

  // Queues the next few records, and says whether some queue is now past its room.
  template <std::size_t Count>
  val<bool> overfills(const val<int>& first) {
    std::array<val<Key>, Count> keys;
    for (int each = 0; val<Key> & key : keys) key = from_.keys[first + each++];
    val<int> all_slots;
    for (int each = 0; const val<Key>& key : keys) {
      const val<int> digit = digit_of_(key);
      const val<int> slot = waiting_[digit]++;
      all_slots |= slot;
      keys_[digit][slot] = key;
      if constexpr (has_values) origins_[digit][slot] = first + each++;
    }
    return all_slots >= room;
  }

  void empty(const val<int>& digit) {
    const val<int> first = next_[digit];
    const val<int> count = waiting_[digit];
    for (val<int> each = 0; each < count; ++each)
      to_.put(first + each, keys_[digit][each], from_, origins_[has_values ? digit : val(0)][each]);
    next_[digit] = first + count;
    waiting_[digit] = 0;
  }

  const records<Key, Values>& from_;
  const records<Key, Values>& to_;
  const DigitOf& digit_of_;
  val<Key[radix][pitch]> keys_;
  val<int[has_values ? radix : 1][pitch]> origins_;  // Where each waiting key's value is.
  val<int[radix]> waiting_;
  val<int[radix]> next_;
};

// `starts(digit, block)` is where the block's first key with that digit goes.
template <class Records, class DigitOf>
void scatter_serially(const accelerator_view& device_view, const blocks& split, const array_view<int, 2>& starts,
                      const Records& from, const Records& to, const DigitOf& digit_of) {
  parallel_for_each(device_view, split.tiles<1>(), [&](const tiled_index<1>& item) {
    radix_queues(from, to, digit_of, starts, item.tile[0]).move(split.first(item.tile[0]), split.end(item.tile[0]));
  });
}

}  // namespace amp::detail::algorithms
