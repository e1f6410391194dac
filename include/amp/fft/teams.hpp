// The two forms of a pass, which differ in how many work-items share a sequence, and where they keep it.
#pragma once

#include <algorithm>
#include <bit>
#include <complex>
#include <cstdint>

#include "amp/algorithm/blocks.hpp"
#include "amp/fft/pass.hpp"

namespace amp::detail::fourier {

// The roots that turn the points of a sequence, for points 0, 1, 2 and so on in that order. Each lane needs other
// roots, and a CPU is slow to gather them. So most are the product of an earlier one and one of the first few.
template <class T, int Lanes>
class stepped_turns {
 public:
  stepped_turns(const device_pass<T>& work, const val<int>& turn, const val<int>& lane)
      : work_(work), turn_(turn), lane_(lane) {
    const val<int> count = amp::select(work.numbers.done > 1, amp::min(stretch, work.stages.length), 0);
    for (val<int> at = 0; at < count; ++at) {
      const complex_val<T> root = work.root(turn * at);
      first_[at][0][lane] = root.real();
      first_[at][1][lane] = root.imag();
    }
  }

  complex_val<T> operator()(const val<int>& at) {
    const val<int> within = at & (stretch - 1);
    if (within == 0) earlier_ = work_.root(turn_ * at);
    return fused_product<T>(earlier_, {first_[within][0][lane_], first_[within][1][lane_]});
  }

 private:
  static constexpr int stretch = 32;

  const device_pass<T>& work_;
  val<int> turn_;
  val<int> lane_;
  tile_static<T[stretch][2][Lanes]> first_;  // The points take all the private memory that a lane may have.
  complex_val<T> earlier_;
};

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
    pass_kernel<T, lane_team, lanes>::launch(device_view, work,
                                             {groups, std::max(2 * capacity / work.own.length, groups / 256)});
  }

  static void run(const tiled_index<lanes>& item, const device_pass<T>& work) {
    const val<int> run_length = work.numbers.run_length;
    const val<int> groups_in_run = (run_length - 1) / lanes + 1;
    const val<int> lane = item.local[0];
    const val<int> end = work.end_job(item.tile[0]);
    lane_team team;
    for (val<int> group = work.first_job(item.tile[0]); group < end; ++group) {
      const val<int> skipped = group % groups_in_run * lanes;
      const sequence first = work.locate(group / groups_in_run * run_length + skipped);
      const sequence second = work.locate(group / groups_in_run * run_length + skipped + 1);
      const val<bool> is_busy = lane < run_length - skipped;
      // Where the lanes' points lie side by side, they move as one vector. A place is given as a function, to be
      // computed within the loop: two loops that did the same steps would be learned as one.
      const auto at_own_place = [&](const auto& of_first, const auto& of_second, const auto& move) {
        if ((run_length - skipped >= lanes) & (of_second - of_first == 1)) {
          move([&] { return of_first + lane; });
        } else if (is_busy) {
          move([&] { return of_first + lane * (of_second - of_first); });
        }
      };
      const val<int> turn = first.turn + amp::select(is_busy, lane, 0) * (second.turn - first.turn);
      stepped_turns<T, lanes> turns(work, turn, lane);
      at_own_place(first.source, second.source, [&](const auto& source) { work.fetch(team, source, turns); });
      work.stages.run(team);
      at_own_place(first.target, second.target, [&](const auto& target) { work.store(team, target); });
    }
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
    pass_kernel<T, tile_team, width>::launch(device_view, work,
                                             {work.sequences(), static_cast<int>(std::bit_floor(fitting))});
  }

  static void run(const tiled_index<width>& item, const device_pass<T>& work) {
    // Adjacent work-items take adjacent elements, which are either of one sequence or of neighbouring ones.
    const val<bool> interleaves = (work.numbers.in_columns != 0) | (work.numbers.apart > 1);
    const val<int> teams = work.numbers.jobs_in_tile;
    const val<int> size = width / teams;
    const val<int> local = item.local[0];
    const val<int> number = amp::select(interleaves, local % teams, local / size);
    tile_static<std::complex<T>[capacity]> points;
    tile_team team{item,
                   points,
                   amp::select(interleaves, local / teams, local % size),
                   size,
                   amp::select(interleaves, number, number * work.stages.length),
                   amp::select(interleaves, teams, 1)};

    // A team past the last sequence repeats that one, to keep pace, and stores nothing.
    const val<int> wanted = work.first_job(item.tile[0]) + number;
    const val<int> end = work.end_job(item.tile[0]);
    const sequence own = work.locate(amp::min(wanted, end - 1));
    work.fetch(
        team, [&] { return own.source; }, [&](const val<int>& at) { return work.root(own.turn * at); });
    item.barrier.wait();
    work.stages.run(team);
    if (wanted < end) work.store(team, [&] { return own.target; });
  }
};

}  // namespace amp::detail::fourier
