// Programs in the style of C++ AMP's users, ported by the steps of docs/porting.md and no others.
#include <amp.h>
#include <amp_graphics.h>
#include <amp_math.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "support/catch.hpp"

using namespace concurrency;
using namespace concurrency::graphics;

struct body {
  float_4 position;  // The mass is in w.
  float_3 velocity;
};
AMP_STRUCT(body, position, velocity)

namespace ported {

// The precompiled header comes before <amp.h>, and so has declared POSIX's index().
using concurrency::index;

static_assert(std::is_same_v<Concurrency::graphics::direct3d::float4, float_4> && NORM_MIN == -1 && UNORM_MAX == 1);

template <class T, int TileSize>
void multiply_tiled(array_view<const T, 2> a, array_view<const T, 2> b, array_view<T, 2> c) {
  c.discard_data();
  parallel_for_each(c.extent.template tile<TileSize, TileSize>(), [=](tiled_index<TileSize, TileSize> t) restrict(amp) {
    val<int> row = t.local[0], column = t.local[1];
    val<T> sum = 0;
    for (int step = 0; step < a.extent[1]; step += TileSize) {
      tile_static<T[TileSize][TileSize]> left, right;
      left[row][column] = a(t.global[0], column + step);
      right[row][column] = b(row + step, t.global[1]);
      t.barrier.wait();
      for (int k = 0; k < TileSize; k++) sum += left[row][k] * right[k][column];
      t.barrier.wait_with_tile_static_memory_fence();
    }
    c[t.global] = sum;
  });
  c.synchronize();
}

TEST_CASE("a ported tiled matrix product") {
  std::vector<int> a(8 * 48), b(48 * 12), c(8 * 12), wanted(8 * 12);
  std::iota(a.begin(), a.end(), -100);
  std::iota(b.begin(), b.end(), -200);
  for (std::size_t i = 0; i < wanted.size(); ++i)
    for (std::size_t k = 0; k < 48; ++k) wanted[i] += a[i / 12 * 48 + k] * b[k * 12 + i % 12];
  multiply_tiled<int, 4>(array_view<int, 2>(8, 48, a), array_view<const int, 2>(48, 12, b), {8, 12, c});
  CHECK(c == wanted);
}

template <class Vector>
auto squared_length(const Vector& v) restrict(amp, cpu) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

void attract(val<float_3>& pull, const val<float_4>& self, val<float_4> other) restrict(amp, cpu) {
  val<float_3> apart = other.xyz - self.xyz;
  val<float> inverse = fast_math::rsqrt(squared_length(apart) + 0.01f);
  pull += apart * (other.w * inverse * inverse * inverse);
}

TEST_CASE("a ported n-body step, whose helpers also run on the host") {
  static const int count = 64, tile_size = 16;
  std::vector<body> bodies(count);
  for (unsigned i = 0; i < count; ++i) bodies[i] = {float_4(i % 4, i / 4 % 4, i / 16, 1 + i % 3), float_3(0, 1, 0)};
  const array<body, 1> before(count, bodies.begin(), bodies.end());
  array<body, 1> after(before.extent);
  const float step = 0.01f;
  parallel_for_each(before.extent.tile<tile_size>(), [=, &before, &after](tiled_index<tile_size> t) restrict(amp) {
    tile_static<float_4[tile_size]> cache;
    val<body> self = before[t.global];
    val<float_3> pull = 0.0f;
    for (int first = 0; first < count; first += tile_size) {
      cache[t.local[0]] = before[first + t.local[0]].position;
      t.barrier.wait();
      for (int j = 0; j < tile_size; ++j) attract(pull, self.position, cache[j]);
      t.barrier.wait();
    }
    self.velocity += pull * step;
    self.position.xyz += self.velocity * step;
    after[t.global] = self;
  });
  const std::vector<body> moved = after;
  val<float_3> pull;
  for (const body& other : bodies) attract(pull, bodies[21].position, other.position);
  const float_3 velocity = bodies[21].velocity + pull.value() * step;
  CHECK(squared_length(moved[21].velocity - velocity) < 1e-6f);
  CHECK(squared_length(moved[21].position.xyz - bodies[21].position.xyz - velocity * step) < 1e-9f);
  CHECK(moved[21].position.w == bodies[21].position.w);
}

TEST_CASE("a ported reduction in passes, through a staging array") {
  const unsigned tile_size = 16;
  unsigned count = 1000;
  const accelerator_view device = accelerator(accelerator::default_accelerator).create_view(queuing_mode_immediate);
  array<float> staging(static_cast<int>(count), accelerator(accelerator::cpu_accelerator).default_view, device);
  for (unsigned i = 0; i < count; ++i) staging[i] = static_cast<float>(i);
  array<float> first(staging.extent, device), second(staging.extent, device);
  copy_async(staging, first).get();
  array_view<float> in(first), out(second);
  while (count > 1) {
    const auto domain = extent<1>(static_cast<int>(count)).tile<tile_size>().pad();
    parallel_for_each(device, domain, [=](tiled_index<tile_size> t) restrict(amp) {
      tile_static<float[tile_size]> partial;
      val<unsigned> local = t.local[0];
      partial[local] = t.global[0] < count ? in[t.global] : 0.0f;
      t.barrier.wait();
      for (unsigned stride = tile_size / 2; stride > 0; stride >>= 1) {
        if (local < stride) partial[local] += partial[local + stride];
        t.barrier.wait();
      }
      if (local == 0) out[t.tile[0]] = partial[0];
    });
    count = (count + tile_size - 1) / tile_size;
    std::swap(in, out);
  }
  std::vector<float> total(1);
  copy(in.section(0, 1), total.begin());
  CHECK(total[0] == 499500);
}

val<unsigned> byte_at(const array_view<const unsigned>& words, val<int> at) restrict(amp) {
  return (words[at >> 2] >> ((at & 3) << 3)) & 0xFF;
}

TEST_CASE("a ported histogram of packed bytes") {
  std::vector<unsigned char> text(1024);
  std::vector<unsigned> bins(16), wanted(16);
  for (std::size_t i = 0; i < text.size(); ++i) ++wanted[text[i] = static_cast<unsigned char>(i * i % 13)];
  const array_view<const unsigned> words(256, reinterpret_cast<const unsigned*>(text.data()));
  {
    const array_view<unsigned> totals(16, bins);
    parallel_for_each(extent<1>(64).tile<16>(), [=](tiled_index<16> t) restrict(amp) {
      tile_static<unsigned[16]> counts;
      counts[t.local[0]] = 0;
      t.barrier.wait();
      for (val<int> at = t.global[0]; at < 1024; at += 64) atomic_fetch_inc(&counts[byte_at(words, at)]);
      t.barrier.wait();
      atomic_fetch_add(&totals[t.local], counts[t.local[0]]);
    });
  }
  CHECK(bins == wanted);
}

// A kernel as a functor, which holds its views, and its weights as a C array.
class blur_rows {
 public:
  blur_rows(const texture<unorm_4, 2>& source, texture<unorm_4, 2>& target) : source_(source), target_(target) {}

