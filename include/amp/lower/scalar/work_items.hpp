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
// - In a simple launch, OpenCL's first two dimensions are those that `axes` names, and its third is the product of the
//   others. Each may be rounded up, but never so far that a component of the index passes the largest int.
// - The launch arguments of a simple launch are its extent, and then the multipliers of `axes::reciprocals`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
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

// Takes `flat` apart, in row-major order, into the components of a simple launch's index that are neither its column
// nor its row. Those two are left as no_value. `divide(dividend, divisor, n)` builds the nth division.
template <class Divide>
std::vector<value> unflatten(builder& build, axes layout, value flat, Divide divide) {
  std::vector<value> index(static_cast<std::size_t>(layout.rank), no_value);
  const std::vector<int> dimensions = layout.flattened();
  for (int step = 0; const int dimension : dimensions) {
    value component = flat;  // The outermost takes all that is left.
    if (dimension != dimensions.back()) {
      const value extent = build.convert(build.type_of(flat).element, launch_argument(build, dimension));
      flat = divide(flat, extent, step++);
      component = build.binary(operation::subtract, component, build.binary(operation::multiply, flat, extent));
    }
    index[static_cast<std::size_t>(dimension)] = build.convert(scalar::int32, component);
  }
  return index;
}

// From OpenCL's third id.
inline std::vector<value> unflatten_index(builder& build, axes layout) {
  return unflatten(build, layout, opencl_id(build, operation::global_id, 2), [&](value dividend, value divisor, int) {
    return build.binary(operation::divide, dividend, divisor);
  });
}

// The same with no division, unless the id is too large for an int. See support/reciprocal.hpp.
inline std::vector<value> unflatten_by_reciprocals(builder& build, axes layout) {
  const auto multiply_and_shift = [&](value dividend, value divisor, int step) {
    const auto widened = [&](value of) { return build.convert(scalar::uint64, build.as_unsigned(of)); };
    const value zeros = build.unary(operation::leading_zeros, build.with(operation::subtract, divisor, 1));
    const value product =
        build.binary(operation::multiply, widened(dividend), widened(launch_argument(build, layout.rank + step)));
    const value shift = widened(build.binary(operation::subtract, build.int32(63), zeros));
    return build.convert(scalar::int32, build.binary(operation::shift_right, product, shift));
  };
  std::map<std::size_t, std::uint32_t> variables;  // By dimension.
  for (const int dimension : layout.flattened())
    variables[static_cast<std::size_t>(dimension)] =
        build.kernel().add_variable({{scalar::int32}, ir::variable_kind::result});
  const auto assign = [&](const std::vector<value>& index) {
    for (const auto& [dimension, variable] : variables) build.assign(variable, index[dimension]);
  };
  const value id = opencl_id(build, operation::global_id, 2);
  build.branch(
      build.with(operation::less_equal, id, INT32_MAX),
      [&] { assign(unflatten(build, layout, build.convert(scalar::int32, id), multiply_and_shift)); },
      [&] { assign(unflatten_index(build, layout)); });
  std::vector<value> index(static_cast<std::size_t>(layout.rank), no_value);
  for (const auto& [dimension, variable] : variables) index[dimension] = build.read(variable);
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
  std::vector<value> index =
      layout.reciprocals() > 0 ? unflatten_by_reciprocals(build, layout) : unflatten_index(build, layout);
  value inside = build.constant({scalar::boolean}, true);
  for (const int dimension : {layout.columns, layout.rows}) {
    if (dimension < 0) continue;
    const value id = opencl_id(build, operation::global_id, dimension == layout.columns ? 0 : 1);
    const value component = index[static_cast<std::size_t>(dimension)] = build.convert(scalar::int32, id);
    inside = build.both(inside, build.binary(operation::less, component, launch_argument(build, dimension)));
  }
  if (layout.rank > 2) {
    const int outermost = layout.flattened().back();
    const value component = index[static_cast<std::size_t>(outermost)];
    inside = build.both(inside, build.binary(operation::less, component, launch_argument(build, outermost)));
  }
  build.exit_if(build.invert(inside), ir::kernel_label);
  rewrite(kernel, body, [&](builder& inner, const statement& each) {
    if (each.op == operation::global_index) define_as(inner, each, index[each.immediate]);
    return each.op == operation::global_index;
  });
  build.append(std::move(body));
}

}  // namespace amp::detail::passes
