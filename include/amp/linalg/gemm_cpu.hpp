// The matrix product on a CPU, blocked for its registers and caches.
//
// A tile is two vectors wide, and owns a rectangle of `c`. It copies a block of `b` into panels of that width, which
// stay in the second-level cache, and multiplies each by a strip of six rows of `a`, which stays in the first. The sums
// take twelve registers. The panels lie on the thread's stack, so nothing is allocated.
#pragma once

#include <algorithm>
#include <cstdint>
#include <thread>

#include "amp/blas/product.hpp"
#include "amp/linalg/range.hpp"

namespace amp::detail::linalg {

template <class T>
class cpu_multiplier {
  static constexpr int lanes = 64 / sizeof(T);
  static constexpr int strip_rows = 6;
  // The depth is odd so that the panels start in different cache sets. Together they must stay under the 256 KB beyond
  // which private arrays stop a kernel from being vectorised.
  static constexpr int most_depth = 513;
  static constexpr int most_panels = 7;
  static constexpr int most_columns = most_panels * lanes;
  static constexpr int terms_at_once = 4;

  using panels = val<T[most_panels][most_depth]>;  // Each work-item has one column of each panel.
  using column_of_sums = val<T[strip_rows]>;

 public:
  explicit cpu_multiplier(const product<T>& work) : work_(work) {}

  void launch() const { parallel_for_each(work_.device_view, tile_for_each<1, lanes>(rows_, columns_), *this); }

  void operator()(const tiled_index<1, lanes>& item) const {
    const val<int> lane = item.local[1];
    const range rows(rows_, item.tile[0]);
    const range columns(columns_, item.tile[1]);
    panels from_b;
    for (val<int> step = 0; step < as_argument(terms_.count()); ++step) {
      const range terms(terms_, step);
      const val<T> beta = amp::select(step == 0, as_argument(work_.beta), T{1});
      copy_panels(from_b, terms, columns, lane);
      for (val<int> done = 0; done < rows.count; done += strip_rows) {
        const val<int> first_row = rows.first + done;
        const val<int> height = amp::min(strip_rows, rows.count - done);
        val<int> strip[strip_rows];  // The last row stands in for any that are missing.
        for (int row = 0; row < strip_rows; ++row) strip[row] = first_row + amp::min(row, height - 1);
        for (val<int> panel = 0; panel * lanes < columns.count; ++panel) {
          column_of_sums sums;
          multiply(sums, strip, from_b[panel], terms);
          if (const val<int> column = panel * lanes + lane; column < columns.count)
            for (val<int> row = 0; row < height; ++row)
              update<T>(work_.c(first_row + row, columns.first + column), as_argument(work_.alpha), sums[row], beta);
        }
      }
    }
  }

 private:
  // Tall blocks copy `b` less often, but a few tiles must divide evenly among the cores. No result depends on this.
  [[nodiscard]] blocks divide_rows() const {
    static const std::int64_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const int rows = work_.a.rows();
    std::int64_t count = divide_up(rows, 1024);
    if (count * columns_.count() < 16 * cores) count = divide_up(count, cores) * cores;
    return even_blocks(rows, std::max<std::int64_t>(divide_up(rows, count), 48), strip_rows);
  }

  void copy_panels(panels& from_b, const range& terms, const range& columns, const val<int>& lane) const {
    const auto copy = [&](const val<int>& panel, const val<int>& term) {
      if (const val<int> column = panel * lanes + lane; column < columns.count)
        from_b[panel][term] = work_.b(terms.first + term, columns.first + column);
    };
    // In the order in which `b` is stored.
    if (work_.b.is_transposed) {
      for (val<int> panel = 0; panel * lanes < columns.count; ++panel)
        for (val<int> term = 0; term < terms.count; ++term) copy(panel, term);
    } else {
      for (val<int> term = 0; term < terms.count; ++term)
        for (val<int> panel = 0; panel * lanes < columns.count; ++panel) copy(panel, term);
    }
  }

  void multiply(column_of_sums& sums, const val<int> (&strip)[strip_rows], const val<T[most_depth]>& panel,
                const range& terms) const {
    val<T> in_registers[strip_rows];
    const auto add = [&](const val<int>& term) {
      const val<T> factor = panel[term];
      const val<int> column = terms.first + term;
      for (int row = 0; row < strip_rows; ++row)
        in_registers[row] = quick_fma(work_.a(strip[row], column), factor, in_registers[row]);
    };
    val<int> done = 0;
    for (; done + terms_at_once <= terms.count; done += terms_at_once)
      for (int ahead = 0; ahead < terms_at_once; ++ahead) add(done + ahead);
    for (; done < terms.count; ++done) add(done);
    for (int row = 0; row < strip_rows; ++row) sums[row] = in_registers[row];
  }

  const product<T>& work_;
  blocks terms_ = even_blocks(work_.a.columns(), most_depth);
  blocks columns_ = even_blocks(work_.b.columns(), most_columns, lanes);
  blocks rows_ = divide_rows();
};

}  // namespace amp::detail::linalg
