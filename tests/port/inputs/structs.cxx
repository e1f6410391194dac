// Structs with methods and constructors, class templates, and short vectors.
#include <amp.h>
#include <amp_graphics.h>
#include <amp_math.h>

#include "expect.hxx"

namespace geometry {

const float unit = 1;
inline float square(float x) restrict(amp, cpu) { return x * x; }

template <typename T>
struct vec {
  vec() restrict(amp, cpu) : x(0), y(0) {}
  vec(T x, T y) restrict(amp, cpu) : x{x}, y{y} {}
  vec(const vec& other) restrict(amp, cpu) : x(other.x), y(other.y) {}

  vec& operator+=(const vec& other) restrict(amp, cpu) {
    x += other.x;
    y += other.y;
    return *this;
  }
  vec operator*(T factor) const restrict(amp, cpu) { return vec(x * factor, y * factor); }
  friend vec<T> operator-(const vec<T>& a, const vec<T>& b) restrict(amp, cpu) { return {a.x - b.x, a.y - b.y}; }

  T length() const restrict(cpu) { return std::sqrt(square(x) + square(y)); }
  T length() const restrict(amp) { return concurrency::fast_math::sqrt(square(x) + square(y)); }

  T unused() const restrict(cpu) { return x; }
  T unused() const restrict(amp) { return y; }

  T x, y;
};

template <typename T>
T dot(const vec<T>& a, const vec<T>& b) restrict(amp, cpu) {
  return a.x * b.x + a.y * b.y;
}

class body {
 public:
  enum state { resting, moving };
  static const int most_steps = 3;

  body() restrict(amp, cpu) : mass_(unit) {}
  body(vec<float> place, float mass) restrict(amp, cpu);
  body& operator=(const body& other) restrict(amp, cpu) {
    if (this == &other) return *this;
    place_ = other.place_;
    mass_ = other.mass_;
    steps_ = other.steps_;
    return *this;
  }
  ~body() restrict(amp, cpu) {}

  // Moves it towards the target.
  void pull(const body& target) restrict(amp, cpu);
  state status() const restrict(amp, cpu) { return steps_ > most_steps ? moving : resting; }
  const vec<float>& place() const restrict(amp, cpu) { return place_; }
  float mass() const restrict(amp, cpu) { return mass_; }
  static float damped(float x) restrict(amp, cpu) { return x / 2; }

 private:
  vec<float> place_;
  float mass_;
  int steps_ = 2;
};

inline body::body(vec<float> place, float mass) restrict(amp, cpu) : place_(place), mass_(mass) {}

inline void body::pull(const body& target) restrict(amp, cpu) {
  place_ += (target.place_ - place_) * (damped(mass_) * damped(unit));
  steps_ += mass_;
}

}  // namespace geometry

using namespace concurrency;
using namespace concurrency::graphics;
using geometry::body;
typedef geometry::vec<float> point;

typedef struct {
  int val;
  float weights[3];
} entry;

struct range {
  float low, high, slack;
};

struct lookup {
  const float& operator[](int at) const restrict(amp, cpu) { return values[at]; }
  float values[2];
};

struct pair_of_bodies {
  body both[2];
  range limits;
};

// Only kernels use it, so it needs no registering.
class generator {
 public:
  explicit generator(unsigned seed) restrict(amp) : state_(seed) {}
  unsigned next() restrict(amp) { return state_ = state_ * 1664525u + 1013904223u; }

 private:
  unsigned state_;
};

float simulate(int k, const body& sun) restrict(amp, cpu) {
  body planet(point(k, 2), k + 1.0f), moons[2];
  planet.pull(sun);
  moons[k % 2] = planet;
  range span = {planet.mass(), 9};
  range fixed = {1, 2};
  pair_of_bodies pair;
  pair.limits = {1, span.low};
  fixed.high = pair.both[k % 2].mass() + pair.limits.high + planet.most_steps;
  if (k > 1) fixed = span;
  return dot(planet.place(), point(1, 2)) + planet.status() + moons[0].mass() + body::damped(k) + fixed.low +
         fixed.high + fixed.slack + (sun.place() * span.low).length();
}

class tally {
  struct bin {
    int count;
    point place;
  };

 public:
  int third() const {
    struct mark { int at; };
    array_view<bin> bins(4);
    array_view<mark> marks(4);
    parallel_for_each(bins.extent, [=](index<1> i) restrict(amp) {
      marks[i].at = i[0] * 2;
      bins[i].count = marks[i].at + 1;
    });
    return bins[3].count;
  }
};

int main() {
  EXPECT(tally().third(), 7);
  const body sun(point(3, 4), 9);
  const entry table = {2, {0.5f, 1.5f, 2.5f}};
  const lookup halves = {{0.25f, 0.5f}};
  array_view<body> bodies(4);
  array_view<entry> entries(4);
  array_view<float_4> colours(4);
  array_view<float> out(4);
  parallel_for_each(out.extent.tile<4>(), [=](tiled_index<4> t) restrict(amp) {
    const int k = t.local[0];
    tile_static entry shared[4];
    entry own = table;
    generator random(k);
    own.val += random.next() >> 28;
    own.weights[0] = table.weights[k % 3];
    shared[k] = own;
    t.barrier.wait();
    entries[t] = shared[3 - k];
    bodies[t] = k == 0 ? body() : body({1, 1}, k);
    bodies[t].pull(sun);
    const float& part = halves[k % 2];
    out[t] = simulate(k, sun) + part;

    float_3 colour(k, 1, 2);
    colour += float_3(0.5f) * out.extent[0];
    auto flat = colour.xy;
    colours[t] = float_4(flat.y, colour.zx.y, colour.z, 1);
  });
  for (int k = 0; k < 4; ++k) {
    body expected = k == 0 ? body() : body({1, 1}, k);
    expected.pull(sun);
    EXPECT(bodies[index<1>(k)].place().x, expected.place().x);
    EXPECT(bodies[k].status(), expected.status());
    EXPECT(entries[3 - k].val, 2 + ((k * 1664525u + 1013904223u) >> 28));
    EXPECT(entries[3 - k].weights[0], table.weights[k % 3]);
    EXPECT(out[k], simulate(k, sun) + halves[k % 2]);
    EXPECT(colours[k].x + colours[k].y + colours[k].z, 9 + k);
  }
  return failures;
}
