// Numbers the positions that pass a test: the core of `copy_if`, `unique_copy`, `stable_partition` and `reduce_by_key`.
//
// One launch counts them in each block, and the host adds those few counts up. It then knows the total before anything
// is written, and need not wait for the second launch, which runs through each block from the count before it.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/inputs.hpp"
#include "amp/algorithm/prefix.hpp"

namespace amp::detail::algorithms {

// Whether so few positions of a block are kept that a CPU does best to branch on the test. It would guess that branch
// wrong for each of them, and elsewhere the loops that store at every position are quicker.
inline val<bool> is_sparse(const val<int>& kept, const val<int>& positions) { return kept < positions >> 4; }

// Copies the kept elements from `at` to `end` to their part of `out`, from `next` to `limit`. Whatever `keeps` says, it
// writes nowhere else.
template <class In, class Out, class Keeps>
void copy_block(const In& in, val<int> at, const val<int>& end, const array_view<Out>& out, val<int> next,
                const val<int>& limit, const Keeps& keeps) {
  if (next == limit) return;
  if (limit - next == end - at) {
    for (; at < end; ++at) out[next++] = in[at];
  } else if (is_sparse(limit - next, end - at)) {
    for (; at < end; ++at)
      if (keeps(at)) out[amp::min(next++, limit - 1)] = in[at];
  } else {
    // An element that is not kept is overwritten by the next, and the walk stops after the last that is.
    for (; next < limit && at < end; ++at) {
      const val<bool> is_kept = keeps(at);
      out[next] = in[at];
      next += is_kept;
    }
  }
}

// `keeps(at)` gives a val<bool> for each position below `size`, which is not zero.
template <class Keeps>
class selection {
 public:
  selection(const workplace& place, int size, const Keeps& keeps)
      : place_(place),
        keeps_(keeps),
        split_(for_cpu_ ? blocks::over(size, 32768, 256) : blocks::of_whole(gpu_scan::round_length, size, 1024)),
        kept_before_(scratch<int>(place, extent<1>(split_.count() + 1))) {
    for_cpu_ ? count_blocks<cpu_tile<int>>() : count_blocks<gpu_tile<int>>();
    int* const counts = kept_before_.data();
    for (int block = 0; block < split_.count(); ++block) total_ += std::exchange(counts[block], total_);
    counts[split_.count()] = total_;
  }

  [[nodiscard]] int total() const { return total_; }
  [[nodiscard]] const blocks& split() const { return split_; }

  // In a kernel. The block may be one past the last.
  [[nodiscard]] val<int> kept_before(const val<int>& block) const { return kept_before_[block]; }

  void require_room(const char* algorithm, const extent<1>& output) const {
    if (total_ > output[0])
      throw runtime_exception(std::string(algorithm) + " keeps " + std::to_string(total_) + " elements of the extent " +
                              shape_text(extent<1>(split_.size)) + ", and the output has the extent " +
                              shape_text(output) + '.');
  }

  // Calls `visit(at, kept_before_it, is_kept)` for every position.
  template <class Visit>
  void visit_all(const Visit& visit) const {
    if (!for_cpu_) return visit_in_tiles(visit);
    place_.launch(split_.tiles<1>(), [&](const index<1>& block) {
      val<int> before = kept_before(block[0]);
      for (val<int> at = split_.first(block[0]), end = split_.end(block[0]); at < end; ++at) {
        const val<bool> is_kept = keeps_(at);
        visit(at, before, is_kept);
        before += is_kept;
      }
    });
  }

  // Copies the kept elements of `in` to the start of `out`, which has room and lies apart from what `keeps` reads.
  template <class In, class Out>
  void copy(const In& in, const array_view<Out>& out) const {
    if (total_ == 0) return;
    if (!for_cpu_) {
      return visit_in_tiles([&](const val<int>& at, const val<int>& before, const val<bool>& is_kept) {
        if (is_kept & (before < as_argument(total_))) out[before] = in[at];
      });
    }
    place_.launch(split_.tiles<1>(), [&](const index<1>& block) {
      val<int> at = split_.first(block[0]);
      val<int> next = kept_before(block[0]);
      const val<int> end = split_.end(block[0]), limit = kept_before(block[0] + 1);
      if constexpr (requires { keeps_.past_first(at); }) {
        if (at == 0) out[next++] = in[at++];  // It starts a run.
        copy_block(in, at, end, out, next, limit, [&](const val<int>& later) { return keeps_.past_first(later); });
      } else {
        copy_block(in, at, end, out, next, limit, keeps_);
      }
    });
  }

 private:
  using gpu_scan = tiled_prefix<int, std::plus<>, Keeps, scan_policy<int>>;

  template <int Width>
  void count_blocks() const {
    place_.launch(split_.tiles<Width>(), [&](const tiled_index<Width>& item) {
      const auto one_if_kept = [&](const val<int>& /*row*/, const val<int>& at) { return val<int>(keeps_(at)); };
      fold_share<Width, 1>(item, {0, 1, split_.first(item.tile[0]), split_.end(item.tile[0])}, std::plus<>{},
                           one_if_kept, kept_before_);
    });
  }

  template <class Visit>
  void visit_in_tiles(const Visit& visit) const {
    const std::plus<> add;
    const gpu_scan scan{add, keeps_};
    place_.launch(split_.tiles<gpu_scan::width>(), [&](const tiled_index<gpu_scan::width>& item) {
      val<int> count = kept_before(item.tile[0]);
      scan.run(item, split_.first(item.tile[0]), split_.end(item.tile[0]), count,
               [&](const val<int>& at, const val<int>& before, const val<int>& through) {
                 visit(at, before, through != before);
               });
    });
  }

  workplace place_;
  Keeps keeps_;
  bool for_cpu_ = takes_cpu_form(place_);
  blocks split_;
  array_view<int> kept_before_;
  int total_ = 0;
};

}  // namespace amp::detail::algorithms
