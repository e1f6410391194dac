// Checks on the shapes of arrays and views, and their messages. None depends on an element type or a rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "amp/runtime/region.hpp"
#include "amp/support/describe.hpp"
#include "amp/support/error.hpp"
#include "amp/trace/record.hpp"

namespace amp::detail {

// A mistake that can be made on the host and inside a kernel alike.
[[noreturn]] inline void reject(const std::string& message) {
  if (trace::is_tracing()) trace::refuse({}, message);
  throw runtime_exception(message);
}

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

inline int as_extent(std::size_t count) {
  if (count > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
    reject(std::to_string(count) + " elements are too many for one dimension, which is an int. Use more dimensions.");
  }
  return static_cast<int>(count);
}

template <class Integer>
int as_component(Integer number, const char* what = "the origin") {
  const auto wide = static_cast<std::uint64_t>(number);
  const bool fits = static_cast<std::uint64_t>(static_cast<int>(number)) == wide;
  if (!fits) reject(what + (' ' + std::to_string(+number)) + " does not fit an int.");
  return static_cast<int>(number);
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
