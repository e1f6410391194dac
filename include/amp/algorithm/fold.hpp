// Combines a value for each index of an extent into one, in a single pass: the core of every whole reduction.
//
// Each tile takes a rectangle of rows and columns. Its work-items run along the rows side by side, which a CPU turns
// into vector loads and a GPU coalesces, and then meet in a tree. The host combines the tiles' few results.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "amp/algorithm/blocks.hpp"
#include "amp/algorithm/inputs.hpp"

namespace amp::detail::algorithms {

template <class T>
inline constexpr int cpu_tile = std::min(16, gpu_tile<T>);

// An extent as a matrix, divided among tiles.
template <int N>
class fold_plan {
 public:
  struct rectangle {
    val<int> first_row, end_row, first, end;
  };

  // For values that are as quick to get as an element.
  fold_plan(const extent<N>& shape, bool for_cpu)
      : fold_plan(shape, for_cpu, quick_share(static_cast<std::int64_t>(shape.size()), for_cpu), 2048) {}

  // A tile gets about `share` indices, and no row is cut into pieces shorter than `least_columns`.
  fold_plan(const extent<N>& shape, bool for_cpu, std::int64_t share, std::int64_t least_columns) : shape_(shape) {
    constexpr std::int64_t largest = std::numeric_limits<int>::max();
    const auto size = static_cast<std::int64_t>(shape.size());
    // Short rows would leave most of a GPU's wide tiles idle.
    is_one_row_ = N == 1 || (!for_cpu && size <= largest);
    const std::int64_t width = is_one_row_ ? size : shape[N - 1];
    if (size / width > largest)
      throw runtime_exception("the extent " + shape_text(shape) + " has too many rows to reduce. Split it.");
    const auto length = static_cast<int>(std::clamp<std::int64_t>(share, least_columns, 1 << 30));
    columns = blocks::over(static_cast<int>(width), length, 1024);
    rows = {static_cast<int>(size / width), static_cast<int>(std::max<std::int64_t>(share / width, 1))};
  }

  [[nodiscard]] int tiles() const { return rows.count() * columns.count(); }

  [[nodiscard]] rectangle share_of(const val<int>& tile) const {
    if constexpr (N == 1) {
      return {0, 1, columns.first(tile), columns.end(tile)};
    } else {
      const val<int> across = as_argument(columns.count());
      return {rows.first(tile / across), rows.end(tile / across), columns.first(tile % across),
              columns.end(tile % across)};
    }
  }

  [[nodiscard]] index<N> locate(const val<int>& row, const val<int>& column) const {
    index<N> point;
    val<int> rest = is_one_row_ ? column : row;
    if (!is_one_row_) point[N - 1] = column;
    for (int d = is_one_row_ ? N - 1 : N - 2; d > 0; --d) {
      const val<int> outer = quotient(rest, shape_[d]);
      point[d] = rest - outer * as_argument(shape_[d]);
      rest = outer;
    }
    point[0] = rest;
    return point;
  }

  blocks rows{};
  blocks columns{};

