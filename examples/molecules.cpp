// A simulation from library algorithms and kernels of its own: atoms of a liquid, sorted into cells at every step.
// `parallel_reduce` moves them and totals their energy in one launch.
#include <amp/algorithm.hpp>
#include <amp/geometry.hpp>

#include <cmath>
#include <cstdio>
#include <random>
#include <tuple>
#include <vector>

#include "support/example.hpp"

namespace {

using amp::val;
using amp::graphics::float_3;

constexpr float spacing = 1.1F, reach = 2.5F, time_step = 0.002F;

val<float> square(const val<float_3>& v) { return dot(v, v); }

// A cube whose opposite faces are joined. It is divided into cells no narrower than the reach of the force.
class liquid {
 public:
  liquid(const std::vector<float_3>& positions, float width)
      : width_(width), positions_(positions.size(), positions.begin()) {}

  // Gives the kinetic and the potential energy.
  std::tuple<double, double> step() {
    sort_into_cells();
    return amp::parallel_reduce(positions_.extent, std::tuple(0.0, 0.0), [this](amp::index<1> slot) {
      val<float_3> force;
      val<float> potential = 0;
      for_each_neighbour(slot[0], [&](const val<float_3>& apart) {
        const val<float> inverse = 1 / square(apart), sixth = inverse * inverse * inverse;
        force += apart * (48 * inverse * sixth * (sixth - 0.5F));
        potential += 2 * sixth * (sixth - 1) - potential_at_reach;
      });
      const val<int> atom = atom_in_[slot];
      const val<float> kinetic = square(velocities_[atom] + force * (time_step / 2)) / 2;
      velocities_[atom] += force * time_step;
      positions_[atom] += velocities_[atom] * time_step;
      return std::tuple(kinetic, potential);
    });
  }

 private:
  static constexpr float potential_at_reach = -0.0081584F;  // Half of a pair's, as each atom of it counts one half.

  [[nodiscard]] val<int> cell_at(const val<int>& x, const val<int>& y, const val<int>& z) const {
    const auto wrap = [&](const val<int>& step) { return (step % across_ + across_) % across_; };
    return (wrap(z) * across_ + wrap(y)) * across_ + wrap(x);
  }

  [[nodiscard]] val<int> step_of(const val<float>& coordinate) const {
    return val<int>(floor(coordinate * (static_cast<float>(across_) / width_)));
  }

  void sort_into_cells() {
    amp::parallel_for_each(positions_.extent, [this](amp::index<1> atom) {
      const val<float_3> at = positions_[atom];
      cell_of_[atom] = cell_at(step_of(at.x), step_of(at.y), step_of(at.z));
      atom_in_[atom] = atom[0];
    });
    amp::histogram(cell_of_, first_slot_);
    amp::exclusive_scan(first_slot_, first_slot_, 0);
    amp::sort_by_key(cell_of_, atom_in_);
    amp::gather(atom_in_, positions_, sorted_);
  }

  // Calls `visit` with the offset from each atom within reach.
  template <class Visit>
  void for_each_neighbour(const val<int>& slot, const Visit& visit) const {
    const val<float_3> at = sorted_[slot];
    const auto nearest = [&](const val<float>& apart) { return apart - width_ * floor(apart / width_ + 0.5F); };
    for (val<int> k = 0; k < 27; ++k) {
      const val<int> cell =
          cell_at(step_of(at.x) + k % 3 - 1, step_of(at.y) + k / 3 % 3 - 1, step_of(at.z) + k / 9 - 1);
      for (val<int> other = first_slot_[cell], end = first_slot_[cell + 1]; other < end; ++other) {
        const val<float_3> direct = at - sorted_[other], apart(nearest(direct.x), nearest(direct.y), nearest(direct.z));
        if ((other != slot) & (square(apart) < reach * reach)) visit(apart);
      }
    }
  }

  const float width_;
  const int across_ = static_cast<int>(width_ / reach);
  amp::array<float_3> positions_, velocities_{positions_.extent}, sorted_{positions_.extent};
  amp::array<int> cell_of_{positions_.extent}, atom_in_{positions_.extent},
      first_slot_{across_ * across_ * across_ + 1};
};

}  // namespace

int main(int argc, char** argv) try {
  int side = 20, steps = 200;
  example::parse(argc, argv, "Lets a shaken crystal of Lennard-Jones atoms melt.",
                 {example::option("side", side, 8, 200, "How many atoms along each edge"),
                  example::option("steps", steps, 10, 1'000'000, "How many steps of time")});

  std::mt19937 engine;
  std::uniform_real_distribution<float> shake(-0.05F, 0.05F);
  const auto near = [&](int place) { return spacing * static_cast<float>(place % side) + shake(engine); };
  std::vector<float_3> start(side * side * side);
  for (int atom = 0; float_3 & each : start) each = {near(atom), near(atom / side), near(atom / side / side)}, ++atom;

  liquid atoms(start, spacing * static_cast<float>(side));
  const auto [first_kinetic, first_potential] = atoms.step();
  double kinetic = 0, potential = 0;
  for (int step = 1; step <= steps; ++step) {
    std::tie(kinetic, potential) = atoms.step();
    example::show_progress(step, steps);
  }

  std::printf("Kinetic energy %.1f, then %.1f; potential energy %.1f, then %.1f\n", first_kinetic, kinetic,
              first_potential, potential);
  example::check(kinetic > 10 * first_kinetic, "the atoms have gathered speed");
  example::check(std::abs((kinetic + potential) / (first_kinetic + first_potential) - 1) < 0.001,
                 "energy is conserved to within 0.1%");
} catch (const std::exception& error) {
  return example::fail(error);
}
