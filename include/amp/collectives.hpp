// Operations in which the work-items of a tile, or of a sub-group within it, combine their values.
//
// Where the device cannot shuffle within a sub-group, they go through tile memory and barriers, so every work-item of
// the tile must reach the same call. Each ends with a barrier, which lets the next one use the same memory.
#pragma once

#include <bit>
#include <cstddef>
#include <functional>
#include <type_traits>

#include "amp/lang/math/totals.hpp"
#include "amp/lang/memory/atomic.hpp"
#include "amp/lang/memory/struct.hpp"
#include "amp/lang/values/user_function.hpp"
#include "amp/tiled_index.hpp"

namespace amp {

/// A sub-group is this many consecutive work-items of a tile, in row-major order. A tile's last one may be short.
inline constexpr int sub_group_size = detail::ir::sub_group_lanes;

namespace detail {

template <class T>
concept shuffles = std::is_arithmetic_v<T> && sizeof(T) == 4;

// Declares tile memory that all the instantiations of a collective share, if they need the same size.
constexpr declaration shared_at(source_position where = source_position::here()) { return {where}; }

// A work-item's part in one collective operation of a tile of Count.
template <int Count>
struct tile_member {
  static constexpr auto count = static_cast<std::size_t>(Count);

  void wait() const { barrier.wait_with_tile_static_memory_fence(where); }

  // Reads a result once all have written, and waits until all have read.
  template <class T>
  val<T> collect(const val<T>& shared) const {
    wait();
    val<T> result = shared;
    wait();
    return result;
  }

  template <shuffles T>
  [[nodiscard]] val<T> shuffle(val<T> mine, val<int> lane) const {
    const trace::temporary source = detail::take_as<int>(lane);
    return val<T>(trace::exchange_lanes(source, detail::take_as<T>(mine), where));
  }

  // A shuffle needs no barrier, but every collective is promised to act as one.
  template <class T>
  [[nodiscard]] val<T> after_barrier(val<T> result) const {
    wait();
    return result;
  }

  template <int Width, shuffles T, class Combine>
  val<T> reduce_by_shuffles(val<T> total, const Combine& combine) const {
    const val<int> lane = position & (sub_group_size - 1);
    for (int stride = sub_group_size / 2; stride > 0; stride /= 2)
      total = call<T>(combine, val<T>(total), shuffle(total, lane ^ stride));
    if (Width < Count) {
      // The lanes had their operands in different orders, which matters to the minimum of a NaN or of two zeros.
      if constexpr (std::is_floating_point_v<T> && !stands_for<Combine, std::plus, T>) total = shuffle(total, 0);
      return after_barrier(total);
    }
    tile_static<T[(count + sub_group_size - 1) / sub_group_size]> partial(shared_at());
    if (lane == 0) partial[position / sub_group_size] = total;
    wait();
    total = partial[0];
    for (val<int> group = 1; group < partial.size(); ++group)
      total = call<T>(combine, val<T>(total), val<T>(partial[group]));
    wait();
    return total;
  }

  // Combines the values of each Width consecutive work-items: the whole tile, or a sub-group.
  template <int Width, class T, class Combine>
  val<T> reduce(const val<T>& mine, const Combine& combine) const {
    if constexpr (shuffles<T>) {
      if (native) return reduce_by_shuffles<Width>(mine, combine);
    }
    tile_static<T[count]> partial(shared_at());
    partial[position] = mine;
    const val<int> lane = Width >= Count ? position : position & (Width - 1);
    for (val<int> stride = std::bit_ceil(static_cast<unsigned>(amp::min(Width, Count))) / 2; stride > 0; stride >>= 1) {
      wait();
      if (lane < stride && (std::has_single_bit(count) || position + stride < Count))
        partial[position] = call<T>(combine, val<T>(partial[position]), val<T>(partial[position + stride]));
    }
    return collect(partial[Width >= Count ? val<int>(0) : position - lane]);
  }

  // `target = combine(the value of the work-item `reach` places earlier, target)`, where there is such a work-item.
  template <class T, class Combine>
  void combine_earlier(const val<T>& mine, const val<int>& reach, val<T>& target, const Combine& combine) const {
    tile_static<T[count]> values(shared_at());
    values[position] = mine;
    wait();
    if (position >= reach) target = call<T>(combine, val<T>(values[position - reach]), val<T>(target));
    wait();
  }

  // The value of the work-item at `source`.
  template <class T>
  val<T> exchange(const val<T>& mine, const val<int>& source) const {
    tile_static<T[count]> values(shared_at());
    values[position] = mine;
    return collect(values[source]);
  }

  // The bitwise or of the words of each Width consecutive work-items.
  template <int Width>
  [[nodiscard]] val<unsigned> merge_bits(const val<unsigned>& mine) const {
    const std::bit_or<> either;
    if (native) return reduce_by_shuffles<Width>(mine, either);
    tile_static<unsigned[(count + Width - 1) / Width]> words(shared_at());
    val<unsigned>& word = words[Width >= Count ? val<int>(0) : position / Width];
    if (position % Width == 0) word = 0U;
    wait();
    if (mine != 0) amp::atomic_fetch_or(&word, mine, where);
    return collect(word);
  }

