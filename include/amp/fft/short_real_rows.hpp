// Real transforms on a CPU, for rows whose half length suits short_rows.hpp: one pass over memory, with the step of
// untangle.hpp done in the cache.
//
// That step reads backwards through the row, which is quick only if the real and the imaginary parts lie apart. So they
// pass through two planes of tile memory.
#pragma once

#include <complex>
#include <cstddef>

#include "amp/fft/short_rows.hpp"
#include "amp/fft/untangle.hpp"

namespace amp::detail::fourier {

// The planes take half of the tile memory.
template <class T>
inline constexpr int real_row_capacity = row_plan<T>::most_span / 2;

template <class T>
struct planes {
  tile_static<T[2][real_row_capacity<T> * row_plan<T>::lanes]> parts;

  [[nodiscard]] complex_val<T> get(const val<int>& at) const { return {parts[0][at], parts[1][at]}; }

  void set(const val<int>& at, const complex_val<T>& point) {
    parts[0][at] = point.real();
    parts[1][at] = point.imag();
  }
};

// The real parts of the turns for each k below m, and then the imaginary ones.
template <class T>
struct row_turns {
  array_view<const T> parts;

  static row_turns of(int half_length) {
    const auto size = static_cast<std::size_t>(half_length);
    return {table_of<T>(2 * size, [&](std::size_t at) {
      return at < size ? turn_of(at, half_length).real() : turn_of(at - size, half_length).imag();
    })};
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_in(parts); }
};

struct real_row {
  template <class T>
  static void run(const device_row<T>& own, const array_view<const T, 2>& signals,
                  const array_view<std::complex<T>, 2>& spectra, const array_view<const T>& turns) {
    const val<const T*> signal = &signals(own.item.tile[0], 0);
    const val<std::complex<T>*> spectrum = &spectra(own.item.tile[0], 0);
    const val<int> m = own.length();
    planes<T> packed;
    own.template transform<real_row_capacity<T>>(
        [&](const val<int>& at) { return complex_val<T>(signal[2 * at], signal[2 * at + 1]); },
        [&](const val<int>& at, const complex_val<T>& point) { packed.set(at, point); });
    own.item.barrier.wait_with_tile_static_memory_fence();

    const auto untangled = [&](const val<int>& k, const val<int>& mirror) {
      return untangle<T>({packed.get(k), packed.get(mirror)}, {turns[k], turns[m + k]});
    };
    // Point 0 is its own mirror, and gives the last frequency too.
    const val<int> lane = own.item.local[0];
    const mirrored_points<T> first = untangled(lane, amp::select(lane == 0, 0, m - lane));
    spectrum[lane] = first.own;
    if (lane == 0) spectrum[m] = first.mirror;
    own.for_each_point(own.lanes, [&](const val<int>& k) { spectrum[k] = untangled(k, m - k).own; });
  }

  template <class T>
  static void run(const device_row<T>& own, const array_view<const std::complex<T>, 2>& spectra,
                  const array_view<T, 2>& signals, const array_view<const T>& turns) {
    const val<const std::complex<T>*> spectrum = &spectra(own.item.tile[0], 0);
    const val<T*> signal = &signals(own.item.tile[0], 0);
    const val<int> m = own.length();
    planes<T> mirrors;
    own.for_each_point(0, [&](const val<int>& k) { mirrors.set(m - 1 - k, spectrum[k + 1]); });
    own.item.barrier.wait_with_tile_static_memory_fence();

    // The inverse is the conjugate of the transform of the conjugate.
    const val<T> scale = T{1} / val<T>(m);
    own.template transform<real_row_capacity<T>>(
        [&](const val<int>& k) {
          return conj(untangle<T>(real_if<T>(k == 0, {spectrum[k], mirrors.get(k)}), {turns[k], -turns[m + k]}).own);
        },
        [&](const val<int>& at, const complex_val<T>& point) {
          const complex_val<T> scaled = conj(point) * scale;
          signal[2 * at] = scaled.real();
          signal[2 * at + 1] = scaled.imag();
        });
  }
};

// For rows of an even length.
template <class T>
bool suits_short_real_rows(const accelerator_view& device_view, int length) {
  return algorithms::takes_cpu_form(device_view) && is_smooth(length) &&
         row_plan<T>::suits(length / 2, real_row_capacity<T>);
}

// One of `from` and `to` is real, and that gives the direction. They lie apart.
template <class T, class From, class To>
void transform_short_real_rows(const accelerator_view& device_view, int length, const From& from, const To& to) {
  const auto turns =
      immortal<recent_values<int, row_turns<T>>>().get(length, [&] { return row_turns<T>::of(length / 2); });
  launch_rows<T, real_row>(device_view, to.extent[0], length / 2, from, to, turns->parts);
}

}  // namespace amp::detail::fourier
