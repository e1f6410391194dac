// Access patterns: expressions that say which elements are read, and copy nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>

#include "amp/algorithm/blocks.hpp"
#include "amp/program/map.hpp"

namespace amp {

/// What `shift` reads beyond the edge: zero, the nearest element, or one from the other side.
enum class border { zero, clamp, wrap };

namespace detail::programs {

// An integer for each dimension: `3`, `{1, -1}` or an extent.
template <int N>
struct per_dimension : extent<N> {
  per_dimension(const extent<N>& all) : extent<N>(all) {}

  template <whole_number... Each>
  requires(sizeof...(Each) == N) per_dimension(Each... each)
      : extent<N>(std::array<int, sizeof...(Each)>{as_component(each, "the offset, step or count")...}.data()) {}
};

// The expression of extent `shape` whose element at a point is that of `source` at `move(dimension, coordinate)`.
// `variant` tells apart the kernels that one `move` can give.
template <class T, int N, class Move>
expression<T, N> rearranged(const expression<T, N>& source, const extent<N>& shape, Move move,
                            std::uint64_t variant = 0) {
  return make_expression<T>(shape, sources_of(source).displaced(identity_of<Move>() + variant),
                            [=](const index<N>& point) {
                              index<N> moved;
                              for (int d = 0; d < N; ++d) moved[d] = move(d, point[d]);
                              return source[moved];
                            });
}

// Coordinate `at + offset` of a line of `length`, brought inside it. No step can overflow.
inline val<int> shifted_inside(const val<int>& at, int offset, int length, border rule) {
  if (offset == 0 || length == 0) return at;
  if (rule == border::wrap) {
    const int ahead = offset % length + (offset % length < 0 ? length : 0);
    return at + amp::select(at < as_argument(length - ahead), as_argument(ahead), as_argument(ahead - length));
  }
  const int step = std::clamp(offset, 1 - length, length - 1);
  return (offset > 0 ? amp::min(at, as_argument(length - 1 - step)) : amp::max(at, as_argument(-step))) +
         as_argument(step);
}

template <int N>
val<bool> stays_inside(const index<N>& point, const extent<N>& offset, const extent<N>& shape) {
  val<bool> inside = true;
  for (int d = 0; d < N; ++d) {
    if (offset[d] > 0) inside &= point[d] < as_argument(shape[d] - offset[d]);
    if (offset[d] < 0) inside &= point[d] > as_argument(-1 - offset[d]);
  }
  return inside;
}

template <std::size_t... Dimension>
auto coordinates_of(const index<sizeof...(Dimension)>& point, std::index_sequence<Dimension...> /*all*/) {
  if constexpr (sizeof...(Dimension) == 1) {
    return point[0];
  } else {
    return std::tuple{point[Dimension]...};
  }
}

}  // namespace detail::programs

/// Element i is element `i + offset` of `source`, as for `std::valarray`.
template <detail::programs::array_like Source>
[[nodiscard]] auto shift(const Source& source, detail::programs::per_dimension<Source::rank> offset,
                         border rule = border::zero) {
  namespace programs = detail::programs;
  const programs::expression_for<Source>& whole = source;
  const auto shape = whole.get_extent();
  auto variant = static_cast<std::uint64_t>(rule);
  for (int d = 0; d < Source::rank; ++d) variant = 3 * variant + (offset[d] == 0 ? 0U : offset[d] > 0 ? 1U : 2U);
  auto moved = programs::rearranged(
      whole, shape, [=](int d, const val<int>& at) { return programs::shifted_inside(at, offset[d], shape[d], rule); },
      variant);
  if (rule != border::zero) return moved;
  return programs::make_expression<programs::value_in<Source>>(
      shape, programs::sources_of(moved), [=](const index<Source::rank>& point) {
        const val<bool> inside = programs::stays_inside(point, offset, shape);
        return programs::each_of(moved[point],
                                 [&]<class T>(const val<T>& each) { return amp::select(inside, each, val<T>()); });
      });
}

/// Every `step`-th element, from the first. A step below 1 throws `runtime_exception`.
template <detail::programs::array_like Source>
[[nodiscard]] auto stride(const Source& source, detail::programs::per_dimension<Source::rank> step) {
  auto shape = source.get_extent();
  for (int d = 0; d < Source::rank; ++d) {
    if (step[d] < 1)
      throw runtime_exception("stride needs steps of 1 or more, and was given " + detail::algorithms::shape_text(step) +
                              '.');
    shape[d] = static_cast<int>(detail::algorithms::divide_up(shape[d], step[d]));
  }
  return detail::programs::rearranged(detail::programs::expression_for<Source>(source), shape,
                                      [=](int d, const val<int>& at) { return at * step[d]; });
}

/// The first `count` elements. More than there are throws `runtime_exception`.
template <detail::programs::array_like Source>
[[nodiscard]] auto take(const Source& source, detail::programs::per_dimension<Source::rank> count) {
  for (int d = 0; d < Source::rank; ++d)
    if (count[d] < 0 || count[d] > source.get_extent()[d])
      throw runtime_exception("take asks for the extent " + detail::algorithms::shape_text(count) + " out of " +
                              detail::algorithms::shape_text(source.get_extent()) + '.');
  return detail::programs::rearranged(detail::programs::expression_for<Source>(source), count,
                                      [](int /*d*/, const val<int>& at) { return at; });
}

/// Tuples of the sources' elements. A program takes each component as an argument of its own.
template <detail::programs::array_like... Sources>
requires(sizeof...(Sources) > 1 && detail::programs::whole_operands<Sources...>)
    [[nodiscard]] auto zip(const Sources&... sources) {
  return detail::programs::map<detail::programs::flat_list<detail::programs::value_in<Sources>...>>(
      "zip", 0, [](const auto&... each) { return std::tuple{each...}; }, sources...);
}

/// Each element is its own index: an `int` in one dimension, and a tuple of them in more.
template <int N>
[[nodiscard]] auto grid(const extent<N>& shape) {
  for (int d = 0; d < N; ++d)
    if (shape[d] < 0)
      throw runtime_exception("the grid " + detail::algorithms::shape_text(shape) + " has a negative side.");
  const auto at = [](const index<N>& point) {
    return detail::programs::coordinates_of(point, std::make_index_sequence<static_cast<std::size_t>(N)>());
  };
  return detail::programs::make_expression<detail::programs::held_type<decltype(at({}))>>(shape, {}, at);
}

}  // namespace amp