  void operator()(index<2> idx) const restrict(amp) {
    val<float_4> sum(0.0f, 0.0f, 0.0f, 0.0f);
    for (int k = -1; k <= 1; ++k) {
      index<2> at(idx[0], direct3d::clamp(idx[1] + k, 0, source_.extent[1] - 1));
      sum += static_cast<val<float_4>>(source_[at]) * weights_[k + 1];
    }
    sum.a = source_[idx].a;
    target_.set(idx, val<unorm_4>(sum.bgra));
  }

 private:
  texture_view<const unorm_4, 2> source_;
  writeonly_texture_view<unorm_4, 2> target_;
  float weights_[3] = {0.25f, 0.5f, 0.25f};
};

TEST_CASE("a ported convolution over a texture, as a functor") {
  std::vector<unsigned> pixels{0x11000040, 0x22008000, 0x33000000, 0x44200000, 0, 0, 0, 0xFFFFFFFF};
  const texture<unorm_4, 2> source(extent<2>(2, 4), pixels.data(), 32U, 8U);
  texture<unorm_4, 2> target(source.extent, 8U);
  parallel_for_each(target.accelerator_view, target.extent, blur_rows(source, target));
  copy(target, pixels.data(), target.data_length);
  CHECK(pixels == std::vector<unsigned>{0x11302000, 0x22104000, 0x33002008, 0x44000018, 0, 0, 0x404040, 0xFFBFBFBF});
}

val<float> cumulative_normal(val<float> d) restrict(amp, cpu) {
  using namespace fast_math;
  const float coefficients[] = {1.330274429f, -1.821255978f, 1.781477937f, -0.356563782f, 0.31938153f};
  val<float> k = 1.0f / (1.0f + 0.2316419f * fabsf(d)), series = 0.0f;
  for (float each : coefficients) series = k * (each + series);
  val<float> tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0 ? 1.0f - tail : tail;
}

TEST_CASE("ported kernels with the standard library's names in sight") {
  using namespace std;
  vector<float> values{-1.5f, 0.0f, 0.5f, 9.0f, 2.0f, -2.0f};
  vector<int> signs(values.size());
  const array_view<float, 2> grid(2, 3, values.data());
  const array_view<int, 2> sign_grid(grid.extent, signs);
  parallel_for_each(concurrency::extent<2>(4, 4), [=](index<2> idx) restrict(amp) {
    if (!grid.extent.contains(idx)) return;
    auto x = grid[idx];
    sign_grid[idx] = val<int>(min(max(x, -2.0f), 2.0f)) + (x < 0 && abs(x) > 1.75f ? 10 : 0);
    grid[idx] = cumulative_normal(x) + sqrt(pow(x, 2.0f)) - fabs(x);
  });
  vector<float> results(6);
  copy(grid, results.begin());
  CHECK(results[0] == Approx(cumulative_normal(-1.5f).value()).margin(1e-4));
  CHECK(results[2] == Approx(0.69146f).margin(1e-4));
  sign_grid.synchronize();
  CHECK(signs == vector<int>{-1, 0, 0, 2, 2, 8});
  CHECK((max(1, 2) == 2 && min(1.5, 0.5) == 0.5 && abs(-3) == 3 && sqrt(4.0) == 2 && clamp(5, 0, 3) == 3));
}

}  // namespace ported
