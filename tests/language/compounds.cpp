// Structs, private arrays, tile variables and pointers.
#include <array>
#include <bit>
#include <complex>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>

#include "probe.hpp"

struct point {
  float x, y, z;
};
AMP_STRUCT(point, x, y, z)

template <>
struct amp::val_methods<point> : amp::val_members<point> {
  [[nodiscard]] val<float> sum() const { return x + y + z; }

  [[nodiscard]] val<point> mirrored() const {
    val<point> image = self();
    image.x = -x;
    return image;
  }
};

struct padded {
  char tag;
  double value;
};
AMP_STRUCT(padded, tag, value)

// Its name is also one of the library's own.
struct operand {
  bool valid;
  point corners[2];
  alignas(16) std::int16_t id;
  padded extra;
};
AMP_STRUCT(operand, valid, corners, id, extra)

struct cursor {
  const int* at;
  int left;
};
AMP_STRUCT(cursor, at, left)

static_assert(amp::element_type<const operand> && amp::element_type<std::complex<float>[2]>);
static_assert(!amp::element_type<cursor> && !amp::element_type<int*> && !amp::element_type<std::string>);
static_assert(sizeof(val<operand>) == sizeof(operand) && alignof(val<operand>) == 16);
static_assert(std::is_same_v<decltype(&std::declval<const val<int>&>()), val<const int*>>);
static_assert(std::is_convertible_v<val<int*>, val<const int*>> &&
              !std::is_constructible_v<val<int*>, val<const int*>>);

namespace {

constexpr operand sample{true, {{1, 2, 3}, {4, 5, 6}}, -7, {'t', 0.1}};

val<int> sum_of(val<const int*> first, const val<const int*>& last) {
  val<int> sum;
  while (first != last) sum += *first++;
  return sum;
}

}  // namespace

TEST_CASE("structs have the host's layout, as elements and as captures") {
  std::vector<operand> items(probe_items, sample);
  std::vector<operand> copies(probe_items);
  {
    const amp::array_view<operand, 1> view(items);
    const amp::array_view<operand, 1> copied(copies);
    const operand captured = sample;
    amp::parallel_for_each(view.extent, [=](amp::index<1> idx) {
      auto& item = view[idx];
      auto before = item;
      item.corners[idx[0] % 2].y += idx[0];
      item.id = val<std::int16_t>(item.id * idx[0]);
      item.extra = {before.extra.tag + 1, before.extra.value + item.corners[1].sum()};
      item.valid = !item.valid;
      copied[idx] = amp::select(idx[0] < 20, captured, before);
    });
    CHECK(view[amp::index<1>(3)].value().id == -21);
  }
  for (int i = 0; i < probe_items; ++i) {
    const operand& item = items[static_cast<std::size_t>(i)];
    CHECK(item.corners[i % 2].y == sample.corners[i % 2].y + static_cast<float>(i));
    CHECK((!item.valid && item.id == -7 * i && item.extra.tag == 'u' && item.corners[1].z == 6));
    CHECK(item.extra.value == 0.1 + 15 + i % 2 * i);
    const operand& copy = copies[static_cast<std::size_t>(i)];
    CHECK((copy.valid && copy.corners[1].y == 5 && copy.id == -7 && copy.extra.tag == 't' && copy.extra.value == 0.1));
  }
}

TEST_CASE("local structs and arrays are values") {
  const val<int[3]> outside = {7, 8, 9};
  check_everywhere([=](probe& check) {
    const val<int> i = check.item;
    check(val<operand>().corners[i % 2].sum() == 0);
    const val<point> made(i, 2, 0.5);
    const val<point> chosen = i % 2 == 0 ? made.mirrored() : point{1, 1, 1};
    check(chosen.sum() == amp::select(i % 2 == 0, 2.5F - i, 3));

    val<int[5][3]> grid;
    grid[i % 5][i % 3] = i + 1;
    auto copy = grid;
    grid[i % 5] = outside;
    val<int> total;
    for (const auto& cell : copy[i % 5]) total += cell;
    check(total == i + 1);
    check(grid[i % 5][2] + grid[(i + 1) % 5][2] == 9);
    check(outside[i % 3] == 7 + i % 3);

    for (val<int> turn = 0; turn < check.hide(3); ++turn) {
      val<int[4]> fresh;
      val<std::uint8_t[3]> refilled(std::array<std::uint8_t, 3>{250, 251, 252});
      check(++fresh[i % 4] == 1);
      check(++refilled[i % 3] == 251 + i % 3);
    }

    const padded table[2] = {{'a', 1.5}, {'b', 2.5}};
    val<padded[2]> records(table);
    std::swap(records[0], records[i % 2]);
    check(records[0].tag == 'a' + i % 2);
    check(records[i % 2].value == 1.5);
    const val<float[3]> listed = {i, 0.5};
    check(listed[0] + listed[1] + listed[2] == i + 0.5F);
  });
}

