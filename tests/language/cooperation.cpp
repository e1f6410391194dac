// Atomics, collectives and printing: what work-items do together.
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <string>

#include "probe.hpp"
#include "support/output.hpp"

// x -> scale * x + shift. Composing two is associative, but not commutative.
struct affine {
  unsigned scale, shift;
};
AMP_STRUCT(affine, scale, shift)

namespace {

constexpr int items = 192;
constexpr int slots = 12;

// Applies every atomic that T has to a slot of its own.
template <class T>
void contend(const val<T*>& slot, const val<int>& item) {
  const val<T> mine(item);
  atomic_fetch_add(slot, mine);
  atomic_fetch_sub(slot + 1, 2);
  atomic_fetch_min(slot + 2, mine + 3);
  atomic_fetch_max(slot + 3, mine);
  atomic_fetch_add(slot + 5, atomic_exchange(slot + 4, mine));
  if constexpr (std::is_integral_v<T>) {
    atomic_fetch_and(slot + 6, ~(mine & 12));
    atomic_fetch_or(slot + 7, mine << (8 * sizeof(T) - 9));
    atomic_fetch_xor(slot + 8, mine * mine);
    atomic_fetch_add(slot + 10, atomic_fetch_inc(slot + 9));
    atomic_fetch_dec(slot + 1);
    val<T> seen = atomic_compare_exchange(slot + 11, 0, 0);
    while (!atomic_compare_exchange(slot + 11, &seen, seen + 5)) {
    }
  }
}

template <class T>
void check_slots(const T* slot) {
  constexpr int sum = items * (items - 1) / 2;
  CHECK(slot[0] == 100 + sum);
  CHECK(slot[1] == static_cast<T>(100 - (std::is_integral_v<T> ? 3 : 2) * items));
  CHECK(slot[2] == 3);
  CHECK(slot[3] == items - 1);
  CHECK(slot[4] + slot[5] == 200 + sum);
  if constexpr (std::is_integral_v<T>) {
    T mixed = 100;
    for (T item = 0; item < items; ++item) mixed ^= item * item;
    CHECK(slot[6] == 96);
    CHECK(slot[7] == (100 | T{255} << (8 * sizeof(T) - 9)));
    CHECK(slot[8] == mixed);
    CHECK(slot[10] == 100 + 100 * items + sum);
    CHECK(slot[11] == 100 + 5 * items);
  }
}

template <class T>
struct contended {
  void run(const amp::tiled_index<items>& t) const {
    amp::tile_static<T[slots]> shared;
    const val<int> me = t.local[0];
    if (me < slots) shared[me] = 100;
    t.barrier.wait();
    contend<T>(&view(val(0), 0), me);
    contend<T>(shared, me);
    t.barrier.wait();
    if (me < slots) view(1, me) = shared[me];
  }

  void check() const {
    check_slots(&view(0, 0));
    check_slots(&view(1, 0));
    std::vector<T> on_host(slots, 100);
    for (int item = 0; item < items; ++item) contend<T>(on_host.data(), item);
    check_slots(on_host.data());
  }

