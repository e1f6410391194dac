// A camera's pipeline on interleaved 8-bit RGB: a bilinear demosaic, a 3 x 3 median, a 5 x 5 bilateral filter with a
// table of weights, and a table that maps tones.
#include <amp/amp.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "programs/program.hpp"

namespace bench::programs::camera {
using u8 = std::uint8_t;
struct rgb {
  u8 r, g, b;
};
}  // namespace bench::programs::camera

AMP_STRUCT(bench::programs::camera::rgb, r, g, b)

namespace bench::programs::camera {

using amp::val;

constexpr int W = 1920, HT = 1080;

template <class P>
[[gnu::always_inline]] inline P median9(P (&p)[9]) {
  auto order = [&](int a, int b) {
    P lo = amp::min(p[a], p[b]);
    p[b] = amp::max(p[a], p[b]);
    p[a] = lo;
  };
  order(1, 2), order(4, 5), order(7, 8), order(0, 1), order(3, 4), order(6, 7), order(1, 2), order(4, 5), order(7, 8),
      order(0, 3);
  order(5, 8), order(4, 7), order(3, 6), order(1, 4), order(2, 5), order(4, 7), order(4, 2), order(6, 4), order(4, 2);
  return p[4];
}
constexpr int space[5] = {1, 4, 6, 4, 1};
std::array<u8, 256> tone, range;

struct pipeline_amp {
  amp::array_view<const u8, 2> raw;
  amp::array_view<rgb, 2> a{HT, W}, b{HT, W}, out;
  static amp::index<2> near(amp::index<2> i, int dy, int dx) {
    return {amp::clamp(i[0] + dy, 0, HT - 1), amp::clamp(i[1] + dx, 0, W - 1)};
  }
  void demosaic() {
    amp::parallel_for_each(a.extent, [*this](amp::index<2> i) {
      auto at = [&](int dy, int dx) { return val<int>(raw[near(i, dy, dx)]); };
      auto c = at(0, 0), h = (at(0, -1) + at(0, 1) + 1) >> 1, v = (at(-1, 0) + at(1, 0) + 1) >> 1;
      auto plus = (at(0, -1) + at(0, 1) + at(-1, 0) + at(1, 0) + 2) >> 2,
           cross = (at(-1, -1) + at(-1, 1) + at(1, -1) + at(1, 1) + 2) >> 2;
      if (i[0] % 2 == 0)
        a[i] = i[1] % 2 == 0 ? val<rgb>(c, plus, cross) : val<rgb>(h, c, v);
      else
        a[i] = i[1] % 2 == 0 ? val<rgb>(v, c, h) : val<rgb>(cross, plus, c);
    });
  }
  void median() {
    amp::parallel_for_each(a.extent, [*this](amp::index<2> i) {
      val<u8> r[9], g[9], bl[9];
      for (int k = 0; k < 9; ++k) {
        val<rgb> p = a[near(i, k / 3 - 1, k % 3 - 1)];
        r[k] = p.r, g[k] = p.g, bl[k] = p.b;
      }
      b[i] = val<rgb>(median9(r), median9(g), median9(bl));
    });
  }
  void bilateral() {
    amp::parallel_for_each(a.extent, [*this](amp::index<2> i) {
      val<u8[256]> tone_table(tone), range_table(range);
      val<int> centre = b[i].g, r = 0, g = 0, bl = 0, total = 0;
      for (int dy = -2; dy <= 2; ++dy)
        for (int dx = -2; dx <= 2; ++dx) {
          val<rgb> p = b[near(i, dy, dx)];
          auto w = range_table[abs(p.g - centre)] * (space[dy + 2] * space[dx + 2]);
          r += w * p.r, g += w * p.g, bl += w * p.b, total += w;
        }
      out[i] = val<rgb>(tone_table[r / total], tone_table[g / total], tone_table[bl / total]);
    });
  }
};

// Each stage has a loop for the interior, which the compiler vectorises, and clamps only at the border.
template <int R, class Pixel>
inline void rows(Pixel pixel) {
#pragma omp parallel for firstprivate(pixel)
  for (int y = 0; y < HT; ++y) {
    int line[2 * R + 1];
    for (int d = -R; d <= R; ++d) line[d + R] = std::clamp(y + d, 0, HT - 1) * W;
    for (int k = 0; k < 2 * R; ++k) {
      int x = k < R ? k : W - 2 * R + k;
      pixel(y, x, [&](int dy, int dx) { return line[dy + R] + std::clamp(x + dx, 0, W - 1); });
    }
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (long x = R; x < W - R; ++x) pixel(y, x, [&](int dy, int dx) { return line[dy + R] + x + dx; });
  }
}
void demosaic_omp(const u8* raw, rgb* a) {
  rows<1>([=](int y, long x, auto place) __attribute__((always_inline)) {
    auto at = [&](int dy, int dx) { return int(raw[place(dy, dx)]); };
    const auto mean = [](int sum, int shift) { return u8((sum + shift) >> shift); };
    u8 c = u8(at(0, 0)), h = mean(at(0, -1) + at(0, 1), 1), v = mean(at(-1, 0) + at(1, 0), 1);
    u8 plus = mean(at(0, -1) + at(0, 1) + at(-1, 0) + at(1, 0), 2);
    u8 cross = mean(at(-1, -1) + at(-1, 1) + at(1, -1) + at(1, 1), 2);
    u8 xo = x & 1, yo = y & 1, r0 = xo ? h : c, r1 = xo ? cross : v, b0 = xo ? v : cross, b1 = xo ? c : h;
    rgb& o = a[y * W + x];
    o.r = yo ? r1 : r0, o.g = xo == yo ? plus : c, o.b = yo ? b1 : b0;
  });
}
void median_omp(const rgb* a, rgb* b) {  // The channels are independent, so a row is a run of bytes.
#pragma omp parallel for
  for (int y = 0; y < HT; ++y) {
    const u8* line[3];
    for (int d = 0; d < 3; ++d) line[d] = &a[std::clamp(y + d - 1, 0, HT - 1) * W].r;
    u8* out = &b[y * W].r;
    auto one = [&](long x, int left, int right) __attribute__((always_inline)) {
      u8 p[9];
      for (int d = 0; d < 3; ++d)
        p[3 * d] = line[d][x + left], p[3 * d + 1] = line[d][x], p[3 * d + 2] = line[d][x + right];
      out[x] = median9(p);
    };
    for (int c = 0; c < 3; ++c) one(c, 0, 3), one(3 * W - 3 + c, -3, 0);
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (long x = 3; x < 3 * W - 3; ++x) one(x, -3, 3);
  }
}
void bilateral_omp(const rgb* b, rgb* out) {
  rows<2>([=](int y, long x, auto place) __attribute__((always_inline)) {
    int centre = b[y * W + x].g, r = 0, g = 0, bl = 0, total = 0;
#pragma GCC unroll 25
    for (int k = 0; k < 25; ++k) {
      const rgb& p = b[place(k / 5 - 2, k % 5 - 2)];
      int w = range[std::abs(p.g - centre)] * (space[k / 5] * space[k % 5]);
      r += w * p.r, g += w * p.g, bl += w * p.b, total += w;
    }
    out[y * W + x] = {tone[r / total], tone[g / total], tone[bl / total]};
  });
}

class photograph final : public program {
 public:
  photograph() {
    for (int i = 0; i < 256; ++i) {
      tone[i] = static_cast<u8>(std::lround(255 * std::pow(i / 255., 1 / 2.2)));
      range[i] = static_cast<u8>(1 + 254 * std::exp(-i * i / 800.));
    }
    std::mt19937 engine(1);
    for (int i = 0; i < W * HT; ++i)
      raw_[i] = static_cast<u8>((i % W / 97 + i / W / 71) % 4 * 50 + i % 2 * 20 + engine() % 40);
  }

 private:
  void with_ampcl() override {
    stages_.demosaic(), stages_.median(), stages_.bilateral();
    stages_.out.synchronize();
  }

  void with_twin() override {
    demosaic_omp(raw_.data(), a_.data()), median_omp(a_.data(), b_.data()), bilateral_omp(b_.data(), expected_.data());
  }

  bool results_agree() override { return std::memcmp(found_.data(), expected_.data(), sizeof(rgb) * W * HT) == 0; }

  std::vector<u8> raw_ = std::vector<u8>(W * HT);
  std::vector<rgb> found_ = std::vector<rgb>(W * HT), a_ = found_, b_ = found_, expected_ = found_;
  pipeline_amp stages_{.raw{HT, W, raw_}, .out{HT, W, found_}};
};

const bool is_added = add<photograph>("camera");

}  // namespace bench::programs::camera
