// Combines a value for each index of an extent into one, in a single pass: the core of every whole reduction.
//
// Each tile takes a rectangle of rows and columns. Its work-items run along the rows side by side, which a CPU turns
// into vector loads and a GPU coalesces, and then meet in a tree. The host combines the tiles' few results.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "amp/algorithm/arguments.hpp"
#include "amp/algorithm/blocks.hpp"

namespace amp::detail::algorithms {

// An extent as a matrix, divided among tiles.
template <int N>
class fold_plan {
 public:
  fold_plan(const extent<N>& shape, bool for_cpu) : shape_(shape) {
    constexpr std::int64_t largest = std::numeric_limits<int>::max();
    const auto size = static_cast<std::int64_t>(shape.size());
    // Division is cheap on a GPU, and short rows would leave most of its wide tiles idle.
    is_one_row_ = N == 1 || (!for_cpu && size <= largest);
    const std::int64_t width = is_one_row_ ? size : shape[N - 1];
    if (size / width > largest)
      throw runtime_exception("the extent " + shape_text(shape) + " has too many rows to reduce. Split it.");
    const std::int64_t share = for_cpu ? std::max<std::int64_t>(size / 256, 16384) : size / 1024;
    columns =
        blocks::over(static_cast<int>(width), static_cast<int>(std::clamp<std::int64_t>(share, 2048, 1 << 30)), 1024);
    rows = {static_cast<int>(size / width), static_cast<int>(std::max<std::int64_t>(share / width, 1))};
  }

  [[nodiscard]] index<N> locate(const val<int>& row, const val<int>& column) const {
    index<N> point;
    val<int> rest = is_one_row_ ? column : row;
    if (!is_one_row_) point[N - 1] = column;
    for (int d = is_one_row_ ? N - 1 : N - 2; d > 0; --d) {
      point[d] = rest % as_argument(shape_[d]);
      rest /= as_argument(shape_[d]);
    }
    point[0] = rest;
    return point;
  }

  blocks rows{};
  blocks columns{};

 private:
  extent<N> shape_;
  bool is_one_row_;
};

// Leaves the combination of the first `live` elements in `values[0]`, for work-item 0.
template <int Width, class T, class Op>
void combine_in_tree(const tiled_index<Width>& item, tile_static<T[Width]>& values, const val<int>& live,
                     const Op& op) {
  const val<int> local = item.local[0];
  for (val<int> distance = Width / 2; distance > 0; distance >>= 1) {
    item.barrier.wait_with_tile_static_memory_fence();
    if (local < amp::min(distance, live - distance))
      values[local] = call<T>(op, values[local], values[local + distance]);
  }
}

template <int Width, class T, int N, class Op, class Load>
void fold_in_tiles(const accelerator_view& device_view, const fold_plan<N>& plan, const array_view<T>& results,
                   const Op& op, const Load& load, std::size_t family) {
  const auto kernel = [&](const tiled_index<Width>& item) {
    const val<int> local = item.local[0];
    const val<int> across = as_argument(plan.columns.count());
    const val<int> first = plan.columns.first(item.tile[0] % across);
    const val<int> end = plan.columns.end(item.tile[0] % across);
    const val<int> live = amp::min(Width, end - first);
    val<int> row = N == 1 ? val(0) : plan.rows.first(item.tile[0] / across);
    const auto at = [&](const val<int>& column) { return call<T>(load, plan.locate(row, column)); };

    // An operation need not have an identity, so each work-item starts from an element.
    val<T> total = at(first + amp::min(local, live - 1));
    val<int> column = first + live;
    const auto finish_row = [&] {
      for (; end - column >= Width; column += Width) total = call<T>(op, total, at(column + local));
      if (local < end - column) total = call<T>(op, total, at(column + local));
    };
    if constexpr (N == 1) {
      finish_row();
    } else {
      for (const val<int> end_row = plan.rows.end(item.tile[0] / across); row < end_row; ++row, column = first)
        finish_row();
    }

    tile_static<T[Width]> totals;
    totals[local] = total;
    combine_in_tree<Width, T>(item, totals, live, op);
    if (local == 0) results[item.tile] = totals[0];
  };
  parallel_for_each(device_view, tiled_extent<Width>(results.extent * Width), family_member(family, kernel));
}

// `op` over `load(point)` for every point of an extent that is not empty. For `family`, see `family_member`.
template <class T, int N, class Op, class Load>
T fold(const accelerator_view& device_view, const extent<N>& shape, const Op& op, const Load& load,
       std::size_t family = 0) {
  constexpr int cpu_tile = std::min(16, gpu_tile<T>);
  const bool for_cpu = takes_cpu_form(device_view);
  const fold_plan<N> plan(shape, for_cpu);
  const array_view<T> results = scratch<T>(device_view, extent<1>(plan.rows.count() * plan.columns.count()));
  if (for_cpu) {
    fold_in_tiles<cpu_tile>(device_view, plan, results, op, load, family);
  } else {
    fold_in_tiles<gpu_tile<T>>(device_view, plan, results, op, load, family);
  }
  const array_view<const T> ready = results;
  val<T> total = ready[0];
  for (int each = 1; each < ready.extent[0]; ++each) total = call<T>(op, total, val<T>(ready[each]));
  return plain_value(total);
}

// The same, starting from `init`, for any extent.
template <class T, int N, class Op, class Load>
T fold_from(const accelerator_view& device_view, const extent<N>& shape, const T& init, const Op& op, const Load& load,
            std::size_t family = 0) {
  if (shape.size() == 0) return init;
  using Total = total_of<T, Op>;
  const auto& combine = on_totals<T>(op);
  const val<Total> rest = fold<Total>(
      device_view, shape, combine, [&](const index<N>& point) { return call<T>(load, point); }, family);
  return plain_value(call<Total>(combine, val<Total>(init), rest));
}

}  // namespace amp::detail::algorithms
