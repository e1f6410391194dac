// Times steps of the heat equation on all the ranks of a job, and on its first rank alone. They take turns, so that
// both meet the same noise. Bind each rank to one core.
#include <amp/mpi.hpp>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

namespace {

class plate {
 public:
  plate(const amp::mpi::communicator& group, const amp::extent<2>& shape, const amp::accelerator_view& core)
      : now_(group, shape, {.halo = 1}, core), next_(group, shape, {.halo = 1}, core) {
    amp::mpi::for_each_owned(now_, [&](amp::index<2> idx) { now_[idx] = 1 + ((idx[0] ^ idx[1]) & 63); });
  }

  // The seconds for a step. With `radiates`, each point also loses heat by a power of its temperature.
  double time(int steps, bool radiates) {
    const int last = now_.extent[1] - 1;
    const double start = MPI_Wtime();
    for (int step = 0; step < steps; ++step) {
      amp::mpi::stencil(now_, [&](amp::index<2> idx) {
        const amp::val<int> row = idx[0], column = idx[1];
        const amp::val<float> here = now_[idx];
        const amp::val<float> around = now_(row - 1, column) + now_(row + 1, column) +
                                       now_(row, amp::max(column - 1, 0)) + now_(row, amp::min(column + 1, last));
        const amp::val<float> warmed = here + 0.2F * (around - 4.0F * here);
        next_[idx] = radiates ? warmed - 1e-6F * exp(1.5F * log(here)) : warmed;
      });
      std::swap(now_, next_);
    }
    now_.owned().source_accelerator_view.wait();
    return (MPI_Wtime() - start) / steps;
  }

  [[nodiscard]] std::vector<float> result() const { return now_.gather(); }

 private:
  amp::mpi::distributed_array<float, 2> now_, next_;
};

void race(const amp::mpi::communicator& world, int size, int steps, bool radiates) {
  const bool leads = world.rank() == 0;
  const amp::accelerator device;
  const amp::accelerator_view core = (device.is_cpu ? device.sub_devices(1, 1)[0] : device).default_view;
  const amp::mpi::communicator self(MPI_COMM_SELF);
  plate shared(world, {size, size}, core), alone(self, {leads ? size : 0, size}, core);
  plate unconnected(self, {size / world.size(), size}, core);  // The most that the machine's cores and memory allow.
  double best_shared = std::numeric_limits<double>::infinity(), best_alone = best_shared,
         best_unconnected = best_shared;
  const auto time = [&](plate& timed, double& best) {
    world.barrier();
    const double own = timed.time(steps, radiates);
    best = std::min(best, world.all_reduce(own, [](double a, double b) { return std::max(a, b); }));
  };
  for (int round = 0; round < 12; ++round) {
    time(shared, best_shared);
    time(alone, best_alone);
    time(unconnected, best_unconnected);
  }
  if (shared.result() != alone.result()) throw std::runtime_error("the ranks' result differs from that of one alone");
  if (!leads) return;
  std::printf("ranks/%-9s %4d x %-4d %7.3f ms a step on %d ranks   %.2fx one rank (%.3f ms)   %.2fx with no messages\n",
              radiates ? "radiating" : "heat", size, size, best_shared * 1e3, world.size(), best_alone / best_shared,
              best_alone * 1e3, best_alone / best_unconnected);
}

}  // namespace

int main() {
  amp::mpi::run([](const amp::mpi::communicator& world) {
    race(world, 2048, 5, true);
    race(world, 4096, 10, false);
    race(world, 2048, 20, false);
    race(world, 1024, 50, false);
  });
}
