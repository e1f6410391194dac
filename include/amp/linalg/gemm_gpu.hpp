// The matrix product on a GPU.
//
// A tile of 16 x 16 work-items brings 16 terms of each input at a time into tile memory, and each work-item keeps
// Each x Each sums in registers. Its rows and its columns come in fours, which are one load from tile memory. So with
// 8 x 8 sums it does 16 multiplications for each load.
#pragma once

#include "amp/blas/product.hpp"
#include "amp/linalg/range.hpp"

namespace amp::detail::linalg {

template <class T, int Each = 4>
class gpu_multiplier {
  static constexpr int side = 16;
  static constexpr int each = Each;
  static constexpr int span = side * each;

  using work_item = tiled_index<side, side>;
  using slab = tile_static<T[side][span + 4]>;  // By term. The padding spreads a column over the memory's banks.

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
        val<T> from_a[each], from_b[each];
        for (int i = 0; i < each; ++i) from_a[i] = left[term][line_of(item.local[0], i)];
        for (int j = 0; j < each; ++j) from_b[j] = right[term][line_of(item.local[1], j)];
        for (int i = 0; i < each; ++i)
          for (int j = 0; j < each; ++j) sums[i][j] = quick_fma(from_a[i], from_b[j], sums[i][j]);
      }
      item.barrier.wait_with_tile_static_memory_fence();
    }
    store(sums, rows, columns, item);
  }

 private:
  // The row or column, within the tile, of a work-item's sum number `which`.
  template <class Int>
  static val<int> line_of(const val<int>& local, const Int& which) {
    return 4 * local + (which / 4 * 4 * side + which % 4);
  }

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

  // Through an array, so that the kernel has one test of the edges rather than one for each sum.
  void store(const val<T> (&sums)[each][each], const range& rows, const range& columns, const work_item& item) const {
    val<T[each * each]> all;
    for (int at = 0; at < each * each; ++at) all[at] = sums[at / each][at % each];
    for (val<int> at = 0; at < each * each; ++at) {
      const val<int> row = line_of(item.local[0], at / each);
      const val<int> column = line_of(item.local[1], at % each);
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

// Large tiles pay only if there are enough of them to fill a GPU, and 64 doubles would take too many registers.
template <class T>
void multiply_on_gpu(const product<T>& work) {
  if constexpr (sizeof(T) == 4) {
    const bool is_large = work.a.rows() >= 128 && work.b.columns() >= 128 && work.c.extent.size() >= 1 << 20;
    if (is_large) return gpu_multiplier<T, 8>(work).launch();
  }
  gpu_multiplier<T, 4>(work).launch();
}

}  // namespace amp::detail::linalg
