// The kernels as C++ loops under OpenMP. This file is built twice, with and without -ffast-math.
#include <algorithm>
#include <cmath>

namespace {

using input = const float* __restrict;
using output = float* __restrict;

inline float cumulative_normal(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * std::fabs(d));
  const float series =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * std::exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

using std::sqrt;
#define INPUT input
#define FUNCTION inline
#define UNIFORM
#define VARYING
#include "path_tracer.inc"

}  // namespace

extern "C" {

void triad(input b, input c, output a, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) a[i] = b[i] + 3.0f * c[i];
}

void stencil(input in, output out, int n) {
#pragma omp parallel for
  for (int y = 0; y < n; ++y) {
    const int first = y * n, last = first + n - 1;
    if (y == 0 || y == n - 1) {
      std::copy_n(in + first, n, out + first);
      continue;
    }
    out[first] = in[first];
#pragma omp simd
    for (int i = first + 1; i < last; ++i) out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    out[last] = in[last];
  }
}

void transpose(input in, output out, int n) {
#pragma omp parallel for
  for (int top = 0; top < n; top += 16)
    for (int left = 0; left < n; left += 16)
      for (int y = top; y < std::min(top + 16, n); ++y)
        for (int x = left; x < std::min(left + 16, n); ++x) out[y * n + x] = in[x * n + y];
}

void convolution(input in, input weights, output out, int n) {
#pragma omp parallel for
  for (int y = 0; y < n; ++y) {
    const float* rows[5];
    for (int dy = 0; dy < 5; ++dy) rows[dy] = in + std::clamp(y + dy - 2, 0, n - 1) * n;
    const auto filter = [&](int x, auto column_of) {
      float sum = 0;
#pragma GCC unroll 5
      for (int dy = 0; dy < 5; ++dy)
#pragma GCC unroll 5
        for (int dx = 0; dx < 5; ++dx) sum += weights[dy * 5 + dx] * rows[dy][column_of(x + dx - 2)];
      out[y * n + x] = sum;
    };
    for (const int x : {0, 1, n - 2, n - 1}) filter(x, [n](int column) { return std::clamp(column, 0, n - 1); });
#pragma omp simd
    for (int x = 2; x < n - 2; ++x) filter(x, [](int column) { return column; });
  }
}

void black_scholes(input price, input strike, input years, output call, int n) {
  const float rate = 0.02f, volatility = 0.3f;
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) {
    const float spread = volatility * std::sqrt(years[i]);
    const float d = (std::log(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    call[i] = price[i] * cumulative_normal(d) - strike[i] * std::exp(-rate * years[i]) * cumulative_normal(d - spread);
  }
}

void mandelbrot(int* steps, int n) {
  const float scale = 3.0f / static_cast<float>(n);
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column) {
      const float re = static_cast<float>(column) * scale - 2.0f, im = static_cast<float>(row) * scale - 1.5f;
      float x = 0, y = 0;
      int count = 0;
      while (count < 256 && x * x + y * y < 4.0f) {
        const float next = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next;
        ++count;
      }
      steps[row * n + column] = count;
    }
}

void n_body(input bodies, output pull, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const float x = bodies[i], y = bodies[n + i], z = bodies[2 * n + i];
    float ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; ++j) {
      const float dx = bodies[j] - x, dy = bodies[n + j] - y, dz = bodies[2 * n + j] - z;
      const float inverse = 1.0f / std::sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      const float strength = bodies[3 * n + j] * inverse * inverse * inverse;
      ax += dx * strength;
      ay += dy * strength;
      az += dz * strength;
    }
    pull[i] = ax;
    pull[n + i] = ay;
    pull[2 * n + i] = az;
  }
}

void naive_product(input a, input b, output c, int n) {
#pragma omp parallel for
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column) {
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
}

void tiled_product(input a, input b, output c, int n) {
#pragma omp parallel for
  for (int top = 0; top < n; top += 16)
    for (int left = 0; left < n; left += 16) {
      alignas(64) float sums[16][16] = {}, b_tile[16][16];
      for (int start = 0; start < n; start += 16) {
        for (int k = 0; k < 16; ++k)
#pragma omp simd
          for (int column = 0; column < 16; ++column) b_tile[k][column] = b[(start + k) * n + left + column];
        for (int row = 0; row < 16; ++row) {
          const float* a_row = a + (top + row) * n + start;
#pragma omp simd
          for (int column = 0; column < 16; ++column) {
            float sum = sums[row][column];
#pragma GCC unroll 16
            for (int k = 0; k < 16; ++k) sum += a_row[k] * b_tile[k][column];
            sums[row][column] = sum;
          }
        }
      }
      for (int row = 0; row < 16; ++row) std::copy_n(sums[row], 16, c + (top + row) * n + left);
    }
}

// A CPU has no use for the tree, so these are plain sums.
void reduction(input in, output sums, int n) {
#pragma omp parallel for
  for (int first = 0; first < n; first += 256) {
    const int end = std::min(first + 256, n);
    float sum = 0;
    for (int i = first; i < end; ++i) sum += in[i];
    sums[first / 256] = sum;
  }
}

void histogram(const int* in, unsigned* counts, int n) {
#pragma omp parallel for reduction(+ : counts[:256])
  for (int i = 0; i < n; ++i) ++counts[in[i]];
}

void sparse_product(const int* row_starts, const int* columns, input values, input x, output y, int n) {
#pragma omp parallel for
  for (int row = 0; row < n; ++row) {
    float sum = 0;
    for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}

void uneven_loop(const int* lengths, unsigned* out, int n) {
#pragma omp parallel for schedule(dynamic, 4096)
  for (int i = 0; i < n; ++i) {
    auto state = static_cast<unsigned>(i);
    for (int k = 0; k < lengths[i]; ++k) state = (state ^ (state >> 7)) * 1664525u + 1013904223u;
    out[i] = state >> 8;
  }
}

void path_tracer(input spheres, output picture, int n) {
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column) picture[row * n + column] = trace_pixel(spheres, n, row, column);
}
}
