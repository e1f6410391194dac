// A stable sort of many numbers on a CPU, which goes through memory once. It deals the records into buckets by their
// leading bits, and then a thread sorts each bucket in its own cache, a byte at a time.
//
// The keys' range is divided into *bins* of one width, which are counted. A bucket is a power of two of adjacent bins,
// fewer where they are fuller, so that even floats and other skewed keys give buckets of like size.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/sorting/radix_queues.hpp"
#include "amp/algorithm/sorting/records.hpp"
#include "amp/algorithm/tally.hpp"

namespace amp::detail::algorithms {

inline constexpr int bin_bits = 12;
inline constexpr int bin_count = 1 << bin_bits;

struct bucket {
  int first_bin = 0;
  int bins = 0;
  int first = 0;  // Its place among the sorted records.
  int end = 0;
};

// Halves the fullest bucket until there are `wanted`, and gives them in order. `before[bin]` keys lie in earlier bins.
inline std::vector<bucket> choose_buckets(std::span<const int> before, std::size_t wanted) {
  const auto over = [&](int first_bin, int count) {
    return bucket{first_bin, count, before[static_cast<std::size_t>(first_bin)],
                  before[static_cast<std::size_t>(first_bin + count)]};
  };
  const auto size_if_divisible = [](const bucket& each) { return each.bins > 1 ? each.end - each.first : -1; };
  std::vector<bucket> chosen{over(0, bin_count)};
  while (chosen.size() < wanted) {
    const auto fullest = std::max_element(chosen.begin(), chosen.end(), [&](const bucket& a, const bucket& b) {
      return size_if_divisible(a) < size_if_divisible(b);
    });
    const bucket whole = std::exchange(*fullest, over(fullest->first_bin, fullest->bins / 2));
    chosen.insert(fullest + 1, over(whole.first_bin + whole.bins / 2, whole.bins / 2));
  }
  return chosen;
}

// `bits_of(key)` is an unsigned number of type Bits that orders as the keys should.
template <class Bits, class Key, class Values, class BitsOf>
class bucket_sorter {
 public:
  bucket_sorter(const accelerator_view& device_view, const records<Key, Values>& data, const BitsOf& bits_of)
      : device_view_(device_view), data_(data), bits_of_(bits_of) {}

  // False, and nothing has moved, if too many keys would be in buckets that a cache cannot hold.
  bool run() {
    find_range();
    const array_view<const int, 2> counts = count_bins();
    const std::span<const int> by_block(counts.data(), static_cast<std::size_t>(counts.extent.size()));
    std::vector<int> before(bin_count + 1);
    for (std::size_t at = 0; at < by_block.size(); ++at) before[at % bin_count + 1] += by_block[at];
    std::partial_sum(before.begin(), before.end(), before.begin());
    const auto buckets = choose_buckets(before, static_cast<std::size_t>(std::clamp(data_.size() / 2048, 1, radix)));
    if (!fit_in_cache(buckets)) return false;
    const records<Key, Values> dealt = data_.spare(device_view_);
    deal(buckets, by_block, dealt);
    sort_each(buckets, dealt);
    return true;
  }

 private:
  static constexpr int counted_at_once = 3;  // Bytes of a key.

  using digit_places = val<int[counted_at_once][radix]>;

  [[nodiscard]] val<Bits> offset_of(const val<Key>& key) const { return bits_of_(key) - as_argument(least_); }
  [[nodiscard]] val<int> bin_of(const val<Key>& key) const { return val<int>(offset_of(key) >> as_argument(shift_)); }
  [[nodiscard]] int bits_to_sort(const bucket& of) const {
    return shift_ + std::countr_zero(static_cast<unsigned>(of.bins));
  }

  void find_range() {
    const auto greater = [](const val<Bits>& a, const val<Bits>& b) { return amp::max(a, b); };
    const auto most = [&](Bits flipped) {
      return fold<Bits>(device_view_, data_.keys.extent, greater,
                        [&](const index<1>& at) { return bits_of_(data_.keys[at]) ^ as_argument(flipped); });
    };
    least_ = ~most(~Bits{0});
    shift_ = std::max(static_cast<int>(std::bit_width(most(0) - least_)) - bin_bits, 0);
  }

  [[nodiscard]] array_view<int, 2> count_bins() const {
    array_view<int, 2> counts = scratch<int>(device_view_, extent<2>(split_.count(), bin_count));
    tally<1, bin_count>(
        device_view_, split_, bin_count, [&](const val<int>& at) { return bin_of(data_.keys[at]); },
        [&](const val<int>& block, const val<int>& bin, const val<int>& count) { counts(block, bin) = count; });
    return counts;
  }

