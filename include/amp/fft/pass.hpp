// The kernel of the transform: one pass of Stockham's method, with a radix of up to a few thousand.
//
// A pass divides each signal into interleaved sequences. A team of work-items fetches one into fast memory, runs the
// stages of butterflies there, and writes it out. Lengths and radices are arguments, so one build serves them all.
#pragma once

#include <complex>
#include <cstddef>

#include "amp/algorithm/blocks.hpp"
#include "amp/amp.hpp"
#include "amp/fft/batch.hpp"
#include "amp/fft/plan.hpp"
#include "amp/fft/stages.hpp"

namespace amp::detail::fourier {

// What the kernel knows of a pass, apart from its views.
struct pass_numbers {
  int length;  // Of a sequence.
  int stage_count;
  int done;
  int apart;   // How many sequences a signal has, and so how far apart the points of each lie.
  int across;  // How many sequences lie side by side.
  int run_length;
  int fine_bits;
  int in_columns;
  int second_row;
  int jobs;  // Sequences, or groups of them: whichever the form divides among its tiles.
  int jobs_in_tile;
};

}  // namespace amp::detail::fourier

AMP_STRUCT(amp::detail::fourier::pass_numbers, length, stage_count, done, apart, across, run_length, fine_bits,
           in_columns, second_row, jobs, jobs_in_tile)

namespace amp::detail::fourier {

template <class T>
struct pass {
  const plan<T>& whole;
  const short_plan<T>& own;
  int done;  // The product of the lengths of the passes before this.
  source_batch<T> from;
  batch<T> to;
  direction way;

  [[nodiscard]] int sequences_in_signal() const { return whole.length / own.length; }
  [[nodiscard]] int sequences() const { return from.count() * sequences_in_signal(); }

  // Sequences are numbered so that neighbours lie side by side where they can. Each run of this many is evenly spaced.
  [[nodiscard]] int run_length() const {
    if (from.in_columns || sequences_in_signal() == 1) return from.count();
    return done == 1 ? sequences_in_signal() : done;
  }

  [[nodiscard]] T scale() const { return done * own.length == whole.length ? scale_of<T>(way, whole.length) : 1; }

  [[nodiscard]] pass_numbers numbers(const algorithms::blocks& jobs) const {
    return {.length = own.length,
            .stage_count = own.stages.extent[0],
            .done = done,
            .apart = sequences_in_signal(),
            .across = from.in_columns ? from.count() : sequences_in_signal(),
            .run_length = run_length(),
            .fine_bits = whole.fine_bits,
            .in_columns = from.in_columns,
            .second_row = from.matrix.extent[0] > 1,
            .jobs = jobs.size,
            .jobs_in_tile = jobs.length};
  }
};

// Where the first point of a sequence comes from and goes to, and the power of the root that turns its second.
struct sequence {
  val<std::ptrdiff_t> source;
  val<std::ptrdiff_t> target;
  val<int> turn;
};

// A pass as its kernel sees it.
template <class T>
struct device_pass {
  using table = val<const std::complex<T>*>;

  const val<pass_numbers>& numbers;
  device_stages<T> stages;
  device_batch<const std::complex<T>> from;
  device_batch<std::complex<T>> to;
  table coarse;
  table fine;
  val<T> sign;
  val<T> scale;

  [[nodiscard]] val<int> first_job(const val<int>& tile) const { return tile * numbers.jobs_in_tile; }

  [[nodiscard]] val<int> end_job(const val<int>& tile) const {
    return first_job(tile) + amp::min(numbers.jobs_in_tile, numbers.jobs - first_job(tile));
  }

  [[nodiscard]] sequence locate(const val<int>& number) const {
    const val<int> signal = amp::select(numbers.in_columns, number % numbers.across, number / numbers.across);
    const val<int> start = amp::select(numbers.in_columns, number / numbers.across, number % numbers.across);
    const val<int> phase = start % numbers.done;
    return {from.offset(signal, start), to.offset(signal, (start - phase) * stages.length + phase),
            phase * (numbers.apart / numbers.done)};
  }

  // `source()` gives the place of the first point, and `turn_at(at)` the root that turns each. The inverse is the
  // conjugate of the transform of the conjugate.
  template <class Team, class Place, class Turns>
  void fetch(Team& team, const Place& source, Turns&& turn_at) const {
    const auto step = from.point_step * numbers.apart;
    for (val<int> at = team.member; at < stages.length; at += team.size) {
      complex_val<T> point = with_sign<T>(from.origin[source() + at * step], sign);
      if (numbers.done > 1) point = fused_product(point, turn_at(at));
      team.set(stages.place_of(at), point);
    }
  }

  template <class Team, class Place>
  void store(Team& team, const Place& target) const {
    const auto step = to.point_step * numbers.done;
    for (val<int> at = team.member; at < stages.length; at += team.size)
      to.origin[target() + at * step] = with_sign(team.get(at), sign, scale);
  }

  [[nodiscard]] complex_val<T> root(const val<int>& power) const {
    const complex_val<T> nearby = coarse[power >> numbers.fine_bits];
    return nearby + fused_product<T>(nearby, fine[power & ((1 << numbers.fine_bits) - 1)]);
  }
};

// Gives each tile of Width work-items to `Team::run`.
template <class T, class Team, int Width>
struct pass_kernel {
  using table = array_view<const std::complex<T>>;

  void operator()(const tiled_index<Width>& item, const val<pass_numbers>& numbers,
                  const array_view<const std::complex<T>, 2>& from, const array_view<std::complex<T>, 2>& to,
                  const array_view<const stage>& stages, const array_view<const int>& places, const table& roots,
                  const table& coarse, const table& fine, const val<T>& sign, const val<T>& scale) const {
    const val<bool> in_columns = numbers.in_columns != 0;
    Team::run(item, device_pass<T>{numbers,
                                   {numbers.length, numbers.stage_count, stages, places, roots},
                                   {from, numbers.second_row, in_columns},
                                   {to, numbers.second_row, in_columns},
                                   &coarse[val(0)],
                                   &fine[val(0)],
                                   sign,
                                   scale});
  }

  static void launch(const accelerator_view& device_view, const pass<T>& work, const algorithms::blocks& jobs) {
    learned_once<pass_kernel>()(device_view, jobs.tiles<Width>(), work.numbers(jobs), work.from.matrix, work.to.matrix,
                                work.own.stages, work.own.places, work.own.roots, work.whole.coarse, work.whole.fine,
                                sign_of<T>(work.way), work.scale());
  }
};

}  // namespace amp::detail::fourier
