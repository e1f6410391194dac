// What textures and their views share: properties, and the reading of texels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "amp/graphics/image.hpp"

namespace amp::detail {

template <class T, int N>
concept valid_texture = texel_type<std::remove_const_t<T>> && N >= 1 && N <= 3;

template <class T, int N>
class texture_base {
 public:
  static constexpr int rank = N;
  using value_type = T;
  using scalar_type = scalar_in<T>;

  const amp::extent<N> extent;  ///< Of the most detailed level.
  const amp::accelerator_view accelerator_view;
  const unsigned bits_per_scalar_element;
  const unsigned mipmap_levels;
  const std::size_t data_length;  ///< In bytes, over all the levels.

  [[nodiscard]] amp::extent<N> get_extent() const { return extent; }
  [[nodiscard]] amp::accelerator_view get_accelerator_view() const { return accelerator_view; }
  [[nodiscard]] unsigned get_bits_per_scalar_element() const { return bits_per_scalar_element; }
  [[nodiscard]] unsigned get_mipmap_levels() const { return mipmap_levels; }
  [[nodiscard]] std::size_t get_data_length() const { return data_length; }

  /// Each level halves the one before, down to one. Throws `runtime_exception` if there is no such level.
  [[nodiscard]] amp::extent<N> get_mipmap_extent(std::uint64_t level) const { return image_.levels(level, 1).top; }

  friend const image<N>& image_of(const texture_base& texture) { return texture.image_; }

 protected:
  explicit texture_base(const image<N>& levels)
      : extent(levels.top),
        accelerator_view(place_of(levels)),
        bits_per_scalar_element(levels.bits),
        mipmap_levels(levels.level_count),
        data_length(levels.bytes()),
        image_(levels) {}

  image<N> image_;
};

// A texel is read as a value. That is const, so that `texture[idx] = x` cannot compile and then do nothing.
template <class T, int N>
class readable_texture : public texture_base<T, N> {
 public:
  /// A texel of the most detailed level. As for an `array_view`, the subscripts must lie inside the extent.
  [[nodiscard]] const val<T> get(const index_subscript<N>& point) const { return read(point.parts); }

  const val<T> operator[](const index_subscript<N>& point) const { return get(point); }
  const val<T> operator()(const index_subscript<N>& point) const { return get(point); }
  const val<T> operator[](any_subscript i) const requires(N == 1) { return read({i}); }
  const val<T> operator()(any_subscript i) const requires(N == 1) { return read({i}); }
  const val<T> operator()(any_subscript i, any_subscript j) const requires(N == 2) { return read({i, j}); }

  const val<T> operator()(any_subscript i, any_subscript j, any_subscript k) const requires(N == 3) {
    return read({i, j, k});
  }

 protected:
  explicit readable_texture(const image<N>& levels) : texture_base<T, N>(levels) {}

  [[nodiscard]] val<T> read(const typename image<N>::subscripts& at) const { return this->image_.template read<T>(at); }
};

}  // namespace amp::detail

namespace amp::graphics {

template <class T, int N>
requires detail::valid_texture<T, N>
class texture;

template <class T, int N>
requires detail::valid_texture<T, N>
class texture_view;

template <class T, int N>
requires detail::valid_texture<T, N>
class writeonly_texture_view;

}  // namespace amp::graphics