TEST_CASE("a table that is never written lives in constant memory", "[lowering]") {
  const std::uint8_t squares[5] = {0, 1, 4, 9, 16};
  const amp::array_view<int, 1> out(5);
  const auto kernel = [=](amp::index<1> idx) {
    val<std::uint8_t[5]> table(squares);
    out[idx] = table[idx[0]];
  };
  amp::parallel_for_each(out.extent, kernel);
  CHECK(out[4] == 16);
  // A GPU gets it as a read-only buffer, since its work-items look up different entries.
  CHECK_THAT(scalar_source(out.extent, kernel),
             mentions(amp::accelerator().is_cpu ? "constant " : "global const uchar"));
}

TEST_CASE("pointers walk arrays, and reach locals and members") {
  check_everywhere([](probe& check) {
    const val<int> i = check.item;
    val<int[6]> numbers = {1, 2, 3, 4, 5, 6};
    val<int*> p = numbers + i % 4;
    p[1] *= 10;
    check(sum_of(p, &p[2]) == (i % 4 + 1) + 10 * (i % 4 + 2));
    check(p - numbers == i % 4);
    check(numbers.end() - 1 > p);
    check(*(2 + p - 1) == p[1]);
    val<cursor> walk(p, 2);
    check(walk.at[walk.left] == i % 4 + 3);

    val<point> local(1, 2, 3);
    const auto to_local = &local;
    to_local->y = i;
    *&local.z += 1;
    check(local.sum() == i + 5);

    val<operand> holder = sample;
    const auto to_corner = &(&holder)->corners[i % 2];
    (&holder)->id = 9;
    check(to_corner->x + holder.id == 10 + i % 2 * 3);
    *amp::select(i < 9, &local.x, &local.y) = -1;
    check(local.x + local.y == amp::select(i < 9, i - 1, 0));
    check(&local.x != &local.y);

    val<int*> maybe;
    check(maybe == nullptr);
    if (i % 2 == 1) maybe = &numbers[5];
    check((maybe ? *maybe : -1) == amp::select(i % 2 == 1, 6, -1));
  });
}

TEST_CASE("a returned local may have had its address taken") {
  // With its copy elided, the local is the very object that the caller's operator takes as its parameter.
  const auto through_pointer = [](const val<int>& number) {
    val<int> local;
    *&local = number;
    return local;
  };
  check_everywhere([&](probe& check) { check(val<point>(1, through_pointer(check.item) + 1, 0).y == check.item + 1); });
}

TEST_CASE("a pointer may point into several memories") {
  std::vector<int> evens(64, 100);
  std::vector<int> odds(64, 200);
  const amp::array_view<int, 1> first(evens);
  const amp::array_view<int, 1> second(odds);
  const amp::array_view<int, 1> seen(64);
  amp::parallel_for_each(seen.extent.tile<32>(), [=](amp::tiled_index<32> t) {
    amp::tile_static<int[32]> shared;
    amp::tile_static<int> count;
    amp::tile_static<padded> record;
    const val<int> me = t.local[0];
    shared[me] = 300;
    val<int> exponent;
    if (me > 0) frexp(me, &exponent);  // Taking an address on one path only must not keep the paths from the barrier.
    if (me == 0) {
      count = 1000;
      record = {'r', 10000.0};
    }
    t.barrier.wait();
    val<int*> target = amp::select(me % 3 == 0, &first[t.global], &second[t.global]);
    if (me % 3 == 2) target = shared + me;
    *target += me;
    auto private_count = count;
    private_count += *target;
    seen[t.global] = private_count + val<int>(record.value) + exponent;
  });
  for (int i = 0; i < 64; ++i) {
    const int me = i % 32;
    CHECK(seen[i] == 11100 + 100 * (me % 3) + me + static_cast<int>(std::bit_width(static_cast<unsigned>(me))));
    CHECK(first[i] + second[i] == 300 + (me % 3 == 2 ? 0 : me));
  }
}