  val<int> position;  // In the tile, in row-major order.
  const tile_barrier& barrier;
  source_position where;
  bool native;  // Whether the device's own sub-groups are ours.
};

template <int D0, int D1, int D2>
inline constexpr int items_in_tile = D0* amp::max(D1, 1) * amp::max(D2, 1);

template <int D0, int D1, int D2>
tile_member<items_in_tile<D0, D1, D2>> member_of(const tiled_index<D0, D1, D2>& item, source_position where) {
  val<int> position = item.local[0];
  for (int d = 1; d < item.rank; ++d) position = position * item.tile_extent[d] + item.local[d];
  // A driver may form sub-groups along the last dimension alone.
  const bool whole_rows = item.tile_extent[item.rank - 1] % sub_group_size == 0;
  return {position, item.barrier, where, whole_rows && trace::is_tracing() && trace::has_sub_groups()};
}

}  // namespace detail

/// Gives every work-item the combination of the whole tile's values. `combine` must be associative and commutative.
template <int D0, int D1, int D2, element_type T, detail::combines<T> Combine = std::plus<>>
val<T> tile_reduce(const tiled_index<D0, D1, D2>& item, const val<T>& mine, Combine combine = {},
                   detail::source_position where = detail::source_position::here()) {
  return detail::member_of(item, where)
      .template reduce<detail::items_in_tile<D0, D1, D2>, detail::total_of<T, Combine>>(mine,
                                                                                        detail::on_totals<T>(combine));
}

/// Combines the values up to and including the work-item's own, in row-major order. `combine` must be associative.
template <int D0, int D1, int D2, element_type T, detail::combines<T> Combine = std::plus<>>
val<T> tile_inclusive_scan(const tiled_index<D0, D1, D2>& item, const val<T>& mine, Combine combine = {},
                           detail::source_position where = detail::source_position::here()) {
  const auto member = detail::member_of(item, where);
  val<detail::total_of<T, Combine>> total = mine;
  for (val<int> reach = 1; reach < detail::items_in_tile<D0, D1, D2>; reach *= 2)
    member.combine_earlier(total, reach, total, detail::on_totals<T>(combine));
  return total;
}

/// Combines `first` and the values before the work-item's own.
template <int D0, int D1, int D2, element_type T, detail::combines<T> Combine = std::plus<>>
val<T> tile_exclusive_scan(const tiled_index<D0, D1, D2>& item, const val<T>& mine,
                           const std::type_identity_t<val<T>>& first, Combine combine = {},
                           detail::source_position where = detail::source_position::here()) {
  using Total = detail::total_of<T, Combine>;
  const val<Total>& own = mine;
  const val<Total> inclusive = amp::tile_inclusive_scan(item, own, detail::on_totals<T>(combine), where);
  val<Total> total = first;
  const auto swapped = [&](const val<Total>& earlier, const val<Total>& start) {
    return detail::call<Total>(detail::on_totals<T>(combine), start, earlier);
  };
  detail::member_of(item, where).combine_earlier(inclusive, 1, total, swapped);
  return total;
}

/// The value of the work-item at position `source` of the tile, in row-major order.
template <int D0, int D1, int D2, element_type T>
val<T> tile_broadcast(const tiled_index<D0, D1, D2>& item, const val<T>& mine, const val<int>& source = 0,
                      detail::source_position where = detail::source_position::here()) {
  return detail::member_of(item, where).exchange(mine, source);
}

/// Whether `condition` holds for any work-item of the tile.
template <int D0, int D1, int D2>
val<bool> tile_any(const tiled_index<D0, D1, D2>& item, const val<bool>& condition,
                   detail::source_position where = detail::source_position::here()) {
  return detail::member_of(item, where).template merge_bits<detail::items_in_tile<D0, D1, D2>>(condition) != 0;
}

/// Whether `condition` holds for every work-item of the tile.
template <int D0, int D1, int D2>
val<bool> tile_all(const tiled_index<D0, D1, D2>& item, const val<bool>& condition,
                   detail::source_position where = detail::source_position::here()) {
  return !amp::tile_any(item, !condition, where);
}

/// The work-item's position in its sub-group. Unlike the rest, this is legal in divergent code.
template <int D0, int D1, int D2>
val<int> sub_group_lane(const tiled_index<D0, D1, D2>& item) {
  return detail::member_of(item, {}).position & (sub_group_size - 1);
}

/// The value of the work-item at `lane`, modulo `sub_group_size`; past the end of a short sub-group, that of its last.
template <int D0, int D1, int D2, element_type T>
val<T> sub_group_shuffle(const tiled_index<D0, D1, D2>& item, const val<T>& mine, const val<int>& lane,
                         detail::source_position where = detail::source_position::here()) {
  const auto member = detail::member_of(item, where);
  if constexpr (detail::shuffles<T>) {
    if (member.native) return member.after_barrier(member.shuffle(mine, lane & (sub_group_size - 1)));
  }
  const val<int> source = (member.position & -sub_group_size) + (lane & (sub_group_size - 1));
  return member.exchange(mine, amp::min(source, detail::items_in_tile<D0, D1, D2> - 1));
}

/// One bit for each lane of the sub-group, set where `condition` holds.
template <int D0, int D1, int D2>
val<unsigned> sub_group_ballot(const tiled_index<D0, D1, D2>& item, const val<bool>& condition,
                               detail::source_position where = detail::source_position::here()) {
  const val<unsigned> bit = val<unsigned>(condition) << amp::sub_group_lane(item);
  return detail::member_of(item, where).template merge_bits<sub_group_size>(bit);
}

/// As `tile_reduce`, within each sub-group.
template <int D0, int D1, int D2, element_type T, detail::combines<T> Combine = std::plus<>>
val<T> sub_group_reduce(const tiled_index<D0, D1, D2>& item, const val<T>& mine, Combine combine = {},
                        detail::source_position where = detail::source_position::here()) {
  return detail::member_of(item, where)
      .template reduce<sub_group_size, detail::total_of<T, Combine>>(mine, detail::on_totals<T>(combine));
}

}  // namespace amp
