// Programs and expressions against plain loops. Each distinct expression costs a build, so each checks several things.
#include <amp/program.hpp>

#include <algorithm>
#include <climits>
#include <complex>
#include <cstdint>
#include <functional>
#include <set>
#include <tuple>
#include <vector>

#include "algorithm/samples.hpp"
#include "support/catch.hpp"

using amp::border;
using amp::val;

namespace {

const amp::program add([](val<int> a, val<int> b) { return a + b; });

const amp::program<std::tuple<int, int>(int, int)> in_order = [](auto a, auto b) {
  if (b < a) std::swap(a, b);
  return std::tuple(a, b);
};

template <class Make>
std::vector<int> tabulate(int size, Make make) {
  std::vector<int> values;
  values.reserve(static_cast<std::size_t>(size));
  for (int at = 0; at < size; ++at) values.push_back(make(at));
  return values;
}

std::uint64_t builds() { return amp::stats().programs_built + amp::stats().cache_hits; }

}  // namespace

TEST_CASE("a program runs on single values at once") {
  const auto launches = amp::stats().launches;
  CHECK(add(2, 3) == 5);
  CHECK(add(val(2), 3).value() == 5);
  CHECK(in_order(9, 4) == std::tuple(4, 9));
  CHECK(add(in_order(9, 4)) == 13);
  const amp::program apply([](const val<affine_map>& map, val<unsigned> x) { return map.scale * x + map.offset; });
  CHECK(amp::program(std::minus<int>())(2, 3) == -1);
  CHECK(apply(affine_map{3, 1}, 5) == 16);
  CHECK(amp::stats().launches == launches);
}

TEST_CASE("a compiled program runs on arrays and views with no further build", "[opencl]") {
  add.compile();
  const auto before = builds();
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    const std::vector<int> numbers = small_ints(size);
    const amp::array<int> a = array_of(numbers);
    const amp::array_view<const int> b(numbers);
    const std::vector<int> expected = tabulate(size, [&](int at) { return 2 * b[at]; });
    const amp::array<int> made = add(a, b);
    CHECK(has_elements(made, expected));

    std::vector<int> written(numbers.size());
    amp::array_view<int> c(written);
    c = add(a, b);
    c.synchronize();
    CHECK((written == expected));
  }
  CHECK(builds() == before);
}

TEST_CASE("compiling does not run a program, and a new body is a new kernel") {
  const amp::array_view<int> calls(1);
  amp::program<int(int, int)> changing = [=](val<int>, val<int>) { return atomic_fetch_inc(&calls[val(0)]); };
  changing.compile();
  CHECK(calls[0] == 0);

  const amp::array<int> d = array_of<int>({2, 3});
  const amp::array<int> e = array_of<int>({5, 7});
  changing = [](auto x, auto y) { return x * y - x; };
  const auto kept = changing(d, e);
  changing = [](auto x, auto y) { return x * y - y; };
  CHECK(has_elements<int>(kept, {8, 18}));
  CHECK(has_elements<int>(changing(d, e), {5, 14}));
}

TEST_CASE("composed programs write several outputs over their inputs") {
  const amp::program sum_and_gap([](val<int> low, val<int> high) { return std::tuple(add(low, high), high - low); });
  amp::array<int> a = array_of<int>({1, 8, 5});
  amp::array<int> b = array_of<int>({4, 2, 5});
  const auto launches = amp::stats().launches;
  amp::tie(b, a) = amp::compose(sum_and_gap, in_order)(amp::zip(a, b));
  CHECK(amp::stats().launches == launches + 1);
  CHECK(has_elements(a, {3, 6, 0}));
  CHECK(has_elements(b, {5, 10, 10}));
}

TEST_CASE("in a kernel, a program needs a val among its arguments", "[lowering]") {
  const amp::array<int> a = array_of<int>({1, 2});
  const amp::program triple([](val<int> x) { return x * add(1, 2); });
  CHECK_THROWS_WITH(amp::sum(triple(a)), mentions("plain values alone"));
  const amp::array_view<int> out(1);
  CHECK_THROWS_WITH(amp::parallel_for_each(out.extent, [&](amp::index<1> idx) { out[idx] = a[idx] * add(1, 2); }),
                    mentions("plain values alone") && mentions("tests/program/program.cpp:"));
}

TEST_CASE("compound assignment, on complex numbers") {
  using complex = std::complex<float>;
  amp::array<complex> z = array_of<complex>({{1, 2}, {3, 4}, {5, 6}});
  z.section(0, 2) += amp::take(amp::shift(z * complex(0, 1), -1), 2) * 2.0F;
  CHECK(has_elements<complex>(z, {{1, 2}, {-1, 6}, {5, 6}}));
  const amp::program square([](const std::complex<val<float>>& x) { return x * x; });
  CHECK(square(complex(0, 2)) == complex(-4, 0));
}

TEST_CASE("distinct expressions do not look like one kernel that keeps changing") {
  const amp::array<int> a(3), b(5);
  const amp::array_view<int> view(3);
  using amp::detail::programs::sources_of;
  std::set<std::uint64_t> structures;
  for (const amp::expression<int>& each : {a + a, a % view, a + 1, 1 + a, -a, add(a, a), a * (a + a), a * a + a,
                                           amp::shift(a, 1), amp::shift(a, -1), amp::shift(a, 1, border::wrap)})
    CHECK(structures.insert(sources_of(each).structure).second);
  CHECK(sources_of(add(view, a) * 2).structure == sources_of(add(b, b) * 3).structure);
}

