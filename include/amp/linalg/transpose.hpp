// `transpose`: copies a matrix with its rows as columns.
#pragma once

#include "amp/blas/operands.hpp"
#include "amp/linalg/range.hpp"

namespace amp {
namespace detail::linalg {

// Each tile turns a square in tile memory, so that both matrices are accessed along their rows.
template <int Height, int Side, class In, class T>
void transpose_in_tiles(const workplace& place, const In& in, const array_view<T, 2>& out) {
  const blocks all_rows{out.extent[1], Side};
  const blocks all_columns{out.extent[0], Side};
  place.launch(tile_for_each<Height, Side>(all_rows, all_columns), [&](const tiled_index<Height, Side>& item) {
    const range rows(all_rows, item.tile[0]);
    const range columns(all_columns, item.tile[1]);
    const val<int> lane = item.local[1];
    tile_static<T[Side][Side + 1]> square;  // The odd length spreads a column over the memory's banks.
    if (lane < columns.count)
      for (val<int> row = item.local[0]; row < rows.count; row += Height)
        square[row][lane] = in(rows.first + row, columns.first + lane);
    item.barrier.wait_with_tile_static_memory_fence();
    if (lane < rows.count)
      for (val<int> column = item.local[0]; column < columns.count; column += Height)
        out(columns.first + column, rows.first + lane) = square[lane][column];
  });
}

// Requires matrices that fit, are not empty, and do not overlap.
template <class In, class T>
void transpose_apart(const workplace& place, const In& in, const array_view<T, 2>& out) {
  // Larger elements are read well enough one by one, and a square of them might not fit.
  if constexpr (sizeof(T) <= 16)
    if (!takes_cpu_form(place)) return transpose_in_tiles<8, 32>(place, in, out);
  place.launch(out.extent, [&](const index<2>& point) { out[point] = in(point[1], point[0]); });
}

template <class In, class T>
void transpose(const In& in, const array_view<T, 2>& out) {
  const extent<2> given = in.get_extent();
  if (const extent<2> shape(given[1], given[0]); out.extent != shape)
    throw runtime_exception("the transpose of " + shape_text(given) + " has the extent " + shape_text(shape) +
                            ", and the output has the extent " + shape_text(out.extent) + '.');
  if (out.extent.size() == 0) return;
  const workplace place = workplace_for(in, out);
  transpose_apart(place, apart_from(place, in, out, sharing::none), out);
}

}  // namespace detail::linalg

/// Sets `out(j, i)` to `in(i, j)`, for elements of any type. A shape that does not fit throws `runtime_exception`.
template <detail::algorithms::writable<2> Out, detail::linalg::fusable_like<Out> In>
void transpose(const In& in, Out&& out) {
  detail::linalg::transpose(detail::algorithms::as_input(in), detail::algorithms::as_view(out));
}

}  // namespace amp
