// Helpers for both sides, overloads on `restrict`, templates, functors, and names that clash. It goes with
// functions_host.cxx.
#include "helpers.hxx"

#include <amp.h>

#include "expect.hxx"

using namespace concurrency;
using namespace std;

struct stats {
  int launches;
} totals;
int sum = 0;

int kind(int) restrict(amp, cpu) { return 1; }
int kind(float) restrict(amp, cpu) { return 2; }
int kind(double) restrict(amp, cpu) { return 3; }

unsigned flatten(index<2> at, extent<2> shape) restrict(amp, cpu) { return at[0] * shape[1] + at[1]; }

extent<1> halved(int size) restrict(amp, cpu) {
  size /= 2;
  return extent<1>(size);
}

struct affine {
  float scale, offset;
  float operator()(float x) const restrict(amp, cpu) { return scale * x + offset; }
};

template <typename T, typename Op>
class apply_all {
 public:
  apply_all(array_view<T> data, Op op) : data_(data), op_(op) {}
  void operator()(index<1> at) const restrict(amp) { data_[at] = op_(element(at[0])) + element(0) * 0; }

 private:
  T element(int at) const restrict(amp) { return at == 0 ? T(1) : T(at); }

  array_view<T> data_;
  Op op_;
};

template <int Tile, typename T>
T total_of(array<T, 1>& values) {
  array_view<T> result(1);
  parallel_for_each(values.extent.tile<Tile>(), [=, &values](tiled_index<Tile> t) restrict(amp) {
    tile_static T partial[Tile];
    partial[t.local[0]] = values[t.global];
    for (int step = Tile / 2; step > 0; step >>= 1) {
      t.barrier.wait();
      if (t.local[0] < step) partial[t.local[0]] += partial[t.local[0] + step];
    }
    if (t.local[0] == 0) result[0] = own::mix(partial[0], T(0), T(0)) + own::abs<T>(-1);
  });
  return result[0];
}

int main() {
  array_view<float, 2> out(4, 8);
  parallel_for_each(extent<1>(4), [=](index<1> idx) restrict(amp) {
    using own::clamp;
    const int val = idx[0];
    auto twice = [&](float x) restrict(amp) { return x > 1 ? x * 2 : val; };
    out(val, 0) = weight(val) + weight(2, val) + weight(3);
    out(val, 1) = side() + side_plus_one() * 10 + scaled(1) + scaled(val);
    out(val, 2) = clamp(val, 1, 9);
    out(val, 3) = kind(val) + kind(val * 1.0f) * 10 + kind(val * 1.0) * 100 + kind(val > 0) * 1000;
    out(val, 4) = flatten(index<2>(val, 1), out.extent);
    out(val, 5) = twice(val) + twice(3);
    out(val, 7) = elsewhere(val * 1.5f);
    out(val, 6) = halved(out.extent[1]).size();
  });
  for (int k = 0; k < 4; ++k) {
    EXPECT(out(k, 0), k * k + (1 << k) + weight_on_host(3));
    EXPECT(out(k, 1), 52 + 20 * k);
    EXPECT(out(k, 2), k < 1 ? 9 : k);
    EXPECT(out(k, 3), 1321);
    EXPECT(out(k, 4), flatten(index<2>(k, 1), out.extent));
    EXPECT(out(k, 5), (k > 1 ? 2 * k : k) + 6);
    EXPECT(out(k, 7), elsewhere(k * 1.5f));
    EXPECT(out(k, 6), 4);
  }
  EXPECT(side() + side_plus_one() * 10 + scaled(1), 31);
  EXPECT(own::mix(1.0f, 5.0f, 1.0f) + kind(1.0), 6);

  array<float, 1> reals(8);
  array<int, 1> wholes(8);
  const affine line = {1.5f, 1};
  parallel_for_each(reals.extent, apply_all<float, affine>(reals, line));
  parallel_for_each(wholes.extent, apply_all<int, affine>(wholes, line));
  EXPECT(total_of<8>(reals), 29 * 1.5 + 8 + 1);
  EXPECT(total_of<8>(wholes), 2 + 2 + 4 + 5 + 7 + 8 + 10 + 11 + 1);
  stats later = {sum + 1};
  EXPECT(line(2) + later.launches + totals.launches, 5);
  return failures;
}
