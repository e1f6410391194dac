// Maps a launch onto a CPU. Each of OpenCL's work-items becomes a *thread*, which runs many work-items of the launch:
// a *chunk* (a rectangle) of a simple launch, or one whole tile. The kernels built here still describe a single lane,
// which lane_index names.
//
// A chunk is one sweep (see sweep.hpp):
//
//   body(i)          ->     first = global_id * chunk_columns
//                           for i from first to min(first + chunk_columns, extent): body(i)
//
// A tile is one sweep for each phase (see phases.hpp), and a loop that picks the next phase where that is not known:
//
//   A                       for each work-item: A, then B if c
//   if (c) {                while (next_phase != 0)
//     B; barrier; C  ->       if (next_phase == 1) for each work-item: C
//   }
//
// What must hold:
// - The last chunk in each dimension stops at the extent.
// - A phase ends for the whole tile before the next begins. Only then do the values kept for the tile move on.
// - `next_phase` is cleared before each phase, so a phase that reaches no barrier ends the tile.
// - A phase follows the one before it with no test only if it always does so, and follows no other.
// - With several phases all work-items of the tile are live at once, so each needs its own private arrays. With one
//   phase, or in a chunk, one set for each lane is enough.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "amp/ir/builder.hpp"
#include "amp/ir/copier.hpp"
#include "amp/ir/kernel.hpp"
#include "amp/lower/cpu/guards.hpp"
#include "amp/lower/cpu/jam.hpp"
#include "amp/lower/cpu/phases.hpp"
#include "amp/lower/cpu/sweep.hpp"
#include "amp/lower/cpu/thread_memory.hpp"
#include "amp/lower/pass_observer.hpp"
#include "amp/lower/scalar/work_items.hpp"
#include "amp/simplify/simplify.hpp"

namespace amp::detail::passes {

// For a kernel with no barrier, in which each group of lanes can reuse the private arrays of the group before it.
inline void give_each_lane_memory(ir::kernel& kernel, int lanes) {
  move_to_thread_memory(kernel, find_mixed_sizes(kernel), static_cast<std::size_t>(lanes), [&](builder& build) {
    return lanes == 1 ? build.int32(0) : build.emit(operation::lane_index, {scalar::int32});
  });
}

// The thread for one chunk. Its launch arguments are the extent, then the columns of a chunk and, if the launch has
// rows, the rows of a chunk.
inline ir::kernel run_in_chunks(const ir::kernel& body, axes layout, int lanes, int rows_at_once,
                                pass_observer& observer) {
  ir::kernel thread = empty_like(body);
  builder build(thread, thread.body);
  rectangle chunk{.layout = layout, .index = unflatten_index(build, layout), .rows_at_once = rows_at_once};
  const auto argument = [&](int which) { return build.convert(scalar::int64, launch_argument(build, which)); };
  const auto bound = [&](int axis, int dimension, value& first, value& end) {
    const value length = argument(body.rank + axis);
    first = build.binary(operation::multiply, opencl_id(build, operation::global_id, axis), length);
    end = build.binary(operation::minimum, build.add(first, length), argument(dimension));
  };
  bound(0, layout.columns, chunk.first_column, chunk.end_column);
  if (layout.rows >= 0) bound(1, layout.rows, chunk.first_row, chunk.end_row);
  sweep(build, body, chunk, lanes, observer);
  return thread;
}

// Leaves local_index as the only coordinate that differs within a tile, which is the one that a sweep fills in.
//
//   global_index[d]     ->     tile_index[d] * tile[d] + local_index[d]
inline void express_indices_by_tile(ir::kernel& kernel) {
  rewrite(kernel, kernel.body, [&](builder& build, const statement& each) {
    if (each.op != operation::global_index) return false;
    const value tile = build.emit(operation::tile_index, {scalar::int32}, {}, each.immediate);
    const value origin = build.with(operation::multiply, tile, kernel.tile[each.immediate]);
    define_as(build, each, build.add(origin, build.emit(operation::local_index, {scalar::int32}, {}, each.immediate)));
    return true;
  });
}

// Builds the thread for one tile. Requires `express_indices_by_tile`.
class tile_runner {
 public:
  tile_runner(const ir::kernel& kernel, axes layout, int lanes, pass_observer& observer)
      : layout_(layout), lanes_(lanes), observer_(observer), split_(split_at_barriers(kernel)) {
    const std::vector<bool> is_mixed = find_mixed_sizes(kernel);
    for (phase& each : split_.phases) {
      if (split_.phases.size() == 1) {
        give_each_lane_memory(each.body, lanes);
      } else {
        observer.applied("split_at_barriers", &each.body);
        move_to_thread_memory(each.body, is_mixed, items_in(kernel.tile),
                              [&](builder& build) { return item_number(build); });
      }
      simplify(each.body, scope::phase);
    }
    thread_ = empty_like(split_.phases[0].body);
  }

