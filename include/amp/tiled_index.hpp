// `tiled_index` and `tile_barrier`: where a work-item is in its tile, and how it waits for the rest.
#pragma once

#include "amp/extent.hpp"
#include "amp/index.hpp"

namespace amp {

/// Makes the work-items of a tile wait for each other. Every one of them must reach the same call.
class tile_barrier {
 public:
  explicit tile_barrier(detail::generated /*tag*/) {}

  /// Waits, and makes the tile's earlier writes to any memory visible within it.
  void wait(detail::source_position where = detail::source_position::here()) const {
    wait_with(detail::ir::tile_fence | detail::ir::global_fence, where);
  }

  void wait_with_all_memory_fence(detail::source_position where = detail::source_position::here()) const {
    wait(where);
  }

  void wait_with_global_memory_fence(detail::source_position where = detail::source_position::here()) const {
    wait_with(detail::ir::global_fence, where);
  }

  void wait_with_tile_static_memory_fence(detail::source_position where = detail::source_position::here()) const {
    wait_with(detail::ir::tile_fence, where);
  }

 private:
  static void wait_with(std::uint64_t fences, detail::source_position where) {
    if (detail::trace::is_tracing()) return detail::trace::synchronize(detail::ir::operation::barrier, fences, where);
    if (!detail::host::is_running()) throw kernel_error(where, "a barrier is used outside its kernel.");
    detail::host::barrier(fences, where);
  }
};

namespace detail {

inline void fence(std::uint64_t fences) {
  if (trace::is_tracing()) trace::synchronize(ir::operation::fence, fences, {});
}

// A work-item's global, local or tile index. It is recorded, unless the host is running the work-item `global`.
template <int N>
index<N> work_item_index(ir::operation op, const int* global, const int* tile) {
  return index<N>(generated{}, [&](int d) {
    if (global == nullptr) return val<int>(trace::apply(op, ir::scalar::int32, {}, static_cast<std::uint16_t>(d)));
    if (op == ir::operation::global_index) return val<int>(unrecorded{}, global[d]);
    return val<int>(unrecorded{}, op == ir::operation::local_index ? global[d] % tile[d] : global[d] / tile[d]);
  });
}

template <int N>
index<N> moved_down(const index<N>& point, const val<int>& rows) {
  return index<N>(generated{}, [&](int d) { return d == 0 ? point[d] + rows : point[d]; });
}

}  // namespace detail

/// These order the work-item's own accesses to memory, without waiting. They are legal in divergent code.
inline void all_memory_fence(const tile_barrier& /*barrier*/) {
  detail::fence(detail::ir::tile_fence | detail::ir::global_fence);
}
inline void global_memory_fence(const tile_barrier& /*barrier*/) { detail::fence(detail::ir::global_fence); }
inline void tile_static_memory_fence(const tile_barrier& /*barrier*/) { detail::fence(detail::ir::tile_fence); }

/// The parameter of a kernel that is launched in tiles of D0 x D1 x D2 work-items.
template <int D0, int D1 = 0, int D2 = 0>
requires detail::valid_tile<D0, D1, D2>
class tiled_index : public detail::tile_properties<D0, D1, D2> {
 public:
  static constexpr int rank = detail::tile_rank(D1, D2);

  const index<rank> global;       ///< In the whole launch.
  const index<rank> local;        ///< In the tile.
  const index<rank> tile;         ///< Of the tile, among the tiles.
  const index<rank> tile_origin;  ///< The global index of the tile's first work-item.
  const tile_barrier barrier{detail::generated{}};

  tiled_index(detail::generated /*tag*/, const int* on_host)
      : global(make(detail::ir::operation::global_index, on_host)),
        local(make(detail::ir::operation::local_index, on_host)),
        tile(make(detail::ir::operation::tile_index, on_host)),
        tile_origin(detail::generated{},
                    [this](int d) { return tile[d] * unnoted_components(tiled_index::tile_extent)[d]; }) {}

  // The same work-item of the tile that is `tiles` further along the first dimension.
  tiled_index(detail::generated /*tag*/, const tiled_index& from, const val<int>& tiles)
      : global(detail::moved_down(from.global, tiles * D0)),
        local(from.local),
        tile(detail::moved_down(from.tile, tiles)),
        tile_origin(detail::moved_down(from.tile_origin, tiles * D0)) {}

  operator const index<rank>&() const { return global; }

 private:
  static index<rank> make(detail::ir::operation op, const int* on_host) {
    return detail::work_item_index<rank>(op, on_host, unnoted_components(tiled_index::tile_extent));
  }
};

}  // namespace amp
