// `memory_footprint`: where the elements of an array or view lie, for code that must know whether two of them alias.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "amp/containers/container.hpp"

namespace amp {

/// The memory that an array or view covers, whatever its type and rank. Taking it neither waits nor moves data.
class memory_footprint {
 public:
  template <detail::any_container Container>
  explicit memory_footprint(const Container& container) : layout_(2 * std::size_t{Container::rank}) {
    const auto& covered = window_of(container);
    first_ = covered.first;
    end_ = first_ + covered.span_bytes();
    const std::span<const int> sides = detail::components(covered.shape);
    const auto after_sides = std::copy(sides.begin(), sides.end(), layout_.begin());
    std::copy(covered.strides.begin(), covered.strides.end(), after_sides);
  }

  /// False if the two share no element. Sections that lie in the gaps between each other's rows count as overlapping.
  [[nodiscard]] bool overlaps(const memory_footprint& other) const {
    const std::less<> before;
    return first_ != end_ && other.first_ != other.end_ && before(first_, other.end_) && before(other.first_, end_);
  }

  /// Whether each index names the same bytes in both.
  friend bool operator==(const memory_footprint&, const memory_footprint&) = default;

 private:
  const std::byte* first_;
  const std::byte* end_;
  std::vector<std::int64_t> layout_;  // The extent, and then the strides.
};

}  // namespace amp
