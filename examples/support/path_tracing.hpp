// A path tracer made of ordinary structs and functions. They run in a kernel, and equally on the host.
#pragma once

#include <amp/geometry.hpp>

#include <cstdint>
#include <vector>

namespace tracing {

using amp::val;
using amp::graphics::float_3;

enum class material : int { matte, mirror, glass };

struct sphere {
  float_3 centre;
  float radius;
  float_3 colour;
  material surface;
};

struct ray {
  float_3 origin;
  float_3 direction;  // Of length one.
};

}  // namespace tracing

AMP_STRUCT(tracing::sphere, centre, radius, colour, surface)
AMP_STRUCT(tracing::ray, origin, direction)

// Methods for val<ray>. They see its members as vals.
template <>
struct amp::val_methods<tracing::ray> : amp::val_members<tracing::ray> {
  [[nodiscard]] val<graphics::float_3> at(const val<float>& distance) const { return origin + direction * distance; }
};

namespace tracing {

using scene = amp::array_view<const sphere, 1>;

constexpr int max_bounces = 6;
constexpr float far_away = 1e9F;
constexpr float skin = 0.01F;  // A ray does not hit what is this near, such as the surface that it has just left.
constexpr float_3 towards_sun{-0.48F, 0.8F, -0.36F};
constexpr float_3 sunlight{0.8F, 0.72F, 0.6F};

// A struct that never goes into an array or view needs no registering: it can simply hold vals.
class random_numbers {
 public:
  explicit random_numbers(const val<unsigned>& seed) : state_(seed * 2654435761U) { state_ ^= state_ >> 15; }

  // In [0, 1).
  val<float> next() {
    state_ = state_ * 1664525U + 1013904223U;
    return val<int>(state_ >> 8) * 0x1p-24F;
  }

  val<float_3> direction() {
    const val<float> height = 2 * next() - 1;
    const val<float> angle = 6.2831853F * next();
    const val<float> radius = sqrt(1 - height * height);
    return {radius * cos(angle), height, radius * sin(angle)};
  }

 private:
  val<unsigned> state_;
};

struct hit {
  val<int> which = -1;
  val<float> distance = far_away;
};

inline val<float> distance_to(const val<sphere>& target, const val<ray>& path) {
  const val<float_3> to_centre = target.centre - path.origin;
  const val<float> middle = dot(to_centre, path.direction);
  const val<float> square = target.radius * target.radius - dot(to_centre, to_centre) + middle * middle;
  if (square <= 0) return far_away;
  const val<float> half_chord = sqrt(square);
  const val<float> first = middle - half_chord > skin ? middle - half_chord : middle + half_chord;
  return first > skin ? first : far_away;
}

inline hit nearest(const scene& spheres, const val<ray>& path) {
  hit found;
  for (val<int> which = 0; which < spheres.extent[0]; ++which) {
    const val<float> distance = distance_to(spheres[which], path);
    if (distance < found.distance) found = {which, distance};
  }
  return found;
}

inline val<bool> is_in_shadow(const scene& spheres, const val<float_3>& point) {
  for (val<int> which = 0; which < spheres.extent[0]; ++which)
    if (distance_to(spheres[which], {point, towards_sun}) < far_away) return true;
  return false;
}

inline val<float_3> sky(const val<float_3>& direction) {
  const val<float> height = amp::max(direction.y, 0);
  return {0.55F - 0.4F * height, 0.62F - 0.3F * height, 0.75F};
}

// Glass refracts by Snell's law, but reflects a share of the rays that grows as they graze it.
inline val<float_3> through_glass(const val<float_3>& direction, const val<float_3>& normal, random_numbers& random) {
  const val<float> cosine = dot(direction, normal);
  const val<float> ratio = amp::select(cosine < 0, 1 / 1.5F, 1.5F);
  const val<float> square = 1 - ratio * ratio * (1 - cosine * cosine);
  if (square < 0 || random.next() < 0.04F + 0.96F * powf(1 - abs(cosine), 5)) return reflect(direction, normal);
  return direction * ratio + normal * (copysign(sqrt(square), cosine) - ratio * cosine);
}

// The light that arrives against `path`.
inline val<float_3> radiance(const scene& spheres, val<ray> path, random_numbers& random) {
  val<float_3> light;
  val<float_3> filter = 1;
  for (val<int> bounce = 0; bounce < max_bounces; ++bounce) {
    const hit found = nearest(spheres, path);
    if (found.which < 0) return light + filter * sky(path.direction);
    const val<sphere> struck = spheres[found.which];
    path.origin = path.at(found.distance);
    const val<float_3> normal = normalize(path.origin - struck.centre);
    filter *= struck.colour;
    if (struck.surface == material::matte) {
      const val<float> facing = dot(normal, towards_sun);
      if (facing > 0 && !is_in_shadow(spheres, path.origin)) light += filter * sunlight * facing;
      path.direction = normalize(normal + random.direction() * 0.999F);
    } else if (struck.surface == material::mirror) {
      path.direction = reflect(path.direction, normal);
    } else {
      path.direction = through_glass(path.direction, normal, random);
    }
  }
  return light;
}

// One pixel of a picture of the given size, as 0xBBGGRR.
inline val<std::uint32_t> shade(const scene& spheres, const amp::extent<2>& size, int samples,
                                const amp::index<2>& pixel) {
  const float width = static_cast<float>(size[1]);
  const float horizon = 0.22F * static_cast<float>(size[0]);
  random_numbers random(pixel[0] * 65537U + pixel[1]);
  val<float_3> sum;
  for (val<int> sample = 0; sample < samples; ++sample) {
    const val<float> right = (pixel[1] + random.next()) / width - 0.5F;
    const val<float> up = (horizon - pixel[0] - random.next()) / width;
    sum += radiance(spheres, {float_3{0, 2, -7}, normalize(val<float_3>(right, up, 1))}, random);
  }
  const auto level = [&](const val<float>& total) { return val<std::uint32_t>(255 * sqrt(fminf(total / samples, 1))); };
  const val<std::uint32_t> red = level(sum.x), green = level(sum.y), blue = level(sum.z);
  return red | green << 8 | blue << 16;
}

// Nine spheres on a far larger one.
inline std::vector<sphere> sample_scene() {
  return {{{0, -100, 0}, 100, {0.6F, 0.6F, 0.55F}, material::matte},
          {{-2.1F, 0.97F, 1.5F}, 1, {0.85F, 0.2F, 0.15F}, material::matte},
          {{0, 0.98F, 2}, 1, {0.9F, 0.9F, 0.9F}, material::mirror},
          {{2.1F, 0.97F, 1.5F}, 1, {0.15F, 0.35F, 0.8F}, material::matte},
          {{-2.1F, 0.42F, -0.9F}, 0.45F, {0.95F, 0.75F, 0.3F}, material::mirror},
          {{-0.7F, 0.6F, -1}, 0.6F, {1, 1, 1}, material::glass},
          {{0.7F, 0.35F, -0.4F}, 0.35F, {0.2F, 0.7F, 0.25F}, material::matte},
          {{1.8F, 0.47F, -1.2F}, 0.5F, {0.8F, 0.95F, 1}, material::glass},
          {{0.45F, 0.18F, -2}, 0.2F, {0.9F, 0.5F, 0.4F}, material::mirror},
          {{-1.3F, 0.17F, -2.1F}, 0.2F, {0.9F, 0.8F, 0.1F}, material::matte}};
}

}  // namespace tracing
