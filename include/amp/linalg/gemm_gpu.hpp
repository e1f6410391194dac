// The matrix product on a GPU.
//
// A tile of 16 x 16 work-items owns 64 x 64 elements of `c`. It brings 16 terms of each input at a time into tile
// memory, and each work-item keeps 4 x 4 sums in registers, so it does two multiplications for each number that it
// loads.
#pragma once

#include "amp/blas/product.hpp"
#include "amp/linalg/range.hpp"

namespace amp::detail::linalg {

template <class T>
class gpu_multiplier {
  static constexpr int side = 16;
  static constexpr int each = 4;
  static constexpr int span = side * each;

  using work_item = tiled_index<side, side>;
  using slab = tile_static<T[side][span + 1]>;  // By term. The odd length spreads a column over the memory's banks.

 public:
  explicit gpu_multiplier(const product<T>& work) : work_(work) {}

  void launch() const { parallel_for_each(work_.device_view, tile_for_each<side, side>(rows_, columns_), *this); }

  void operator()(const work_item& item) const {
    const range rows(rows_, item.tile[0]);
    const range columns(columns_, item.tile[1]);
    slab left;
    slab right;
    val<T> sums[each][each];
    for (val<int> step = 0; step < as_argument(terms_.count()); ++step) {
      const range terms(terms_, step);
      load(left, work_.a, rows, terms, item);
      load(right, b_by_column_, columns, terms, item);
      item.barrier.wait_with_tile_static_memory_fence();
      for (val<int> term = 0; term < side; ++term) {
        val<T> factors[each];
        for (int j = 0; j < each; ++j) factors[j] = right[term][item.local[1] + j * side];
        for (int i = 0; i < each; ++i) {
          const val<T> from_a = left[term][item.local[0] + i * side];
          for (int j = 0; j < each; ++j) sums[i][j] = fma(from_a, factors[j], sums[i][j]);
        }
      }
      item.barrier.wait_with_tile_static_memory_fence();
    }
    store(sums, rows, columns, item);
  }

 private:
  // Adjacent work-items read adjacent elements, whichever way the matrix is stored. Missing terms are zero.
  static void load(slab& into, const matrix<T>& from, const range& lines, const range& terms, const work_item& item) {
    const val<int> term = item.local[from.is_transposed ? 0 : 1];
    for (int part = 0; part < each; ++part) {
      const val<int> line = item.local[from.is_transposed ? 1 : 0] + part * side;
      const val<T> nearest =
          from(lines.first + amp::min(line, lines.count - 1), terms.first + amp::min(term, terms.count - 1));
      into[term][line] = amp::select(term < terms.count, nearest, T{0});
    }
  }

  // Through an array, so that the kernel has one test of the edges rather than sixteen.
  void store(const val<T> (&sums)[each][each], const range& rows, const range& columns, const work_item& item) const {
    val<T[each * each]> all;
    for (int at = 0; at < each * each; ++at) all[at] = sums[at / each][at % each];
    for (val<int> at = 0; at < each * each; ++at) {
      const val<int> row = item.local[0] + at / each * side;
      const val<int> column = item.local[1] + at % each * side;
      if ((row < rows.count) & (column < columns.count))
        update<T>(work_.c(rows.first + row, columns.first + column), as_argument(work_.alpha), all[at],
                  as_argument(work_.beta));
    }
  }

  const product<T>& work_;
  matrix<T> b_by_column_{work_.b.stored, !work_.b.is_transposed};
  blocks rows_{work_.a.rows(), span};
  blocks columns_{work_.b.columns(), span};
  blocks terms_{work_.a.columns(), side};
};

}  // namespace amp::detail::linalg