  std::vector<T> cells = std::vector<T>(2 * slots, 100);
  amp::array_view<T, 2> view{2, slots, cells};
};

template <class... T>
void check_atomics(const contended<T>&... each) {
  amp::parallel_for_each(amp::extent<1>(items).tile<items>(), [&](amp::tiled_index<items> t) { (each.run(t), ...); });
  (each.check(), ...);
}

template <int Rows, int Columns>
void check_collectives() {
  constexpr int count = Rows * Columns;
  const auto number = [](const auto& tile, const auto& place) { return (place * 37 + tile * 11) % 101; };
  const amp::array_view<unsigned, 3> out(2, count, 10);
  const auto tiles = amp::extent<2>(2 * Rows, Columns).tile<Rows, Columns>();
  amp::parallel_for_each(tiles, [=](amp::tiled_index<Rows, Columns> t) {
    const val<int> place = t.local[0] * Columns + t.local[1];
    const val<unsigned> mine = number(t.tile[0], place);
    const auto results = out[t.tile[0]][place];
    const auto then = [](const val<affine>& a, const val<affine>& b) {
      return val<affine>(a.scale * b.scale, a.shift * b.scale + b.shift);
    };
    results[0] = tile_reduce(t, mine);
    results[1] = tile_inclusive_scan(t, mine, std::plus<unsigned>());
    results[2] = tile_exclusive_scan(t, val<affine>(3, mine), affine{1, 5}, then).shift;
    results[3] = tile_broadcast(t, mine, count - 2);
    results[4] = tile_all(t, mine < 101) + 2 * tile_all(t, place != 1);
    results[5] = sub_group_shuffle(t, mine, sub_group_lane(t) + 1);
    results[6] = sub_group_ballot(t, mine % 3 == 0);
    results[7] = sub_group_reduce(t, mine, [](const auto& a, const auto& b) { return amp::max(a, b); });
    val<unsigned> turns;
    while (tile_any(t, turns < mine)) ++turns;
    results[8] = turns;
  });
  for (int tile = 0; tile < 2; ++tile) {
    const auto at = [&](int place) { return static_cast<unsigned>(number(tile, place)); };
    unsigned total = 0;
    unsigned most = 0;
    for (int place = 0; place < count; ++place) {
      total += at(place);
      most = std::max(most, at(place));
    }
    unsigned running = 0;
    unsigned chained = 5;
    for (int place = 0; place < count; ++place) {
      const int first = place / 32 * 32;
      unsigned ballot = 0;
      unsigned greatest = 0;
      for (int other = first; other < std::min(first + 32, count); ++other) {
        ballot |= (at(other) % 3 == 0 ? 1U : 0U) << (other - first);
        greatest = std::max(greatest, at(other));
      }
      running += at(place);
      const unsigned next = at(std::min(first + (place + 1) % 32, count - 1));
      const unsigned* const results = &out(tile, place, 0);
      REQUIRE(std::vector<unsigned>(results, results + 9) ==
              std::vector<unsigned>{total, running, chained, at(count - 2), 1, next, ballot, greatest, most});
      chained = 3 * chained + at(place);
    }
  }
}

}  // namespace

TEST_CASE("every atomic works on views, on tile memory and outside a kernel") {
  check_atomics(contended<int>(), contended<unsigned>(), contended<float>());
  check_atomics(contended<std::int64_t>(), contended<std::uint64_t>(), contended<double>());
}

TEST_CASE("collectives agree with plain loops") {
  check_collectives<4, 16>();
  check_collectives<2, 64>();  // By shuffles, on a device that has them.
  check_collectives<5, 9>();
}

TEST_CASE("a collective that part of a tile skips is refused at the user's line", "[lowering]") {
  const auto kernel = [](amp::tiled_index<8> t) {
    if (t.local[0] < 4) tile_reduce(t, t.local[0]);
  };
  CHECK_THROWS_WITH(amp::parallel_for_each(amp::extent<1>(8).tile<8>(), kernel),
                    mentions("cooperation.cpp:") && !mentions("collectives.hpp"));
}

TEST_CASE("printf prints the same from a kernel as outside one") {
  const auto print = [](const val<int>& i) {
    if (i != 3) return;
    amp::printf("%-3d|%04x|%d|%lld|%c|%5.2f|%.10f|%3s|%d%%|", -i, i * 85U, i * -(1LL << 40), i > 0, 'a' + i, i * 0.5F,
                i / 7.0, "5%", 9);
    amp::printf("\"%d\"", 1);
    amp::printf("\n");
  };
  const std::string expected = "-3 |00ff|-3298534883328|1|d| 1.50|0.4285714286| 5%|9%|\"1\"\n";
  CHECK(output_to(stdout, [&] { print(3); }) == expected);
  CHECK(output_to(stdout, [&] {
          amp::parallel_for_each(amp::extent<1>(probe_items), [&](amp::index<1> idx) { print(idx[0]); });
          amp::accelerator().default_view.wait();
        }) == expected);
  CHECK(output_to(stdout, [] {
          using namespace amp;
          printf("%*d %.1Lf ", 3, 1, 2.0L);
          printf("%*zu ", 2, sizeof(char));
          printf("%d", val(4));
        }) == "  1 2.0  1 4");
}

TEST_CASE("printf refuses a format that does not fit its values") {
  CHECK_THAT(refusal_of([](const val<int>& i) { amp::printf("%f", i); }),
             mentions("cooperation.cpp:") && mentions("%d"));
  CHECK_THAT(refusal_of([](const val<int>& i) { amp::printf("%d", i * 0.5); }), mentions("%f"));
  CHECK_THAT(refusal_of([](const val<int>& i) { amp::printf("%d %d", i); }), mentions("needs more"));
  CHECK_THAT(refusal_of([](const val<int>& i) { amp::printf("%d", i, i); }), mentions("given more"));
  CHECK_THAT(refusal_of([](const val<int>& i) { amp::printf("%*d", i, i); }), mentions("digits"));
  CHECK_THAT(refusal_of([](const val<int>& /*i*/) { amp::printf("%s", 1); }), mentions("integer"));
}
