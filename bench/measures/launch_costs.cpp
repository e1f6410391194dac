// The cost of launching a small kernel on arrays, beside a bare OpenCL enqueue whose arguments are already set.
#include <benchmark/benchmark.h>

#include <cstdio>

#include "harness/meters.hpp"
#include "harness/opencl.hpp"
#include "measures/measures.hpp"

namespace bench {
namespace {

// Times `batch` launches and then a wait, so the driver's own threads count too.
std::string compare_launches(benchmark::State& state, int batch) {
  constexpr int size = 256;
  const std::vector<float> numbers = random_floats(size, -1, 1, 1);
  workload work(size);
  work.input(amp::extent<1>(size), numbers);
  work.input(amp::extent<1>(size), numbers);
  work.output<float>(amp::extent<1>(size));
  const opencl_kernel triad("triad", work);
  const opencl_kernel::sizes one_group{size};
  const auto bare = [&] {
    for (int turn = 0; turn < batch; ++turn) triad.enqueue(one_group, one_group);
    triad.wait();
  };

  amp::set_vectorize(true);
  const amp::array<float> b(size, numbers.begin()), c(size, numbers.begin());
  amp::array<float> a(size);
  const auto ours = [&] {
    for (int turn = 0; turn < batch; ++turn)
      amp::parallel_for_each(a.extent, [&](amp::index<1> idx) { a[idx] = b[idx] + 3.0f * c[idx]; });
    a.accelerator_view.wait();
  };

  bare();
  ours();
  std::vector<double> bare_seconds, our_seconds;
  while (state.KeepRunning()) {
    bare_seconds.push_back(seconds_for(bare));
    our_seconds.push_back(seconds_for(ours));
  }
  // The best times would only show the rare batches in which the driver's threads never slept.
  const auto typical_microseconds = [batch](std::vector<double>& seconds) {
    std::sort(seconds.begin(), seconds.end());
    return 1e6 * seconds[seconds.size() / 2] / batch;
  };
  const double our_time = typical_microseconds(our_seconds), bare_time = typical_microseconds(bare_seconds);
  char line[160];
  std::snprintf(line, sizeof line, "%s: %.2f us, %.2f times the %.2f us of bare OpenCL (medians)",
                batch == 1 ? "A launch and a wait" : "A queued launch", our_time, our_time / bare_time, bare_time);
  return line;
}

}  // namespace

void register_launch_costs(findings& found, bool quick) {
  const auto add = [&](const char* name, int batch, int turns) {
    benchmark::RegisterBenchmark(
        name, [&found, batch](benchmark::State& state) { found.push_back(compare_launches(state, batch)); })
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond)
        ->Iterations(quick ? 1 : turns);
  };
  add("launch/queued", 1000, 100);
  add("launch/awaited", 1, 5000);
}

}  // namespace bench
