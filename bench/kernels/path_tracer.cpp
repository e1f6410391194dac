// A path tracer, written with ordinary structs and helper functions: the kernel with the most control flow.
#include "harness/workload.hpp"

namespace bench {
namespace {

using amp::extent;
using amp::val;

struct vector {
  val<float> x, y, z;
};

vector operator+(const vector& a, const vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
vector operator-(const vector& a, const vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
vector operator*(const vector& a, const val<float>& by) { return {a.x * by, a.y * by, a.z * by}; }
val<float> dot(const vector& a, const vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
vector unit(const vector& a) { return a * (1.0f / sqrt(dot(a, a))); }

// Between -1 and 1.
val<float> random(val<unsigned>& state) {
  state = state * 1664525u + 1013904223u;
  return val<int>(state >> 8) * 0x1p-23f - 1.0f;
}

// A row for each sphere: centre, radius, reflectance and material.
using scene = amp::array_view<const float, 2>;
constexpr int sphere_count = 9;
constexpr float matte = 0, mirror = 1, glass = 2;

vector centre_of(const scene& spheres, const val<int>& i) { return {spheres(i, 0), spheres(i, 1), spheres(i, 2)}; }

// The nearest sphere within `distance`, which it shortens; or -1.
val<int> nearest(const scene& spheres, const vector& from, const vector& along, val<float>& distance) {
  val<int> found = -1;
  for (val<int> i = 0; i < sphere_count; ++i) {
    const vector to_centre = centre_of(spheres, i) - from;
    auto middle = dot(to_centre, along);
    auto square = middle * middle - dot(to_centre, to_centre) + spheres(i, 3) * spheres(i, 3);
    if (square <= 0.0f) continue;
    auto half = sqrt(square);
    auto entry = middle - half > 0.01f ? middle - half : middle + half;
    if (entry > 0.01f && entry < distance) {
      distance = entry;
      found = i;
    }
  }
  return found;
}

val<float> brightness(const scene& spheres, vector along, val<unsigned>& state) {
  const vector sun{0.48f, 0.8f, -0.36f};
  vector from{0.0f, 1.0f, -6.0f};
  val<float> light = 0, weight = 1;
  for (val<int> bounce = 0; bounce < 5; ++bounce) {
    val<float> distance = 1e9f;
    auto hit = nearest(spheres, from, along, distance);
    if (hit < 0) return light + weight * (0.4f + 0.3f * along.y);
    from = from + along * distance;
    const vector normal = unit(from - centre_of(spheres, hit));
    auto cosine = dot(along, normal);
    weight *= spheres(hit, 4);
    if (spheres(hit, 5) == matte) {
      val<float> to_sun = 1e9f;
      if (dot(normal, sun) > 0.0f && nearest(spheres, from, sun, to_sun) < 0) light += weight * dot(normal, sun);
      along = unit(normal + vector{random(state), random(state), random(state)} * 0.57f);
      continue;
    }
    auto ratio = cosine < 0.0f ? val(0.667f) : val(1.5f);
    auto square = 1.0f - ratio * ratio * (1.0f - cosine * cosine);
    if (spheres(hit, 5) == mirror || square < 0.0f) {
      along = along - normal * (2.0f * cosine);
    } else {
      along = along * ratio + normal * (copysign(sqrt(square), cosine) - ratio * cosine);
    }
  }
  return light;
}

void path_tracer(workload& work) {
  std::vector<float> rows{0, -30, 0, 30, 0.7f, matte};
  for (int i = 0; i + 1 < sphere_count; ++i)
    rows.insert(rows.end(), {1.3f * float(i % 4) - 2, 0.5f, i < 4 ? -0.8f : 1.0f, 0.6f, 0.9f,
                             i % 3 == 0   ? matte
                             : i % 3 == 1 ? mirror
                                          : glass});
  const int n = work.size;
  const scene spheres = work.input(extent<2>(sphere_count, 6), rows);
  const auto picture = work.output<float>(extent<2>(n, n));
  work.domain = {n, n};
  work.tolerance = 0.01;
  work.outliers = 0.02;
  work.launch = [=] {
    const float scale = 1.0f / static_cast<float>(n);
    for_each(picture.extent, [=](amp::index<2> idx) {
      val<unsigned> state = val<unsigned>(idx[0] * n + idx[1]) * 2654435761u;
      val<float> sum = 0;
      for (val<int> sample = 0; sample < 4; ++sample) {
        auto x = (idx[1] + 0.5f * random(state)) * scale - 0.5f;
        auto y = 0.3f - (idx[0] + 0.5f * random(state)) * scale;
        sum += brightness(spheres, unit({x, y, 1.0f}), state);
      }
      picture[idx] = 0.25f * sum;
    });
  };
}

}  // namespace

std::vector<kernel> path_tracer_kernels() { return {{"path_tracer", path_tracer, 512, 501, 35}}; }

}  // namespace bench
