// Class templates, `std::array`s and empty structs as registered structs, and pointers that are cast between types.
#include <array>
#include <cstdint>
#include <vector>

#include "probe.hpp"

namespace kinds {

template <class T, int N>
struct polygon {
  T sides[N];
  char colour;
};

template <class T>
struct box {
  T content;
};

template <class T>
struct tag_of {};

struct tag {};

struct record {
  tag kind;
  std::array<float, 3> position;
  std::array<std::array<box<short>, 2>, 2> grid;
  int count;
};

struct interval {
  interval() = default;
  interval(int middle, int radius) : low(middle - radius), high(middle + radius) {}
  int low = 0, high = 1;
};

template <class T>
struct labelled {
  interval range;
  T label;
};

struct pair {
  float first, second;
};

}  // namespace kinds

AMP_STRUCT_TEMPLATE((class T, int N), (kinds::polygon<T, N>), sides, colour)
AMP_STRUCT_TEMPLATE((class T), (kinds::box<T>), content)
AMP_STRUCT_TEMPLATE((class T), (kinds::tag_of<T>))
AMP_STRUCT(kinds::tag)
AMP_STRUCT(kinds::record, kind, position, grid, count)
AMP_STRUCT(kinds::pair, first, second)

AMP_STRUCT(kinds::interval, low, high)
AMP_STRUCT_TEMPLATE((class T), (kinds::labelled<T>), range, label)

template <>
class amp::val<kinds::interval> : public amp::val_struct<kinds::interval> {
 public:
  using amp::val_struct<kinds::interval>::val_struct;
  val() { high = 1; }
  val(val<int> middle, val<int> radius) {
    low = middle - radius;
    high = middle + radius;
  }

  val& operator+=(const val<int>& by) {
    low += by;
    high += by;
    return *this;
  }
};

template <class T>
class amp::val<kinds::labelled<T>> : public amp::val_struct<kinds::labelled<T>> {
 public:
  using amp::val_struct<kinds::labelled<T>>::val_struct;
  [[nodiscard]] val<T> operator()() const { return this->label * (this->range.high - this->range.low); }
};

template <class T, int N>
struct amp::val_methods<kinds::polygon<T, N>> : amp::val_members<kinds::polygon<T, N>> {
  [[nodiscard]] val<T> perimeter() const {
    val<T> sum;
    for (int at = 0; at < N; ++at) sum += this->sides[at];
    return sum;
  }
};

