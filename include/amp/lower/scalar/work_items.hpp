// Expresses a launch's indices by OpenCL's ids, for the scalar form, in which each of OpenCL's work-items runs one of
// the launch's. A tile becomes a work-group. A simple launch is rounded up to whole work-groups, and so needs a guard:
//
//                               column = (int)get_global_id(0); row = (int)get_global_id(1);
//   out(index[0], index[1])  -> if (!(column < extent[1] && row < extent[0])) return;
//                               out(row, column)
//
// What must hold, all of which codegen/geometry.ipp arranges:
// - A tiled launch has its dimensions in reverse, since adjacent work-items differ in C++ AMP's last dimension and in
//   OpenCL's first.
// - In a simple launch, OpenCL's first two dimensions are those that `axes` names. They may be rounded up, but not past
//   the largest int.
// - OpenCL's third dimension is exactly the product of the remaining extents, and so needs no guard.
// - The first launch arguments of a simple launch are its extent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/lower/plan.hpp"

namespace amp::detail::passes {

inline value launch_argument(builder& build, int which) {
  return build.emit(operation::launch_argument, {scalar::int32}, {}, static_cast<std::uint64_t>(which));
}

inline value opencl_id(builder& build, operation kind, int dimension) {
  return build.emit(kind, {scalar::int64}, {}, static_cast<std::uint64_t>(dimension));
}

// Takes OpenCL's third id apart, in row-major order, into the components of a simple launch's index that are neither
// its column nor its row. Those two are left as no_value for the caller.
inline std::vector<value> unflatten_index(builder& build, axes layout) {
  std::vector<value> index(static_cast<std::size_t>(layout.rank), no_value);
  value flat = opencl_id(build, operation::global_id, 2);
  int remaining = layout.rank - 2;  // The outermost component takes all that is left, and needs no remainder.
  for (int dimension = layout.rank - 1; dimension >= 0; --dimension) {
    if (dimension == layout.columns || dimension == layout.rows) continue;
    const value extent = build.convert(scalar::int64, launch_argument(build, dimension));
    const value component = --remaining == 0 ? flat : build.binary(operation::modulo, flat, extent);
    index[static_cast<std::size_t>(dimension)] = build.convert(scalar::int32, component);
    flat = build.binary(operation::divide, flat, extent);
  }
  return index;
}

// For a tiled launch.
inline void map_tiles_to_groups(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    operation id = operation::global_id;
    if (each.op == operation::local_index) {
      id = operation::local_id;
    } else if (each.op == operation::tile_index) {
      id = operation::group_id;
    } else if (each.op != operation::global_index) {
      return false;
    }
    define_as(build, each, opencl_id(build, id, kernel.rank - 1 - static_cast<int>(each.immediate)));
    return true;
  });
}

// For a simple launch. The work-items that rounding up has added return at once.
inline void map_items_with_guard(ir::kernel& kernel, axes layout) {
  region body = std::exchange(kernel.body, {});
  builder build(kernel, kernel.body);
  std::vector<value> index = unflatten_index(build, layout);
  value inside = build.constant({scalar::boolean}, true);
  for (const int dimension : {layout.columns, layout.rows}) {
    if (dimension < 0) continue;
    const value id = opencl_id(build, operation::global_id, dimension == layout.columns ? 0 : 1);
    const value component = index[static_cast<std::size_t>(dimension)] = build.convert(scalar::int32, id);
    inside = build.both(inside, build.binary(operation::less, component, launch_argument(build, dimension)));
  }
  build.exit_if(build.invert(inside), ir::kernel_label);
  rewrite(kernel, body, [&](builder& inner, const statement& each) {
    if (each.op == operation::global_index) define_as(inner, each, index[each.immediate]);
    return each.op == operation::global_index;
  });
  build.append(std::move(body));
}

}  // namespace amp::detail::passes
