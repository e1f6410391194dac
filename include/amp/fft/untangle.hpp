// Relates the spectrum X of 2 m real points to the transform Z of the same numbers, taken as m complex ones.
//
// With the turn t = -i exp(-pi i k / m), the sum s = (Z[k] + conj Z[m - k]) / 2 and the difference d likewise,
// X[k] = s + d t and X[m - k] = conj(s - d t). The same two lines give Z from X, if t is conjugated.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>

#include "amp/algorithm/blocks.hpp"
#include "amp/fft/batch.hpp"
#include "amp/fft/butterflies.hpp"
#include "amp/fft/cache.hpp"
#include "amp/fft/plan.hpp"

namespace amp::detail::fourier {

template <class T>
struct mirrored_points {
  complex_val<T> own;     // At k.
  complex_val<T> mirror;  // At m - k.
};

template <class T>
mirrored_points<T> untangle(const mirrored_points<T>& given, const complex_val<T>& turn) {
  const complex_val<T> sum = given.own + conj(given.mirror);
  const complex_val<T> turned = fused_product(given.own - conj(given.mirror), turn);
  return {(sum + turned) * T{0.5}, conj(sum - turned) * T{0.5}};
}

// The frequencies 0 and m of a real signal have no imaginary parts, and the inverse ignores any that it is given.
template <class T>
mirrored_points<T> real_if(const val<bool>& is_first, const mirrored_points<T>& given) {
  return {{given.own.real(), amp::select(is_first, T{0}, given.own.imag())},
          {given.mirror.real(), amp::select(is_first, T{0}, given.mirror.imag())}};
}

// The turn t.
inline precise turn_of(std::size_t k, int half_length) {
  return root_of_unity(static_cast<std::int64_t>(k), 2 * std::int64_t{half_length}) * precise(0, -1);
}

// The turns for k up to m / 2. That of k = i * step + j is c + c * f, for c = coarse[i] and f = fine[j].
template <class T>
struct factored_turns {
  array_view<const std::complex<T>> coarse;
  array_view<const std::complex<T>> fine;

  static factored_turns of(int half_length) {
    const int pairs = half_length / 2 + 1;
    const auto step = static_cast<std::size_t>(std::min(pairs, 512));
    const auto coarse = [&](std::size_t i) { return turn_of(i * step, half_length); };
    const auto fine = [&](std::size_t j) { return turn_of(j, half_length) * precise(0, 1) - 1.0L; };
    return {table_of<std::complex<T>>(static_cast<std::size_t>(pairs - 1) / step + 1, coarse),
            table_of<std::complex<T>>(step, fine)};
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_in(coarse) + bytes_in(fine); }
};

// Turns each row of Z into one of X, or the converse. X has m + 1 columns, and Z may lie in the first m of them.
template <class T>
void untangle_rows(const accelerator_view& device_view, const array_view<const std::complex<T>, 2>& from,
                   const array_view<std::complex<T>, 2>& to, direction way) {
  const int half_length = std::min(from.extent[1], to.extent[1]);
  const auto turns = immortal<recent_values<int, factored_turns<T>>>().get(
      half_length, [&] { return factored_turns<T>::of(half_length); });
  const int step = turns->fine.extent[0];
  parallel_for_each(device_view, extent<3>(to.extent[0], turns->coarse.extent[0], step), [&](const index<3>& point) {
    const val<int> row = point[0];
    const val<int> k = point[1] * as_argument(step) + point[2];
    const val<int> m = as_argument(half_length);
    if (k > m >> 1) return;
    const complex_val<T> coarse = turns->coarse[point[1]];
    const complex_val<T> turn = coarse + fused_product<T>(coarse, turns->fine[point[2]]);
    if (way == direction::forward) {
      const mirrored_points<T> result = untangle<T>({from(row, k), from(row, amp::select(k == 0, 0, m - k))}, turn);
      to(row, m - k) = result.mirror;
      to(row, k) = result.own;
    } else {
      const mirrored_points<T> result = untangle(real_if<T>(k == 0, {from(row, k), from(row, m - k)}), conj(turn));
      to(row, amp::select(k == 0, 0, m - k)) = result.mirror;
      to(row, k) = result.own;
    }
  });
}

}  // namespace amp::detail::fourier
