// `compiled_kernel`: learned once, and right for all arguments.
#include <amp/amp.hpp>

#include <numeric>
#include <thread>
#include <vector>

#include "debugging/checking.hpp"
#include "support/catch.hpp"
#include "support/memory_mode.hpp"

namespace compiled {
struct blend {
  float weights[2];
  std::uint8_t shift;
  amp::graphics::int_2 ends;
};
}  // namespace compiled
AMP_STRUCT(compiled::blend, weights, shift, ends)

namespace {

using amp::array_view;
using amp::val;
using ints = std::vector<int>;

int lambda_runs = 0;

std::uint64_t builds() { return amp::stats().programs_built + amp::stats().cache_hits; }

TEST_CASE("a compiled kernel takes arrays, views and scalars, on any view of an accelerator") {
  const amp::compiled_kernel scale(
      [](amp::index<2> i, array_view<const int, 2> in, array_view<int, 2> out, val<int> by) { out[i] = in[i] * by; });
  const ints start = counting(6);
  const amp::array<int, 2> a(2, 3, start.begin());
  amp::array<int, 2> b(2, 3);
  scale(a.extent, a, b, 2);
  CHECK(contents(b) == ints{0, 2, 4, 6, 8, 10});
  scale(amp::accelerator().create_view(), amp::extent<2>(2, 1), a.section(0, 2, 2, 1), b, -1);
  CHECK(contents(b) == ints{-2, 2, 4, -5, 8, 10});
  scale(amp::accelerator("host").default_view, a.extent, a, b, 3);
  CHECK(contents(b) == ints{0, 3, 6, 9, 12, 15});
  CHECK_THROWS_AS(scale(amp::extent<2>(0, 3), a, b, 1), amp::invalid_compute_domain);
}

TEST_CASE("later launches do not run the lambda or build, whatever the values, extents and offsets", "[lowering]") {
  const amp::compiled_kernel power([](amp::index<2> i, array_view<int, 2> out, val<int> base, val<int> turns) {
    ++lambda_runs;
    val<int> made = i[0] + 1;
    for (val<int> turn = 0; turn < turns; ++turn) made *= base;
    out[i] = made + i[1];
  });
  const array_view<int, 2> first(2, 9);
  power(first.extent, first, 0, 0);
  const int runs = lambda_runs;
  const std::uint64_t built = builds();
  for (int size = 9; size < 14; ++size) {
    const array_view<int, 2> whole(size, size + 5), part = whole.section(1, 3, size - 1, size);
    power(part.extent, part, size, 2);
    CHECK(whole(2, 4) == 2 * size * size + 1);
    CHECK(whole(0, 0) + whole(1, 2) + whole(size - 1, size + 3) == 0);
  }
  CHECK(lambda_runs == runs);
  CHECK(builds() == built);
}

TEST_CASE("captures are frozen at the first launch, also once views alias", "[lowering]") {
  int step = 1;
  std::array<int, 2> table{10, 20};
  const amp::compiled_kernel twice([&](amp::index<1> i, array_view<int> a, array_view<int> b) {
    const val<int[2]> entries(table);
    a[i] = 1;
    b[i] += step;
    a[i] += entries[i[0] % 2];
  });
  step = 5;
  const array_view<int> a(2), b(2);
  twice(a.extent, a, b);
  step = table[0] = 1000;
  const auto copy = twice;  // NOLINT(performance-unnecessary-copy-initialization): a copy is what is tested.
  copy(a.extent, a, b);
  CHECK(contents(b) == ints{10, 10});
  twice(a.extent, a, a);
  CHECK(contents(a) == ints{16, 26});
  twice(a.extent, a, b);
  CHECK(contents(a) == ints{11, 21});
  CHECK_THROWS_WITH(twice(amp::accelerator("host").default_view, a.extent, a, b), mentions("has changed since its"));
}

TEST_CASE("views that alias at the first launch need not at the next") {
  const amp::compiled_kernel swap([](amp::index<1> i, array_view<int> a, array_view<int> b) {
    const val<int> kept = a[i];
    a[i] = b[i];
    b[i] = kept + (&a[i] == &b[i] ? 100 : 0);
  });
  ints numbers = counting(4), others = counting(2, 7);
  const array_view<int> all(numbers), apart(others);
  swap(amp::extent<1>(2), all.section(0, 2), all.section(2, 2));
  swap(amp::extent<1>(2), all, apart);
  swap(amp::extent<1>(1), all, all);
  CHECK(contents(all) == ints{107, 8, 0, 1});
  CHECK(contents(apart) == ints{2, 3});
}

TEST_CASE("a compiled kernel that reads an extent is right for every extent") {
  int bias = 0;
  const amp::compiled_kernel last([&](amp::index<1> i, array_view<const int, 2> in, array_view<int> out) {
    const amp::extent<2> shape = in.extent;
    out[i] = (shape[1] > 4 ? in[shape[0] - 1][val(shape[1] - 1)] : val(-1)) + bias;
  });
  const ints numbers = counting(40);
  const array_view<int> out(1);
  for (const int width : {5, 6, 3, 8, 5}) {
    last(out.extent, array_view<const int, 2>(4, width, numbers), out);
    CHECK(out[0] == (width > 4 ? 4 * width - 1 : -1));
  }
  bias = 1;
  CHECK_THROWS_WITH(last(out.extent, array_view<const int, 2>(4, 7, numbers), out), mentions(line(0)));
}

TEST_CASE("a capture that only some layouts read is frozen too") {
  int fill = 2;
  const amp::compiled_kernel store(
      [&](amp::index<1> i, array_view<int> out) { out[i] = out.extent[0] > 4 ? fill : 1; });
  const array_view<int> small(2), large(8);
  store(small.extent, small);
  store(large.extent, large);
  CHECK(large[7] == 2);
  fill = 3;
  CHECK_THROWS_AS(store(amp::accelerator("host").default_view, large.extent, large), amp::kernel_error);
  CHECK_THROWS_AS(store(small.extent, large.section(0, 6)), amp::kernel_error);
}

TEST_CASE("a compiled kernel may subtract pointers into aliases, leave a variable unused, and be checked later") {
  const amp::compiled_kernel apart([](amp::tiled_index<2> t, array_view<int, 3> x, array_view<int, 3> y) {
    [[maybe_unused]] amp::tile_static<float[4]> unused;
    const val<int> zero = t.tile[0];
    x[zero][zero][t.local[0]] = val<int>(&y(zero, 0, 0) - &x(zero, 0, 0));
  });
  const array_view<int, 3> whole(3, 2, 2);
  apart(amp::extent<1>(2).tile<2>(), whole, whole.section(amp::index<3>(1, 0, 0)));
  CHECK(whole(0, 0, 1) == 4);
  const checking on;
  apart(amp::extent<1>(2).tile<2>(), whole, whole.section(amp::index<3>(2, 0, 0)));
  CHECK(whole(0, 0, 1) == 8);
}

TEST_CASE("a compiled kernel takes structs, short vectors and tiles") {
  const amp::compiled_kernel mix([](const amp::tiled_index<4>& t, const array_view<float>& data,
                                    const val<compiled::blend>& how, val<bool> reverses) {
    amp::tile_static<float[4]> shared;
    shared[t.local[0]] = data[t];
    t.barrier.wait();
    const val<int> other = amp::select(reverses, 3 - t.local[0], t.local[0]);
    data[t] = shared[other] * how.weights[0] + how.weights[1] + val<float>(how.ends.y << how.shift);
  });
  std::vector<float> numbers{1, 2, 3, 4};
  const array_view<float> data(numbers);
  mix(data.extent.tile<4>(), data, {{1, 1}, 1, {1, 1}}, false);
  CHECK(contents(data) == std::vector<float>{4, 5, 6, 7});
  mix(data.extent.tile<4>(), data, {{2, 0.5F}, 2, {0, 25}}, true);
  CHECK(contents(data) == std::vector<float>{114.5, 112.5, 110.5, 108.5});
}

TEST_CASE("a compiled kernel with a long plain loop keeps its arguments apart from its constants") {
  const amp::compiled_kernel count([](amp::index<1> i, array_view<int> out, val<int> limit, val<int> gain) {
    val<int> total = 0;
    for (int k = 0; k < 200; ++k)
      if (k * k % 7 < limit) total += gain;
    out[i] = total;
  });
  const array_view<int> out(1);
  for (const int limit : {0, 1, 3, 7}) {
    count(out.extent, out, limit, limit + 1);
    int expected = 0;
    for (int k = 0; k < 200; ++k) expected += k * k % 7 < limit ? limit + 1 : 0;
    CHECK(out[0] == expected);
  }
}

TEST_CASE("a compiled kernel refuses a captured view, and checks its subscripts when asked") {
  const array_view<int> data(4), shorter(2);
  const amp::compiled_kernel captures([=](amp::index<1> i) { data[i] = 1; });
  CHECK_THROWS_WITH(captures(data.extent), mentions(line(-1)) && mentions("parameter of type array_view"));

  const amp::compiled_kernel clear([](amp::index<1> i, array_view<int> out) { out[i] = 7; });
  clear(data.extent, data);
  const checking on;
  clear(shorter.extent, shorter);
  CHECK_THROWS_AS(clear(data.extent, shorter), amp::check_error);
  CHECK(contents(data) == ints(4, 7));
}

TEST_CASE("threads launch one compiled kernel from its first launch on", "[real driver]") {
  const amp::compiled_kernel add([](amp::index<1> i, array_view<int> out, val<int> amount) { out[i] += amount; });
  ints totals(8);
  std::vector<std::thread> threads(totals.size());
  for (int id = 0; std::thread & each : threads) {
    each = std::thread([&, id] {
      const array_view<int> own(10 + id);
      for (int turn = 0; turn < 50; ++turn) add(own.extent, own, id);
      totals[id] = own[9 + id];
    });
    ++id;
  }
  for (std::thread& each : threads) each.join();
  CHECK(totals == ints{0, 50, 100, 150, 200, 250, 300, 350});
}

constexpr auto takes_a_plain_number = [](amp::index<1>, float) {};
constexpr auto has_no_index = [](array_view<int>) {};
static_assert(!amp::kernel_with_arguments<decltype(takes_a_plain_number)>);
static_assert(!amp::kernel_with_arguments<decltype(has_no_index)>);

}  // namespace