TEST_CASE("an atomic takes the address of a private value too") {
  check_everywhere([](probe& check) {
    const val<int> i = check.item;
    val<int> local = i;
    check(atomic_fetch_add(&local, 5) == i);
    check(atomic_fetch_min(&local, 9) == i + 5);
    check(atomic_compare_exchange(&local, 9, -1) == amp::min(i + 5, 9));
    check(local == amp::select(i < 4, i + 5, -1));
    val<float[2]> numbers = {1.5F, 8.0F};
    atomic_fetch_max(&numbers[i % 2], 4);
    check(atomic_exchange(&numbers[i % 2], 0) == 4 + i % 2 * 4);
  });

  const amp::array_view<unsigned> counts(probe_items + 1);
  amp::parallel_for_each(amp::extent<1>(probe_items), [=](amp::index<1> idx) {
    val<unsigned> own = 7;
    atomic_fetch_inc(amp::select(idx[0] < 30, &counts[val(probe_items)], &own));
    counts[idx] = own;
  });
  CHECK((counts[29] == 7 && counts[30] == 8 && counts[probe_items] == 30));
}

TEST_CASE("element references alias, and copies do not") {
  std::vector<int> cells{1, 2, 3, 4, 5, 6};
  const amp::array_view<int, 2> rows(2, 3, cells);
  amp::parallel_for_each(amp::extent<1>(2), [=](amp::index<1> idx) {
    auto copy = rows(idx[0], 0);
    auto& alias = rows(idx[0], 0);
    std::swap(alias, rows(idx[0], 1));
    (&alias)[2] = copy * 10 + alias;
  });
  rows.synchronize();
  CHECK(cells == std::vector<int>{2, 1, 12, 5, 4, 45});
}

TEST_CASE("twelve choices between structs stay small", "[lowering]") {
  const amp::array_view<point, 1> points(8);
  const auto source = scalar_source(points.extent, [=](amp::index<1> idx) {
    val<point> p = points[idx];
    for (int turn = 0; turn < 12; ++turn) {
      const val<point> q = p.y > turn ? val<point>(p.z, sqrt(p.x + 1), 1) : p.mirrored();
      p.y = q.z > 0 ? q.sum() : p.x;
    }
    points[idx] = p;
  });
  CHECK(source.size() < 8'000);
}

TEST_CASE("mistakes with arrays and pointers name the line and the fix", "[lowering]") {
  const auto names_line_and = [](const std::string& message, const std::string& fix) {
    CHECK_THAT(message, mentions("compounds.cpp:") && mentions(fix));
  };
  int plain = 0;
  val<int[2]> outside;
  names_line_and(refusal_of([&](const val<int>& /*i*/) { return *val<int*>(&plain); }), "array_view");
  names_line_and(refusal_of([&](const val<int>& i) { outside[i] = 1; }), "outside");
  names_line_and(refusal_of([](val<int> i) { (&i)[1] = 0; }), "one array");
  names_line_and(refusal_of([&](const val<int>& i) { atomic_fetch_inc(&outside[i]); }), "tile memory");
  names_line_and(refusal_of([](const val<int>& i) { val<int[1]>{i, i}; }), "2 values");
  names_line_and(refusal_of([](const val<int>& i) { return val<point>(i, i, i).value(); }), "device data");
  names_line_and(refusal_of([](const val<int>& /*i*/) { amp::tile_static<int>() = 0; }), "tile");
  names_line_and(refusal_of([](const val<int>& /*i*/) {
                   val<int[2]> a;
                   val<int[2]> b;
                   b[0] = 1;
                   a[0] = a.begin() - b.begin();
                 }),
                 "indices");
}
