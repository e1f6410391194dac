// A work-item's place in the launch, and what depends on it.
#pragma once

#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

// A sweep's body has one of these leaves for its place in the chunk or the tile.
inline bool is_coordinate(const statement& each) {
  return each.op == operation::global_index || each.op == operation::local_index;
}

inline bool is_coordinate(const statement& each, int dimension) {
  return is_coordinate(each) && static_cast<int>(each.immediate) == dimension;
}

// Which values differ between work-items that are apart in that dimension alone.
inline uniformity variation_along(const ir::kernel& kernel, int dimension) {
  return uniformity(kernel, [dimension](const ir::kernel& owner, const statement& each) {
    return is_coordinate(each) ? is_coordinate(each, dimension) : differs_by_work_item(owner, each);
  });
}

}  // namespace amp::detail::passes
