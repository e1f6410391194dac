// Sorts that are long enough for a CPU to deal the keys into buckets first.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "algorithm/samples.hpp"
#include "support/catch.hpp"

namespace {

constexpr int size = 140'003;

TEST_CASE("buckets hold integers of any range, however they crowd", "[large]") {
  using wide = std::int64_t;
  const std::function<wide(unsigned)> kinds[] = {
      [](unsigned bits) { return std::bit_cast<wide>(bits * 0x9E3779B97F4A7C15U); },
      [](unsigned bits) { return wide{bits % 2001} - 1000; },
      [](unsigned bits) { return wide{bits >> 9} + (wide{1} << 40); },
      [](unsigned bits) { return bits % 3 == 0 ? wide{bits} << 20 : wide{bits % 100}; },
      [](unsigned /*bits*/) { return wide{7}; }};
  for (const auto& kind : kinds) check_sort_by_key(sample_of(size, kind), std::less<>(), std::less<>());
}

TEST_CASE("buckets of floats in falling order treat the zeros as equal, and put NaNs last", "[large]") {
  constexpr float special[] = {0.0F, -0.0F, std::numeric_limits<float>::infinity(),
                               std::numeric_limits<float>::quiet_NaN()};
  const auto keys = sample_of(size, [&](unsigned bits) {
    return bits % 100 < 4 ? special[bits % 100] : static_cast<float>(bits >> 12) / 1000 - 300;
  });
  check_sort_by_key(keys, std::greater<>(),
                    [](float a, float b) { return !std::isnan(a) && (std::isnan(b) || a > b); });
}

TEST_CASE("the fullest bins get buckets to themselves") {
  namespace algorithms = amp::detail::algorithms;
  std::vector<int> before(algorithms::bin_count + 1, 1000);
  std::fill_n(before.begin(), 6, 0);  // All the keys are in bin 5.
  const auto buckets = algorithms::choose_buckets(before, 16);
  REQUIRE(buckets.size() == 16);
  const auto full =
      std::find_if(buckets.begin(), buckets.end(), [](const auto& each) { return each.end > each.first; });
  CHECK(full->first_bin == 5);
  CHECK(full->bins == 1);
  CHECK(std::accumulate(buckets.begin(), buckets.end(), 0, [](int next, const auto& each) {
          return each.first_bin == next ? next + each.bins : -1;
        }) == algorithms::bin_count);
}

}  // namespace
