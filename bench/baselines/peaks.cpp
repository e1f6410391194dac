// What the processor can do at best: the yardsticks for a kernel's share of bandwidth and of arithmetic.
#include <omp.h>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace {

#if defined(__AVX512F__)
constexpr int lanes = 16;
#elif defined(__AVX__)
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif

using floats = float __attribute__((vector_size(lanes * sizeof(float))));

// Keeps the compiler from knowing what is put in, or from dropping what comes out.
thread_local volatile float opaque = 0.5f;

// The best of several tries, where each returns the amount of work that it did.
template <class Work>
double best_rate(Work work) {
  double best = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    const double start = omp_get_wtime(), amount = work();
    best = std::max(best, amount / (omp_get_wtime() - start));
  }
  return best;
}

}  // namespace

extern "C" {

// Bytes a second, read plus written, of the STREAM triad.
double peak_bandwidth() {
  constexpr std::size_t n = 1 << 24;
  std::vector<float> a(n), b(n, 1), c(n, 2);
  return best_rate([&] {
#pragma omp parallel for simd
    for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + 3.0f * c[i];
    return 12.0 * n;
  });
}

// Operations a second, with enough independent fused multiply-adds in registers to hide their latency.
double peak_flops() {
  constexpr int chains = 12, turns = 1 << 21;
  return best_rate([] {
    double done = 0;
#pragma omp parallel reduction(+ : done)
    {
      const float factor = opaque;
      floats sums[chains];
      for (int i = 0; i < chains; ++i) sums[i] = floats{} + static_cast<float>(i);
      for (int turn = 0; turn < turns; ++turn)
#pragma GCC unroll 12
        for (floats& sum : sums) sum = sum * factor + factor;
      floats total{};
      for (const floats& sum : sums) total += sum;
      for (int lane = 0; lane < lanes; ++lane) opaque = total[lane] / chains / 2;
      done += 2.0 * lanes * chains * turns;
    }
    return done;
  });
}
}
