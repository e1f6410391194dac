// What ten times the data costs in time, and in memory beyond the data itself. Both sizes are far beyond any cache.
#include <benchmark/benchmark.h>

#include <amp/amp.hpp>

#include <algorithm>
#include <cstdio>
#include <limits>

#include "harness/meters.hpp"
#include "measures/measures.hpp"

namespace bench {
namespace {

class vector_triad {
 public:
  explicit vector_triad(int size)
      : size_(size), a_(static_cast<std::size_t>(size)), b_(a_.size(), 1.0f), c_(a_.size(), 2.0f) {}

  // From the user's vectors and back to them.
  void operator()() {
    const amp::array_view<const float> b(size_, b_), c(size_, c_);
    const amp::array_view<float> a(size_, a_);
    amp::parallel_for_each(a.extent, [=](amp::index<1> idx) { a[idx] = b[idx] + 3.0f * c[idx]; });
    a.synchronize();
  }

 private:
  int size_;
  std::vector<float> a_, b_, c_;
};

std::string compare_sizes(benchmark::State& state, int size) {
  amp::set_vectorize(true);
  vector_triad small(size), large(10 * size);
  small();
  const double before = peak_bytes();  // Nothing earlier in the run has had this much data.
  double small_seconds = std::numeric_limits<double>::infinity(), large_seconds = small_seconds;
  while (state.KeepRunning()) {
    small_seconds = std::min(small_seconds, seconds_for(small));
    large_seconds = std::min(large_seconds, seconds_for(large));
  }
  char line[160];
  std::snprintf(line, sizeof line, "A triad on %.0f MB: %.2f times as long as on a tenth, and %.1f MB more memory",
                120.0 * size / 1e6, large_seconds / small_seconds, (peak_bytes() - before) / 1e6);
  return line;
}

}  // namespace

void register_scaling(findings& found, bool quick) {
  const int size = quick ? 1000 : 1 << 24;
  benchmark::RegisterBenchmark("scaling/triad",
                               [&found, size](benchmark::State& state) { found.push_back(compare_sizes(state, size)); })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond)
      ->Iterations(quick ? 1 : 15);
}

}  // namespace bench
