// The matrix product on a CPU, blocked for its registers and caches.
//
// A tile is 64 bytes wide, and owns a rectangle of `c`. It copies a block of `b` into panels, which stay in the
// second-level cache, and multiplies each by a strip of six rows of `a`, which stays in the first. A panel is `Bands`
// times as wide as the tile, so that the sums take three quarters of the registers: 12 of AVX2's with one band, and 24
// of AVX-512's with four. The panels lie on the thread's stack, so nothing is allocated.
#pragma once

#include <algorithm>
#include <cstdint>
#include <thread>

#include "amp/blas/product.hpp"
#include "amp/linalg/range.hpp"

namespace amp::detail::linalg {

template <class T, int Bands>
class cpu_multiplier {
  static constexpr int lanes = 64 / sizeof(T);
  static constexpr int strip_rows = 6;
  // The depth is odd so that the panels start in different cache sets. Together they must stay under the 256 KB beyond
  // which private arrays stop a kernel from being vectorised.
  static constexpr int most_depth = Bands == 1 ? 513 : 503;
  static constexpr int most_panels = Bands == 1 ? 7 : 2;
  static constexpr int panel_width = Bands * lanes;
  static constexpr int most_columns = most_panels * panel_width;
  static constexpr int terms_at_once = Bands == 1 ? 4 : 2;

  using panel = val<T[most_depth][Bands]>;
  using panels = val<T[most_panels][most_depth][Bands]>;  // Each work-item has one column of each band.
  using sums_of_strip = val<T[strip_rows][Bands]>;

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
        for (val<int> which = 0; which * panel_width < columns.count; ++which) {
          sums_of_strip sums;
          multiply(sums, strip, from_b[which], terms);
          for (val<int> row = 0; row < height; ++row) {
            for (int band = 0; band < Bands; ++band) {
              if (const val<int> column = column_of(which, band, lane); column < columns.count)
                update<T>(work_.c(first_row + row, columns.first + column), as_argument(work_.alpha), sums[row][band],
                          beta);
            }
          }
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

  static val<int> column_of(const val<int>& which_panel, int band, const val<int>& lane) {
    return which_panel * panel_width + band * lanes + lane;
  }

  void copy_panels(panels& from_b, const range& terms, const range& columns, const val<int>& lane) const {
    const auto copy = [&](const val<int>& which, const val<int>& term) {
      for (int band = 0; band < Bands; ++band) {
        if (const val<int> column = column_of(which, band, lane); column < columns.count)
          from_b[which][term][band] = work_.b(terms.first + term, columns.first + column);
      }
    };
    // In the order in which `b` is stored.
    if (work_.b.is_transposed) {
      for (val<int> which = 0; which * panel_width < columns.count; ++which)
        for (val<int> term = 0; term < terms.count; ++term) copy(which, term);
    } else {
      for (val<int> term = 0; term < terms.count; ++term)
        for (val<int> which = 0; which * panel_width < columns.count; ++which) copy(which, term);
    }
  }

  void multiply(sums_of_strip& sums, const val<int> (&strip)[strip_rows], const panel& from_b,
                const range& terms) const {
    val<T> in_registers[strip_rows][Bands];
    const auto add = [&](const val<int>& term) {
      val<T> factors[Bands];
      for (int band = 0; band < Bands; ++band) factors[band] = from_b[term][band];
      const val<int> column = terms.first + term;
      for (int row = 0; row < strip_rows; ++row) {
        const val<T> from_a = work_.a(strip[row], column);
        for (int band = 0; band < Bands; ++band)
          in_registers[row][band] = quick_fma(from_a, factors[band], in_registers[row][band]);
      }
    };
    val<int> done = 0;
    for (; done + terms_at_once <= terms.count; done += terms_at_once)
      for (int ahead = 0; ahead < terms_at_once; ++ahead) add(done + ahead);
    for (; done < terms.count; ++done) add(done);
    for (int row = 0; row < strip_rows; ++row)
      for (int band = 0; band < Bands; ++band) sums[row][band] = in_registers[row][band];
  }

  const product<T>& work_;
  blocks terms_ = even_blocks(work_.a.columns(), most_depth);
  blocks columns_ = even_blocks(work_.b.columns(), most_columns, panel_width);
  blocks rows_ = divide_rows();
};

// A product with few columns would leave most of a wide panel empty.
template <class T>
void multiply_on_cpu(const product<T>& work) {
  const bool is_wide =
      vector_register_bytes_of(work.device_view) >= 2048 && work.b.columns() > static_cast<int>(128 / sizeof(T));
  if (is_wide) return cpu_multiplier<T, 4>(work).launch();
  cpu_multiplier<T, 1>(work).launch();
}

}  // namespace amp::detail::linalg
