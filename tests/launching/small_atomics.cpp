// Atomic operations in launches so short that a CPU may run them on one core, where they take no lock.
#include <amp/amp.hpp>

#include <cstdint>
#include <limits>
#include <utility>

#include "support/catch.hpp"

namespace {

using amp::val;

TEMPLATE_TEST_CASE("each atomic operation of a lone work-item does what the host's does", "[opencl]", int, unsigned,
                   std::int64_t, std::uint64_t) {
  using T = TestType;
  constexpr T large = std::numeric_limits<T>::max() - 4, small = std::numeric_limits<T>::min() + 6;
  const amp::array_view<T> cell(9), old(9), operand(1);
  for (const auto& [before, by] : {std::pair{large, small}, std::pair{small, large}, std::pair{large, large}}) {
    for (int at = 0; at < 9; ++at) cell[at] = before;
    operand[0] = by;
    const amp::comparison found = amp::compare_with_host(operand.extent, [=](amp::index<1> i) {
      const val<T> x = operand[i];
      old[i + 0] = amp::atomic_fetch_add(&cell[i + 0], x);
      old[i + 1] = amp::atomic_fetch_min(&cell[i + 1], x);
      old[i + 2] = amp::atomic_fetch_max(&cell[i + 2], x);
      old[i + 3] = amp::atomic_fetch_and(&cell[i + 3], x);
      old[i + 4] = amp::atomic_fetch_or(&cell[i + 4], x);
      old[i + 5] = amp::atomic_fetch_xor(&cell[i + 5], x);
      old[i + 6] = amp::atomic_exchange(&cell[i + 6], x);
      val<T> expected = x;
      if (amp::atomic_compare_exchange(&cell[i + 7], &expected, val<T>(1))) old[i + 8] = 1;
      old[i + 7] = expected;
    });
    CHECK(found.difference.empty());
  }
}

TEST_CASE("no update is lost as launches move between one core and all", "[large]") {
  const amp::array_view<int> count(1), ticket(40'000);
  int expected = 0;
  for (int launch = 0; launch < 600; ++launch) {
    const int items = launch % 50 == 49 ? 40'000 : 300;
    amp::parallel_for_each(amp::extent<1>(items), [=](amp::index<1> i) {
      for (val<int> turn = 0; turn < 2; ++turn) ticket[i] = amp::atomic_fetch_inc(&count[val(0)]);
    });
    expected += 2 * items;
  }
  CHECK(count[0] == expected);
}

}  // namespace
