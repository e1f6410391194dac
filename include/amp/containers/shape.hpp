// Checks on the shapes of arrays and views, and their messages. None depends on an element type or a rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "amp/lang/values/sizes.hpp"
#include "amp/runtime/memory/region.hpp"
#include "amp/support/describe.hpp"
#include "amp/support/error.hpp"

namespace amp::detail {

// The size of densely packed elements. It must fit with its empty dimensions left out too, for the strides' sake.
inline std::size_t dense_bytes(std::span<const int> extents, std::size_t element_bytes) {
  constexpr auto limit = static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max());
  std::size_t bytes = element_bytes;
  bool is_empty = false;
  for (const int each : extents) {
    if (each < 0) reject("the extent " + describe(extents) + " has a negative component.");
    const auto count = static_cast<std::size_t>(each);
    is_empty = is_empty || count == 0;
    if (count == 0) continue;
    if (bytes > limit / count) throw out_of_memory("the extent " + describe(extents) + " is too large to address.");
    bytes *= count;
  }
  return is_empty ? 0 : bytes;
}

[[noreturn]] inline void reject_section(std::span<const int> origin, std::span<const int> shape,
                                        std::span<const int> extents) {
  reject("a section of extent " + describe(shape) + " at " + describe(origin) + " does not lie within the extent " +
         describe(extents) + '.');
}

[[noreturn]] inline void reject_element(std::span<const int> point, std::span<const int> extents) {
  reject("the index " + describe(point) + " is outside the extent " + describe(extents) + '.');
}

[[noreturn]] inline void reject_projection(std::int64_t row, std::span<const int> extents) {
  reject("the projection [" + std::to_string(row) + "] is outside the extent " + describe(extents) + '.');
}

inline runtime::region region_of(std::size_t offset, std::span<const int> extents,
                                 std::span<const std::int64_t> strides, std::size_t element_bytes) {
  runtime::region covered{offset, element_bytes};
  for (std::size_t d = extents.size(); d-- > 0;) {
    covered.repeat(static_cast<std::size_t>(extents[d]), static_cast<std::size_t>(strides[d]) * element_bytes);
  }
  return covered;
}

}  // namespace amp::detail
