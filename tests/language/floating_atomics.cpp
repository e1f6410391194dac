// Atomics on floats and doubles, where NaNs and signed zeros are involved.
#include <cmath>
#include <limits>
#include <vector>

#include "probe.hpp"

namespace {

constexpr int items = 37;
constexpr int slots = 10;

template <class T>
constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <class T>
std::vector<T> starting_values() {
  constexpr T nan = not_a_number<T>;
  return {nan, nan, 50, 0, nan, T{0}, -T{0}, -T{0}, -T{0}, nan};
}

// The outcome does not depend on the order of the work-items.
template <class T>
void update(const val<T*>& slot, const val<int>& item) {
  const val<T> number(item + 1);
  const val<T> sometimes_nan = amp::select(item % 3 == 0, not_a_number<T>, number);
  atomic_fetch_min(slot, number);
  atomic_fetch_max(slot + 1, -number);
  atomic_fetch_min(slot + 2, sometimes_nan);
  atomic_fetch_max(slot + 3, sometimes_nan);
  atomic_fetch_min(slot + 4, not_a_number<T>);
  atomic_fetch_min(slot + 5, -T{0});
  atomic_fetch_max(slot + 6, T{0});
  if (item % 2 == 0) atomic_fetch_add(slot + 7, -T{0});
  atomic_fetch_sub(slot + 8, T{0});
  atomic_exchange(slot + 9, -T{0});
}

template <class T>
void check_slots(const T* slot) {
  CHECK(slot[0] == 1);
  CHECK(slot[1] == -1);
  CHECK(slot[2] == 2);
  CHECK(slot[3] == items - 1);
  CHECK(std::isnan(slot[4]));
  for (int zero = 5; zero < slots; ++zero) {
    CAPTURE(zero);
    CHECK(slot[zero] == 0);
    CHECK(std::signbit(slot[zero]) == (zero != 5));
  }
}

}  // namespace

TEMPLATE_TEST_CASE("floating-point atomics prefer a number to NaN, and keep the sign of a zero", "", float, double) {
  using T = TestType;
  std::vector<T> on_host = starting_values<T>(), global = on_host, through_tile = on_host;
  for (int item = 0; item < items; ++item) update<T>(on_host.data(), item);
  check_slots(on_host.data());

  const amp::array_view<T> in_global(global), in_tile(through_tile);
  amp::parallel_for_each(amp::extent<1>(items).tile<items>(), [=](amp::tiled_index<items> t) {
    amp::tile_static<T[slots]> shared;
    const val<int> me = t.local[0];
    if (me < slots) shared[me] = in_tile[me];
    t.barrier.wait();
    update<T>(&in_global[val(0)], me);
    update<T>(shared, me);
    t.barrier.wait();
    if (me < slots) in_tile[me] = shared[me];
  });
  check_slots(in_global.data());
  check_slots(in_tile.data());
}
