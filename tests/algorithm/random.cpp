// Philox's published vectors, the same bits on the host and the device, and the shape of the distributions.
#include <amp/random.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "support/catch.hpp"

TEST_CASE("philox gives Random123's known answers") {
  using words = std::array<std::uint32_t, 4>;
  CHECK(amp::philox(0).bits(0) == words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(amp::philox(UINT64_MAX).bits(-1, UINT64_MAX) == words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(amp::philox(0x299f31d0a4093822).bits(0x85a308d3243f6a88, 0x0370734413198a2e) ==
        words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("a kernel draws the host's bits") {
  constexpr int size = 4099;
  const amp::array_view<double, 2> draws(5, size);
  for (const std::uint64_t seed : {std::uint64_t{0}, std::uint64_t{0xFEDCBA9876543210}}) {
    const amp::philox random(seed);
    amp::parallel_for_each(amp::extent<1>(size), [=](amp::index<1> idx) {
      draws(0, idx[0]) = random.bits(idx[0] - 9, idx[0])[3];
      draws(1, idx[0]) = random.uniform(idx[0]);
      draws(2, idx[0]) = random.uniform<double>(idx[0]);
      draws(3, idx[0]) = random.normal(7, idx[0]);
      draws(4, idx[0]) = random.normal<double>(7, idx[0]);
    });
    int wrong = 0;
    for (int at = 0; at < size; ++at) {
      const std::array<double, 5> expected{static_cast<double>(random.bits(at - 9, at)[3]), random.uniform(at),
                                           random.uniform<double>(at), random.normal(7, at),
                                           random.normal<double>(7, at)};
      for (int row = 0; const double each : expected) wrong += draws(row++, at) != each ? 1 : 0;
    }
    CHECK(wrong == 0);
  }
}

TEMPLATE_TEST_CASE("the functions behind normal draws are accurate", "", float, double) {
  using math = amp::detail::random::portable_math<TestType, TestType>;
  double worst = 0;
  const auto compare = [&](TestType actual, long double exact) {
    const auto error = static_cast<double>(std::fabs(actual / exact - 1) / std::numeric_limits<TestType>::epsilon());
    if (!(error <= worst)) worst = error;
  };
  for (long double exact = 1e-16L; exact < 1; exact += std::fmin(exact / 64, 1e-3L)) {
    const auto x = static_cast<TestType>(exact);
    const TestType angle = x * std::numbers::pi_v<TestType> / 2;
    compare(math::log(x), std::log(static_cast<long double>(x)));
    compare(math::sqrt(x * 128), std::sqrt(x * 128.0L));
    compare(math::sin(angle), std::sin(static_cast<long double>(angle)));
  }
  CHECK(worst < 3);
  CHECK(math::log(1) == 0);
  CHECK(math::sqrt(0) == 0);
}

TEMPLATE_TEST_CASE("draws follow their distributions, independently", "", float, double) {
  constexpr int size = 20000;
  constexpr int bins = 8;
  const amp::philox random(2024);
  int counts[bins][bins]{};
  for (int at = 0; at < size; ++at) {
    const double quantile = std::erfc(-random.normal<TestType>(at) / std::numbers::sqrt2) / 2;
    ++counts[static_cast<int>(random.uniform<TestType>(at) * bins)][static_cast<int>(quantile * bins)];
  }
  constexpr double expected = double{size} / (bins * bins);
  double chi_squared = 0;
  for (const auto& row : counts)
    for (const int count : row) chi_squared += (count - expected) * (count - expected) / expected;
  CHECK(chi_squared < 104);  // Of 63 degrees of freedom, passed by chance once in a thousand.
}
