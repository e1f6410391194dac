// The bytes that a view covers: equal runs, at the points of a grid.
#pragma once

#include <cstddef>
#include <vector>

namespace amp::detail::runtime {

struct byte_range {
  std::size_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] bool overlaps(byte_range other) const { return begin < other.end && other.begin < end; }
  [[nodiscard]] bool contains(byte_range other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] byte_range hull(byte_range other) const {
    return {begin < other.begin ? begin : other.begin, end > other.end ? end : other.end};
  }
};

struct region {
  struct axis {
    std::size_t count, pitch;
  };

  std::size_t offset = 0;
  std::size_t run_bytes = 0;  // Zero for an empty region.
  std::vector<axis> axes{};   // The innermost first. Empty when there is one run.

  // Adds an outer dimension, as a longer run where it leaves no gaps.
  void repeat(std::size_t count, std::size_t pitch) {
    if (count == 0) {
      run_bytes = 0;
      axes.clear();
    } else if (axes.empty() && pitch == run_bytes) {
      run_bytes *= count;
    } else if (count > 1 && run_bytes != 0) {
      axes.push_back({count, pitch});
    }
  }

  [[nodiscard]] std::size_t runs() const {
    std::size_t total = run_bytes == 0 ? 0 : 1;
    for (const axis& each : axes) total *= each.count;
    return total;
  }

  [[nodiscard]] std::size_t bytes() const { return runs() * run_bytes; }

  // The runs lie in increasing order.
  [[nodiscard]] byte_range run(std::size_t number) const {
    std::size_t begin = offset;
    for (const axis& each : axes) {
      begin += number % each.count * each.pitch;
      number /= each.count;
    }
    return {begin, begin + run_bytes};
  }

  // From the first byte to the last, gaps included.
  [[nodiscard]] byte_range span() const { return {offset, run_bytes == 0 ? offset : run(runs() - 1).end}; }

  template <class Visitor>
  void for_each_run(Visitor visit) const {
    for (std::size_t number = 0, total = runs(); number < total; ++number) visit(run(number));
  }
};

inline region contiguous(byte_range bytes) { return {bytes.begin, bytes.size()}; }

}  // namespace amp::detail::runtime
