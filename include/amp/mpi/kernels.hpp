// Launches and reductions over a distributed array, in which each rank takes its own rows.
#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <tuple>

#include "amp/algorithm/fold.hpp"
#include "amp/mpi/distributed_array.hpp"

namespace amp {
namespace detail::mpi {

// Some rows of the whole array, on its accelerator.
template <class T, int N, class Kernel>
void launch_rows(const amp::mpi::distributed_array<T, N>& over, int first, int rows, const Kernel& kernel,
                 source_position where) {
  const extent<N> items = with_rows(over.extent, rows);
  if (items.size() == 0) return;
  amp::parallel_for_each(
      over.owned().source_accelerator_view, items,
      [&](const index<N>& point) { kernel(moved_down(point, as_argument(first))); }, where);
}

// Exchanges halos while `launch(first, rows)` does the rows that need none, and then has it do the rest.
inline void overlap_exchange(std::initializer_list<block*> inputs, const accelerator_view& device_view,
                             const std::function<void(int, int)>& launch, source_position where) {
  const block& leader = **inputs.begin();
  int upper = 0, lower = 0;
  for (const block* each : inputs) {
    if (each->blocks.counts != leader.blocks.counts) {
      throw runtime_exception(to_string(where) +
                              ": the arrays of a stencil must be divided alike. Give them one layout.");
    }
    upper = std::max(upper, each->upper_edge());
    lower = std::max(lower, each->lower_edge());
  }
  const int first = leader.first_row(), rows = leader.own_rows(), interior = rows - upper - lower;
  for (block* each : inputs) each->start_exchange();
  if (interior > 0) launch(first + upper, interior);
  device_view.flush();
  for (block* each : inputs) each->finish_exchange();
  if (interior <= 0) return launch(first, rows);
  launch(first, upper);
  launch(first + rows - lower, lower);
}

}  // namespace detail::mpi

namespace mpi {

/// Runs `kernel` for each index of the rank's own rows of `over`. The indices are those of the whole array.
template <class T, int N, kernel_for<extent<N>> Kernel>
void for_each_owned(const distributed_array<T, N>& over, const Kernel& kernel,
                    detail::source_position where = detail::source_position::here()) {
  detail::mpi::launch_rows(over, over.first_row(), over.own_rows(), kernel, where);
}

/// `for_each_owned` over the first of `inputs`, which are given by `std::tie`, for a kernel that reads their halos and
/// writes other arrays. The halos are exchanged while the rows that are further than a halo from the edges are
/// computed.
template <class T, int N, class... Others, int... Ranks, kernel_for<extent<N>> Kernel>
void stencil(const std::tuple<distributed_array<T, N>&, distributed_array<Others, Ranks>&...>& inputs,
             const Kernel& kernel, detail::source_position where = detail::source_position::here()) {
  const distributed_array<T, N>& over = std::get<0>(inputs);
  const auto launch = [&](int first, int rows) { detail::mpi::launch_rows(over, first, rows, kernel, where); };
  std::apply(
      [&](auto&... each) {
        detail::mpi::overlap_exchange({&detail::mpi::array_access::block_of(each)...},
                                      over.owned().source_accelerator_view, launch, where);
      },
      inputs);
}

/// The same, for one input.
template <class T, int N, kernel_for<extent<N>> Kernel>
void stencil(distributed_array<T, N>& input, const Kernel& kernel,
             detail::source_position where = detail::source_position::here()) {
  mpi::stencil(std::tie(input), kernel, where);
}

/// `op` over `init` and `function` of each element of the whole array, computed as a T. `op` must be associative and
/// commutative. Every rank gets the same bits.
template <class In, int N, element_type T, detail::combines<T> Op, detail::function_of<T, In> Function>
[[nodiscard]] T transform_reduce(const distributed_array<In, N>& in, T init, Op op, Function function) {
  using detail::call, detail::algorithms::fold, detail::algorithms::plain_value;
  const array_view<const In, N> own = in.owned();
  using Total = detail::total_of<T, Op>;
  const auto& combine = detail::on_totals<T>(op);
  struct share {
    bool exists;
    Total total;
  } ours{own.extent.size() != 0, init};
  if (ours.exists) {
    ours.total = fold<Total>(own.source_accelerator_view, own.extent, combine,
                             [&](const index<N>& point) { return call<T>(function, own[point]); });
  }
  Total total = init;
  for (const share& each : detail::mpi::array_access::block_of(in).group.all_gather(ours)) {
    if (each.exists) total = plain_value(call<Total>(combine, val<Total>(total), val<Total>(each.total)));
  }
  return total;
}

/// `op` over `init` and the elements of the whole array.
template <class In, int N, element_type T, detail::combines<T> Op = std::plus<>>
requires detail::algorithms::holds<array_view<In, N>, T>
[[nodiscard]] T reduce(const distributed_array<In, N>& in, T init, Op op = {}) {
  return mpi::transform_reduce(in, init, op, std::identity{});
}

}  // namespace mpi
}  // namespace amp