  [[nodiscard]] bool fit_in_cache(const std::vector<bucket>& buckets) const {
    const int largest = std::min(1 << 19, data_.size() / 4);  // The second leaves work for several cores.
    std::int64_t beyond = 0;
    for (const bucket& each : buckets)
      beyond += each.end - each.first > largest && bits_to_sort(each) > 0 ? each.end - each.first : 0;
    return beyond <= data_.size() / 8;
  }

  void deal(const std::vector<bucket>& buckets, std::span<const int> counts, const records<Key, Values>& to) const {
    const array_view<std::uint8_t> owners(bin_count);
    const array_view<int, 2> starts(radix, split_.count());
    for (int which = 0; const bucket& each : buckets) {
      std::fill_n(owners.data() + each.first_bin, each.bins, static_cast<std::uint8_t>(which));
      for (int block = 0, next = each.first; block < split_.count(); ++block) {
        const auto own = counts.subspan(static_cast<std::size_t>(block * bin_count + each.first_bin),
                                        static_cast<std::size_t>(each.bins));
        starts(which, block) = std::exchange(next, std::accumulate(own.begin(), own.end(), next));
      }
      ++which;
    }
    scatter_serially(device_view_, split_, starts, data_, to,
                     [&](const val<Key>& key) { return val<int>(owners[bin_of(key)]); });
  }

  void sort_each(const std::vector<bucket>& buckets, const records<Key, Values>& dealt) const {
    const array_view<int, 2> plans(static_cast<int>(buckets.size()), 3);
    for (int which = 0; const bucket& each : buckets) {
      plans(which, 0) = each.first;
      plans(which, 1) = each.end;
      plans(which++, 2) = (bits_to_sort(each) + 7) / 8;
    }
    parallel_for_each(device_view_, extent<1>(plans.extent[0]).tile<1>(), [&](const tiled_index<1>& item) {
      const val<int> first = plans(item.tile[0], 0), end = plans(item.tile[0], 1), passes = plans(item.tile[0], 2);
      // This brings both places into the cache in order, and lets the first pass start from either.
      for (val<int> at = first; at < end; ++at) data_.put(at, dealt.keys[at], dealt, at);
      digit_places places;
      for (val<int> pass = 0; pass < passes; ++pass) {
        const val<int> own = pass % counted_at_once;
        if (own == 0) find_places(places, first, end, pass, passes);
        const auto move = [&](const records<Key, Values>& from, const records<Key, Values>& to) {
          for_each_key(from, first, end, [&](const val<Key>& key, const val<int>& at) {
            to.put(places[own][digit_of(key, 8 * pass)]++, key, from, at);
          });
        };
        if ((passes - pass) % 2 == 1) {
          move(dealt, data_);
        } else {
          move(data_, dealt);
        }
      }
    });
  }

  // Finds where each digit's keys start in the next few passes. Both places hold all the keys, in some order.
  void find_places(digit_places& places, const val<int>& first, const val<int>& end, const val<int>& pass,
                   const val<int>& passes) const {
    val<int> shifts[counted_at_once];
    for (int ahead = 0; ahead < counted_at_once; ++ahead) {
      // A byte beyond the last is the same in all keys, and counting that would be slow.
      shifts[ahead] = 8 * amp::min(pass + ahead, passes - 1);
      for (val<int> digit = 0; digit < radix; ++digit) places[ahead][digit] = 0;
    }
    for_each_key(data_, first, end, [&](const val<Key>& key, const val<int>& /*at*/) {
      for (int ahead = 0; ahead < counted_at_once; ++ahead) ++places[ahead][digit_of(key, shifts[ahead])];
    });
    for (val<int> ahead = 0; ahead < counted_at_once; ++ahead) {
      for (val<int> digit = 0, start = first; digit < radix; ++digit) {
        const val<int> count = places[ahead][digit];
        places[ahead][digit] = start;
        start += count;
      }
    }
  }

  [[nodiscard]] val<int> digit_of(const val<Key>& key, const val<int>& shift) const {
    return val<int>(offset_of(key) >> shift & (radix - 1));
  }

  // Loads a few keys before it acts on any, so that the loads need not wait for the stores.
  template <std::size_t Count = 4, class Action>
  static void for_each_key(const records<Key, Values>& from, val<int> at, const val<int>& end, const Action& action) {
    for (; at <= end - int{Count}; at += int{Count}) {
      std::array<val<Key>, Count> keys;
      for (int each = 0; val<Key> & key : keys) key = from.keys[at + each++];
      for (int each = 0; const val<Key>& key : keys) action(key, at + each++);
    }
    if constexpr (Count > 1) for_each_key<1>(from, at, end, action);
  }

  const accelerator_view& device_view_;
  const records<Key, Values>& data_;
  const BitsOf& bits_of_;
  blocks split_ = blocks::over(data_.size(), 65536, 32);
  Bits least_ = 0;
  int shift_ = 0;  // The bits that tell keys of one bin apart.
};

}  // namespace amp::detail::algorithms
