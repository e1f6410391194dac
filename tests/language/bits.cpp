// popcount, countl_zero and mul_hi, against the standard library and 128-bit arithmetic.
#include <bit>
#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

#include "probe.hpp"

namespace {

__extension__ using signed_128 = __int128;
__extension__ using unsigned_128 = unsigned __int128;

// The extremes, and then random numbers of every length.
template <class T>
std::vector<T> samples(unsigned seed) {
  using limits = std::numeric_limits<T>;
  std::vector<T> numbers{0, 1, static_cast<T>(-1), limits::min(), limits::max(), limits::min(), limits::max()};
  numbers.erase(numbers.begin(), numbers.begin() + seed);
  std::mt19937_64 random(seed);
  while (numbers.size() < 203)
    numbers.push_back(static_cast<T>(random() >> (numbers.size() < 100 ? numbers.size() % 64 : 0)));
  return numbers;
}

template <class T>
auto exact_high_half(T a, T b) {
  using promoted = decltype(a * b);
  using wide = std::conditional_t<std::is_signed_v<promoted>, signed_128, unsigned_128>;
  return static_cast<promoted>(static_cast<wide>(a) * static_cast<wide>(b) >> 8 * sizeof(promoted));
}

}  // namespace

TEMPLATE_TEST_CASE("bits are counted and products have their upper half", "", std::int8_t, std::uint16_t, int, unsigned,
                   std::int64_t, std::uint64_t) {
  using T = TestType;
  const std::vector<T> left = samples<T>(0), right = samples<T>(2);
  const amp::array_view<const T> a(left), b(right);
  const amp::array_view<int> ones(a.extent), zeros(a.extent);
  const amp::array_view<decltype(T() * T())> high(a.extent);
  amp::parallel_for_each(a.extent, [=](amp::index<1> idx) {
    ones[idx] = popcount(a[idx]);
    zeros[idx] = countl_zero(a[idx]);
    high[idx] = mul_hi(a[idx], b[idx]);
  });
  for (int i = 0; i < a.extent[0]; ++i) {
    CAPTURE(+a[i], +b[i]);
    const auto bits = static_cast<std::make_unsigned_t<T>>(a[i]);
    const auto product = exact_high_half(a[i], b[i]);
    REQUIRE((ones[i] == std::popcount(bits) && zeros[i] == std::countl_zero(bits) && high[i] == product));
    REQUIRE(
        (amp::popcount(a[i]) == ones[i] && amp::countl_zero(a[i]) == zeros[i] && amp::mul_hi(a[i], b[i]) == product));
    REQUIRE((countl_zero(val(a[i])).value() == zeros[i] && mul_hi(val(a[i]), b[i]).value() == product));
  }
}
