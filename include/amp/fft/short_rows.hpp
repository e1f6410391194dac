// The CPU form for rows that fit in the first-level cache, in which all the lanes of a vector share one row.
//
// Lane l transforms the points l, l + lanes, l + 2 lanes and so on. A last stage joins those transforms, with the lanes
// side by side along its results. So the row is read and written in whole vectors, and transposed only in the cache.
#pragma once

#include <bit>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "amp/fft/batch.hpp"
#include "amp/fft/cache.hpp"
#include "amp/fft/stages.hpp"

namespace amp::detail::fourier {

template <class T>
struct row_plan {
  static constexpr int lanes = 32 / sizeof(T);
  static constexpr int most_span = 512;  // Points of each lane, in the 32 KB of tile memory that every device has.

  short_plan<T> each_lane;
  array_view<const T> turns;  // For each lane, the real and then the imaginary parts of the last stage's roots.

  // For a smooth length.
  static bool suits(int length, int capacity = most_span) {
    return length % lanes == 0 && length / lanes >= lanes && length / lanes <= capacity;
  }

  static row_plan of(int length) {
    const int span = length / lanes;
    const auto part = [&](std::size_t at) {
      const auto row = static_cast<std::int64_t>(at) / span;
      const precise root = root_of_unity(row / 2 * (static_cast<std::int64_t>(at) % span), length);
      return row % 2 == 0 ? root.real() : root.imag();
    };
    return {short_plan<T>::of(span, span), table_of<T>(2 * static_cast<std::size_t>(length), part)};
  }

  [[nodiscard]] std::size_t bytes() const { return each_lane.bytes() + bytes_in(turns); }
};

template <class T, int Capacity>
struct row_team {
  static constexpr int member = 0;
  static constexpr int size = 1;

  tile_static<T[Capacity][2][row_plan<T>::lanes]>& parts;
  val<int> lane;

  [[nodiscard]] complex_val<T> get(const val<int>& at) const { return {parts[at][0][lane], parts[at][1][lane]}; }

  void set(const val<int>& at, const complex_val<T>& point) {
    parts[at][0][lane] = point.real();
    parts[at][1][lane] = point.imag();
  }

  void wait() const {}
};

// A `row_plan` as a tile of a kernel sees it.
template <class T>
struct device_row {
  static constexpr int lanes = row_plan<T>::lanes;

  const tiled_index<lanes>& item;
  device_stages<T> stages;
  val<const T*> turns;
  bool is_ragged;  // Whether the length may be other than a power of two.

  [[nodiscard]] val<int> length() const { return stages.length * lanes; }

  // Calls `visit(at)` for each point from `first` on, which is a multiple of `lanes`. Lane l takes those that it loads.
  template <class Visit>
  void for_each_point(int first, const Visit& visit) const {
    for (val<int> group = first; group < length(); group += lanes) visit(group + item.local[0]);
  }

  // The forward transform of `load(at)`, which goes to `store(at, point)`. All the loads come before any store.
  template <int Capacity = row_plan<T>::most_span, class Load, class Store>
  void transform(const Load& load, const Store& store) const {
    const val<int>& span = stages.length;
    tile_static<T[Capacity][2][lanes]> parts;
    row_team<T, Capacity> team{parts, item.local[0]};

    for (val<int> at = 0; at < span; ++at) {
      const complex_val<T> point = load(at * lanes + team.lane);
      team.set(stages.place_of(at), point);
    }
    stages.run(team, is_ragged);
    item.barrier.wait();

    for (val<int> first = 0; first < span; first += lanes) {
      const val<int> at = first + team.lane;
      if (is_ragged && at >= span) continue;
      points<T, lanes> in;
      for (int r = 0; complex_val<T> & each : in) {
        each = {parts[at][0][r], parts[at][1][r]};
        if (r > 0) each = fused_product<T>(each, {turns[2 * r * span + at], turns[(2 * r + 1) * span + at]});
        ++r;
      }
      for (int r = 0; const complex_val<T>& each : butterfly(in)) store(r++ * span + at, each);
    }
  }
};

template <class Argument>
using parameter_for = std::conditional_t<scalar_type<Argument>, val<Argument>, Argument>;

// Calls `Work::run(row, arguments...)` in each tile, with a `device_row`.
template <class T, class Work, bool IsRagged, class... Arguments>
struct row_kernel {
  void operator()(const tiled_index<row_plan<T>::lanes>& item, const val<int>& span, const val<int>& stage_count,
                  const array_view<const stage>& stages, const array_view<const int>& places,
                  const array_view<const std::complex<T>>& roots, const array_view<const T>& turns,
                  const parameter_for<Arguments>&... arguments) const {
    Work::run(device_row<T>{item, {span, stage_count, stages, places, roots}, &turns[val(0)], IsRagged}, arguments...);
  }
};

// Each argument is a view or a number.
template <class T, class Work, bool IsRagged, class... Arguments>
void launch_rows_as(const accelerator_view& device_view, int tiles, int length, const Arguments&... arguments) {
  const auto tables = immortal<recent_values<int, row_plan<T>>>().get(length, [&] { return row_plan<T>::of(length); });
  const short_plan<T>& plan = tables->each_lane;
  learned_once<row_kernel<T, Work, IsRagged, Arguments...>>()(device_view, extent<1>(tiles * row_plan<T>::lanes),
                                                              plan.length, plan.stages.extent[0], plan.stages,
                                                              plan.places, plan.roots, tables->turns, arguments...);
}

// Powers of two get a kernel of their own, with no masks.
template <class T, class Work, class... Arguments>
void launch_rows(const accelerator_view& device_view, int tiles, int length, const Arguments&... arguments) {
  if (std::has_single_bit(static_cast<unsigned>(length)))
    return launch_rows_as<T, Work, false>(device_view, tiles, length, arguments...);
  launch_rows_as<T, Work, true>(device_view, tiles, length, arguments...);
}

// A tile transforms one row in place. The inverse is the conjugate of the transform of the conjugate.
struct complex_row {
  template <class T>
  static void run(const device_row<T>& own, const array_view<std::complex<T>, 2>& rows, const val<T>& sign,
                  const val<T>& scale) {
    const val<std::complex<T>*> row = &rows(own.item.tile[0], 0);
    own.transform([&](const val<int>& at) { return with_sign<T>(row[at], sign); },
                  [&](const val<int>& at, const complex_val<T>& point) { row[at] = with_sign(point, sign, scale); });
  }
};

template <class T>
void transform_short_rows(const accelerator_view& device_view, const array_view<std::complex<T>, 2>& rows,
                          direction way) {
  launch_rows<T, complex_row>(device_view, rows.extent[0], rows.extent[1], rows, sign_of<T>(way),
                              scale_of<T>(way, rows.extent[1]));
}

}  // namespace amp::detail::fourier