namespace kinds {

static_assert(amp::element_type<box<polygon<double, 2>>> && amp::element_type<std::array<tag, 2>>);
static_assert(!amp::element_type<box<int*>> && !amp::element_type<std::array<int*, 2>>);
static_assert(sizeof(val<tag>) == 1 && sizeof(val<record>) == sizeof(record));
static_assert(!std::is_convertible_v<val<float*>, val<int*>> && !std::is_constructible_v<val<int*>, val<const float*>>);

TEST_CASE("each instance of a registered class template is an element type") {
  std::vector<polygon<int, 3>> triangles(probe_items, {{3, 4, 5}, 'r'});
  const amp::array_view<polygon<int, 3>> in(triangles);
  const amp::array_view<box<polygon<double, 2>>> out(probe_items);
  amp::parallel_for_each(in.extent, [=](amp::index<1> idx) {
    in[idx].sides[idx[0] % 3] += idx[0];
    out[idx].content = {{in[idx].perimeter(), 0.5}, in[idx].colour};
  });
  for (int i = 0; i < probe_items; ++i)
    CHECK((out[i].content.sides[0] == 12 + i && out[i].content.sides[1] == 0.5 && out[i].content.colour == 'r'));
}

TEST_CASE("a std::array or an empty struct is a member, an element or an argument") {
  const record sample{{}, {1, 2, 3}, {{{{{4}, {5}}}, {{{6}, {7}}}}}, 8};
  const amp::array_view<record> records(probe_items);
  const amp::array_view<std::array<float, 3>> positions(probe_items);
  const amp::array_view<tag_of<int>> tags(probe_items);
  const amp::compiled_kernel kernel([](amp::index<1> idx, amp::array_view<record> out,
                                       amp::array_view<std::array<float, 3>> moved, amp::array_view<tag_of<int>> marks,
                                       val<record> given, val<tag_of<int>> mark) {
    given.position[idx[0] % 3] += idx[0];
    out[idx] = amp::select(idx[0] < 30, given, val<record>());
    moved[idx] = out[idx].position;
    moved[idx].back() += given.grid[idx[0] % 2][1].content;
    marks[idx] = mark;
  });
  kernel(records.extent, records, positions, tags, sample, tag_of<int>());
  CHECK(positions[4] == std::array<float, 3>{1, 6, 8});
  CHECK(positions[31] == std::array<float, 3>{0, 0, 7});
  CHECK((records[29].position[2] == 32 && records[29].grid[1][0].content == 6 && records[29].count == 8));

  check_everywhere([=](probe& check) {
    val<record> local = sample;
    (&local)->count += check.item;  // The struct starts with its empty member.
    local.position.fill(check.item);
    check(local.count + local.position.front() + local.position.data()[2] == 8 + 3 * check.item);
  });
  CHECK(val<record>(sample).position.value() == sample.position);
}

TEST_CASE("a val of a struct can have constructors and operators of its own") {
  const amp::array_view<labelled<float>> out(probe_items);
  const interval captured(0, 4);
  amp::parallel_for_each(out.extent.tile<1>(), [=](amp::tiled_index<1> t) {
    amp::tile_static<interval> shared;
    shared = val<interval>(t.global[0], 2);
    shared += 10;
    const val<labelled<float>> fresh, given(captured, 0.5);
    out[t.global] = {shared, fresh.range.high + given()};
  });
  for (int i = 0; i < probe_items; ++i)
    CHECK((out[i].range.low == i + 8 && out[i].range.high == i + 12 && out[i].label == 5));

  check_everywhere([](probe& check) {
    const val<box<labelled<int>[2][3]>> nested;
    const val<interval[3]> listed = {val<interval>(5, 2)};
    check(nested.content[check.item % 2][check.item % 3].range.high == 1);
    check(listed[check.item % 3].high == amp::select(check.item % 3 == 0, 7, 1));
  });
}

TEST_CASE("a cast pointer reads and writes the same bytes") {
  check_everywhere([](probe& check) {
    const val<int> i = check.item;
    val<float> local = i;
    check(*val<const unsigned*>(&local) == amp::bit_cast<unsigned>(val<float>(i)));
    *val<int*>(&local) = 0x40000000;
    check(local + i == 2 + i);

    val<pair> both(1, i);
    check(val<amp::graphics::int_2*>(&both)->y == amp::bit_cast<int>(val<float>(i)));

    val<unsigned[4]> words = {0, 0x04030201, 0x08070605};
    const val<std::uint8_t*> bytes(words + 1);
    check(bytes[i % 8] == i % 8 + 1);
    bytes[8] = val<std::uint8_t>(i);
    check(words[3] == i);
    check(!val<int*>(val<float*>()));
  });

  std::vector<double> numbers{1, -2, 4};
  const amp::array_view<double> view(numbers);
  amp::parallel_for_each(view.extent,
                         [=](amp::index<1> idx) { amp::atomic_fetch_xor(val<unsigned*>(&view[idx]) + 1, 1U << 31); });
  view.synchronize();
  CHECK(numbers == std::vector<double>{-1, 2, -4});
}

TEST_CASE("a local val cannot be cut up through a cast pointer", "[lowering]") {
  CHECK_THAT(refusal_of([](val<int> i) { *val<char*>(&i) = 1; }), mentions(line(0)) && mentions("bit_cast"));
  CHECK_THAT(refusal_of([](val<int> i) { val<pair*>(&i)->second = 1; }), mentions("scalar for scalar"));
  CHECK_THAT(refusal_of([](val<int> i) { (*val<int(*)[1]>(&i))[0] = 1; }), mentions("scalar for scalar"));
}

}  // namespace kinds
