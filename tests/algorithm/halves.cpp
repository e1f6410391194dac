// Scans and reductions of halves, whose totals pass the 2,048 terms at which a sum kept as a half stops growing.
#include <functional>
#include <vector>

#include "algorithm/samples.hpp"
#include "support/catch.hpp"

using amp::half;

namespace {

constexpr int size = 40001;

amp::array<half> ones() { return array_of(std::vector<half>(size, 1)); }

// How many elements are not the half nearest to `first` plus their index.
int miscounted(const amp::array<half>& sums, int first) {
  int wrong = 0;
  for (const half each : std::vector<half>(sums)) wrong += each == half(first++) ? 0 : 1;
  return wrong;
}

}  // namespace

TEST_CASE("a running sum of halves is rounded once for each result") {
  amp::array<half> sums = ones();
  amp::inclusive_scan(sums, sums);
  CHECK(miscounted(sums, 1) == 0);
  amp::exclusive_scan(ones(), sums, 7, std::plus<half>());
  CHECK(miscounted(sums, 7) == 0);
}

TEST_CASE("a scan of halves under the user's own addition keeps growing") {
  amp::array<half> sums(size);
  amp::exclusive_scan(ones(), sums, 0, [](amp::val<half> a, amp::val<half> b) { return a + b; });
  for (const int at : {2048, 4096, 5000, 40000}) CHECK(float{sums[at]} == static_cast<float>(at));
}

TEST_CASE("reductions of halves are rounded once") {
  std::vector<half> terms(size, 1);
  terms[0] = 4096;
  const amp::array<half> data = array_of(terms);
  CHECK(amp::reduce(data, half(0)).bits() == half(4095 + size).bits());

  amp::array<half> sums(2);
  amp::reduce_rows(data.view_as(amp::extent<2>(2, 1029)), sums, 0);
  CHECK(float{sums[0]} == 5124);
  CHECK(float{sums[1]} == 1029);
}
