// Shallow water in a periodic basin, by the Lax-Friedrichs scheme. The fastest wave sets the length of every step.
#include <amp/algorithm.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs::water {

using amp::val;
using std::fabs, std::sqrt;

constexpr int side = 384, cells = side * side, steps = 100;
constexpr float gravity = 9.81F, courant = 0.4F;

// Depth, and flow along each axis. F is `float` or `val<float>`.
template <class F>
struct state {
  F h, u, v;
};

template <class F>
[[gnu::always_inline]] inline F speed_of(const state<F>& at) {
  return amp::max(fabs(at.u), fabs(at.v)) / at.h + sqrt(gravity * at.h);
}

template <class F>
[[gnu::always_inline]] inline state<F> advance(const state<F>& w, const state<F>& e, const state<F>& s,
                                               const state<F>& n, float dt) {
  const F west = w.u / w.h, east = e.u / e.h, south = s.v / s.h, north = n.v / n.h;
  const float half = dt / 2, weight = gravity / 2;
  return {(w.h + e.h + s.h + n.h) * 0.25F - half * (e.u - w.u + n.v - s.v),
          (w.u + e.u + s.u + n.u) * 0.25F -
              half * (e.u * east - w.u * west + weight * (e.h * e.h - w.h * w.h) + n.u * north - s.u * south),
          (w.v + e.v + s.v + n.v) * 0.25F -
              half * (n.v * north - s.v * south + weight * (n.h * n.h - s.h * s.h) + e.v * east - w.v * west)};
}

// The three fields, one after another.
std::vector<float> mound() {
  std::vector<float> fields(3 * cells);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      fields[y * side + x] = 1 + std::exp(static_cast<float>((x - 100) * (x - 100) + (y - 200) * (y - 200)) / -900);
  return fields;
}

class basin final : public program {
  void with_ampcl() override {
    amp::array_view<float, 3> now(3, side, side, found_), next(3, side, side, spare_);
    const amp::array_view<float, 2> speed(side, side);
    const auto at = [&](const val<int>& y, const val<int>& x) {
      return state<val<float>>{now(0, y, x), now(1, y, x), now(2, y, x)};
    };
    amp::parallel_for_each(speed.extent, [&](amp::index<2> i) { speed[i] = speed_of(at(i[0], i[1])); });
    for (int step = 0; step < steps; ++step) {
      const float dt = courant / amp::reduce(speed, 0.0F, [](val<float> a, val<float> b) { return amp::max(a, b); });
      amp::parallel_for_each(speed.extent, [&](amp::index<2> i) {
        const val<int> y = i[0], x = i[1];
        const auto made = advance(at(y, (x + side - 1) % side), at(y, (x + 1) % side), at((y + side - 1) % side, x),
                                  at((y + 1) % side, x), dt);
        next(0, y, x) = made.h, next(1, y, x) = made.u, next(2, y, x) = made.v;
        speed[i] = speed_of(made);
      });
      std::swap(now, next);
    }
    now.synchronize();
  }

  // The next step's speed is found in the same loop, and only the ends of a row wrap.
  static float step_with_openmp(const float* now, float* next, float dt) {
    float fastest = 0;
#pragma omp parallel for reduction(max : fastest)
    for (int y = 0; y < side; ++y) {
      const int row = y * side, below = (y + side - 1) % side * side, above = (y + 1) % side * side;
      const auto at = [=](int cell) { return state<float>{now[cell], now[cells + cell], now[2 * cells + cell]}; };
      const auto update = [=](int x, int west, int east) __attribute__((always_inline)) {
        const auto made = advance(at(row + west), at(row + east), at(below + x), at(above + x), dt);
        next[row + x] = made.h, next[cells + row + x] = made.u, next[2 * cells + row + x] = made.v;
        return speed_of(made);
      };
      fastest = std::max({fastest, update(0, side - 1, 1), update(side - 1, side - 2, 0)});
#pragma omp simd reduction(max : fastest)
      for (int x = 1; x < side - 1; ++x) {
        const float speed = update(x, x - 1, x + 1);
        fastest = speed > fastest ? speed : fastest;
      }
    }
    return fastest;
  }

  void with_twin() override {
    float *now = expected_.data(), *next = twin_spare_.data(), fastest = 0;
#pragma omp parallel for simd reduction(max : fastest)
    for (int cell = 0; cell < cells; ++cell)
      fastest = std::max(fastest, speed_of(state<float>{now[cell], now[cells + cell], now[2 * cells + cell]}));
    for (int step = 0; step < steps; ++step, std::swap(now, next))
      fastest = step_with_openmp(now, next, courant / fastest);
  }

  bool results_agree() override {
    const auto is_near = [](float a, float b) { return std::fabs(a - b) < 1e-3F; };
    return found_ != mound() && std::equal(found_.begin(), found_.end(), expected_.begin(), is_near);
  }

  std::vector<float> found_ = mound(), spare_ = found_, expected_ = found_, twin_spare_ = found_;
};

const bool is_added = add<basin>("water");

}  // namespace bench::programs::water
