// Sampling, written in the kernel language. Nothing here branches on device data, and no coordinate, not even a NaN,
// reads outside the texture.
#pragma once

#include "amp/graphics/image.hpp"
#include "amp/graphics/sampler.hpp"

namespace amp::detail {

template <int Size>
using floats = typename graphics::short_vector<float, Size>::type;

template <class Value>
Value blend_texels(const Value& first, const Value& second, const val<float>& weight) {
  return first + (second - first) * weight;
}

// The texels of type T that lie around a point of one level. The point's `x` runs along the last dimension.
template <class T, int N>
class neighbourhood {
 public:
  using colour = val<floats<components_in<T>>>;

  neighbourhood(const image<N>& source, const graphics::sampler& how, const val<floats<N>>& point,
                const val<int>& level, source_position where)
      : source_(source), how_(how), level_(source.level(level)), where_(where) {
    vectors::for_each_lane<N>([&](auto lane) { locate(N - 1 - lane, vectors::component_of(point, lane)); });
  }

  // Bit d of `corner` asks for the later of the two texels along dimension d.
  [[nodiscard]] colour texel(int corner) const {
    const index<N> wanted(generated{}, [&](int d) { return first_[d] + (corner >> d & 1); });
    index<N> at(generated{}, [&](int d) { return addressed(wanted[d], level_.size[d]); });
    const val<bool> inside = at == wanted;
    at[0] += level_.first_row;
    const colour found = source_.template read<T, floats<components_in<T>>>(index_subscript<N>(at, where_).parts);
    if (how_.address_mode != graphics::address_border) return found;
    return amp::select(inside, found, texel_from<colour>([&](auto lane) {
                         return static_cast<scalar_in<T>>(vectors::component_of(how_.border_color, lane));
                       }));
  }

  [[nodiscard]] colour filtered(int corner = 0, int dimension = 0) const {
    if (dimension == N || how_.filter_mode == graphics::filter_point) return texel(corner);
    const colour first = filtered(corner, dimension + 1);
    return detail::blend_texels(first, filtered(corner | 1 << dimension, dimension + 1), weights_[dimension]);
  }

 private:
  // Repeats are taken out while the coordinate is a float, which spares an integer division.
  void locate(int dimension, val<float> coordinate) {
    if (how_.address_mode == graphics::address_wrap) coordinate -= amp::floor(coordinate);
    if (how_.address_mode == graphics::address_mirror) coordinate -= 2 * amp::floor(coordinate * 0.5F);
    const val<float> size = level_.size[dimension];
    val<float> position = coordinate * size;
    if (how_.filter_mode == graphics::filter_linear) position -= 0.5F;
    position = amp::select(position > -2, amp::min(position, 2 * size), -2);
    const val<float> below = amp::floor(position);
    first_[dimension] = val<int>(below);
    weights_[dimension] = position - below;
  }

  [[nodiscard]] val<int> addressed(val<int> at, const val<int>& size) const {
    if (how_.address_mode == graphics::address_wrap)
      return amp::select(at < 0, size - 1, amp::select(at < size, at, 0));
    if (how_.address_mode == graphics::address_mirror) at = amp::min(at, 2 * size - 1 - at);
    return amp::clamp(at, 0, size - 1);
  }

  const image<N>& source_;
  const graphics::sampler& how_;
  mipmap_level<N> level_;
  source_position where_;
  index<N> first_;
  val<float> weights_[static_cast<std::size_t>(N)];
};

template <class T, int N>
val<T> sample(const image<N>& source, const graphics::sampler& how, const val<floats<N>>& point,
              const val<float>& level_of_detail, source_position where) {
  const auto at = [&](const val<int>& level) {
    return neighbourhood<T, N>(source, how, point, level, where).filtered();
  };
  if (source.level_count == 1) return val<T>(at(0));
  const val<float> level = amp::select(level_of_detail > 0, amp::min(level_of_detail, source.level_count - 1), 0);
  if (how.filter_mode == graphics::filter_point) return val<T>(at(val<int>(level + 0.5F)));
  const val<int> finer(level);
  const auto first = at(finer);
  return val<T>(detail::blend_texels(first, at(finer + 1), level - finer));
}

// One component of each of the four texels that a linear filter would read, in Direct3D's order.
template <class T, int Lane, int N>
val<vectors::vector<scalar_in<T>, 4>> gather(const image<N>& source, const graphics::sampler& how,
                                             const val<floats<N>>& point, source_position where) {
  const graphics::sampler linear(how.address_mode, how.border_color);
  const neighbourhood<T, N> around(source, linear, point, 0, where);
  constexpr int corners[] = {0b01, 0b11, 0b10, 0b00};
  return texel_from<val<vectors::vector<scalar_in<T>, 4>>>(
      [&](int at) { return vectors::component_of(around.texel(corners[at]), vectors::lane<Lane>()); });
}

}  // namespace amp::detail
