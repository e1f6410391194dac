// `index<N>`: a point in N dimensions.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "amp/lang/memory/element.hpp"
#include "amp/lang/values/coordinates.hpp"

namespace amp {
namespace detail {

// What `==` on indices gives. It also converts to `bool` implicitly, as the standard library's containers and searches
// demand. In a kernel that conversion is a device branch, as in an `if`.
class index_equality : public val<bool> {
 public:
  explicit index_equality(val<bool> same) : val<bool>(consume<bool>(same)) {}

  using val<bool>::operator=;

  // A template, so that it does not lead on to the built-in arithmetic operators.
  template <std::same_as<bool> Bool>
  operator Bool() const {
    return val<bool>::operator bool();
  }

  friend index_equality operator!(index_equality same) { return index_equality(!consume<bool>(same)); }
};

}  // namespace detail

/// A point in N dimensions, the most significant first. Its components are `val<int>`, and start as zero.
template <int N>
class index : public detail::coordinates<index<N>, val<int>, N> {
 public:
  using detail::coordinates<index, val<int>, N>::coordinates;

  /// Of all components, with no branch. The result is a `val<bool>` that also converts to `bool`.
  friend detail::index_equality operator==(const index& a, const index& b) {
    val<bool> same = a[0] == b[0];
    for (int d = 1; d < N; ++d) same = detail::both(same, a[d] == b[d]);
    return detail::index_equality(same);
  }

  friend detail::index_equality operator!=(const index& a, const index& b) { return !(a == b); }
};

namespace detail {

// A component of an index that was made outside the kernel, or from plain values since the kernel's latest branch.
inline int known_on_host(const val<int>& component, const char* refusal) {
  if (!trace::is_tracing() || !trace::is_device_data(std::addressof(component))) return peek(component);
  const std::optional<int> known = trace::known_int(std::addressof(component));
  if (!known) reject(refusal);
  return *known;
}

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

template <int N>
struct std::tuple_size<amp::index<N>> : std::integral_constant<std::size_t, std::size_t{N}> {};

template <std::size_t Dimension, int N>
struct std::tuple_element<Dimension, amp::index<N>> : std::type_identity<amp::val<int>> {};
