// Bluestein's method on a CPU, for rows whose padded length suits short_rows.hpp.
//
// A tile takes a row through all the steps while it is in the cache, and then goes on to the next.
#pragma once

#include <algorithm>
#include <complex>

#include "amp/fft/bluestein.hpp"
#include "amp/fft/short_rows.hpp"

namespace amp::detail::fourier {

struct convolved_rows {
  // `padded` has a row for each tile, with the real parts of the padded signal and then the imaginary ones.
  template <class T>
  static void run(const device_row<T>& own, const array_view<const std::complex<T>, 2>& from,
                  const array_view<std::complex<T>, 2>& to, const array_view<T, 2>& padded,
                  const array_view<const std::complex<T>>& chirp, const array_view<const std::complex<T>>& spectrum,
                  const val<int>& length, const val<int>& rows, const val<int>& rows_in_tile, const val<T>& sign,
                  const val<T>& scale) {
    const val<T*> reals = &padded(own.item.tile[0], 0);
    const val<T*> imaginaries = reals + own.length();
    const auto get = [&](const val<int>& at) { return complex_val<T>(reals[at], imaginaries[at]); };
    const auto set = [&](const val<int>& at, const complex_val<T>& point) {
      reals[at] = point.real();
      imaginaries[at] = point.imag();
    };
    const val<int> first = own.item.tile[0] * rows_in_tile;
    for (val<int> row = first, end = first + amp::min(rows_in_tile, rows - first); row < end; ++row) {
      own.for_each_point(0, [&](const val<int>& at) {
        complex_val<T> point;
        if (at < length) point = fused_product<T>(with_sign<T>(from(row, at), sign), chirp[at]);
        set(at, point);
      });
      // The second transform is an inverse one, and so comes between two conjugations.
      for (val<int> done = 0; done < 2; ++done) {
        const auto load = [&](const val<int>& at) {
          complex_val<T> point = get(at);
          if (done == 1) point = conj(fused_product<T>(point, spectrum[at]));
          return point;
        };
        own.transform(load, set);
        own.item.barrier.wait();
      }
      own.for_each_point(0, [&](const val<int>& at) {
        if (at < length) to(row, at) = with_sign(fused_product<T>(conj(get(at)), chirp[at]), sign, scale);
      });
    }
  }
};

template <class T>
void convolve_short_rows(const accelerator_view& device_view, const array_view<const std::complex<T>, 2>& from,
                         const array_view<std::complex<T>, 2>& to, direction way) {
  const int rows = to.extent[0], length = to.extent[1];
  const auto tables = chirp_tables_for<T>(device_view, length);
  const int points = tables->spectrum.extent[0];
  const algorithms::blocks split{rows, std::max(rows / 64, 1)};
  const array_view<T, 2> padded = algorithms::scratch<T>(device_view, extent<2>(split.count(), 2 * points));
  const T scale = static_cast<T>((way == direction::forward ? 1.0 : 1.0 / length) / points);
  launch_rows_as<T, convolved_rows, true>(device_view, split.count(), points, from, to, padded, tables->chirp,
                                          tables->spectrum, length, rows, split.length, sign_of<T>(way), scale);
}

}  // namespace amp::detail::fourier
