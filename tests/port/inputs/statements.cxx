// Variables, casts, pointers, arrays, tile memory, subscripts, `switch` and `?:`.
#include <cstring>
#include <iostream>

#include <amp.h>
#include <amp_math.h>

#include ".\Expect.hxx"

using namespace concurrency;

#define SIDE 4
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define TO_UNIT(x) ((float)(x) / 255)
typedef float real;
enum shade { dark, grey = 5, light };

static void product() {
  std::vector<float> left(64), right(64), result(64);
  for (int i = 0; i < 64; ++i) left[i] = float(i % 7), right[i] = float(i % 5);
  array_view<const float, 2> a(8, 8, left), b(8, 8, right);
  array_view<float, 2> c(8, 8, result);
  parallel_for_each(c.extent.tile<SIDE, SIDE>(), [=](tiled_index<SIDE, SIDE> t) restrict(amp) {
    int row = t.local[0], col = t.local[1], inner = a.extent[1];
    real sum = 0;  // Kept.
    for (int i = 0; i < inner; i += SIDE) {
      tile_static float l[SIDE][SIDE], r[SIDE][SIDE], unused;
      l[row][col] = a(t.global[0], col + i);
      r[row][col] = b(row + i, t.global[1]);
      t.barrier.wait();
      for (int k = 0; k < SIDE; k++) sum += l[row][k] * r[k][col];
      t.barrier.wait();
      if (sizeof(l) != 64) sum = -1;
    }
    c[t.global] = sum;
  });
  for (index<2> at(3, 0); at[1] < 8; ++at[1]) {
    float expected = 0;
    for (int k = 0; k < 8; ++k) expected += left[at[0] * 8 + k] * right[k * 8 + at[1]];
    float actual = c[at];
    EXPECT(actual, expected);
  }
}

static int by_switch(int k) restrict(amp, cpu) {
  int score = 0, selector = 100;
  for (int turn = 0; turn < 3; ++turn) {
    switch ((k + turn) % 6) {
      case 0:
        score += 1;  // Falls through.
      case 1:
        score += 10;
        break;
      default:
        score += selector;
        if (k > 3) break;
      case 2 + 2:
        continue;
    }
    score *= 2;
  }
  shade tone = k < 2 ? dark : k < 4 ? grey : light;
  switch (tone) {
    case dark: return score;
    case grey: break;
    case light: score = -score;
  }
  enum class mode { add, negate } how = k % 2 ? mode::add : mode::negate;
  switch (how) {
    case mode::add: return score + 1;
    default: return -score;
  }
}

static float by_conversions(int k, float x) restrict(amp, cpu) {
  int whole = x * 1.7f, *where = &whole;
  *where += (int)x + static_cast<int>(x * 2) + int(x / 2);
  unsigned int bits = *(unsigned int*)&x;
  bool is_set = x, is_odd = k & 1, both = is_set && is_odd;
  auto total = 0.0f;
  total += k > 2 ? k : 0.5f;
  total += k > 4 ? x : k;
  total += LARGER(k, 2.5f) + TO_UNIT(k);
  total += (k > 1 ? -k : 1u) > 100 ? 7 : 0;
  whole = total;
  return total + whole + float(bits >> 23) + both;
}

static void reverse(float values[], int count) restrict(amp, cpu) {
  for (float *low = values, *high = values + count - 1; low < high; ++low, --high) {
    const float kept = *low;
    *low = *high;
    *high = kept;
  }
}

static void split(float x, int& whole, float* rest = 0) restrict(amp, cpu) {
  whole = x;
  if (rest != NULL) *rest = x - whole;
}

template <int N>
float first_of(const float (&values)[N]) restrict(amp, cpu) {
  return *values + N;
}

static float by_arrays(int k) restrict(amp, cpu) {
  const int table[] = {3, 1, 4, 1, 5, 9, 2, 6};
  float w[4] = {1, 2, 3}, grid[2][2] = {0};
  w[k % 4] += table[k];
  reverse(w, 4);
  grid[k % 2][1] = w[1];
  float& corner = grid[1][1];
  corner += 0.25f;
  int whole;
  float rest;
  split(corner, whole, &rest);
  split(w[0], whole);
  const float rows[2][2] = {1, 2, 3, 4}, mixed[2][2] = {1, 2, w[2], 4};
  rest += rows[k % 2][1] + mixed[k % 2][0] * (sizeof(w) / sizeof(*w));
  return first_of(w) + grid[0][1] + whole + rest;
}

static void expressions() {
  array_view<float, 2> out(8, 4);
  array_view<int> counts(3);
  const double exponent = 2;
  parallel_for_each(extent<1>(8), [=](index<1> idx) restrict(amp) {
    const int k = idx[0];
    out(k, 0) = by_switch(k);
    out[k][1] = by_conversions(k, k * 1.3f);
    out[index<2>(k * 1.0f, 2)] = by_arrays(k);
    out(k, 3) = fast_math::pow(k, exponent) + max(k, 3);
    atomic_fetch_add(&counts[0], k);
    if (k == 7) counts[1] = 2.9f * k;
    if (k == 6) counts.data()[2] = 6;
  });
  for (int k = 0; k < 8; ++k) {
    EXPECT(out(k, 0), by_switch(k));
    EXPECT(out(k, 1), by_conversions(k, k * 1.3f));
    EXPECT(out(k, 2), by_arrays(k));
    EXPECT(out(k, 3), k * k + (k > 3 ? k : 3));
  }
  EXPECT(counts[0], 28);
  EXPECT(counts[1], 20);
  EXPECT(counts[2], 6);
}

void main() {
  std::wcout << L"On " << accelerator().description << std::endl;
  product();
  expressions();
  std::exit(failures);
}
