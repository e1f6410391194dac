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
  static constexpr int lanes = 32 / sizeof(T);
  static constexpr int capacity = 2048;
  static constexpr int cached = 256;  // As many points of every lane as half fill a first-level cache.
  static constexpr int member = 0;
  static constexpr int size = 1;

  val<std::complex<T>[capacity]> points;

  [[nodiscard]] complex_val<T> get(const val<int>& at) const { return points[at]; }
  void set(const val<int>& at, const complex_val<T>& point) { points[at] = point; }
  void wait() const {}

  // A group of lanes stays within one run of sequences, so its addresses need no vector arithmetic.
  static void launch(const accelerator_view& device_view, const pass<T>& work) {
    const auto groups_in_run = static_cast<int>(algorithms::divide_up(work.run_length(), lanes));
    const int groups = work.sequences() / work.run_length() * groups_in_run;
    // A tile starts by clearing its memory, and so takes enough groups to make that worthwhile.
    const algorithms::blocks split{groups, std::max(2 * capacity / work.own.length, groups / 256)};
    const auto kernel = [&](const tiled_index<lanes>& item) {
      const device_pass<T> on_device(work);
      const val<int> run_length = as_argument(work.run_length());
      const val<int> in_run = as_argument(groups_in_run);
      const val<int> lane = item.local[0];
      const val<int> end = split.end(item.tile[0]);
      lane_team team;
      for (val<int> group = split.first(item.tile[0]); group < end; ++group) {
        const val<int> skipped = group % in_run * lanes;
        const sequence first = on_device.locate(group / in_run * run_length + skipped);
        const sequence second = on_device.locate(group / in_run * run_length + skipped + 1);
        const val<bool> is_busy = lane < run_length - skipped;
        if (is_busy)
          on_device.fetch(team, {first.source + lane * (second.source - first.source), 0,
                                 first.turn + lane * (second.turn - first.turn)});
        on_device.stages.run(team);
        if (is_busy) on_device.store(team, {0, first.target + lane * (second.target - first.target), 0});
      }
    };
    parallel_for_each(device_view, split.tiles<lanes>(), kernel);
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

  [[nodiscard]] complex_val<T> get(const val<int>& at) const { return points[origin + at * step]; }
  void set(const val<int>& at, const complex_val<T>& point) { points[origin + at * step] = point; }
  void wait() const { item.barrier.wait_with_tile_static_memory_fence(); }

  // Unless a sequence is a whole row, a tile needs several side by side for its accesses to coalesce.
  static int longest_pass(const batch<T>& data) {
    return !data.in_columns && data.length() <= capacity ? capacity : 256;
  }

  static void launch(const accelerator_view& device_view, const pass<T>& work) {
    const auto fitting = static_cast<unsigned>(std::min(capacity / work.own.length, width));
    const algorithms::blocks split{work.sequences(), static_cast<int>(std::bit_floor(fitting))};
    const auto kernel = [&](const tiled_index<width>& item) {
      // Adjacent work-items take adjacent elements, which are either of one sequence or of neighbouring ones.
      const val<bool> interleaves = as_argument(work.from.in_columns || work.sequences_in_signal() > 1);
      const val<int> teams = as_argument(split.length);
      const val<int> size = width / teams;
      const val<int> local = item.local[0];
      const val<int> number = amp::select(interleaves, local % teams, local / size);
      tile_static<std::complex<T>[capacity]> points;
      tile_team team{item,
                     points,
                     amp::select(interleaves, local / teams, local % size),
                     size,
                     amp::select(interleaves, number, number * as_argument(work.own.length)),
                     amp::select(interleaves, teams, 1)};

      // A team past the last sequence repeats that one, to keep pace, and stores nothing.
      const device_pass<T> on_device(work);
      const val<int> wanted = split.first(item.tile[0]) + number;
      const val<int> end = split.end(item.tile[0]);
      const sequence own = on_device.locate(amp::min(wanted, end - 1));
      on_device.fetch(team, own);
      item.barrier.wait();
      on_device.stages.run(team);
      if (wanted < end) on_device.store(team, own);
    };
    parallel_for_each(device_view, split.tiles<width>(), kernel);
  }
};

}  // namespace amp::detail::fourier
