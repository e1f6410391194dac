// `sampler`: how a texture is read between its texels and beyond its edges.
#pragma once

#include "amp/containers/host_only.hpp"
#include "amp/graphics/vector.hpp"

namespace amp::graphics {

/// Whether a sample is the nearest texel of the nearest mipmap level, or a weighted mean of those around it.
enum filter_mode { filter_point, filter_linear };

/// What lies outside a texture: repeats of it, mirror images of it, its nearest edge, or the border colour.
enum address_mode { address_wrap, address_mirror, address_clamp, address_border };

/// The settings for `texture_view::sample` and `gather_*`. By default it is linear and clamps.
class sampler {
 public:
  const graphics::filter_mode filter_mode;
  const graphics::address_mode address_mode;
  const float_4 border_color;

  sampler(graphics::filter_mode filter = filter_linear, graphics::address_mode address = address_clamp,
          const float_4& border = {})
      : filter_mode(filter), address_mode(address), border_color(border) {}

  sampler(graphics::address_mode address, const float_4& border = {}) : sampler(filter_linear, address, border) {}

  sampler(const sampler&) = default;
  sampler& operator=(const sampler& other) { return detail::replace(*this, other); }
  ~sampler() = default;

  [[nodiscard]] graphics::filter_mode get_filter_mode() const { return filter_mode; }
  [[nodiscard]] graphics::address_mode get_address_mode() const { return address_mode; }
  [[nodiscard]] float_4 get_border_color() const { return border_color; }
};

}  // namespace amp::graphics
