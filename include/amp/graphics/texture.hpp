// `texture<T, N>`: an image that belongs to an accelerator.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

#include "amp/array.hpp"
#include "amp/graphics/texture_copy.hpp"

namespace amp {
namespace detail {

// Nothing, a view, or the two views of a staging texture.
template <class... Arguments>
concept texture_placement = sizeof...(Arguments) <= 2 && (std::same_as<Arguments, accelerator_view> && ...);

// What may follow a texture's shape: the contents, and then a placement.
template <class T, class... Rest>
inline constexpr bool texels_and_place = texture_placement<Rest...>&& has_default_bits<T>;
template <class T, std::integral Bits, class... Rest>
inline constexpr bool texels_and_place<T, Bits, Rest...> = texture_placement<Rest...>;
template <class T, std::integral Bits, std::integral Levels, class... Rest>
inline constexpr bool texels_and_place<T, Bits, Levels, Rest...> = texture_placement<Rest...>;
template <class T, any_iterator Iterator, class... Rest>
inline constexpr bool texels_and_place<T, Iterator, Iterator, Rest...> =
    texels_and_place<T>&& texture_placement<Rest...>;
template <class T, class Source, std::integral Bytes, std::integral Bits, class... Rest>
inline constexpr bool texels_and_place<T, Source*, Bytes, Bits, Rest...> = texture_placement<Rest...>;

}  // namespace detail

namespace graphics {

/// One to three dimensions of texels, each component stored in 8, 16, 32 or 64 bits. Copying it copies the texels, and
/// kernels capture it by reference.
///
/// A constructor takes a shape (an extent, or N integers), then the contents, then a placement: nothing for the default
/// accelerator, `view`, or `view, associated_view`. The contents are nothing, `bits`, `bits, mipmap_levels`,
/// `first, last`, or `pointer, bytes, bits`; texels that are not given are zero.
template <class T, int N>
requires detail::valid_texture<T, N>
class texture : public detail::readable_texture<T, N> {
  static_assert(!std::is_const_v<T>, "a texture's texels cannot be const: use a texture_view<const T>");
  using base = detail::readable_texture<T, N>;
  using side = detail::side_length;

 public:
  const amp::accelerator_view associated_accelerator_view;  ///< Where a staging texture is bound, or else its own.
  const std::size_t row_pitch = pitch(N - 1);               ///< The bytes in a row of `data()`.
  const std::size_t depth_pitch = pitch(N - 2);             ///< The bytes in its last two dimensions.

  template <class... Place>
  requires detail::texture_placement<Place...> && detail::has_default_bits<T>
  explicit texture(const amp::extent<N>& shape, const Place&... place) : texture(shape, 0, 1, place...) {}

  /// Zero bits means the size of the scalar type.
  template <std::integral Bits, class... Place>
  requires detail::texture_placement<Place...> texture(const amp::extent<N>& shape, Bits bits, const Place&... place)
      : texture(shape, bits, 1, place...) {}

  /// Zero levels means all, down to a single texel.
  template <std::integral Bits, std::integral Levels, class... Place>
  requires detail::texture_placement<Place...> texture(const amp::extent<N>& shape, Bits bits, Levels levels,
                                                       const Place&... place)
      : texture(detail::array_place(place...), shape, static_cast<std::int64_t>(bits),
                static_cast<std::int64_t>(levels)) {}

  template <detail::any_iterator Iterator, class... Place>
  requires detail::texture_placement<Place...> && detail::has_default_bits<T> texture(const amp::extent<N>& shape,
                                                                                      Iterator first, Iterator last,
                                                                                      const Place&... place)
      : texture(shape, place...) {
    amp::copy(first, last, *this);
  }

  template <std::integral Bytes, std::integral Bits, class... Place>
  requires detail::texture_placement<Place...> texture(const amp::extent<N>& shape, const void* source, Bytes bytes,
                                                       Bits bits, const Place&... place)
      : texture(shape, bits, place...) {
    amp::copy(source, static_cast<std::size_t>(bytes), *this);
  }

  template <class... Rest>
  requires(N == 1 && detail::texels_and_place<T, Rest...>) explicit texture(side e0, Rest... rest)
      : texture(amp::extent<1>(e0), rest...) {}

  template <class... Rest>
  requires(N == 2 && detail::texels_and_place<T, Rest...>) texture(side e0, side e1, Rest... rest)
      : texture(amp::extent<2>(e0, e1), rest...) {}

  template <class... Rest>
  requires(N == 3 && detail::texels_and_place<T, Rest...>) texture(side e0, side e1, side e2, Rest... rest)
      : texture(amp::extent<3>(e0, e1, e2), rest...) {}

  /// A copy of the levels of a texture or view, by default on the same accelerator.
  texture(const base& source) : texture(source, source.accelerator_view) {}
  texture(const texture& other) : texture(other, other.accelerator_view, other.associated_accelerator_view) {}

  template <class... Associated>
  requires detail::texture_placement<amp::accelerator_view, Associated...> texture(const base& source,
                                                                                   const amp::accelerator_view& view,
                                                                                   const Associated&... associated)
      : texture(source.extent, source.bits_per_scalar_element, source.mipmap_levels, view, associated...) {
    amp::copy(source, *this);
  }

  /// Takes over the texels. `other` may then only be assigned to or destroyed.
  texture(texture&& other) noexcept
      : base(other.image_), associated_accelerator_view(other.associated_accelerator_view) {}

  /// Takes the extent, format, placement and contents of `other`. Existing views keep the old texels.
  texture& operator=(const texture& other) {
    return this == std::addressof(other) ? *this : detail::replace(*this, other);
  }
  texture& operator=(texture&& other) noexcept { return detail::replace(*this, std::move(other)); }

  ~texture() = default;

  [[nodiscard]] amp::accelerator_view get_associated_accelerator_view() const { return associated_accelerator_view; }
  [[nodiscard]] std::size_t get_row_pitch() const { return row_pitch; }
  [[nodiscard]] std::size_t get_depth_pitch() const { return depth_pitch; }

  /// Writes a texel of the most detailed level. A component that does not fit its bits is clamped.
  void set(const detail::index_subscript<N>& point, const val<T>& value) { this->image_.write(point.parts, value); }

  template <detail::target_for<base> Destination>
  void copy_to(Destination&& destination) const {
    amp::copy(*this, destination);
  }

  /// The stored bytes of the most detailed level, on the host. Good until the next launch or copy on this texture.
  void* data(detail::source_position where = detail::source_position::here()) { return this->image_.data(where); }
  [[nodiscard]] const void* data(detail::source_position where = detail::source_position::here()) const {
    return this->image_.data(where);
  }

 private:
  texture(const detail::array_place& place, const amp::extent<N>& shape, std::int64_t bits, std::int64_t levels)
      : base(detail::image<N>::allocate(shape, detail::checked_bits<detail::scalar_in<T>>(bits),
                                        detail::components_in<T>, levels, place.view)),
        associated_accelerator_view(place.associated) {}

  [[nodiscard]] std::size_t pitch(int from_dimension) const {
    std::size_t bytes = window_of(this->image_).element_bytes;
    for (int d = std::max(from_dimension, 0); d < N; ++d) bytes *= static_cast<std::size_t>(this->extent[d]);
    return bytes;
  }
};

}  // namespace graphics
}  // namespace amp
