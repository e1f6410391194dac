// Transforms signals of any length, as a convolution of a smooth length.
//
// With the chirp c[k] = exp(-pi i k^2 / n), the transform of x is c times the convolution of c x with the conjugate of
// c.
#pragma once

#include <algorithm>
#include <bit>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <tuple>

#include "amp/fft/stockham.hpp"

namespace amp::detail::fourier {

// The first of 4, 5, 6 or 7 times a power of two at which the convolution does not wrap round.
inline int padded_length(int length) {
  const std::int64_t least = 2 * std::int64_t{length} - 1;
  const auto unit = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(least))) / 4;
  const std::int64_t padded = algorithms::divide_up(least, unit) * unit;
  if (padded > std::numeric_limits<int>::max())
    throw runtime_exception("a transform of " + std::to_string(length) +
                            " points needs more scratch elements than an extent can count. Pad it to a length with no "
                            "prime factor above 7.");
  return static_cast<int>(padded);
}

template <class T>
struct chirp_tables {
  array_view<const std::complex<T>> chirp;
  array_view<const std::complex<T>> spectrum;  // Of the conjugate chirp, running both ways from point 0.

  static chirp_tables of(const accelerator_view& device_view, int length) {
    const int padded = padded_length(length);
    const std::int64_t order = 2 * std::int64_t{length};
    const factored_roots roots(order);
    const auto chirp = table_of<std::complex<T>>(static_cast<std::size_t>(length), [&](std::size_t at) {
      const auto k = static_cast<std::int64_t>(at);
      return roots(k * k % order);
    });
    const array_view<std::complex<T>> spectrum(padded);
    std::complex<T>* const filter = spectrum.data();
    const std::complex<T>* const factors = chirp.data();
    for (int at = 0; at < length; ++at) filter[at] = filter[at == 0 ? 0 : padded - at] = std::conj(factors[at]);
    const batch<T> signal{spectrum.view_as(extent<2>(1, padded)), false};
    stockham<T>(device_view, signal)(signal.read_only(), signal, direction::forward);
    spectrum.synchronize();  // The table must outlive a lost device.
    return {chirp, spectrum};
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_in(chirp) + bytes_in(spectrum); }
};

// The spectrum's last bits depend on what computed it, and a result must not depend on what ran before.
template <class T>
std::shared_ptr<const chirp_tables<T>> chirp_tables_for(const accelerator_view& device_view, int length) {
  using key = std::tuple<int, std::string, bool>;
  return immortal<recent_values<key, chirp_tables<T>>>().get(
      key(length, device_view.accelerator.device_path, algorithms::takes_cpu_form(device_view)),
      [&] { return chirp_tables<T>::of(device_view, length); });
}

// Holds the tables and the scratch memory for batches of up to the size of `largest`.
template <class T>
class bluestein {
 public:
  bluestein(const accelerator_view& device_view, const batch<T>& largest)
      : place_(device_view),
        tables_(chirp_tables_for<T>(device_view, largest.length())),
        padded_(largest.scratch(device_view, tables_->spectrum.extent[0])),
        transform_(device_view, padded_) {}

  // The inverse has the conjugate chirp and, since the filter is even, the conjugate spectrum.
  void operator()(const source_batch<T>& source, const batch<T>& data, direction way) const {
    const batch<T> padded = padded_.part(0, data.count());
    const source_batch<T> so_far = padded.read_only();
    multiply(source, tables_->chirp, way, 1, padded);
    transform_(so_far, padded, direction::forward);
    multiply(so_far, tables_->spectrum, way, 1, padded);
    transform_(so_far, padded, direction::inverse);
    multiply(so_far, tables_->chirp, way, scale_of<T>(way, data.length()), data);
  }

 private:
  // Points of `to` beyond the factors become zero.
  void multiply(const source_batch<T>& from, const array_view<const std::complex<T>>& factors, direction way, T scale,
                const batch<T>& to) const {
    parallel_for_each(place_, to.matrix.extent, [&](const index<2>& point) {
      const val<int> at = amp::select(as_argument(to.in_columns), point[0], point[1]);
      complex_val<T> product;
      if (at < as_argument(factors.extent[0]))
        product = fused_product<T>(from.matrix[point], with_sign<T>(factors[at], as_argument(sign_of<T>(way))));
      to.matrix[point] = product * as_argument(scale);
    });
  }

  accelerator_view place_;
  std::shared_ptr<const chirp_tables<T>> tables_;
  batch<T> padded_;
  stockham<T> transform_;
};

}  // namespace amp::detail::fourier
