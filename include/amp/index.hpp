// `index<N>`: a point in N dimensions.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>

#include "amp/lang/memory/element.hpp"
#include "amp/lang/values/coordinates.hpp"

namespace amp {

/// A point in N dimensions, the most significant first. Its components are `val<int>`, and start as zero.
template <int N>
class index : public detail::coordinates<index<N>, val<int>, N> {
 public:
  using detail::coordinates<index, val<int>, N>::coordinates;

  friend val<bool> operator==(const index& a, const index& b) {
    val<bool> same = a[0] == b[0];
    for (int d = 1; d < N; ++d) same = detail::both(same, a[d] == b[d]);
    return same;
  }

  friend val<bool> operator!=(const index& a, const index& b) { return !(a == b); }
};

namespace detail {

// An index, or anything that converts to one, as the subscripts of a view. Each must be used exactly once.
template <int N>
struct index_subscript {
  template <std::convertible_to<const index<N>&> Index>
  index_subscript(const Index& source, source_position where = source_position::here()) {
    const index<N>& point = source;
    for (int d = 0; d < N; ++d) parts[static_cast<std::size_t>(d)] = val_subscript(point[d], where);
  }

  std::array<trace::subscript, static_cast<std::size_t>(N)> parts;
};

}  // namespace detail
}  // namespace amp
