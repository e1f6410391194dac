// Roots of unity, worked out on the host in its highest precision, since a device's sines are good to only 4 units.
#pragma once

#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

namespace amp::detail::fourier {

using precise = std::complex<long double>;

// exp(-2 pi i power / order), for a power below the order. Quarter turns are exact.
inline precise root_of_unity(std::int64_t power, std::int64_t order) {
  const long double part = static_cast<long double>(4 * power % order) / static_cast<long double>(order);
  precise root = std::polar(1.0L, part * -std::numbers::pi_v<long double> / 2);
  for (std::int64_t turns = 4 * power / order; turns > 0; --turns) root = {root.imag(), -root.real()};
  return root;
}

// Every root of one order, as the product of an entry from each of two short tables.
struct factored_roots {
  explicit factored_roots(std::int64_t order)
      : fine_bits(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(order))) / 2) {
    const std::int64_t step = std::int64_t{1} << fine_bits;
    for (std::int64_t power = 0; power < step; ++power) fine.push_back(root_of_unity(power, order));
    for (std::int64_t power = 0; power < order; power += step) coarse.push_back(root_of_unity(power, order));
  }

  [[nodiscard]] precise operator()(std::int64_t power) const {
    const auto at = static_cast<std::size_t>(power);
    return coarse[at >> fine_bits] * fine[at & (fine.size() - 1)];
  }

  int fine_bits;
  std::vector<precise> fine;
  std::vector<precise> coarse;
};

}  // namespace amp::detail::fourier
