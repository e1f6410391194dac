// The kernels in ISPC. Each does the part [begin, end) of its launch's first dimension.

#define INPUT const uniform float* uniform
#define OUTPUT uniform float* uniform
#define PART uniform int n, uniform int begin, uniform int end

export void triad(INPUT b, INPUT c, OUTPUT a, PART) {
  foreach (i = begin ... end) a[i] = b[i] + 3.0f * c[i];
}

export void stencil(INPUT source, OUTPUT out, PART) {
  for (uniform int y = begin; y < end; ++y) {
    const uniform int first = y * n, last = y * n + n - 1;
    if (y == 0 || y == n - 1) {
      foreach (i = first ... last + 1) out[i] = source[i];
      continue;
    }
    out[first] = source[first];
    foreach (i = first + 1 ... last)
      out[i] = 0.2f * (source[i] + source[i - 1] + source[i + 1] + source[i - n] + source[i + n]);
    out[last] = source[last];
  }
}

export void transpose(INPUT source, OUTPUT out, PART) {
  for (uniform int top = begin; top < end; top += 16)
    for (uniform int left = 0; left < n; left += 16)
      foreach (y = top ... min(top + 16, end), x = left ... min(left + 16, n)) out[y * n + x] = source[x * n + y];
}

static inline float filter(INPUT source, INPUT weights, uniform int n, uniform int y, int x, uniform bool at_edge) {
  float sum = 0;
#pragma unroll
  for (uniform int dy = 0; dy < 5; ++dy) {
    INPUT row = source + clamp(y + dy - 2, 0, n - 1) * n;
#pragma unroll
    for (uniform int dx = 0; dx < 5; ++dx)
      sum += weights[dy * 5 + dx] * (at_edge ? row[clamp(x + dx - 2, 0, n - 1)] : row[x + dx - 2]);
  }
  return sum;
}

export void convolution(INPUT source, INPUT weights, OUTPUT out, PART) {
  for (uniform int y = begin; y < end; ++y) {
    foreach (x = 2 ... n - 2) out[y * n + x] = filter(source, weights, n, y, x, false);
    foreach (edge = 0 ... 4) {
      const int x = edge < 2 ? edge : n - 4 + edge;
      out[y * n + x] = filter(source, weights, n, y, x, true);
    }
  }
}

static inline float cumulative_normal(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * abs(d));
  const float series =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

export void black_scholes(INPUT price, INPUT strike, INPUT years, OUTPUT call, PART) {
  const uniform float rate = 0.02f, volatility = 0.3f;
  foreach (i = begin ... end) {
    const float spread = volatility * sqrt(years[i]);
    const float d = (log(price[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    call[i] = price[i] * cumulative_normal(d) - strike[i] * exp(-rate * years[i]) * cumulative_normal(d - spread);
  }
}

static inline int steps_to_escape(float re, float im) {
  float x = 0, y = 0;
  int count = 0;
  for (; count < 256; ++count) {
    if (x * x + y * y >= 4.0f) break;
    // Finished lanes may run on: only their count matters.
    unmasked {
      const float next = x * x - y * y + re;
      y = 2.0f * x * y + im;
      x = next;
    }
  }
  return count;
}

export void mandelbrot(uniform int steps[], PART) {
  const uniform float scale = 3.0f / n;
  for (uniform int row = begin; row < end; ++row)
    foreach (column = 0 ... n) steps[row * n + column] = steps_to_escape(column * scale - 2.0f, row * scale - 1.5f);
}

export void n_body(INPUT bodies, OUTPUT pull, PART) {
  foreach (i = begin ... end) {
    const float x = bodies[i], y = bodies[n + i], z = bodies[2 * n + i];
    float ax = 0, ay = 0, az = 0;
    for (uniform int j = 0; j < n; ++j) {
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
}

export void naive_product(INPUT a, INPUT b, OUTPUT c, PART) {
  for (uniform int row = begin; row < end; ++row)
    foreach (column = 0 ... n) {
      float sum = 0;
      for (uniform int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
}

export void tiled_product(INPUT a, INPUT b, OUTPUT c, PART) {
  for (uniform int top = begin; top < end; top += 16)
    for (uniform int left = 0; left < n; left += 16) {
      uniform float sums[16][16], b_tile[16][16];
      foreach (row = 0 ... 16, column = 0 ... 16) sums[row][column] = 0;
      for (uniform int start = 0; start < n; start += 16) {
        for (uniform int k = 0; k < 16; ++k)
          foreach (column = 0 ... 16) b_tile[k][column] = b[(start + k) * n + left + column];
        for (uniform int row = 0; row < 16; ++row) {
          INPUT a_row = a + (top + row) * n + start;
          foreach (column = 0 ... 16) {
            float sum = sums[row][column];
#pragma unroll
            for (uniform int k = 0; k < 16; ++k) sum += a_row[k] * b_tile[k][column];
            sums[row][column] = sum;
          }
        }
      }
      for (uniform int row = 0; row < 16; ++row)
        foreach (column = 0 ... 16) c[(top + row) * n + left + column] = sums[row][column];
    }
}

// A CPU has no use for the tree, so these are plain sums.
export void reduction(INPUT source, OUTPUT sums, PART) {
  for (uniform int first = begin; first < end; first += 256) {
    float sum = 0;
    foreach (i = first ... min(first + 256, end)) sum += source[i];
    sums[first / 256] = reduce_add(sum);
  }
}

export void histogram(const uniform int source[], uniform unsigned int counts[], PART) {
  uniform unsigned int own[256];
  foreach (bin = 0 ... 256) own[bin] = 0;
  for (uniform int i = begin; i < end; ++i) ++own[source[i]];
  for (uniform int bin = 0; bin < 256; ++bin) atomic_add_global(&counts[bin], own[bin]);
}

export void sparse_product(const uniform int row_starts[], const uniform int columns[], INPUT values, INPUT x, OUTPUT y,
                           PART) {
  for (uniform int row = begin; row < end; ++row) {
    float sum = 0;
    foreach (k = row_starts[row] ... row_starts[row + 1]) sum += values[k] * x[columns[k]];
    y[row] = reduce_add(sum);
  }
}

export void uneven_loop(const uniform int lengths[], uniform unsigned int out[], PART) {
  foreach (i = begin ... end) {
    const int length = lengths[i];
    unsigned int state = i;
    for (int k = 0; k < length; ++k) state = (state ^ (state >> 7)) * 1664525u + 1013904223u;
    out[i] = state >> 8;
  }
}

#define FUNCTION static inline
#define UNIFORM uniform
#define VARYING varying
#include "path_tracer.inc"

export void path_tracer(INPUT spheres, OUTPUT picture, PART) {
  for (uniform int row = begin; row < end; ++row)
    foreach (column = 0 ... n) picture[row * n + column] = trace_pixel(spheres, n, row, column);
}
