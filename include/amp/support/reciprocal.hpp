// Division as a product and a shift, for a divisor that the host knows and the kernel's compiler does not. A GPU has no
// instruction for division, and takes dozens over one.
#pragma once

#include <bit>
#include <cstdint>

namespace amp::detail {

// For any n from 0 to INT_MAX, n / divisor is `std::uint64_t(n) * multiplier >> shift`.
//
// The multiplier is 2^shift / divisor rounded up, so it is too large by less than 1. The product is therefore too large
// by less than 2^31 / 2^shift, which is at most 1 / divisor and cannot reach the next whole number.
struct reciprocal {
  // `divisor` is positive.
  constexpr explicit reciprocal(int divisor)
      : shift(31 + static_cast<int>(std::bit_width(static_cast<unsigned>(divisor - 1)))),
        multiplier(static_cast<std::uint32_t>(((std::uint64_t{1} << shift) - 1) / static_cast<unsigned>(divisor) + 1)) {
  }

  int shift;
  std::uint32_t multiplier;
};

}  // namespace amp::detail
