// `memory_footprint`: where the elements of an array or view lie, for code that must know whether two of them alias.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "amp/containers/container.hpp"

namespace amp {

/// The memory that an array or view covers, whatever its type and rank. Taking it neither waits nor moves data.
class memory_footprint {
 public:
  template <detail::any_container Container>
  explicit memory_footprint(const Container& container) {
    const auto& covered = window_of(container);
    first_ = covered.first;
    end_ = first_ + covered.span_bytes();
    for (int d = 0; d < Container::rank; ++d) layout_.insert(layout_.end(), {covered.shape[d], covered.stride(d)});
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
  std::vector<std::int64_t> layout_;
};

}  // namespace amp
