// Heat spreads through an insulated plate whose rows are shared among the ranks of an MPI job: mpirun -n 2 heat
#include <amp/mpi.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "support/example.hpp"
#include "support/picture.hpp"

namespace {

using plate = amp::mpi::distributed_array<float, 2>;

// One explicit step of the heat equation at a point. No heat crosses the plate's edges.
template <class Temperatures, class Int>
auto warmed(const Temperatures& at, const Int& row, const Int& column, int last) {
  const auto around = at(amp::max(row - 1, 0), column) + at(amp::min(row + 1, last), column) +
                      at(row, amp::max(column - 1, 0)) + at(row, amp::min(column + 1, last));
  return at(row, column) + 0.2f * (around - 4.0f * at(row, column));
}

void step(plate& now, plate& next) {
  const int last = now.extent[0] - 1;
  amp::mpi::stencil(now, [&](amp::index<2> idx) { next[idx] = warmed(now, idx[0], idx[1], last); });
  std::swap(now, next);
}

// A hot ring, and a warm bar across it.
std::vector<float> first_temperatures(int size) {
  std::vector<float> all;
  all.reserve(static_cast<std::size_t>(size) * static_cast<std::size_t>(size));
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      const double y = (row + 0.5) / size - 0.5, x = (column + 0.5) / size - 0.5;
      all.push_back(std::abs(std::hypot(x, y) - 0.3) < 0.06 ? 1.0f : std::abs(x + y / 2) < 0.04 ? 0.6f : 0.0f);
    }
  }
  return all;
}

bool follows_on_host(const std::vector<float>& before, const std::vector<float>& after, int size) {
  const auto at = [&](int row, int column) { return before[static_cast<std::size_t>(row * size + column)]; };
  for (int each = 0; const float found : after) {
    if (found != warmed(at, each / size, each % size, size - 1)) return false;
    ++each;
  }
  return true;
}

// From black through red and yellow to white. Also prints a digest, by which runs can be compared.
void save(const std::vector<float>& temperatures, int size, const std::string& path) {
  const float hottest = std::max(*std::max_element(temperatures.begin(), temperatures.end()), 1e-9f);
  std::vector<std::uint32_t> pixels;
  pixels.reserve(temperatures.size());
  std::uint64_t digest = 0;
  for (const float each : temperatures) {
    const auto glow = [&](float from) {
      return static_cast<std::uint32_t>(255 * std::clamp(3 * each / hottest - from, 0.0f, 1.0f));
    };
    pixels.push_back(glow(0) | glow(1) << 8 | glow(2) << 16);
    digest = std::rotl(digest ^ std::bit_cast<std::uint32_t>(each), 23) * 0x9E3779B97F4A7C15U;
  }
  std::cout << "Digest of the temperatures' bits: " << std::hex << digest << std::dec << '\n';
  example::write_png(path, size, size, pixels);
}

void simulate(const amp::mpi::communicator& world, int size, int steps, const std::string& path) {
  const bool reports = world.rank() == 0;
  if (reports) example::require_writable(path);
  plate now(world, {size, size}, {.halo = 1}), next(world, {size, size}, {.halo = 1});
  now.scatter(reports ? first_temperatures(size) : std::vector<float>());
  const auto total_heat = [&] {  // In fixed point, whose sum is exact in any order.
    return amp::mpi::transform_reduce(now, std::int64_t{0}, std::plus<>(),
                                      [](const auto& each) { return amp::val<std::int64_t>(each * 0x1p30f); });
  };
  const std::int64_t heat_at_first = total_heat();

  for (int done = 1; done <= steps; ++done) {
    step(now, next);
    if (done % 16 == 0) now.owned().source_accelerator_view.wait();  // One rank alone would queue every step at once.
    if (reports) example::show_progress(done, steps);
  }

  const std::int64_t lost = std::abs(total_heat() - heat_at_first);
  const std::vector<float> before = next.gather(), after = now.gather();
  if (!reports) return;
  example::check(lost <= heat_at_first / 10000000 * (steps + 100), "the plate has kept its heat");
  example::check(follows_on_host(before, after, size), "the last step has the host's bits at every point");
  save(after, size, path);
}

}  // namespace

int main(int argc, char** argv) try {
  int size = 768, steps = 3000;
  std::string path = "heat.png";
  example::parse(argc, argv, "Solves the heat equation on a square plate. Start it with mpirun to share the work.",
                 {example::option("size", size, 1, 16384, "Points along each side"),
                  example::option("steps", steps, 1, 100000000, "Steps of time"),
                  example::file("OUTPUT", path, "The PNG file to write")});
  amp::mpi::run([&](const amp::mpi::communicator& world) { simulate(world, size, steps, path); });
} catch (const std::exception& error) {
  return example::fail(error);
}
