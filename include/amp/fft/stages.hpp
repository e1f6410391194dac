// Runs the stages of a short transform, on points that are in fast memory already.
//
// A Team is the work-items that share those points: `get` and `set` reach them, this is work-item `team.member` of
// `team.size`, and `team.wait()` waits for the others. Radices come from a table, so one build serves every length.
#pragma once

#include <complex>
#include <span>

#include "amp/amp.hpp"
#include "amp/fft/butterflies.hpp"
#include "amp/fft/plan.hpp"
#include "amp/support/process/process.hpp"

namespace amp::detail::fourier {

// Running a kernel's lambda at each launch would take as long as a thousand transforms of a thousand points.
template <class Kernel>
const compiled_kernel<Kernel>& learned_once() {
  struct shared {
    const compiled_kernel<Kernel> kernel{Kernel()};
  };
  return immortal<shared>().kernel;
}

// A `short_plan` as a kernel sees it.
template <class T>
class device_stages {
 public:
  const val<int> length;

  device_stages(const val<int>& points, const val<int>& stage_count, const array_view<const stage>& stages,
                const array_view<const int>& places, const array_view<const std::complex<T>>& roots)
      : length(points),
        stage_count_(stage_count),
        stages_(&stages[val(0)]),
        places_(&places[val(0)]),
        roots_(&roots[val(0)]) {}

  // Where a point must be before `run`. Afterwards the results are in order.
  [[nodiscard]] val<int> place_of(const val<int>& point) const { return places_[point]; }

  // Leaving out the odd radices halves the time that the kernel takes to build.
  template <class Team>
  void run(Team& team, bool has_odd_radices = true) const {
    for (val<int> number = 0; number < stage_count_; ++number) {
      const val<stage> next = stages_[number];
      if (next.radix == 8) {
        run_stage<8>(team, next);
      } else if (next.radix == 4) {
        run_stage<4>(team, next);
      } else if (!has_odd_radices || next.radix == 2) {
        run_stage<2>(team, next);
      } else if (next.radix == 3) {
        run_stage<3>(team, next);
      } else if (next.radix == 5) {
        run_stage<5>(team, next);
      } else {
        run_stage<7>(team, next);
      }
      team.wait();
    }
  }

 private:
  template <int Radix, class Team>
  void run_stage(Team& team, const val<stage>& own) const {
    const val<int> span = own.span;
    const val<int> blocks = length / (Radix * span);
    const val<int> phase_step = team.size % span;
    val<int> phase = team.member % span;
    for (val<int> each = own.first + team.member; each < own.end; each += team.size) {
      const val<int> first = (each - phase) * Radix + phase;
      points<T, Radix> in;
      for (int r = 0; complex_val<T> & point : in) point = team.get(first + r++ * span);
      if (Radix < 8 || span > 1) {
        for (int r = 1; complex_val<T> & point : std::span(in).subspan(1))
          point = fused_product<T>(point, roots_[phase * blocks * r++]);
      }
      for (int r = 0; const complex_val<T>& point : butterfly(in)) team.set(first + r++ * span, point);
      phase += amp::select(phase + phase_step < span, phase_step, phase_step - span);
    }
  }

  val<int> stage_count_;
  val<const stage*> stages_;
  val<const int*> places_;
  val<const std::complex<T>*> roots_;
};

}  // namespace amp::detail::fourier
