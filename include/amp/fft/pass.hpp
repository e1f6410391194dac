// The kernel of the transform: one pass of Stockham's method, with a radix of up to a few thousand.
//
// A pass divides each signal into interleaved sequences. A team of work-items fetches one into fast memory, runs the
// stages of butterflies there, and writes it out. Lengths and radices are arguments, so one build serves them all.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>

#include "amp/amp.hpp"
#include "amp/fft/batch.hpp"
#include "amp/fft/butterflies.hpp"
#include "amp/fft/plan.hpp"

namespace amp::detail::fourier {

template <class T>
struct pass {
  const plan<T>& whole;
  const pass_plan<T>& own;
  batch<T> from;
  batch<T> to;
  direction way;

  [[nodiscard]] int sequences_in_signal() const { return whole.length / own.length; }
  [[nodiscard]] int sequences() const { return from.count() * sequences_in_signal(); }

  // Transforms one sequence. A team that is past the last keeps pace with the others, and stores nothing.
  template <class Team>
  void run(Team& team, const val<int>& sequence) const {
    const val<int> length = as_argument(own.length);
    const val<int> done = as_argument(own.done);
    const val<int> apart = as_argument(sequences_in_signal());
    const val<int> last = as_argument(sequences() - 1);

    // Neighbouring sequences start side by side in memory, where they can.
    const val<bool> in_columns = as_argument(from.in_columns);
    const val<int> across = as_argument(from.in_columns ? from.count() : sequences_in_signal());
    const val<int> major = amp::min(sequence, last) / across;
    const val<int> minor = amp::min(sequence, last) - major * across;
    const val<int> signal = amp::select(in_columns, minor, major);
    const val<int> start = amp::select(in_columns, major, minor);
    const val<int> phase = start % done;

    // The inverse is the conjugate of the transform of the conjugate.
    const val<T> sign = as_argument<T>(way == direction::forward ? 1 : -1);
    const val<T> scale = as_argument(final_scale());

    const auto source = from.address(signal, start);
    const auto source_step = from.step() * apart;
    const val<int> turn = phase * (apart / done);
    for (val<int> at = team.member; at < length; at += team.size) {
      const complex_val<T> fetched = source[at * source_step];
      complex_val<T> point(fetched.real(), fetched.imag() * sign);
      if (done > 1) point = fused_product(point, root(turn * at));
      team[own.schedule[at]] = point;
    }
    run_stages(team, length);

    const auto target = to.address(signal, (start - phase) * length + phase);
    const auto target_step = to.step() * done;
    const auto store = [&] {
      for (val<int> at = team.member; at < length; at += team.size) {
        const complex_val<T> point = team[at];
        target[at * target_step] = complex_val<T>(point.real() * scale, point.imag() * (scale * sign));
      }
    };
    if (team.last_sequence(sequence) <= last) {
      store();
    } else if (sequence <= last) {
      store();
    }
  }

 private:
  [[nodiscard]] T final_scale() const {
    const bool is_scaled = way == direction::inverse && own.done * own.length == whole.length;
    return is_scaled ? static_cast<T>(1.0 / whole.length) : 1;
  }

  [[nodiscard]] complex_val<T> root(const val<int>& power) const {
    const val<int> bits = as_argument(whole.fine_bits);
    const complex_val<T> coarse = whole.coarse[power >> bits];
    return coarse + fused_product<T>(coarse, whole.fine[power & ((1 << bits) - 1)]);
  }

  template <class Team>
  void run_stages(Team& team, const val<int>& length) const {
    team.wait();
    for (val<int> span = 1, stage = length; span < length; ++stage) {
      const val<int> radix = own.schedule[stage];
      if (radix == 8) {
        run_stage<8>(team, length, span);
      } else if (radix == 4) {
        run_stage<4>(team, length, span);
      } else if (radix == 2) {
        run_stage<2>(team, length, span);
      } else if (radix == 3) {
        run_stage<3>(team, length, span);
      } else if (radix == 5) {
        run_stage<5>(team, length, span);
      } else {
        run_stage<7>(team, length, span);
      }
      span *= radix;
      team.wait();
    }
  }

  // Joins each Radix transforms of `span` points into one.
  template <int Radix, class Team>
  void run_stage(Team& team, const val<int>& length, const val<int>& span) const {
    const val<int> butterflies = length / Radix;
    const val<int> blocks = butterflies / span;
    for (val<int> each = team.member; each < butterflies; each += team.size) {
      const val<int> phase = each % span;
      const val<int> first = (each - phase) * Radix + phase;
      points<T, Radix> in{team[first]};
      for (int r = 1; r < Radix; ++r)
        in[static_cast<std::size_t>(r)] = fused_product<T>(team[first + r * span], own.roots[phase * blocks * r]);
      const points<T, Radix> out = butterfly(in);
      for (int r = 0; r < Radix; ++r) team[first + r * span] = out[static_cast<std::size_t>(r)];
    }
  }
};

}  // namespace amp::detail::fourier
