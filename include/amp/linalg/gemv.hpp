// `gemv`: the product of a matrix and a vector.
//
// One launch reads the matrix along its stored rows and leaves partial sums, so that long sums are shared among tiles.
// A second adds those up, and is alone in writing the output, which may therefore overlap the inputs.
#pragma once

#include <algorithm>
#include <cstdint>

#include "amp/blas/product.hpp"
#include "amp/linalg/range.hpp"

namespace amp {
namespace detail::linalg {

// Parts of at least `shortest` terms, and no more of them than it takes to have about a thousand tiles.
inline blocks divide_terms(int terms, int shortest, const blocks& outputs) {
  constexpr std::int64_t longest = 1 << 30;
  return even_blocks(
      terms, std::clamp<std::int64_t>(divide_up(terms, divide_up(1024, outputs.count())), shortest, longest), 32);
}

// Each row of a tile takes a row of the matrix.
template <int Height, int Width, class Stored, class T>
array_view<const T, 2> sum_along_rows(const workplace& place, const Stored& a, const array_view<const T>& x) {
  const blocks all_rows{a.get_extent()[0], Height};
  const blocks all_terms = divide_terms(a.get_extent()[1], 4096, all_rows);
  const auto partial = scratch<T>(place, extent<2>(all_terms.count(), all_rows.size));
  place.launch(tile_for_each<Height, Width>(all_rows, all_terms), [&](const tiled_index<Height, Width>& item) {
    const range terms(all_terms, item.tile[1]);
    const range rows(all_rows, item.tile[0]);
    // The last row stands in for any that are missing. With no branch here, a CPU runs several rows
    // at once.
    const val<int> row = rows.first + amp::min(item.local[0], rows.count - 1);
    const val<int> lane = item.local[1];
    val<T> sum;
    const auto add = [&](const val<int>& term) {
      sum = quick_fma(a(row, terms.first + term), x[terms.first + term], sum);
    };
    val<int> done = 0;
    for (; terms.count - done >= Width; done += Width) add(done + lane);
    if (lane < terms.count - done) add(done + lane);
    tile_static<T[Height][Width]> sums;
    sums[item.local[0]][lane] = sum;
    item.barrier.wait_with_tile_static_memory_fence();
    // Now each lane of the first row finishes one row's sum.
    if (item.local[0] == 0 && lane < rows.count) {
      val<T> total;
      for (val<int> from = 0; from < amp::min(Width, terms.count); ++from) total += sums[lane][from];
      partial(item.tile[1], rows.first + lane) = total;
    }
  });
  return partial;
}

// Each work-item takes up to Columns columns of the matrix, Width apart.
template <int Width, int Columns, class Stored, class T>
array_view<const T, 2> sum_down_columns(const workplace& place, const Stored& a, const array_view<const T>& x) {
  constexpr int rows_at_once = 4;  // More loads are then in flight.
  const blocks all_columns = even_blocks(a.get_extent()[1], Width * Columns, Width);
  const blocks all_terms = divide_terms(a.get_extent()[0], 256, all_columns);
  const auto partial = scratch<T>(place, extent<2>(all_terms.count(), all_columns.size));
  place.launch(tile_for_each<1, Width>(all_terms, all_columns), [&](const tiled_index<1, Width>& item) {
    const range terms(all_terms, item.tile[0]);
    const range columns(all_columns, item.tile[1]);
    val<T[Columns]> sums;
    const auto for_each_column = [&](const auto& action) {
      const auto visit = [&](const val<int>& which) {
        if (const val<int> column = which * Width + item.local[1]; column < columns.count)
          action(sums[which], columns.first + column);
      };
      if constexpr (Columns == 1) {
        visit(0);
      } else {
        for (val<int> which = 0; which * Width < columns.count; ++which) visit(which);
      }
    };
    const auto add_rows = [&](const val<int>& first, int count) {
      for_each_column([&](val<T>& kept, const val<int>& column) {
        val<T> sum = kept;
        for (int row = 0; row < count; ++row) sum = quick_fma(a(first + row, column), x[first + row], sum);
        kept = sum;
      });
    };
    val<int> done = 0;
    for (; terms.count - done >= rows_at_once; done += rows_at_once) add_rows(terms.first + done, rows_at_once);
    for (; done < terms.count; ++done) add_rows(terms.first + done, 1);
    for_each_column([&](const val<T>& sum, const val<int>& column) { partial(item.tile[0], column) = sum; });
  });
  return partial;
}

// A row for each part of the terms, and a column for each element of the output.
template <class Stored, class T>
array_view<const T, 2> partial_sums(const workplace& place, const oriented<Stored>& a, const array_view<const T>& x) {
  if (takes_cpu_form(place))
    return a.is_transposed ? sum_down_columns<16, 128>(place, a.stored, x) : sum_along_rows<16, 16>(place, a.stored, x);
  return a.is_transposed ? sum_down_columns<128, 1>(place, a.stored, x) : sum_along_rows<8, 32>(place, a.stored, x);
}

template <class Stored, class X, class T>
void gemv(const oriented<Stored>& a, const X& x, const array_view<T>& y, T alpha, T beta) {
  const auto place = prepare_product(a, x, y, alpha, beta);
  if (!place) return;
  const array_view<const T, 2> partial = partial_sums(*place, a, in_memory(*place, x));
  parallel_for_each(*place, y.extent, [&](const index<1>& point) {
    val<T> sum;
    for (val<int> part = 0; part < as_argument(partial.extent[0]); ++part) sum += partial(part, point[0]);
    update<T>(y[point], as_argument(alpha), sum, as_argument(beta));
  });
}

}  // namespace detail::linalg

/// `y = alpha * a * x + beta * y`, where `a` may be `transposed(...)`. It does not read `y` if `beta` is zero, nor the
/// inputs if `alpha` is. Shapes that do not fit throw `runtime_exception`.
template <detail::linalg::real_output<1> Y, detail::linalg::factor_for<Y, 2> A, detail::linalg::fusable_like<Y> X>
void gemv(const A& a, const X& x, Y&& y, detail::algorithms::value_in<Y> alpha = 1,
          detail::algorithms::value_in<Y> beta = 0) {
  namespace linalg = detail::linalg;
  linalg::gemv(linalg::oriented(a), linalg::as_input(x), linalg::as_view(y), alpha, beta);
}

}  // namespace amp
