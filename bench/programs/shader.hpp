// A large shader: a path tracer with six shapes, seven textures, nine materials, three kinds of light, and fog. One
// template serves the host, with plain numbers, and the device, with vals.
#pragma once

#include <amp/amp.hpp>

#include <cmath>
#include <vector>

namespace bench::programs::shader {
struct shape {
  int kind, material;
  float p[3], q[3], r;
};
struct material {
  int kind, texture;
  float a[3], b[3], roughness, ior, scale;
};
struct light {
  int kind;
  float p[3], colour[3], size;
};
}  // namespace bench::programs::shader

AMP_STRUCT(bench::programs::shader::shape, kind, material, p, q, r)
AMP_STRUCT(bench::programs::shader::material, kind, texture, a, b, roughness, ior, scale)
AMP_STRUCT(bench::programs::shader::light, kind, p, colour, size)

namespace bench::programs::shader {

enum { SPHERE, PLANE, BOX, CYLINDER, DISC, TORUS };
enum { FLAT, CHECKER, STRIPES, MARBLE, WOOD, CELLS, BRICK };
enum { LAMBERT, OREN_NAYAR, MIRROR, METAL, GLASS, PLASTIC, VELVET, FILM, EMITTER };
enum { POINT, SPOT, SUN };
template <class T>
using plain = T;
using std::sqrt, std::sin, std::cos, std::exp, std::log, std::pow, std::floor, std::fabs, amp::min, amp::max,
    amp::clamp;
constexpr float PI = 3.14159265f, FAR = 1e20f;

template <template <class> class V, class Shapes, class Materials, class Lights>
struct tracer {
  using F = V<float>;
  using I = V<int>;
  using U = V<unsigned>;
  using Bool = V<bool>;
  Shapes shapes;
  Materials materials;
  Lights lights;
  int shape_count, light_count, width;