 private:
  static std::int64_t quick_share(std::int64_t size, bool for_cpu) {
    return for_cpu ? std::max<std::int64_t>(size / 256, 16384) : size / 1024;
  }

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

// The work of one tile. `load(row, column)` may be called twice for a point.
template <int Width, int N, class T, class Op, class Load>
void fold_share(const tiled_index<Width>& item, const typename fold_plan<N>::rectangle& share, const Op& op,
                const Load& load, const array_view<T>& results) {
  const val<int> local = item.local[0];
  const val<int> live = amp::min(Width, share.end - share.first);
  val<int> row = share.first_row;

  // An operation need not have an identity, so each work-item starts from an element.
  val<T> total = load(row, share.first + amp::min(local, live - 1));
  val<int> column = share.first + live;
  const auto finish_row = [&] {
    for (; share.end - column >= Width; column += Width) total = call<T>(op, total, load(row, column + local));
    if (local < share.end - column) total = call<T>(op, total, load(row, column + local));
  };
  if constexpr (N == 1) {
    if constexpr (constexpr int count = adjacent_loads<T, Width>; count > 1) {
      // A block starts at a multiple of its granule, so `column` is a multiple of `count` if this loop runs.
      for (; share.end - column >= count * Width; column += count * Width) {
        const auto in_row = [&](const val<int>& at) { return load(row, at); };
        for (const val<T>& each : load_adjacent<T, count>(in_row, column / count + local))
          total = call<T>(op, total, each);
      }
    }
    finish_row();
  } else {
    for (; row < share.end_row; ++row, column = share.first) finish_row();
  }

  tile_static<T[Width]> totals;
  totals[local] = total;
  combine_in_tree<Width, T>(item, totals, live, op);
  if (local == 0) results[item.tile] = totals[0];
}

// Calls `launch(tiles, plan, results)`, and gives the results: one for each tile of an extent that is not empty.
template <class T, int N, class Launch>
array_view<T> fold_to_tiles(const accelerator_view& device_view, const extent<N>& shape, const Launch& launch) {
  const bool for_cpu = takes_cpu_form(device_view);
  const fold_plan<N> plan(shape, for_cpu);
  array_view<T> results = scratch<T>(device_view, extent<1>(plan.tiles()));
  if (for_cpu) {
    launch(tiled_extent<cpu_tile<T>>(results.extent * cpu_tile<T>), plan, results);
  } else {
    launch(tiled_extent<gpu_tile<T>>(results.extent * gpu_tile<T>), plan, results);
  }
  return results;
}

template <class T, int N, class Op, class Load>
array_view<T> fold_to_tiles(const workplace& place, const extent<N>& shape, const Op& op, const Load& load) {
  const auto launch = [&]<int Width>(const tiled_extent<Width>& tiles, const fold_plan<N>& plan,
                                     const array_view<T>& results) {
    const auto kernel = [&](const tiled_index<Width>& item) {
      const auto at = [&](const val<int>& row, const val<int>& column) {
        return call<T>(load, plan.locate(row, column));
      };
      fold_share<Width, N>(item, plan.share_of(item.tile[0]), op, at, results);
    };
    place.launch(tiles, kernel);
  };
  return fold_to_tiles<T>(place, shape, launch);
}

template <class T, class Op>
val<T> combine_on_host(const array_view<T>& totals, const Op& op) {
  const array_view<const T> ready = totals;
  const T* const each = ready.data();
  val<T> total = each[0];
  for (int next = 1; next < ready.extent[0]; ++next) total = call<T>(op, total, val<T>(each[next]));
  return total;
}

template <class T, class Total, class Op>
T combine_on_host(const T& init, const array_view<Total>& totals, const Op& op) {
  return plain_value(val<T>(call<Total>(op, val<Total>(init), combine_on_host(totals, op))));
}

// `op` over `load(point)` for every point of an extent that is not empty.
template <class T, int N, class Op, class Load>
T fold(const workplace& place, const extent<N>& shape, const Op& op, const Load& load) {
  return plain_value(combine_on_host(fold_to_tiles<T>(place, shape, op, load), op));
}

// The same, starting from `init`, for any extent.
template <class T, int N, class Op, class Load>
T fold_from(const workplace& place, const extent<N>& shape, const T& init, const Op& op, const Load& load) {
  if (shape.size() == 0) return init;
  using Total = total_of<T, Op>;
  const auto& combine = on_totals<T>(op);
  const auto as_result = [&](const index<N>& point) { return call<T>(load, point); };
  return combine_on_host<T, Total>(init, fold_to_tiles<Total>(place, shape, combine, as_result), combine);
}

// The kernel of `fold_numbers`.
template <int Width, class T, class Op, class Function, class... In>
struct number_fold {
  void operator()(const tiled_index<Width>& item, const array_view<T>& results, const val<int>& size,
                  const val<int>& length, const array_view<const In>&... in) const {
    const val<int> first = item.tile[0] * length;
    const auto at = [&](const val<int>& /*row*/, const val<int>& column) { return call<T>(Function(), in[column]...); };
    fold_share<Width, 1>(item, {0, 1, first, first + amp::min(length, size - first)}, Op(), at, results);
  }

  struct shared {
    const compiled_kernel<number_fold> kernel{number_fold()};
  };
};

// `fold_from` for `Function` of the elements of some rows of numbers. Op and Function are standard functors, so no code
// of a user's runs, and the kernel has no captures to check at each launch.
template <class Op, class Function, class T, class... In>
T fold_numbers(const extent<1>& shape, T init, const array_view<const In>&... in) {
  if (shape[0] == 0) return init;
  const accelerator_view device_view = device_view_for(in...);
  const auto launch = [&]<int Width>(const tiled_extent<Width>& tiles, const fold_plan<1>& plan,
                                     const array_view<T>& results) {
    immortal<typename number_fold<Width, T, Op, Function, In...>::shared>().kernel(
        device_view, tiles, results, plan.columns.size, plan.columns.length, in...);
  };
  return combine_on_host<T, T>(init, fold_to_tiles<T>(device_view, shape, launch), Op());
}

}  // namespace amp::detail::algorithms
