// Cuts a launch into pieces that a GPU's grid can hold. OpenCL sets no limit on the number of work-groups and has no
// query for one, but the hardware of several vendors has 16 bits for it in the second and third dimensions.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "amp/runtime/types.hpp"

namespace amp::detail::runtime::opencl {

inline constexpr std::size_t most_groups_across = 65'535;

struct launch_piece {
  std::array<std::size_t, 3> offset{};
  std::array<std::size_t, 3> global{};
};

inline bool needs_pieces(const ndrange& range) {
  return range.may_be_cut && (range.global[1] > most_groups_across * range.local[1] ||
                              range.global[2] > most_groups_across * range.local[2]);
}

inline std::vector<launch_piece> pieces_of(const ndrange& range) {
  const std::size_t rows = most_groups_across * range.local[1], planes = most_groups_across * range.local[2];
  std::vector<launch_piece> pieces;
  for (std::size_t plane = 0; plane < range.global[2]; plane += planes) {
    for (std::size_t row = 0; row < range.global[1]; row += rows) {
      pieces.push_back(
          {{0, row, plane},
           {range.global[0], std::min(rows, range.global[1] - row), std::min(planes, range.global[2] - plane)}});
    }
  }
  return pieces;
}

}  // namespace amp::detail::runtime::opencl
