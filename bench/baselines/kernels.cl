// The kernels as ordinary scalar OpenCL C. A launch is rounded up to whole work-groups, so each guards its range.

#define INPUT __global const float* restrict
#define OUTPUT __global float* restrict

__kernel void triad(INPUT b, INPUT c, OUTPUT a, int n) {
  const int i = get_global_id(0);
  if (i < n) a[i] = b[i] + 3.0f * c[i];
}

__kernel void stencil(INPUT in, OUTPUT out, int n) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x >= n || y >= n) return;
  if (y > 0 && y < n - 1 && x > 0 && x < n - 1) {
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  } else {
    out[i] = in[i];
  }
}

__kernel void transpose(INPUT in, OUTPUT out, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n) out[y * n + x] = in[x * n + y];
}

__kernel void convolution(INPUT in, INPUT weights, OUTPUT out, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= n || y >= n) return;
  float sum = 0;
#pragma unroll
  for (int dy = 0; dy < 5; ++dy)
#pragma unroll
    for (int dx = 0; dx < 5; ++dx)
      sum += weights[dy * 5 + dx] * in[clamp(y + dy - 2, 0, n - 1) * n + clamp(x + dx - 2, 0, n - 1)];
  out[y * n + x] = sum;
}

float cumulative_normal(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  const float series =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

__kernel void black_scholes(INPUT price, INPUT strike, INPUT years, OUTPUT call, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float rate = 0.02f, volatility = 0.3f;
  const float spread = volatility * sqrt(years[i]);
  const float d = (log(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
  call[i] = price[i] * cumulative_normal(d) - strike[i] * exp(-rate * years[i]) * cumulative_normal(d - spread);
}

__kernel void mandelbrot(__global int* restrict steps, int n) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column >= n || row >= n) return;
  const float scale = 3.0f / n, re = column * scale - 2.0f, im = row * scale - 1.5f;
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

__kernel void n_body(INPUT bodies, OUTPUT pull, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float x = bodies[i], y = bodies[n + i], z = bodies[2 * n + i];
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; ++j) {
    const float dx = bodies[j] - x, dy = bodies[n + j] - y, dz = bodies[2 * n + j] - z;
    const float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
    const float strength = bodies[3 * n + j] * inverse * inverse * inverse;
    ax += dx * strength;
    ay += dy * strength;
    az += dz * strength;
  }
  pull[i] = ax;
  pull[n + i] = ay;
  pull[2 * n + i] = az;
}

__kernel void naive_product(INPUT a, INPUT b, OUTPUT c, int n) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column >= n || row >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__kernel void tiled_product(INPUT a, INPUT b, OUTPUT c, int n) {
  __local float a_tile[16][16], b_tile[16][16];
  const int column = get_local_id(0), row = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    a_tile[row][column] = a[y * n + start + column];
    b_tile[row][column] = b[(start + row) * n + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += a_tile[row][k] * b_tile[k][column];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[y * n + x] = sum;
}

__kernel void reduction(INPUT in, OUTPUT sums, int n) {
  __local float partial[256];
  const int me = get_local_id(0), i = get_global_id(0);
  partial[me] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = 128; stride > 0; stride /= 2) {
    if (me < stride) partial[me] += partial[me + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) sums[get_group_id(0)] = partial[0];
}

__kernel void histogram(__global const int* restrict in, __global uint* counts, int n) {
  const int i = get_global_id(0);
  if (i < n) atomic_inc(&counts[in[i]]);
}

__kernel void sparse_product(__global const int* restrict row_starts, __global const int* restrict columns,
                             INPUT values, INPUT x, OUTPUT y, int n) {
  const int row = get_global_id(0);
  if (row >= n) return;
  float sum = 0;
  for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

__kernel void uneven_loop(__global const int* restrict lengths, __global uint* restrict out, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  uint state = i;
  for (int k = 0; k < lengths[i]; ++k) state = (state ^ (state >> 7)) * 1664525u + 1013904223u;
  out[i] = state >> 8;
}

#define FUNCTION static inline
#define UNIFORM
#define VARYING
#include "path_tracer.inc"

__kernel void path_tracer(INPUT spheres, OUTPUT picture, int n) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column < n && row < n) picture[row * n + column] = trace_pixel(spheres, n, row, column);
}
