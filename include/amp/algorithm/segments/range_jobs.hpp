// Runs many small reductions at once, each over a few ranges of positions.
//
// For each job, `start(job)` gives the first value. `describe(job, add)` calls `add(first, end, load)` for each of its
// ranges, where `load(at)` gives the value at a position. `finish(job, total)` takes the result.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <type_traits>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/inputs.hpp"

namespace amp::detail::algorithms {

// Takes the values from `at` to `end` into a total, on one of a CPU's threads.
template <class Op, class T, class Load>
void add_in_order(const Op& op, val<T>& total, val<int> at, const val<int>& end, const Load& load) {
  // Adding four numbers up apart from the total hides the latency of addition. In a short range that gains less than
  // the end of one more loop costs.
  if constexpr (std::is_floating_point_v<T> && stands_for<Op, std::plus, T>) {
    if (end - at >= 32)
      for (; end - at >= 4; at += 4) total += (load(at) + load(at + 1)) + (load(at + 2) + load(at + 3));
  }
  for (; at < end; ++at) total = call<T>(op, total, load(at));
}

template <class T, class Op>
class range_jobs {
 public:
  // Only speed and the grouping of the terms depend on `usual_terms`, the number in a typical job.
  range_jobs(const workplace& place, int count, int usual_terms, const Op& op)
      : place_(place), count_(count), usual_terms_(std::max(usual_terms, 1)), op_(op) {}

  template <class Start, class Describe, class Finish>
  void run(const Start& start, const Describe& describe, const Finish& finish) const {
    takes_cpu_form(place_) ? run_on_cpu(start, describe, finish) : run_on_gpu(start, describe, finish);
  }

 private:
  // A thread takes a block of jobs, one after another.
  template <class Start, class Describe, class Finish>
  void run_on_cpu(const Start& start, const Describe& describe, const Finish& finish) const {
    const blocks split{count_, std::max({count_ / 1024, 16384 / usual_terms_, 1})};
    place_.launch(split.tiles<1>(), [&](const index<1>& block) {
      for (val<int> job = split.first(block[0]), last = split.end(block[0]); job < last; ++job) {
        val<T> total = start(job);
        describe(job, [&](const val<int>& first, const val<int>& end, const auto& load) {
          add_in_order(op_, total, first, end, load);
        });
        finish(job, total);
      }
    });
  }

  // A team of adjacent work-items takes a job. They run along its ranges side by side, and then meet in a tree.
  template <class Start, class Describe, class Finish>
  void run_on_gpu(const Start& start, const Describe& describe, const Finish& finish) const {
    constexpr int width = gpu_tile<T>;
    constexpr int terms_for_each = 4;
    const auto team_size = std::bit_floor(static_cast<unsigned>(std::clamp(usual_terms_ / terms_for_each, 1, width)));
    const int team_bits = std::countr_zero(team_size);
    const blocks split{count_, width >> team_bits};
    place_.launch(split.tiles<width>(), [&](const tiled_index<width>& item) {
      const val<int> local = item.local[0];
      const val<int> bits = as_argument(team_bits);
      const val<int> members = 1 << bits;
      const val<int> member = local & (members - 1);
      const val<int> job = split.first(item.tile[0]) + (local >> bits);
      const val<bool> has_job = job < as_argument(count_);

      // An operation need not have an identity, so only the first `live` members have a total.
      val<int> live = 1;
      val<T> total;
      if (has_job) {
        total = start(job);
        describe(job, [&](const val<int>& first, const val<int>& end, const auto& load) {
          val<int> left = end - first - member;
          if ((member >= live) & (left > 0)) total = load(end - left), left -= members;
          for (; left > 0; left -= members) total = call<T>(op_, total, load(end - left));
          live = amp::max(live, end - first);
        });
      }

      tile_static<T[width]> totals;
      totals[local] = total;
      for (val<int> distance = members >> 1; distance > 0; distance >>= 1) {
        item.barrier.wait_with_tile_static_memory_fence();
        if (member < amp::min(distance, live - distance))
          totals[local] = call<T>(op_, totals[local], totals[local + distance]);
      }
      if (has_job & (member == 0)) finish(job, val<T>(totals[local]));
    });
  }

  workplace place_;
  int count_;
  int usual_terms_;
  const Op& op_;
};

}  // namespace amp::detail::algorithms
