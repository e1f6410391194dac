// The CPU form for rows that fit in the first-level cache, in which all the lanes of a vector share one row.
//
// Lane l transforms the points l, l + lanes, l + 2 lanes and so on. A last stage joins those transforms, with the lanes
// side by side along its results. So the row is read and written in whole vectors, and transposed only in the cache.
#pragma once

#include <bit>
#include <complex>
#include <cstddef>
#include <cstdint>

#include "amp/fft/batch.hpp"
#include "amp/fft/cache.hpp"
#include "amp/fft/stages.hpp"

namespace amp::detail::fourier {

template <class T>
struct row_plan {
  static constexpr int lanes = 32 / sizeof(T);

  short_plan<T> each_lane;
  array_view<const T> turns;  // For each lane, the real and then the imaginary parts of the last stage's roots.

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

template <class T>
struct row_team {
  static constexpr int lanes = row_plan<T>::lanes;
  static constexpr int capacity = 512;  // Points of each lane, in the 32 KB of tile memory that every device has.
  static constexpr int member = 0;
  static constexpr int size = 1;

  tile_static<T[capacity][2][lanes]>& parts;
  val<int> lane;

  [[nodiscard]] complex_val<T> get(const val<int>& at) const { return {parts[at][0][lane], parts[at][1][lane]}; }

  void set(const val<int>& at, const complex_val<T>& point) {
    parts[at][0][lane] = point.real();
    parts[at][1][lane] = point.imag();
  }

  void wait() const {}

  static bool suits(const batch<T>& data) {
    const int span = data.length() / lanes;
    return !data.in_columns && data.length() % lanes == 0 && span >= lanes && span <= capacity;
  }

  // Powers of two get a kernel of their own, with no masks.
  static void launch(const accelerator_view& device_view, const array_view<std::complex<T>, 2>& rows, direction way) {
    if (std::has_single_bit(static_cast<unsigned>(rows.extent[1]))) return launch_as<false>(device_view, rows, way);
    launch_as<true>(device_view, rows, way);
  }

  template <bool IsRagged>
  static void launch_as(const accelerator_view& device_view, const array_view<std::complex<T>, 2>& rows,
                        direction way) {
    const int length = rows.extent[1];
    const auto tables =
        immortal<recent_values<int, row_plan<T>>>().get(length, [&] { return row_plan<T>::of(length); });
    const short_plan<T>& plan = tables->each_lane;
    immortal<row_kernel<IsRagged>>().run(device_view, extent<1>(rows.extent[0] * lanes), rows, plan.length,
                                         plan.stages.extent[0], plan.stages, plan.places, plan.roots, tables->turns,
                                         way == direction::forward ? T{1} : T{-1}, scale_of<T>(way, length));
  }

  template <bool IsRagged>
  struct row_transform {
    void operator()(const tiled_index<lanes>& item, const array_view<std::complex<T>, 2>& rows, const val<int>& span,
                    const val<int>& stage_count, const array_view<const stage>& stages,
                    const array_view<const int>& places, const array_view<const std::complex<T>>& roots,
                    const array_view<const T>& turns, const val<T>& sign, const val<T>& scale) const {
      transform_row<IsRagged>(item, {span, stage_count, stages, places, roots}, &turns[val(0)], &rows(item.tile[0], 0),
                              sign, scale);
    }
  };

  // Running the lambda at each launch would take as long as a thousand rows of a thousand points.
  template <bool IsRagged>
  struct row_kernel {
    const compiled_kernel<row_transform<IsRagged>> run{row_transform<IsRagged>()};
  };

  template <bool IsRagged>
  static void transform_row(const tiled_index<lanes>& item, const device_stages<T>& stages, const val<const T*>& turns,
                            const val<std::complex<T>*>& row, const val<T>& sign, const val<T>& scale) {
    const val<int>& span = stages.length;
    tile_static<T[capacity][2][lanes]> parts;
    row_team team{parts, item.local[0]};

    for (val<int> at = 0; at < span; ++at) {
      const complex_val<T> point = row[at * lanes + team.lane];
      team.set(stages.place_of(at), {point.real(), point.imag() * sign});
    }
    stages.run(team, IsRagged);
    item.barrier.wait();

    for (val<int> first = 0; first < span; first += lanes) {
      const val<int> at = first + team.lane;
      if (IsRagged && at >= span) continue;
      points<T, lanes> in;
      for (int r = 0; complex_val<T> & each : in) {
        each = {parts[at][0][r], parts[at][1][r]};
        if (r > 0) each = fused_product<T>(each, {turns[2 * r * span + at], turns[(2 * r + 1) * span + at]});
        ++r;
      }
      for (int r = 0; const complex_val<T>& each : butterfly(in))
        row[r++ * span + at] = complex_val<T>(each.real() * scale, each.imag() * (scale * sign));
    }
  }
};

}  // namespace amp::detail::fourier
