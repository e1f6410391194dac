// A stable sort of numbers, a byte at a time from the least significant.
//
// A pass counts the digits in each block, scans the counts into the offset where each block's run of each digit starts,
// and moves the records there. On a CPU, many wide keys go to bucket_sort.hpp instead, unless they crowd together.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "amp/algorithm/scan.hpp"
#include "amp/algorithm/sorting/bucket_sort.hpp"
#include "amp/algorithm/sorting/radix_queues.hpp"
#include "amp/algorithm/sorting/records.hpp"
#include "amp/algorithm/tally.hpp"

namespace amp::detail::algorithms {

template <class Key>
using key_bits = std::conditional_t<sizeof(Key) <= 4, std::uint32_t, std::uint64_t>;

// An unsigned number whose low sizeof(Key) bytes order as the key does, or the other way round. The two zeros are
// equal, as for `<`, and NaNs come last.
template <bool Descending, class Key>
val<key_bits<Key>> ordered_bits(const val<Key>& key) {
  using Bits = key_bits<Key>;
  constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
  constexpr Bits all = ~Bits{0};
  if constexpr (fractional<Key>) {
    using stored = unsigned_of<sizeof(Key)>;
    constexpr Bits infinity = std::bit_cast<stored>(Key(std::numeric_limits<float>::infinity()));
    const val<Bits> bits = amp::bit_cast<stored>(key);
    const val<Bits> magnitude = bits & ~sign;
    const val<Bits> rank = amp::select(Descending ? bits < sign : bits >= sign, sign - magnitude, sign + magnitude);
    return amp::select(magnitude > infinity, all, rank);
  } else {
    return val<Bits>(key) ^ ((std::is_signed_v<Key> ? sign : 0) ^ (Descending ? all : 0));
  }
}

// The GPU form of `scatter_serially`. A tile sorts a few thousand keys at a time by their digit in tile memory, so that
// adjacent work-items store to adjacent places. Work-item d also keeps the books of digit d.
template <class Records, class DigitOf>
struct tiled_scatter {
  void operator()(const tiled_index<radix>& item) const {
    positions ranks, sorted;
    tile_static<int[radix]> digit_starts;
    tile_static<int[radix]> distances;  // From a key's place in `sorted` to its place in the output.
    const val<int> local = item.local[0];
    val<int> next = starts(local, item.tile[0]);
    const val<int> end = split.end(item.tile[0]);
    for (val<int> at = split.first(item.tile[0]); at < end;) {
      const val<int> live = amp::min(radix_policy::keys_ranked, end - at);
      const val<int> count = rank_keys(item, at, live, ranks);
      const val<int> start = amp::tile_exclusive_scan(item, count, 0);
      digit_starts[local] = start;
      distances[local] = next - start;
      next += count;
      item.barrier.wait_with_tile_static_memory_fence();
      for (val<int> own = local; own < live; own += radix)
        sorted[digit_starts[digit_of(from.keys[at + own])] + ranks[own]] = val<std::uint16_t>(own);
      item.barrier.wait_with_tile_static_memory_fence();
      for (val<int> place = local; place < live; place += radix) {
        const val<int> source = at + sorted[place];
        const auto key = from.keys[source];
        to.put(distances[digit_of(key)] + place, key, from, source);
      }
      at += live;
    }
  }

  using positions = tile_static<std::uint16_t[radix_policy::keys_ranked]>;

  // Gives each key the number of earlier ones with its digit, and returns how many have the work-item's own digit.
  //
  // The tile takes one key a work-item at a time. Each sets its own bit in its digit's mask, so the bits below that one
  // count the equal digits before it.
  val<int> rank_keys(const tiled_index<radix>& item, const val<int>& first, const val<int>& live,
                     positions& ranks) const {
    constexpr int words = radix / 32;
    tile_static<unsigned[words][radix]> masks;
    tile_static<std::uint16_t[words][radix]> word_starts;
    const val<int> local = item.local[0];
    const val<int> word = local >> 5;
    const val<unsigned> bit = 1U << (local & 31);
    val<int> count = 0;
    for (val<int> done = 0; done < live; done += radix) {
      const val<int> digit = digit_of(from.keys[first + amp::min(done + local, live - 1)]);
      for (int each = 0; each < words; ++each) masks[each][local] = 0U;
      item.barrier.wait_with_tile_static_memory_fence();
      atomic_fetch_or(&masks[word][digit], amp::select(done + local < live, bit, 0U));
      item.barrier.wait_with_tile_static_memory_fence();
      for (int each = 0; each < words; ++each) {
        word_starts[each][local] = val<std::uint16_t>(count);
        count += val<int>(direct3d::countbits(masks[each][local]));
      }
      const val<int> in_word = direct3d::countbits(masks[word][digit] & (bit - 1));
      item.barrier.wait_with_tile_static_memory_fence();
      ranks[done + local] = val<std::uint16_t>(word_starts[word][digit] + in_word);
    }
    return count;
  }

  const blocks& split;
  const array_view<int, 2>& starts;
  const Records& from;
  const Records& to;
  const DigitOf& digit_of;
};

template <bool Descending, class Key, class Values>
void radix_sort(const accelerator_view& device_view, const records<Key, Values>& data) {
  const bool for_cpu = takes_cpu_form(device_view);
  if constexpr (sizeof(Key) >= 4) {
    const auto bits_of = [](const val<Key>& key) { return ordered_bits<Descending>(key); };
    if (for_cpu && data.size() >= 1 << 17 &&
        bucket_sorter<key_bits<Key>, Key, Values, decltype(bits_of)>(device_view, data, bits_of).run())
      return;
  }
  const blocks split =
      for_cpu ? blocks::over(data.size(), 32768, 64) : blocks::of_whole(radix_policy::keys_ranked, data.size(), 1024);
  const array_view<int> table = scratch<int>(device_view, extent<1>(radix * split.count()));
  const array_view<int, 2> starts = table.view_as(extent<2>(radix, split.count()));
  data.run_passes(device_view, sizeof(Key), [&](int byte, const auto& from, const auto& to) {
    const auto digit_of = [&](const val<Key>& key) {
      return val<int>(ordered_bits<Descending>(key) >> as_argument(8 * byte) & (radix - 1));
    };
    const auto digit_at = [&](const val<int>& at) { return digit_of(from.keys[at]); };
    const auto keep = [&](const val<int>& block, const val<int>& digit, const val<int>& count) {
      starts(digit, block) = count;
    };
    if (for_cpu) {
      tally<1, radix>(device_view, split, radix, digit_at, keep);
    } else {
      tally<radix, radix>(device_view, split, radix, digit_at, keep);
    }
    amp::exclusive_scan(table, table, 0);
    if (for_cpu) {
      scatter_serially(device_view, split, starts, from, to, digit_of);
    } else {
      parallel_for_each(device_view, split.tiles<radix>(),
                        tiled_scatter<records<Key, Values>, decltype(digit_of)>{split, starts, from, to, digit_of});
    }
  });
}

}  // namespace amp::detail::algorithms
