// `texture_view` and `writeonly_texture_view`: handles on a texture, which kernels capture by value.
//
// A view keeps the texture's storage alive.
#pragma once

#include <cstdint>

#include "amp/graphics/filter.hpp"
#include "amp/graphics/texture.hpp"

namespace amp {
namespace detail {

template <class T>
concept filterable = std::same_as<float, promoted<scalar_in<T>>>;

}  // namespace detail

namespace graphics {

/// Reads and writes one mipmap level of a texture.
template <class T, int N>
requires detail::valid_texture<T, N>
class texture_view : public detail::readable_texture<T, N> {
 public:
  texture_view(texture<T, N>& source, std::uint64_t level = 0)
      : detail::readable_texture<T, N>(image_of(source).levels(level, 1)) {}

  texture_view(const texture_view&) = default;
  texture_view& operator=(const texture_view& other) { return detail::replace(*this, other); }
  ~texture_view() = default;

  /// A component that does not fit its bits is clamped.
  void set(const detail::index_subscript<N>& point, const val<T>& value) const {
    this->image_.write(point.parts, value);
  }
};

/// Reads and samples some consecutive mipmap levels of a texture, by default all.
template <class T, int N>
requires detail::valid_texture<const T, N>
class texture_view<const T, N> : public detail::readable_texture<T, N> {
  using base = detail::readable_texture<T, N>;
  using position = detail::source_position;

 public:
  using value_type = const T;
  using coordinates_type = detail::floats<N>;
  using gather_return_type = typename short_vector<detail::scalar_in<T>, 4>::type;

  /// From a texture, or from another view.
  texture_view(const base& source) : base(image_of(source)) {}
  texture_view(const base& source, std::uint64_t most_detailed, std::uint64_t levels)
      : base(image_of(source).levels(most_detailed, levels)) {}

  texture_view(const texture_view&) = default;
  texture_view& operator=(const texture_view& other) { return detail::replace(*this, other); }
  ~texture_view() = default;

  using base::get;

  /// A texel of a level, counted from this view's first. A level out of range means the nearest.
  [[nodiscard]] const val<T> get(index<N> point, const val<int>& level, position where = position::here()) const {
    point[0] += this->image_.level(level).first_row;
    return base::get({point, where});
  }

  /// The filtered value at a point. Coordinates run from 0 to 1 across the texture, with `x` along its last dimension.
  [[nodiscard]] val<T> sample(const sampler& how, const val<coordinates_type>& point,
                              const val<float>& level_of_detail = 0.0F,
                              position where = position::here()) const requires detail::filterable<T> {
    return detail::sample<T>(this->image_, how, point, level_of_detail, where);
  }

  template <filter_mode Filter = filter_linear, address_mode Address = address_clamp>
  [[nodiscard]] val<T> sample(const val<coordinates_type>& point, const val<float>& level_of_detail = 0.0F,
                              position where = position::here()) const requires detail::filterable<T> {
    return sample(sampler(Filter, Address), point, level_of_detail, where);
  }

// clang-format off
#define AMP_DETAIL_GATHER(name, lane)                                                                                  \
  [[nodiscard]] val<gather_return_type> name(const sampler& how, const val<coordinates_type>& point,                   \
                                             position where = position::here()) const                                  \
  requires(N == 2 && detail::filterable<T> && lane < detail::components_in<T>) {                                       \
    return detail::gather<T, lane>(this->image_, how, point, where);                                                   \
  }                                                                                                                    \
  template <address_mode Address = address_clamp>                                                                      \
  [[nodiscard]] val<gather_return_type> name(const val<coordinates_type>& point,                                       \
                                             position where = position::here()) const                                  \
  requires(N == 2 && detail::filterable<T> && lane < detail::components_in<T>) {                                       \
    return name(sampler(Address), point, where);                                                                       \
  }
  // clang-format on

  /// One component of the four texels that a linear filter would read. With rows counted downwards, they are the lower
  /// left, the lower right, the upper right and the upper left.
  AMP_DETAIL_GATHER(gather_red, 0)
  AMP_DETAIL_GATHER(gather_green, 1)
  AMP_DETAIL_GATHER(gather_blue, 2)
  AMP_DETAIL_GATHER(gather_alpha, 3)
#undef AMP_DETAIL_GATHER
};

/// Writes the most detailed level of a texture.
template <class T, int N>
requires detail::valid_texture<T, N>
class writeonly_texture_view : public detail::texture_base<T, N> {
 public:
  writeonly_texture_view(texture<T, N>& source) : detail::texture_base<T, N>(image_of(source).levels(0, 1)) {}

  writeonly_texture_view(const writeonly_texture_view&) = default;
  writeonly_texture_view& operator=(const writeonly_texture_view& other) { return detail::replace(*this, other); }
  ~writeonly_texture_view() = default;

  /// A component that does not fit its bits is clamped.
  void set(const detail::index_subscript<N>& point, const val<T>& value) const {
    this->image_.write(point.parts, value);
  }
};

}  // namespace graphics
}  // namespace amp
