// Reduces the ranges between adjacent offsets: the core of `segmented_reduce` and of the sparse product.
//
// A very long segment would leave its thread working alone. So if there is one, the positions are cut into chunks of
// one length, and a launch beforehand finds the total of each chunk that lies within such a segment.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/segments/range_jobs.hpp"
#include "amp/algorithm/sorting/order.hpp"

namespace amp::detail::algorithms {

// Gives the length of the longest segment. Throws unless the offsets rise, or stay level, from 0 to `size` at most.
template <class Offsets>
int check_offsets(const workplace& place, const char* algorithm, const Offsets& offsets, int size) {
  // One maximum finds both: a bad segment counts as longer than any int, and the earliest as the longest of those.
  const auto length_or_fault = [&](const index<1>& segment) {
    const val<std::int64_t> first = offsets[segment[0]];
    const val<std::int64_t> end = offsets[segment[0] + 1];
    const val<bool> is_good = (first >= 0) & (first <= end) & (end <= as_argument(size));
    return amp::select(is_good, val<unsigned>(end) - val<unsigned>(first), ~val<unsigned>(segment[0]));
  };
  const auto greater = [](const val<unsigned>& a, const val<unsigned>& b) { return amp::max(a, b); };
  const unsigned longest = fold_from(place, offsets.get_extent() - 1, 0U, greater, length_or_fault);
  if (longest <= INT_MAX) return static_cast<int>(longest);
  const auto bad = static_cast<int>(~longest);
  const auto text = [&](int at) { return std::to_string(+plain_value(offsets[val(at)])); };
  throw runtime_exception(std::string(algorithm) + " was given the offsets " + text(bad) + " and " + text(bad + 1) +
                          " at positions " + std::to_string(bad) + " and " + std::to_string(bad + 1) +
                          ". Offsets must not fall, and must lie from 0 to " + std::to_string(size) +
                          ", the number of elements.");
}

// The offsets of at least one segment, as `check_offsets` passed them.
template <class Offsets>
class segments {
 public:
  segments(const workplace& place, const Offsets& offsets, int size, int longest)
      : place_(place), offsets_(offsets), size_(size), longest_(longest) {}

  // Calls `finish(segment, total)` for each, with `op` over `init` and `load` of its positions.
  template <class T, class Op, class Load, class Finish>
  void reduce(const T& init, const Op& op, const Load& load, const Finish& finish) const {
    const auto start = [&](const val<int>& /*segment*/) { return given(init); };
    const range_jobs<T, Op> jobs(place_, count_, std::min({size_ / count_, longest_, long_length()}), op);
    if (longest_ < long_length()) {
      return jobs.run(
          start, [&](const val<int>& segment, const auto& add) { add(offset(segment), offset(segment + 1), load); },
          finish);
    }
    const array_view<const T> chunks = total_chunks<T>(op, load);
    const auto describe = [&](const val<int>& segment, const auto& add) {
      val<int> first = offset(segment);
      const val<int> end = offset(segment + 1);
      if (is_long(first, end)) {
        const val<int> bits = as_argument(chunk_bits_);
        const val<int> first_chunk = (first + ((1 << bits) - 1)) >> bits;
        add(first, first_chunk << bits, load);
        add(first_chunk, end >> bits, [&](const val<int>& chunk) { return val<T>(chunks[chunk]); });
        first = end >> bits << bits;
      }
      add(first, end, load);
    };
    jobs.run(start, describe, finish);
  }

 private:
  [[nodiscard]] int long_length() const { return 2 << chunk_bits_; }
  [[nodiscard]] val<int> offset(const val<int>& number) const { return offsets_[number]; }

  [[nodiscard]] val<bool> is_long(const val<int>& first, const val<int>& end) const {
    return end - first >= as_argument(long_length());
  }

  // The totals of other chunks mean nothing.
  template <class T, class Op, class Load>
  array_view<const T> total_chunks(const Op& op, const Load& load) const {
    const array_view<T> totals = scratch<T>(place_, extent<1>(size_ >> chunk_bits_));
    const auto first_of = [&](const val<int>& chunk) { return chunk << as_argument(chunk_bits_); };
    const auto describe = [&](const val<int>& chunk, const auto& add) {
      const val<int> first = first_of(chunk);
      const val<int> end = first_of(chunk + 1);
      const val<int> segment =
          first_past(0, as_argument(count_ - 1), [&](const val<int>& each) { return offset(each + 1) > first; });
      if ((offset(segment) <= first) & (end <= offset(segment + 1)) & is_long(offset(segment), offset(segment + 1)))
        add(first + 1, end, load);
    };
    range_jobs<T, Op>(place_, totals.extent[0], 1 << chunk_bits_, op)
        .run([&](const val<int>& chunk) { return load(first_of(chunk)); }, describe,
             [&](const val<int>& chunk, const val<T>& total) { totals[chunk] = total; });
    return totals;
  }

  workplace place_;
  const Offsets& offsets_;
  int size_;
  int longest_;
  int count_ = offsets_.get_extent()[0] - 1;
  int chunk_bits_ = takes_cpu_form(place_) ? 14 : 11;
};

}  // namespace amp::detail::algorithms
