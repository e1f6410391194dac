// Maps a launch onto OpenCL's work-items, one for one: the form that GPUs get.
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

// The index of a simple launch, with the components that OpenCL's third dimension holds filled in.
// The first trailing arguments of such a launch are its extent.
inline std::vector<value> unflatten_index(builder& build, axes layout) {
  std::vector<value> index(static_cast<std::size_t>(layout.rank), no_value);
  value flat = opencl_id(build, operation::global_id, 2);
  int remaining = layout.rank - 2;
  for (int dimension = layout.rank - 1; dimension >= 0; --dimension) {
    if (dimension == layout.columns || dimension == layout.rows) continue;
    const value extent = build.convert(scalar::int64, launch_argument(build, dimension));
    const value component = --remaining == 0 ? flat : build.binary(operation::modulo, flat, extent);
    index[static_cast<std::size_t>(dimension)] = build.convert(scalar::int32, component);
    flat = build.binary(operation::divide, flat, extent);
  }
  return index;
}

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

// A simple launch is rounded up to whole work-groups, so the surplus work-items return at once.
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