TEST_CASE("a sum of arithmetic and a shift is one launch") {
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    const amp::array<int> a = array_of(small_ints(size));
    const amp::array<int> b = array_of(tabulate(size, [](int at) { return at % 7; }));
    const amp::array<int> c = array_of(tabulate(size, [](int at) { return 1 + at % 1000; }));
    int expected = 0;
    for (int at = 0; at < size; ++at) expected += a[at] * b[at] + (at + 1 < size ? c[at + 1] : 0);
    const auto launches = amp::stats().launches;
    CHECK(amp::sum(a * b + amp::shift(c, 1)) == expected);
    CHECK(amp::stats().launches == launches + (size > 0 ? 1 : 0));
  }
}

TEST_CASE("an output may overlap a shifted input") {
  constexpr int size = 70001;
  const amp::array<int> old = array_of(small_ints(size));
  amp::array<int> a = old;
  a = amp::shift(a, -1, border::clamp) - amp::shift(a, 5, border::wrap);
  CHECK(has_elements(a, tabulate(size, [&](int at) { return old[std::max(at - 1, 0)] - old[(at + 5) % size]; })));

  a = old;
  a.section(1, size - 1) = add(a.section(0, size - 1), old.section(1, size - 1));
  CHECK(has_elements(a, tabulate(size, [&](int at) { return at == 0 ? old[0] : old[at - 1] + old[at]; })));
}

// Outside a kernel an element is computed at once, by the same code.
TEST_CASE("every border rule holds for every offset") {
  for (const int size : {1, 5, INT_MAX}) {
    const auto line = amp::grid(amp::extent<1>(size)) + 1;
    for (const int offset : {INT_MIN, -11, -5, -4, -1, 0, 1, 4, 5, 11, INT_MAX})
      for (const int at : {0, size / 2, size - 1}) {
        CAPTURE(size, offset, at);
        const std::int64_t wanted = std::int64_t{at} + offset;
        const auto read = [&](border rule) { return amp::shift(line, offset, rule)[amp::index<1>(at)].value(); };
        CHECK(read(border::zero) == (wanted >= 0 && wanted < size ? wanted + 1 : 0));
        CHECK(read(border::clamp) == std::clamp<std::int64_t>(wanted, 0, size - 1) + 1);
        CHECK(read(border::wrap) == (wanted % size + size) % size + 1);
      }
  }
}

TEST_CASE("a kernel may hold a shift of nothing") {
  const auto nothing = amp::shift(amp::array<int>(0), std::size_t{1}, border::wrap);
  const amp::array_view<int> out(1);
  amp::parallel_for_each(out.extent, [=](amp::index<1> idx) {
    out[idx] = 7;
    if (idx[0] < nothing.get_extent()[0]) out[idx] = nothing[idx];
  });
  CHECK(out[0] == 7);
}

TEST_CASE("patterns in two dimensions") {
  const amp::program number([](val<int> row, val<int> column, val<int> scale) { return row * scale + column; });
  const auto points = amp::shift(amp::grid(amp::extent<2>(9, 61)), {-1, 2});
  const auto picked = amp::take(amp::stride(-number(points, 100) / 2.0F, {2, 3}), {4, 21});
  const amp::array<float, 2> result = picked;
  REQUIRE(result.extent == amp::extent<2>(4, 21));
  float least = 0;
  for (int row = 0; row < 4; ++row)
    for (int column = 0; column < 21; ++column) {
      const int source = row == 0 || column == 20 ? 0 : (2 * row - 1) * 100 + 3 * column + 2;
      CHECK(result(row, column) == static_cast<float>(-source) / 2);
      least = std::min(least, result(row, column));
    }
  CHECK(amp::reduce(picked, 0.0F, [](auto a, auto b) { return amp::min(a, b); }) == least);
}

TEST_CASE("a count that does not fit an int is refused, and not cut short") {
  const amp::array<int> five(5);
  CHECK_THROWS_WITH(amp::take(five, (1LL << 32) + 3), mentions("count 4294967299"));
}

TEST_CASE("mismatched shapes throw, name both, and write nothing") {
  amp::array<int> five = array_of<int>({5, 4, 3, 2, 1});
  amp::array<int> three = array_of<int>({3, 2, 1});
  const auto first = mentions("(5)");
  const auto second = mentions("(3)");
  const auto both = first && second;
  CHECK_THROWS_WITH(five + three, both);
  CHECK_THROWS_WITH(add(five, three), both);
  CHECK_THROWS_WITH(amp::zip(five, three), both);
  CHECK_THROWS_WITH(amp::take(three, 5), both);
  CHECK_THROWS_WITH(three = five + five, both);
  CHECK_THROWS_WITH(amp::tie(five, three) = in_order(five, 0), both);
  CHECK_THROWS_WITH(amp::tie(five, five), mentions("share memory"));
  CHECK_THROWS_WITH(amp::stride(five, 0), mentions("(0)"));
  CHECK(has_elements(five, {5, 4, 3, 2, 1}));
  CHECK(has_elements(three, {3, 2, 1}));
}

static_assert(std::is_assignable_v<amp::array<float>&, amp::expression<int>>);
static_assert(!std::is_assignable_v<amp::array<int>&, amp::expression<float>>);
static_assert(!std::is_assignable_v<amp::array_view<const int>&, amp::expression<int>>);
static_assert(!std::is_invocable_v<decltype(add), float, float> && !std::is_invocable_v<decltype(add), int>);
static_assert(!std::is_invocable_v<decltype(add), amp::array<int>, amp::array<int, 2>>);

template <class Out, class Operand>
concept adds_to = requires(Out out, Operand operand) {
  out += operand;
};
static_assert(adds_to<amp::array<float>&, int> && !adds_to<amp::array<int>&, float> &&
              !adds_to<const amp::array<int>&, int>);
