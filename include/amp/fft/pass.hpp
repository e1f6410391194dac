// The kernel of the transform: one pass of Stockham's method, with a radix of up to a few thousand.
//
// A pass divides each signal into interleaved sequences. A team of work-items fetches one into fast memory, runs the
// stages of butterflies there, and writes it out. Lengths and radices are arguments, so one build serves them all.
#pragma once

#include <complex>
#include <cstddef>

#include "amp/amp.hpp"
#include "amp/fft/batch.hpp"
#include "amp/fft/plan.hpp"
#include "amp/fft/stages.hpp"

namespace amp::detail::fourier {

template <class T>
struct pass {
  const plan<T>& whole;
  const short_plan<T>& own;
  int done;  // The product of the lengths of the passes before this.
  batch<T> from;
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
};

// Where the first point of a sequence comes from and goes to, and the power of the root that turns its second.
struct sequence {
  val<std::ptrdiff_t> source;
  val<std::ptrdiff_t> target;
  val<int> turn;
};

// A pass as its kernel sees it.
template <class T>
class device_pass {
 public:
  const device_stages<T> stages;

  explicit device_pass(const pass<T>& work)
      : stages(work.own),
        done_(as_argument(work.done)),
        apart_(as_argument(work.sequences_in_signal())),
        across_(as_argument(work.from.in_columns ? work.from.count() : work.sequences_in_signal())),
        fine_bits_(as_argument(work.whole.fine_bits)),
        in_columns_(as_argument(work.from.in_columns)),
        sign_(sign_of<T>(work.way)),
        scale_(as_argument(work.scale())),
        from_(work.from),
        to_(work.to),
        coarse_(&work.whole.coarse[val(0)]),
        fine_(&work.whole.fine[val(0)]) {}

  [[nodiscard]] sequence locate(const val<int>& number) const {
    const val<int> signal = amp::select(in_columns_, number % across_, number / across_);
    const val<int> start = amp::select(in_columns_, number / across_, number % across_);
    const val<int> phase = start % done_;
    return {from_.offset(signal, start), to_.offset(signal, (start - phase) * stages.length + phase),
            phase * (apart_ / done_)};
  }

  // The inverse is the conjugate of the transform of the conjugate.
  template <class Team>
  void fetch(Team& team, const sequence& own) const {
    const auto step = from_.point_step * apart_;
    for (val<int> at = team.member; at < stages.length; at += team.size) {
      const complex_val<T> fetched = from_.origin[own.source + at * step];
      complex_val<T> point(fetched.real(), fetched.imag() * sign_);
      if (done_ > 1) point = fused_product(point, root(own.turn * at));
      team.set(stages.place_of(at), point);
    }
  }

  template <class Team>
  void store(Team& team, const sequence& own) const {
    const auto step = to_.point_step * done_;
    for (val<int> at = team.member; at < stages.length; at += team.size) {
      const complex_val<T> point = team.get(at);
      to_.origin[own.target + at * step] = complex_val<T>(point.real() * scale_, point.imag() * (scale_ * sign_));
    }
  }

 private:
  using table = val<const std::complex<T>*>;

  [[nodiscard]] complex_val<T> root(const val<int>& power) const {
    const complex_val<T> coarse = coarse_[power >> fine_bits_];
    return coarse + fused_product<T>(coarse, fine_[power & ((1 << fine_bits_) - 1)]);
  }

  val<int> done_;
  val<int> apart_;  // How many sequences a signal has, and so how far apart the points of each lie.
  val<int> across_;
  val<int> fine_bits_;
  val<bool> in_columns_;
  val<T> sign_;
  val<T> scale_;
  device_batch<T> from_;
  device_batch<T> to_;
  table coarse_;
  table fine_;
};

}  // namespace amp::detail::fourier