  struct vec {
    F x, y, z;
    friend vec operator+(vec a, vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend vec operator-(vec a, vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend vec operator*(vec a, vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend vec operator*(vec a, F s) { return {a.x * s, a.y * s, a.z * s}; }
    friend vec operator-(vec a) { return {-a.x, -a.y, -a.z}; }
  };
  static vec load(const auto& a) { return {a[0], a[1], a[2]}; }
  static vec grey(F v) { return {v, v, v}; }
  static F dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  static vec cross(vec a, vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
  static vec unit(vec a) { return a * (1.f / sqrt(dot(a, a))); }
  static vec mix(vec a, vec b, F t) { return a + (b - a) * t; }
  static vec reflect(vec d, vec n) { return d - n * (2.f * dot(d, n)); }
  static F fract(F x) { return x - floor(x); }
  static U hash(U s) {
    s = ((s >> ((s >> 28u) + 4u)) ^ s) * 277803737u;
    return (s >> 22u) ^ s;
  }
  static F random(U& s) {
    s = s * 747796405u + 2891336453u;
    return F(hash(s) >> 8u) * 0x1p-24f;
  }
  static vec around(vec n, F cosine, F phi) {
    vec t = fabs(n.x) > 0.9f ? vec{0.f, 1.f, 0.f} : vec{1.f, 0.f, 0.f};
    vec u = unit(cross(t, n)), v = cross(n, u);
    F sine = sqrt(max(0.f, 1.f - cosine * cosine));
    return u * (cos(phi) * sine) + v * (sin(phi) * sine) + n * cosine;
  }
  static vec diffuse_direction(vec n, U& s) {
    F a = random(s), b = random(s);
    return around(n, sqrt(a), 2 * PI * b);
  }

  // ---- Shapes
  static F torus_distance(vec p, F major, F minor) {
    F a = sqrt(p.x * p.x + p.z * p.z) - major;
    return sqrt(a * a + p.y * p.y) - minor;
  }
  static F intersect(const auto& s, vec o, vec d) {
    vec c = o - load(s.p), q = load(s.q);
    if (s.kind == SPHERE) {
      F b = dot(c, d), h = b * b - dot(c, c) + s.r * s.r;
      if (h < 0.f) return FAR;
      h = sqrt(h);
      if (-b - h > 1e-3f) return -b - h;
      if (-b + h > 1e-3f) return -b + h;
    } else if (s.kind == PLANE || s.kind == DISC) {
      F t = -dot(c, q) / dot(d, q);
      if (!(t > 1e-3f)) return FAR;
      vec at = c + d * t;
      if (s.kind == PLANE || dot(at, at) < s.r * s.r) return t;
    } else if (s.kind == BOX) {
      vec inv{1.f / d.x, 1.f / d.y, 1.f / d.z}, a = (-q - c) * inv, b = (q - c) * inv;
      F in = max(max(min(a.x, b.x), min(a.y, b.y)), min(a.z, b.z)),
        out = min(min(max(a.x, b.x), max(a.y, b.y)), max(a.z, b.z));
      if (in <= out && out > 1e-3f) return in > 1e-3f ? in : out;
    } else if (s.kind == CYLINDER) {
      F a = d.x * d.x + d.z * d.z, b = c.x * d.x + c.z * d.z, h = b * b - a * (c.x * c.x + c.z * c.z - s.r * s.r);
      if (h < 0.f) return FAR;
      for (float side : {-1.f, 1.f}) {
        F t = (-b + side * sqrt(h)) / a;
        if (t > 1e-3f && fabs(c.y + d.y * t) < q.y) return t;
      }
    } else if (s.kind == TORUS) {
      F bound = s.r + q.x, b = dot(c, d), h = b * b - dot(c, c) + bound * bound;
      if (h < 0.f) return FAR;
      F t = max(-b - sqrt(h), 1e-2f), end = -b + sqrt(h);
      for (I k = 0; k < 48 && t < end; ++k) {
        F step = torus_distance(c + d * t, s.r, q.x);
        if (step < 2e-4f) return t;
        t += step;
      }
    }
    return FAR;
  }
  static vec normal(const auto& s, vec at) {
    vec c = at - load(s.p), q = load(s.q);
    if (s.kind == SPHERE) return unit(c);
    if (s.kind == CYLINDER) return unit({c.x, 0.f, c.z});
    if (s.kind == TORUS) return unit(c - unit({c.x, 0.f, c.z}) * s.r);
    if (s.kind == BOX) {
      vec a{fabs(c.x / q.x), fabs(c.y / q.y), fabs(c.z / q.z)};
      if (a.x > a.y && a.x > a.z) return unit({c.x, 0.f, 0.f});
      return a.y > a.z ? unit({0.f, c.y, 0.f}) : unit({0.f, 0.f, c.z});
    }
    return q;
  }
  I nearest(vec o, vec d, F& t) const {
    I best = -1;
    for (I k = 0; k < shape_count; ++k) {
      F here = intersect(shapes[k], o, d);
      if (here < t) t = here, best = k;
    }
    return best;
  }

  // ---- Textures
  static F lattice(I x, I y, I z) {
    return F(hash(U(x) * 73856093u ^ U(y) * 19349663u ^ U(z) * 83492791u) >> 8u) * 0x1p-24f;
  }
  static F noise(vec p) {
    I x = I(floor(p.x)), y = I(floor(p.y)), z = I(floor(p.z));
    vec f{fract(p.x), fract(p.y), fract(p.z)};
    f = f * f * (grey(3.f) - f * 2.f);
    F sum = 0.f;
    for (int k = 0; k < 8; ++k)
      sum += lattice(x + (k & 1), y + (k >> 1 & 1), z + (k >> 2)) * (k & 1 ? f.x : 1.f - f.x) *
             (k & 2 ? f.y : 1.f - f.y) * (k & 4 ? f.z : 1.f - f.z);
    return sum;
  }
  static F fbm(vec p) {
    F sum = 0.f, size = 0.5f;
    for (I k = 0; k < 4; ++k) sum += size * noise(p), p = p * 2.03f, size *= 0.5f;
    return sum;
  }
  static F cells(vec p) {
    F least = 9.f;
    for (I k = 0; k < 27; ++k) {
      I x = I(floor(p.x)) + k % 3 - 1, y = I(floor(p.y)) + k / 3 % 3 - 1, z = I(floor(p.z)) + k / 9 - 1;
      vec d = vec{F(x) + lattice(x, y, z), F(y) + lattice(y, z, x), F(z) + lattice(z, x, y)} - p;
      if (dot(d, d) < least) least = dot(d, d);
    }
    return sqrt(least);
  }
  static vec albedo(const auto& m, vec at) {
    vec a = load(m.a), b = load(m.b), p = at * m.scale;
    if (m.texture == CHECKER) return ((I(floor(p.x)) + I(floor(p.z))) & 1) != 0 ? a : b;
    if (m.texture == STRIPES) return mix(a, b, 0.5f + 0.5f * sin(p.y * 6.f));
    if (m.texture == MARBLE) return mix(a, b, 0.5f + 0.5f * sin(p.x + 8.f * fbm(p)));
    if (m.texture == WOOD) return mix(a, b, fract(4.f * sqrt(p.x * p.x + p.z * p.z) + noise(p * 3.f)));
    if (m.texture == CELLS) return mix(a, b, min(cells(p), 1.f));
    if (m.texture == BRICK) {
      F u = p.x + ((I(floor(2.f * p.y)) & 1) != 0 ? 0.5f : 0.f);
      if (fract(u) < 0.06f || fract(2.f * p.y) < 0.12f) return b;
      return a * (0.7f + 0.3f * lattice(I(floor(u)), I(floor(2.f * p.y)), 0));
    }
    return a;
  }

  // ---- Materials
  static F schlick(F cosine, F f0) {
    F c = 1.f - cosine, c2 = c * c;
    return f0 + (1.f - f0) * c2 * c2 * c;
  }
  static F smith(F cosine, F a) { return 2.f * cosine / (cosine + sqrt(a * a + (1.f - a * a) * cosine * cosine)); }
  static vec microfacet(vec n, F a, U& s) {
    F u = random(s), v = random(s);
    return around(n, sqrt((1.f - u) / (1.f + (a * a - 1.f) * u)), 2 * PI * v);
  }
  static F ggx(vec n, vec in, vec out, F a) {
    F h = dot(n, unit(in + out)), d = h * h * (a * a - 1.f) + 1.f, ci = max(dot(n, in), 1e-4f),
      co = max(dot(n, out), 1e-4f);
    return a * a / (PI * d * d) * smith(ci, a) * smith(co, a) / (4.f * ci * co);
  }
  static F oren_nayar(vec n, vec in, vec out, F r) {
    F ci = dot(n, in), co = dot(n, out), s = dot(in, out) - ci * co, r2 = r * r;
    if (s > 0.f) s /= max(ci, co);
    return 1.f - 0.5f * r2 / (r2 + 0.33f) + 0.45f * r2 / (r2 + 0.09f) * s;
  }
  static vec evaluate(const auto& m, vec colour, vec n, vec in, vec out) {
    if (m.kind == LAMBERT) return colour * (1 / PI);
    if (m.kind == OREN_NAYAR) return colour * (oren_nayar(n, in, out, m.roughness) / PI);
    if (m.kind == METAL) return colour * ggx(n, in, out, m.roughness);
    if (m.kind == PLASTIC) {
      F f = schlick(dot(n, in), 0.04f);
      return colour * ((1.f - f) / PI) + grey(f * ggx(n, in, out, m.roughness));
    }
    if (m.kind == VELVET) return colour * ((0.4f + 0.6f * pow(max(1.f - dot(n, in), 0.f), 2.5f)) / PI);
    return grey(0.f);
  }
  static Bool scatter(const auto& m, vec colour, vec n, Bool inside, vec& d, vec& carried, U& s) {
    vec in = -d;
    F ci = dot(n, in);
    if (m.kind == LAMBERT) {
      d = diffuse_direction(n, s), carried = carried * colour;
    } else if (m.kind == OREN_NAYAR || m.kind == VELVET) {
      d = diffuse_direction(n, s), carried = carried * evaluate(m, colour, n, in, d) * PI;
    } else if (m.kind == MIRROR) {
      d = reflect(d, n), carried = carried * mix(colour, grey(1.f), schlick(ci, 0.f));
    } else if (m.kind == METAL) {
      d = reflect(d, microfacet(n, m.roughness, s));
      if (dot(d, n) <= 0.f) return false;
      carried = carried * colour * smith(dot(d, n), m.roughness);
    } else if (m.kind == GLASS) {
      F eta = inside ? F(m.ior) : 1.f / m.ior, k = 1.f - eta * eta * (1.f - ci * ci), r = (1.f - m.ior) / (1.f + m.ior);
      if (k < 0.f || random(s) < schlick(ci, r * r))
        d = reflect(d, n);
      else
        d = unit(d * eta + n * (eta * ci - sqrt(k))), carried = carried * colour;
    } else if (m.kind == PLASTIC) {
      if (random(s) < schlick(ci, 0.04f)) {
        d = reflect(d, microfacet(n, m.roughness, s));
        if (dot(d, n) <= 0.f) return false;
      } else {
        d = diffuse_direction(n, s), carried = carried * colour;
      }
    } else if (m.kind == FILM) {
      F path = 4.f * PI * m.ior * 400.f * sqrt(1.f - (1.f - ci * ci) / (m.ior * m.ior));
      vec tint{0.5f + 0.5f * cos(path / 650.f), 0.5f + 0.5f * cos(path / 530.f), 0.5f + 0.5f * cos(path / 450.f)};
      if (random(s) < 0.4f) d = reflect(d, n), carried = carried * tint;
    } else {
      return false;
    }
    return true;
  }

  // ---- Lights
  vec sample_light(vec at, U& s, vec& to) const {
    const auto& l = lights[min(I(random(s) * float(light_count)), light_count - 1)];
    vec power = load(l.colour) * float(light_count);
    F distance = FAR / 2;
    if (l.kind == SUN) {
      F a = random(s), b = random(s);
      to = around(unit(load(l.p)), 1.f - a * l.size, 2 * PI * b);
    } else {
      to = load(l.p) - at, distance = sqrt(dot(to, to)), to = to * (1.f / distance);
      power = power * (exp(-0.01f * distance) / (distance * distance));
      if (l.kind == SPOT) {
        if (to.y < l.size) return grey(0.f);
        power = power * clamp((to.y - l.size) * 10.f, 0.f, 1.f);
      }
    }
    return nearest(at, to, distance) < 0 ? power : grey(0.f);
  }
  static vec sky(vec d) { return mix({0.5f, 0.5f, 0.5f}, {0.15f, 0.25f, 0.6f}, clamp(d.y, 0.f, 1.f)); }

  vec pixel(I row, I column, int frame) const {
    U s = hash(U(row * width + column) * 9781u + unsigned(frame) * 6271u + 1u);
    F jx = random(s), jy = random(s);
    vec o{0.f, 2.2f, -6.f},
        d = unit({(F(column) + jx) / float(width) - 0.5f, 0.25f - (F(row) + jy) / float(width), 0.9f});
    vec carried = grey(1.f), sum = grey(0.f);
    for (I bounce = 0; bounce < 8; ++bounce) {
      F t = FAR;
      I id = nearest(o, d, t);
      F flight = -log(1.f - random(s)) * 100.f;
      if (flight < min(t, 20.f)) {  // Fog, with the Henyey-Greenstein phase function.
        F a = random(s), b = random(s), k = 0.75f / (0.5f + a);
        o = o + d * flight, d = around(d, clamp(1.25f - k * k, -1.f, 1.f), 2 * PI * b), carried = carried * 0.9f;
        continue;
      }
      if (id < 0) {
        sum = sum + carried * sky(d);
        break;
      }
      const auto& object = shapes[id];
      const auto& m = materials[object.material];
      vec at = o + d * t, n = normal(object, at), colour = albedo(m, at);
      Bool inside = dot(n, d) > 0.f;
      if (inside) n = -n;
      if (m.kind == EMITTER) {
        sum = sum + carried * colour;
        break;
      }
      if (m.kind != MIRROR && m.kind != GLASS && m.kind != FILM) {
        vec to, arriving = sample_light(at + n * 2e-3f, s, to);
        if (dot(to, n) > 0.f) sum = sum + carried * arriving * evaluate(m, colour, n, -d, to) * dot(to, n);
      }
      if (!scatter(m, colour, n, inside, d, carried, s)) break;
      o = at + d * 2e-3f;
      if (bounce > 2) {
        F keep = clamp(max(carried.x, max(carried.y, carried.z)), 0.05f, 0.95f);
        if (random(s) > keep) break;
        carried = carried * (1.f / keep);
      }
    }
    return sum;
  }
};

struct scene {
  scene() {
    for (int k = 0; k < 14; ++k)
      materials.push_back({k % 9,
                           (k + 1) % 7,
                           {.8f, .3f + float(k % 3) * .2f, .2f + float(k % 4) * .2f},
                           {.2f, .25f, .3f},
                           .15f + float(k % 3) * .15f,
                           1.45f,
                           k ? 2.f : 1.f});
    shapes.push_back({PLANE, 0, {0, 0, 0}, {0, 1, 0}, 0});
    for (int k = 0; k < 15; ++k) {
      const int row = k / 5;
      constexpr int kinds[] = {SPHERE, BOX, CYLINDER, TORUS, SPHERE, DISC};
      const int kind = kinds[k % 6];
      shape s{kind,
              k % 13 + 1,
              {float(k % 5) * 1.4f - 2.8f, .55f, float(row) * 1.7f - 1},
              {kind == TORUS ? .17f : .45f, .5f, .45f},
              kind == TORUS ? .4f : .5f};
      if (kind == DISC) s.q[0] = 0, s.q[1] = .6f, s.q[2] = -.8f;
      shapes.push_back(s);
    }
    lights = {{POINT, {-3, 4, -3}, {20, 18, 15}, 0},
              {SPOT, {1, 5, 0}, {30, 30, 40}, .8f},
              {SUN, {1, 1, -1}, {1, .9f, .7f}, .002f}};
  }

  std::vector<material> materials;
  std::vector<shape> shapes;
  std::vector<light> lights;
  static constexpr int material_count = 14, shape_count = 16, light_count = 3;
};

using device_tracer =
    tracer<amp::val, amp::array_view<const shape>, amp::array_view<const material>, amp::array_view<const light>>;

}  // namespace bench::programs::shader
