// `parallel_reduce` and `parallel_reduce_into`: a kernel that gives a value for each index, and the total of those.
//
// The kernel may be large, slow and have effects. So unlike the loop in fold.hpp, this one calls it in one place alone,
// once for each index, and has smaller tiles' shares.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "amp/algorithm/fold.hpp"
#include "amp/algorithm/tuples.hpp"
#include "amp/support/no_adl.hpp"

namespace amp {
namespace detail::algorithms {

template <class T>
concept reducible = requires {
  typename reduction_of<T>::stored;
};

template <class Kernel, int N, class T>
concept gives = std::is_invocable_r_v < typename reduction_of<T>::vals,
const Kernel&, index < N >> ;

template <class Op, class T>
concept reduces = reduction_of<T>::template is_combined_by<Op>;

template <class Out, class T>
concept result_view = writable<Out, 1> && element_type<T> && std::convertible_to<val<T>, val<value_in<Out>>>;

// The kernel of the launch. Column k of a tile's share goes into total k % Width.
//
// Ordinarily each work-item keeps one total. But on a CPU, work-items that are not vectorised run one after another,
// and each would stride through the whole share. So if `Serially`, one work-item goes through it in order and keeps all
// the totals. Both ways give the same bits.
template <int Width, bool Serially, class T, int N, class Op, class Kernel>
auto tile_reduction(const fold_plan<N>& plan, const array_view<T>& results, const Op& op, const Kernel& kernel) {
  return [&](const tiled_index<Width>& item) {
    const val<int> local = item.local[0];
    const typename fold_plan<N>::rectangle share = plan.share_of(item.tile[0]);
    const val<int> width = share.end - share.first;
    const auto add = [&](val<T>& total, const val<int>& row, const val<int>& column) {
      if (trace::is_tracing()) trace::hide_tiles(true);
      const val<T> next = kernel(plan.locate(row, share.first + column));
      if (trace::is_tracing()) trace::hide_tiles(false);
      if ((row == share.first_row) & (column < Width)) {
        total = next;  // An operation need not have an identity.
      } else {
        total = call<T>(op, total, next);
      }
    };
    const auto for_each_row = [&](const auto& visit) {
      if constexpr (N == 1) {
        visit(share.first_row);
      } else {
        for (val<int> row = share.first_row; row < share.end_row; ++row) visit(row);
      }
    };

    tile_static<T[Width]> totals;
    if constexpr (Serially) {
      if (local == 0) {
        for_each_row([&](const val<int>& row) {
          for (val<int> column = 0; column < width; ++column) add(totals[column & (Width - 1)], row, column);
        });
      }
    } else {
      val<T> total;
      for_each_row([&](const val<int>& row) {
        for (val<int> first = 0; first < width; first += Width) {
          if (local < width - first) add(total, row, first + local);
        }
      });
      totals[local] = total;
    }
    combine_in_tree<Width, T>(item, totals, amp::min(Width, width), op);
    if (local == 0) results[item.tile] = totals[0];
  };
}

// Whether the first launch of a kernel of this type was vectorised. Only speed depends on it.
template <class Kernel, class Extent>
bool was_vectorised(const accelerator_view& device_view, const Extent& items, const Kernel& kernel,
                    source_position where) {
  enum answer : unsigned char { unknown, no, yes };
  static constinit std::atomic<answer> known{unknown};
  if (known == unknown) known = is_vectorised(device_view, items, kernel, where) ? yes : no;
  return known == yes;
}

// Launches the kernel on an extent that is not empty, and gives a view of one total for each tile.
template <class T, int N, class Op, class Kernel>
array_view<T> reduce_to_tiles(const accelerator_view& device_view, const extent<N>& items, const Op& op,
                              const Kernel& kernel, source_position where) {
  const bool for_cpu = takes_cpu_form(device_view);
  const auto size = static_cast<std::int64_t>(items.size());
  const std::int64_t cpu_share = std::max(std::clamp<std::int64_t>(size / 64, 256, 16384), size / 256);
  const fold_plan<N> plan(items, for_cpu, for_cpu ? cpu_share : size / 1024, blocks::granule);
  array_view<T> results = scratch<T>(device_view, extent<1>(plan.tiles()));
  if (!for_cpu) {
    parallel_for_each(device_view, tiled_extent<gpu_tile<T>>(results.extent * gpu_tile<T>),
                      tile_reduction<gpu_tile<T>, false>(plan, results, op, kernel), where);
    return results;
  }
  const tiled_extent<cpu_tile<T>> tiles(results.extent * cpu_tile<T>);
  const auto side_by_side = tile_reduction<cpu_tile<T>, false>(plan, results, op, kernel);
  if (was_vectorised(device_view, tiles, side_by_side, where)) {
    parallel_for_each(device_view, tiles, side_by_side, where);
  } else {
    parallel_for_each(device_view, tiles, tile_reduction<cpu_tile<T>, true>(plan, results, op, kernel), where);
  }
  return results;
}

template <int N>
bool has_work(const extent<N>& items, source_position where) {
  refuse_in_kernel("parallel_reduce", where);
  const auto refuse = [&](const char* cause) {
    throw invalid_compute_domain(to_string(where) + ": the extent " + shape_text(items) + cause);
  };
  double size = 1;
  for (int d = 0; d < N; ++d) {
    if (items[d] < 0) refuse(" has a negative component.");
    size = std::min(size, 0x1p64) * items[d];
  }
  if (size >= 0x1p62) refuse(" has too many indices to reduce.");
  return size > 0;
}

}  // namespace detail::algorithms

namespace detail::no_adl {

/// Runs `kernel` once for each index of `items`, and gives `op` over `init` and its results. T is an element type or a
/// `std::tuple` of them. `op` must be associative and commutative. The kernel may write to views.
template <int N, detail::algorithms::reducible T, detail::algorithms::gives<N, T> Kernel,
          detail::algorithms::reduces<T> Op = std::plus<>>
T parallel_reduce(const accelerator_view& view, const extent<N>& items, T init, const Kernel& kernel, Op op = {},
                  detail::source_position where = detail::source_position::here()) {
  namespace algorithms = detail::algorithms;
  using form = algorithms::reduction_of<T>;
  using Stored = typename form::stored;
  using Total = detail::total_of<Stored, Op>;
  if (!algorithms::has_work(items, where)) return init;
  const auto& on_stored = form::on_stored(op);
  const auto& combine = detail::on_totals<Stored>(on_stored);
  const auto stored_result = [&](const index<N>& point) -> val<Total> { return form::store_vals(kernel(point)); };
  const array_view<Total> totals = algorithms::reduce_to_tiles<Total>(view, items, combine, stored_result, where);
  return form::load(algorithms::combine_on_host<Stored, Total>(form::store(init), totals, combine));
}

/// The same, on the default accelerator.
template <int N, detail::algorithms::reducible T, detail::algorithms::gives<N, T> Kernel,
          detail::algorithms::reduces<T> Op = std::plus<>>
T parallel_reduce(const extent<N>& items, T init, const Kernel& kernel, Op op = {},
                  detail::source_position where = detail::source_position::here()) {
  return amp::parallel_reduce(detail::default_view(), items, init, kernel, op, where);
}

/// Stores what `parallel_reduce` would give in the one element of `result`, after the kernel has run, and does not
/// wait.
template <class Out, int N, element_type T, detail::algorithms::gives<N, T> Kernel,
          detail::combines<T> Op = std::plus<>>
requires detail::algorithms::result_view<Out, T>
void parallel_reduce_into(const accelerator_view& view, Out&& result, const extent<N>& items, T init,
                          const Kernel& kernel, Op op = {},
                          detail::source_position where = detail::source_position::here()) {
  namespace algorithms = detail::algorithms;
  using Total = detail::total_of<T, Op>;
  const auto out = algorithms::as_view(result);
  if (out.extent[0] != 1) {
    throw runtime_exception(to_string(where) + ": parallel_reduce_into needs a view of one element, and was given " +
                            std::to_string(out.extent[0]) + ". Pass a section.");
  }
  if (!algorithms::has_work(items, where)) {
    return parallel_for_each(
        view, out.extent, [&](const index<1>& only) { out[only] = algorithms::given(init); }, where);
  }
  const auto& combine = detail::on_totals<T>(op);
  const auto as_total = [&](const index<N>& point) -> val<Total> { return detail::call<T>(kernel, point); };
  const array_view<Total> totals = algorithms::reduce_to_tiles<Total>(view, items, combine, as_total, where);
  const auto finish = [&](const index<1>& only) {
    val<Total> total = totals[only];
    for (val<int> each = 1; each < as_argument(totals.extent[0]); ++each)
      total = detail::call<Total>(combine, total, totals[each]);
    out[only] = val<T>(detail::call<Total>(combine, val<Total>(algorithms::given(init)), total));
  };
  parallel_for_each(view, out.extent, finish, where);
}

/// The same, on the accelerator of `result` if that is an array, and otherwise on the default one.
template <class Out, int N, element_type T, detail::algorithms::gives<N, T> Kernel,
          detail::combines<T> Op = std::plus<>>
requires detail::algorithms::result_view<Out, T>
void parallel_reduce_into(Out&& result, const extent<N>& items, T init, const Kernel& kernel, Op op = {},
                          detail::source_position where = detail::source_position::here()) {
  const accelerator_view view = detail::algorithms::device_view_for(detail::algorithms::as_view(result));
  amp::parallel_reduce_into(view, result, items, init, kernel, op, where);
}

}  // namespace detail::no_adl
}  // namespace amp
