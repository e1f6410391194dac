// Times the host's work in learning kernels, and in checking them when they are launched again. It uses only what
// release 0.1.0 has, so that against_release.sh can build it with both.
#include <amp/amp.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>

#include "examples/support/path_tracing.hpp"
#include "harness/meters.hpp"

namespace {

using amp::val;
using view = amp::array_view<float, 2>;

// A time for a kernel that is refused is printed as a negative number.
template <class Kernel>
double milliseconds_to_bind(const view& out, const Kernel& kernel) {
  bool is_refused = false;
  const double seconds = bench::seconds_for([&] {
    try {
      static_cast<void>(amp::is_proved(out.extent, kernel));
    } catch (const amp::kernel_error&) {
      is_refused = true;
    }
  });
  return (is_refused ? -1e3 : 1e3) * seconds;
}

template <class Kernel>
void time_relaunch(const char* name, const view& out, const Kernel& kernel) {
  double best = milliseconds_to_bind(out, kernel);
  for (int turn = 0; turn < 20; ++turn) best = std::min(best, milliseconds_to_bind(out, kernel));
  std::printf("%s\t%g\n", name, best);
}

// Each copy is a kernel that has not been seen before.
template <int Copy>
double learn_julia(const view& out) {
  return milliseconds_to_bind(out, [=](amp::index<2> idx) {
    val<float> x = idx[1] * 0.01F - 1.5F, y = idx[0] * 0.01F - 1.5F;
    val<int> steps = 0;
    for (; steps < 256 && x * x + y * y < 4.0F; ++steps) y = 2 * std::exchange(x, x * x - y * y - 0.8F) * y + 0.156F;
    out[idx] = steps + Copy;
  });
}

double learn_guards(const view& out) {
  return milliseconds_to_bind(out, [=](amp::index<2> idx) {
    val<int> x = idx[0];
    for (val<int> round = 0; round < 9; ++round)
      for (int k = 0; k < 300; ++k)
        if (x != k) x = (x * 5 + k) % 251;
    out[idx] = x;
  });
}

// A plain loop over 27 neighbours, in which device tests choose plain numbers.
double learn_neighbours(const view& out) {
  return milliseconds_to_bind(out, [=](amp::index<2> idx) {
    const auto wrap = [](const val<int>& cell) { return cell < 1 ? -10.0F : cell > 8 ? 10.0F : 0.0F; };
    val<float> sum = 0;
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const val<int> cell = idx[0] + neighbour;
      const float across = wrap(cell % 10), down = wrap(cell / 10 % 10), deep = wrap(cell / 100);
      sum = (sum + across) * down + deep;
      for (val<int> other = 0; other < cell; ++other)
        if (out(other, 0) < sum) sum += 1.0F;
    }
    out[idx] = sum;
  });
}

// A loop that chooses among many materials, each with tests of its own, as a large shader does.
template <int... Kinds>
void shade(const view& in, val<float>& light, std::integer_sequence<int, Kinds...> /*kinds*/) {
  const auto material = [&]<int Kind>(const val<int>& bounce) {
    if (in(bounce, Kind) < 0.5F) return;
    for (int term = 0; term < 8; ++term) light = light * in(bounce, term) + static_cast<float>(Kind);
    if (light > 9.0F) light = sqrt(light);
    if (light < 0.1F) light = exp(light);
  };
  for (val<int> bounce = 0; bounce < 8; ++bounce) (material.template operator()<Kinds>(bounce), ...);
}

}  // namespace

int main() {
  const view out(16, 64);
  static_cast<void>(milliseconds_to_bind(out, [=](amp::index<2> idx) { out[idx] = 0; }));
  std::printf("Learning the Julia set\t%g\n",
              std::min({learn_julia<0>(out), learn_julia<1>(out), learn_julia<2>(out)}));
  std::printf("Learning 300 guards in a loop\t%g\n", learn_guards(out));
  std::printf("Learning 27 neighbouring cells\t%g\n", learn_neighbours(out));

  const std::vector<tracing::sphere> spheres = tracing::sample_scene();
  const tracing::scene scene(spheres);
  const amp::array_view<std::uint32_t, 2> pixels(out.extent);
  time_relaunch("Relaunching the path tracer", out,
                [=](amp::index<2> idx) { pixels[idx] = tracing::shade(scene, pixels.extent, 4, idx); });
  time_relaunch("Relaunching a shader of 40 materials", out, [=](amp::index<2> idx) {
    val<float> light = 1;
    shade(out, light, std::make_integer_sequence<int, 40>());
    out[idx] = light;
  });
}
