// Data that stays on the device for many launches: stars in `array`s of short vectors, moving under gravity.
#include <amp/geometry.hpp>

#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "support/example.hpp"

namespace {

using amp::val;
using amp::graphics::float_3;
using vectors = amp::array<float_3>;

constexpr float time_step = 0.005F;
constexpr float softening = 0.01F;  // Added to the square of a distance, so that a near miss gives a finite force.

// The stars have equal masses, which add up to one. Kernels capture an array by reference.
void accelerate(const vectors& positions, vectors& velocities) {
  const int count = positions.extent[0];
  amp::parallel_for_each(positions.extent, [&](amp::index<1> idx) {
    val<float_3> pull;
    for (val<int> other = 0; other < count; ++other) {
      const val<float_3> offset = positions[other] - positions[idx];
      const val<float> nearness = rsqrt(dot(offset, offset) + softening);
      pull += offset * (nearness * nearness * nearness);
    }
    velocities[idx] += pull * (time_step / static_cast<float>(count));
  });
}

void drift_half_a_step(vectors& positions, const vectors& velocities) {
  amp::parallel_for_each(positions.extent,
                         [&](amp::index<1> idx) { positions[idx] += velocities[idx] * (time_step / 2); });
}

// On the host. An array converts to a vector, which waits for the kernels and fetches the data.
double energy_of(const std::vector<float_3>& positions, const std::vector<float_3>& velocities) {
  const auto count = static_cast<double>(positions.size());
  double twice = 0;
  for (const float_3& v : velocities) twice += dot(v, v) / count;
  for (const float_3& a : positions)
    for (const float_3& b : positions)
      if (&a != &b) twice -= 1 / std::sqrt(dot(a - b, a - b) + softening) / (count * count);
  return twice / 2;
}

}  // namespace

int main(int argc, char** argv) try {
  int stars = 4096, steps = 300;
  example::parse(argc, argv, "Lets a cloud of stars collapse from rest.",
                 {example::option("stars", stars, 2, 1 << 16, "How many stars"),
                  example::option("steps", steps, 1, 1'000'000, "How many steps of time")});

  std::mt19937 engine;
  std::normal_distribution<float> scatter(0, 0.5F);
  std::vector<float_3> start(stars);
  for (float_3& position : start) position = {scatter(engine), scatter(engine), scatter(engine)};

  vectors positions(stars, start.begin()), velocities(stars);  // A new array holds zeros.
  const double energy_before = energy_of(positions, velocities);

  for (int step = 1; step <= steps; ++step) {
    drift_half_a_step(positions, velocities);
    accelerate(positions, velocities);
    drift_half_a_step(positions, velocities);
    positions.accelerator_view.wait();  // Only to show true progress: launches on arrays are merely queued.
    example::show_progress(step, steps);
  }

  const double energy_after = energy_of(positions, velocities);
  std::printf("Energy %.6f at the start, %.6f at the end\n", energy_before, energy_after);
  example::check(std::vector<float_3>(positions) != start, "the stars have moved");
  example::check(std::abs(energy_after / energy_before - 1) < 0.005, "energy is conserved to within 0.5%");
} catch (const std::exception& error) {
  return example::fail(error);
}
