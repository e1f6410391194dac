// Kernels that spend their time computing.
#include "harness/workload.hpp"

namespace bench {
namespace {

using amp::extent;
using amp::index;
using amp::val;

// Abramowitz and Stegun's approximation.
val<float> cumulative_normal(val<float> d) {
  auto k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  auto series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  auto tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

void black_scholes(workload& work) {
  const int n = work.size;
  const auto price = work.input(extent<1>(n), random_floats(n, 5, 30, 1));
  const auto strike = work.input(extent<1>(n), random_floats(n, 1, 100, 2));
  const auto years = work.input(extent<1>(n), random_floats(n, 0.25f, 10, 3));
  const auto call = work.output<float>(extent<1>(n));
  work.domain = {n};
  work.tolerance = 1e-5;
  work.launch = [=] {
    for_each(call.extent, [=](index<1> idx) {
      const float rate = 0.02f, volatility = 0.3f;
      auto spread = volatility * sqrt(years[idx]);
      auto d = (log(price[idx] / strike[idx]) + (rate + 0.5f * volatility * volatility) * years[idx]) / spread;
      call[idx] =
          price[idx] * cumulative_normal(d) - strike[idx] * exp(-rate * years[idx]) * cumulative_normal(d - spread);
    });
  };
}

void mandelbrot(workload& work) {
  const int n = work.size;
  const auto steps = work.output<int>(extent<2>(n, n));
  work.domain = {n, n};
  work.outliers = 0.01;
  work.launch = [=] {
    const float scale = 3.0f / static_cast<float>(n);
    for_each(steps.extent, [=](index<2> idx) {
      val<float> re = idx[1] * scale - 2.0f, im = idx[0] * scale - 1.5f, x = 0, y = 0;
      val<int> count = 0;
      while (count < 256 && x * x + y * y < 4.0f) {
        auto next = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next;
        ++count;
      }
      steps[idx] = count;
    });
  };
}

// The rows of `bodies` are x, y, z and mass.
void n_body(workload& work) {
  const int n = work.size;
  const auto bodies = work.input(extent<2>(4, n), random_floats(4 * n, 0, 1, 1));
  const auto pull = work.output<float>(extent<2>(3, n));
  work.domain = {n};
  work.flops = 20.0 * n * n;
  work.tolerance = 1e-3;
  work.launch = [=] {
    for_each(extent<1>(n), [=](index<1> idx) {
      auto i = idx[0];
      val<float> x = bodies(0, i), y = bodies(1, i), z = bodies(2, i), ax = 0, ay = 0, az = 0;
      for (val<int> j = 0; j < n; ++j) {
        auto dx = bodies(0, j) - x, dy = bodies(1, j) - y, dz = bodies(2, j) - z;
        auto inverse = amp::fast_math::rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
        auto strength = bodies(3, j) * inverse * inverse * inverse;
        ax += dx * strength;
        ay += dy * strength;
        az += dz * strength;
      }
      pull(0, i) = ax;
      pull(1, i) = ay;
      pull(2, i) = az;
    });
  };
}

void naive_product(workload& work) {
  const int n = work.size;
  const auto a = work.input(extent<2>(n, n), random_floats(n * n, -1, 1, 1));
  const auto b = work.input(extent<2>(n, n), random_floats(n * n, -1, 1, 2));
  const auto c = work.output<float>(extent<2>(n, n));
  work.domain = {n, n};
  work.flops = 2.0 * n * n * n;
  work.tolerance = 1e-5;
  work.launch = [=] {
    for_each(c.extent, [=](index<2> idx) {
      val<float> sum = 0;
      for (val<int> k = 0; k < n; ++k) sum += a(idx[0], k) * b(k, idx[1]);
      c[idx] = sum;
    });
  };
}

}  // namespace

std::vector<kernel> arithmetic_kernels() {
  return {{"black_scholes", black_scholes, 1 << 22, 4'000'003, 1003, true},
          {"mandelbrot", mandelbrot, 1024, 1001, 67, true},
          {"n_body", n_body, 8192, 8001, 131, true},
          {"naive_product", naive_product, 1024, 1001, 67, true}};
}

}  // namespace bench
