// A work-item's *coordinates* are the components of its index. This finds the values that depend on one of them.
//
//   %row: i32 = global_index[0]           varies along dimension 0
//   %column: i32 = global_index[1]        varies along dimension 1
//   %start: i32 = multiply %row %width    varies along dimension 0 only
//
// It assumes that a kernel has one kind of coordinate: global indices in a simple launch, and local ones in a tiled
// kernel whose global indices have been expressed by tile.
#pragma once

#include "amp/analysis/uniformity.hpp"
#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"

namespace amp::detail::passes {

inline bool is_coordinate(const statement& each) {
  return each.op == operation::global_index || each.op == operation::local_index;
}

inline bool is_coordinate(const statement& each, int dimension) {
  return is_coordinate(each) && static_cast<int>(each.immediate) == dimension;
}

// Which values differ between two work-items whose indices differ in that dimension alone. The results of atomic
// operations, and what is loaded from a work-item's own memory, differ along every dimension.
inline uniformity variation_along(const ir::kernel& kernel, int dimension) {
  return uniformity(kernel, [dimension](const ir::kernel& owner, const statement& each) {
    return is_coordinate(each) ? is_coordinate(each, dimension) : differs_by_work_item(owner, each);
  });
}

}  // namespace amp::detail::passes
