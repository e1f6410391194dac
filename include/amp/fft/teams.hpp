// The two forms of a pass, which differ in how many work-items share a sequence, and where they keep it.
#pragma once

#include <algorithm>
#include <bit>
#include <complex>
#include <cstdint>

#include "amp/algorithm/blocks.hpp"
#include "amp/fft/pass.hpp"

namespace amp::detail::fourier {

// The CPU form. Each lane of a vector has a sequence to itself, so the butterflies need no shuffles.
template <class T>
struct lane_team {
  static constexpr int lanes = 8;
  static constexpr int capacity = 2048;
  static constexpr int member = 0;
  static constexpr int size = 1;

  val<std::complex<T>[capacity]> points;
  val<int> group;

  auto& operator[](const val<int>& at) { return points[at]; }
  void wait() const {}
  [[nodiscard]] val<int> last_sequence(const val<int>& /*own*/) const { return group + (lanes - 1); }

  static void launch(const accelerator_view& place, const pass<T>& work) {
    // A tile starts by clearing its memory, and so takes enough groups of sequences to make that worthwhile.
    const auto groups = std::max<std::int64_t>(2 * capacity / work.own.length, work.sequences() / (256 * lanes));
    const algorithms::blocks split{work.sequences(), static_cast<int>(groups) * lanes};
    parallel_for_each(place, split.tiles<lanes>(), [&](const tiled_index<lanes>& item) {
      lane_team team;
      const val<int> end = split.end(item.tile[0]);
      for (team.group = split.first(item.tile[0]); team.group < end; team.group += lanes)
        work.run(team, team.group + item.local[0]);
    });
  }
};

// The GPU form. A tile keeps a few sequences in 16 KB of tile memory, and divides its work-items among them.
template <class T>
struct tile_team {
  static constexpr int width = 256;
  static constexpr int capacity = 16384 / sizeof(std::complex<T>);

  const tiled_index<width>& item;
  tile_static<std::complex<T>[capacity]>& points;
  val<int> member;
  val<int> size;
  val<int> origin;
  val<int> step;

  auto& operator[](const val<int>& at) { return points[origin + at * step]; }
  void wait() const { item.barrier.wait_with_tile_static_memory_fence(); }
  [[nodiscard]] val<int> last_sequence(const val<int>& own) const { return own; }

  static void launch(const accelerator_view& place, const pass<T>& work) {
    const int teams =
        std::min(static_cast<int>(std::bit_floor(unsigned{capacity} / static_cast<unsigned>(work.own.length))), width);
    const algorithms::blocks split{work.sequences(), teams};
    parallel_for_each(place, split.tiles<width>(), [&](const tiled_index<width>& item) {
      // Adjacent work-items take adjacent elements, which are either of one sequence or of neighbouring ones.
      const val<bool> interleaves = as_argument(work.from.in_columns || work.sequences_in_signal() > 1);
      const val<int> count = as_argument(teams);
      const val<int> size = width / count;
      const val<int> local = item.local[0];
      const val<int> number = amp::select(interleaves, local % count, local / size);
      tile_static<std::complex<T>[capacity]> points;
      tile_team team{item,
                     points,
                     amp::select(interleaves, local / count, local % size),
                     size,
                     amp::select(interleaves, number, number * as_argument(work.own.length)),
                     amp::select(interleaves, count, 1)};
      work.run(team, split.first(item.tile[0]) + number);
    });
  }
};

}  // namespace amp::detail::fourier