  static std::size_t items_in(const std::vector<int>& tile) {
    std::size_t items = 1;
    for (const int length : tile) items *= static_cast<std::size_t>(length);
    return items;
  }

  // A *chain* is a run of phases with no test between them. The chains are tested in program order, so the loop around
  // them takes a second turn only if a barrier stands in a loop.
  ir::kernel run() {
    std::size_t next = run_chain(0);
    const ir::label loop = thread_.add_label();
    build_.construct(operation::loop, loop, [&] {
      build_.exit_if(is_next(0), loop);
      while (next < split_.phases.size()) build_.branch(is_next(next), [&] { next = run_chain(next); });
    });
    rewrite(thread_, thread_.body, [&](builder& build, const statement& each) {
      if (each.op != operation::tile_index) return false;
      define_as(build, each,
                opencl_id(build, operation::global_id, layout_.rank - 1 - static_cast<int>(each.immediate)));
      return true;
    });
    return std::move(thread_);
  }

 private:
  // No barrier leads to phase 0, so a `next_phase` of zero means that the tile has finished.
  value is_next(std::size_t which) {
    return build_.with(operation::equal, build_.load(split_.next_phase, {scalar::int32}, build_.int32(0)), which);
  }

  // The dimension that is neither the rows nor the columns, or -1.
  [[nodiscard]] int third_dimension() const { return layout_.rank == 3 ? 3 - layout_.columns - layout_.rows : -1; }

  static int length_of(const ir::kernel& kernel, int dimension) {
    return dimension < 0 ? 1 : kernel.tile[static_cast<std::size_t>(dimension)];
  }

  // Adjacent columns get adjacent numbers, so that the lanes' private elements form a vector.
  value item_number(builder& build) const {
    value number = build.int32(0);
    for (const int dimension : {third_dimension(), layout_.rows, layout_.columns}) {
      if (dimension < 0) continue;
      const value local =
          build.emit(operation::local_index, {scalar::int32}, {}, static_cast<std::uint64_t>(dimension));
      number = build.add(build.with(operation::multiply, number, length_of(build.kernel(), dimension)), local);
    }
    return number;
  }

  // Whether a phase always follows the one before it, and no other.
  [[nodiscard]] bool is_chained(std::size_t which) const {
    const phase& before = split_.phases[which - 1];
    const auto leads_here = [&](const phase& each) { return each.successors.contains(which); };
    return !before.may_finish && before.successors.size() == 1 && leads_here(before) &&
           std::count_if(split_.phases.begin(), split_.phases.end(), leads_here) == 1;
  }

  // Returns the phase after the last one run.
  std::size_t run_chain(std::size_t which) {
    do {
      run_phase(split_.phases[which].body);
    } while (++which < split_.phases.size() && is_chained(which));
    return which;
  }

  void run_phase(const ir::kernel& body) {
    const value zero = build_.int32(0);
    build_.store(split_.next_phase, zero, zero);
    const int width = length_of(body, layout_.columns);
    const int height = length_of(body, layout_.rows);
    rectangle area{.layout = layout_,
                   .index = std::vector<value>(body.tile.size(), no_value),
                   .first_column = build_.int64(0),
                   .end_column = build_.int64(width),
                   .first_row = build_.int64(0),
                   .end_row = build_.int64(height),
                   .has_whole_groups = width % lanes_ == 0};
    if (lanes_ > 1 && height >= jammed_rows && rows_share_loads(body, layout_)) area.rows_at_once = jammed_rows;
    area.busy_columns = [&](const std::vector<value>& index) {
      return guard_finder(body, layout_.columns, split_.next_phase).busy_columns(build_, index, area.end_column);
    };
    if (const int third = third_dimension(); third < 0) {
      sweep(build_, body, area, lanes_, observer_);
    } else {
      build_.count(zero, build_.int32(length_of(body, third)), 1, [&](value plane) {
        area.index[static_cast<std::size_t>(third)] = plane;
        sweep(build_, body, area, lanes_, observer_);
      });
    }
    for (const kept_value& each : split_.values_stored_by(body))
      build_.store(each.current, zero, build_.load(each.next, each.of, zero));
  }

  axes layout_;
  int lanes_;
  pass_observer& observer_;
  phased_kernel split_;
  ir::kernel thread_;
  builder build_{thread_, thread_.body};
};

}  // namespace amp::detail::passes
