// `copy` and `copy_async` between textures, their views, raw bytes and iterators.
//
// Bytes are texels as they are stored, packed and in row-major order. A copy that does not fit throws
// `runtime_exception` and writes nothing.
#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <type_traits>

#include "amp/copy.hpp"
#include "amp/graphics/texture_base.hpp"

namespace amp {
namespace detail {

template <class T, int N>
std::type_identity<texture_base<T, N>> base_of(const texture_base<T, N>&);

template <class Texture>
using texture_kind = typename decltype(detail::base_of(std::declval<Texture>()))::type;

template <class Texture>
using texel_in = typename texture_kind<Texture>::value_type;

template <class Texture>
using point_in = index<texture_kind<Texture>::rank>;

template <class Texture>
using shape_in = extent<texture_kind<Texture>::rank>;

template <class Texture>
concept texel_source = requires(Texture texture) {
  texture.get(point_in<Texture>());
};

template <class Texture>
concept texel_target = requires(Texture texture) {
  texture.set(point_in<Texture>(), texel_in<Texture>());
};

template <class Destination, class Source>
concept target_for = texel_target<Destination> && std::same_as<texture_kind<Destination>, texture_kind<Source>>;

// The whole of a level or a section of it, as one end of a copy.
template <class T, int N>
struct texels {
  window<N> part;
  unsigned bits;
};

template <class T, int N>
texels<T, N> texels_of(const texture_base<T, N>& texture) {
  if (texture.mipmap_levels != 1) {
    reject("this copy takes one mipmap level, and the texture has " + std::to_string(texture.mipmap_levels) +
           ". Copy through a texture_view of one level.");
  }
  return {window_of(image_of(texture)), texture.bits_per_scalar_element};
}

template <class T, int N>
texels<T, N> texels_of(const texture_base<T, N>& texture, const index<N>& origin, const extent<N>& shape) {
  return {detail::texels_of(texture).part.section(origin, shape), texture.bits_per_scalar_element};
}

template <class T, int N>
copy_plan plan_texels(const texels<T, N>& from, const texels<T, N>& to) {
  if (from.bits != to.bits) {
    reject("cannot copy a texture of " + std::to_string(from.bits) + " bits_per_scalar_element to one of " +
           std::to_string(to.bits) + ". Convert it in a kernel.");
  }
  return plan_copy(from.part, to.part, {});
}

template <class T, int N>
copy_plan plan_levels(const texture_base<T, N>& from, const texture_base<T, N>& to) {
  if (from.extent != to.extent || from.mipmap_levels != to.mipmap_levels) {
    const auto described = [](const texture_base<T, N>& each) {
      return describe(components(each.extent)) + " with " + std::to_string(each.mipmap_levels) + " mipmap level(s)";
    };
    reject("cannot copy a texture of extent " + described(from) + " to one of " + described(to) + '.');
  }
  return detail::plan_texels<T, N>({window_of(image_of(from)), from.bits_per_scalar_element},
                                   {window_of(image_of(to)), to.bits_per_scalar_element});
}

// The host's end of a copy of `part`.
template <int N>
runtime::copy_end end_for(const window<N>& part, const void* host, std::size_t bytes) {
  refuse_in_kernel("copy");
  const std::size_t needed = part.shape.size() * part.element_bytes;
  if (bytes < needed || (host == nullptr && needed != 0)) {
    reject("a host buffer of " + std::to_string(host == nullptr ? 0 : bytes) + " bytes is too small for the " +
           std::to_string(needed) + " bytes of texels in the extent " + describe(components(part.shape)) + '.');
  }
  return end_at(host, needed);
}

template <class T, int N>
copy_plan plan_bytes_in(const void* from, std::size_t bytes, const texels<T, N>& to) {
  return {end_for(to.part, from, bytes), end_at(to.part)};
}

template <class T, int N>
copy_plan plan_bytes_out(const texels<T, N>& from, void* to, std::size_t bytes) {
  return {end_at(from.part), end_for(from.part, to, bytes)};
}

// An iterator deals in values of type T where texels are stored as such, and otherwise in any type of a texel's size,
// whose bytes are copied. `plan` is called with the type.
template <class Iterator, bool Converts, class T, int N, class Plan>
copy_plan plan_elements(const texels<T, N>& end, Plan plan) {
  if constexpr (Converts) {
    if (end.bits == 8 * sizeof(scalar_in<T>)) return plan(std::type_identity<T>());
  }
  if constexpr (requires { requires std::is_trivially_copyable_v<std::iter_value_t<Iterator>>; }) {
    using Element = std::iter_value_t<Iterator>;
    if (sizeof(Element) == end.part.element_bytes) return plan(std::type_identity<Element>());
  }
  reject("this iterator's elements are not texels of " + std::to_string(end.part.element_bytes) +
         " bytes. Copy from or to a pointer and a size in bytes.");
}

template <class Iterator, class T, int N>
copy_plan plan_range_in(Iterator first, Iterator last, const texels<T, N>& to) {
  return detail::plan_elements<Iterator, reads<Iterator, T>>(to, [&]<class Element>(std::type_identity<Element>) {
    return detail::plan_copy_in<Element, Iterator>(first, last, to.part, {});
  });
}

template <class Iterator, class T, int N>
copy_plan plan_range_out(const texels<T, N>& from, Iterator out) {
  return detail::plan_elements<Iterator, writes<Iterator, T>>(from, [&]<class Element>(std::type_identity<Element>) {
    return detail::plan_copy_out<Element>(from.part, out, {});
  });
}

}  // namespace detail

// clang-format off
// A form that begins `(first, last, destination)` spells the destination out, to be more specialised than `std::copy`.
#define AMP_DETAIL_RANGE_COPY(Result, name, finish, Destination)                                                       \
  template <detail::any_iterator Iterator, detail::texel_type T, int N> requires(!std::is_const_v<T>)                  \
  Result name(Iterator first, Iterator last, Destination<T, N>& to) {                                                  \
    return detail::plan_range_in(first, last, detail::texels_of(to)).finish();                                         \
  }

#define AMP_DETAIL_TEXTURE_COPIES(Result, name, finish)                                                                \
  template <detail::texel_source From, detail::target_for<From> To>                                                    \
  Result name(const From& from, To&& to) { return detail::plan_levels(from, to).finish(); }                            \
  template <detail::texel_source From, detail::target_for<From> To>                                                    \
  Result name(const From& from, const detail::point_in<From>& from_origin, To&& to,                                    \
              const detail::point_in<From>& to_origin, const detail::shape_in<From>& shape) {                          \
    return detail::plan_texels(detail::texels_of(from, from_origin, shape), detail::texels_of(to, to_origin, shape))   \
        .finish();                                                                                                     \
  }                                                                                                                    \
  template <detail::texel_target To>                                                                                   \
  Result name(const void* from, std::size_t bytes, To&& to) {                                                          \
    return detail::plan_bytes_in(from, bytes, detail::texels_of(to)).finish();                                         \
  }                                                                                                                    \
  template <detail::texel_target To>                                                                                   \
  Result name(const void* from, std::size_t bytes, To&& to, const detail::point_in<To>& origin,                        \
              const detail::shape_in<To>& shape) {                                                                     \
    return detail::plan_bytes_in(from, bytes, detail::texels_of(to, origin, shape)).finish();                          \
  }                                                                                                                    \
  template <detail::texel_source From>                                                                                 \
  Result name(const From& from, void* to, std::size_t bytes) {                                                         \
    return detail::plan_bytes_out(detail::texels_of(from), to, bytes).finish();                                        \
  }                                                                                                                    \
  template <detail::texel_source From>                                                                                 \
  Result name(const From& from, const detail::point_in<From>& origin, const detail::shape_in<From>& shape, void* to,   \
              std::size_t bytes) {                                                                                     \
    return detail::plan_bytes_out(detail::texels_of(from, origin, shape), to, bytes).finish();                         \
  }                                                                                                                    \
  AMP_DETAIL_RANGE_COPY(Result, name, finish, graphics::texture)                                                       \
  AMP_DETAIL_RANGE_COPY(Result, name, finish, const graphics::texture_view)                                            \
  AMP_DETAIL_RANGE_COPY(Result, name, finish, const graphics::writeonly_texture_view)                                  \
  template <detail::any_iterator Iterator, detail::texel_target To>                                                    \
  Result name(Iterator first, Iterator last, To&& to, const detail::point_in<To>& origin,                              \
              const detail::shape_in<To>& shape) {                                                                     \
    return detail::plan_range_in(first, last, detail::texels_of(to, origin, shape)).finish();                          \
  }                                                                                                                    \
  template <detail::texel_source From, detail::any_iterator Iterator>                                                  \
  Result name(const From& from, Iterator out) { return detail::plan_range_out(detail::texels_of(from), out).finish(); }\
  template <detail::texel_source From, detail::any_iterator Iterator>                                                  \
  Result name(const From& from, const detail::point_in<From>& origin, const detail::shape_in<From>& shape,             \
              Iterator out) {                                                                                          \
    return detail::plan_range_out(detail::texels_of(from, origin, shape), out).finish();                               \
  }
// clang-format on

AMP_DETAIL_TEXTURE_COPIES(void, copy, run)
AMP_DETAIL_TEXTURE_COPIES(completion_future, copy_async, start)

#undef AMP_DETAIL_RANGE_COPY
#undef AMP_DETAIL_TEXTURE_COPIES

namespace graphics {
using amp::copy;
using amp::copy_async;
}  // namespace graphics

}  // namespace amp
