// Short vectors, `norm` and `unorm`: as plain values, as vals on the host, and in kernels.
#include <amp/amp.hpp>
#include <cstddef>
#include <limits>
#include <sstream>
#include <type_traits>
#include <vector>

#include "support/catch.hpp"

using namespace amp::graphics;
using amp::val;

struct tagged {
  int id;
  float_2 at;
};
AMP_STRUCT(tagged, id, at)

struct segment {
  char kind;
  float_3 ends[2];
  double_2 weights;
  unorm fade;
};
AMP_STRUCT(segment, kind, ends, weights, fade)

namespace {

static_assert(sizeof(float_3) == 12 && alignof(float_4) == 4 && sizeof(double_3) == 24 && sizeof(unorm_2) == 8);
static_assert(sizeof(val<float_3>) == 12 && offsetof(float_4, w) == 12 && offsetof(tagged, at) == 4);
static_assert(std::is_trivially_copyable_v<float_4> && std::is_standard_layout_v<val<norm_3>>);
static_assert((int_2(1, 2) * 3 + 1).y == 7 && norm(0.75F) + norm(0.5F) == 1.0F);

static_assert(std::is_same_v<short_vector<uint, 3>::type, uint_3> && std::is_same_v<short_vector<norm, 1>::type, norm>);
static_assert(std::is_same_v<short_vector<val<float>, 2>::type, val<float_2>>);
static_assert(std::is_same_v<short_vector_traits<unorm_4>::value_type, unorm> && short_vector_traits<int>::size == 1);
static_assert(std::is_same_v<short_vector_traits<val<int_3>>::value_type, val<int>> && double_3::size == 3);

template <class A, class B>
concept adds = requires(A a, B b) {
  a + b;
};

template <class A, class B>
concept accumulates = requires(A a, B b) {
  a += b;
};

template <class A>
concept negates = requires(A a) {
  -a;
};

template <class A>
concept shifts = requires(A a) {
  a << 1;
};

template <class Target, class Source>
concept assigns_xy = requires(Target a, Source b) {
  a.xy = b.xy;
};

static_assert(adds<float_2, val<int>> && !adds<float_2, float_3> && !adds<float_2, int_2> && !adds<val<int_2>, float>);
static_assert(!adds<norm_2, float> && adds<norm_2, unorm>);
static_assert(accumulates<val<float_2>, float_2> && !accumulates<float_2, val<float_2>>);
static_assert(!accumulates<float_2, val<float>> && !accumulates<const float_2, float>);
static_assert(negates<norm_2> && !negates<unorm_2> && !negates<val<uint_2>> && shifts<uint_2> && !shifts<float_2>);
static_assert(!std::is_convertible_v<int_2, float_2> && !std::is_constructible_v<float_2, val<float_2>>);
static_assert(!std::is_convertible_v<float, norm> && !std::is_convertible_v<norm, unorm>);
static_assert(std::is_convertible_v<val<unorm>, val<norm>> && !std::is_convertible_v<val<float>, val<unorm>>);
static_assert(std::is_same_v<decltype(val<norm>() * unorm()), val<norm>>);
static_assert(std::is_same_v<decltype(val<norm>() * 2), val<float>>);

// A copy of a swizzle would have no vector behind it.
static_assert(!std::is_copy_constructible_v<decltype(float_4::xy)>);
static_assert(!std::is_copy_constructible_v<decltype(val<float_4>::xy)>);
static_assert(assigns_xy<float_4, float_4> && assigns_xy<val<float_4>, const val<float_4>>);
static_assert(!assigns_xy<const float_4, float_2> && !assigns_xy<float_4, val<float_4>>);

template <class T>
using plain = T;

// Each of these is written once, for plain values and for vals, and hands its results to `put`.

template <template <class> class As, class Put>
void integer_arithmetic(As<int_4> v, Put put) {  // (12, -7, 5, 2)
  put(v + int_4(1, 2, 3, 4), {13, -5, 8, 6});
  put(10 - v * v.w, {-14, 24, 0, 6});
  put(v / 2 + v % 2, {6, -4, 3, 1});
  put((v & 6) | (int_4(1) ^ v.w), {7, 3, 7, 3});
  put((v >> 1) + (int_4(1, 2, 3, 4) << v.w), {10, 4, 14, 17});
  put(~v + -v, {-25, 13, -11, -5});
  put(As<int_4>(As<uint_4>(v) >> 28), {0, 15, 0, 0});
  put(As<int_4>(As<double_4>(v) * 0.5), {6, -3, 2, 1});
  put(As<int_4>(v == v.xyzw, v != v.rgba, v.xy == int_2(12, 0), v.xy != 12), {1, 0, 0, 1});
  put(v++, {12, -7, 5, 2});
  put(--v, {12, -7, 5, 2});
  put(v *= v.x, {144, -84, 60, 24});
  put(As<int_4>(), {0, 0, 0, 0});
}

template <template <class> class As, class Put>
void swizzles(As<int_4> v, Put put) {  // (12, -7, 5, 2)
  put(v.wzyx, {2, 5, -7, 12});
  put(v.bgra + v.get_ywxz(), {-2, -5, 24, 7});
  put(As<int_4>(v.r, v.g, v.get_z(), v.a), {12, -7, 5, 2});
  As<int_4> w = v;
  w.xy = w.yx;
  w.ab += int_2(10, 20);
  put(w, {-7, 12, 25, 12});
  w.zwx = v.zwx;
  w.g = 1;
  put(w, {12, 1, 5, 2});
  w.set_wx(v.gb);
  w.set_y(3);
  w.ref_b() += 1;
  w.yz++;
  put(w, {5, 4, 7, -7});
  w = w.yzwx;
  w.xz = {8, 9};
  put(w, {8, 7, 9, 5});
}

template <template <class> class As, class Put>
void clamping(As<int_4> v, Put put) {  // (12, -7, 5, 2)
  const auto eighths = [](const auto&... each) { return As<int_4>(each * 8 ...); };
  const As<norm> low(v.y);
  const As<unorm> half(v.w * 0.25);
  const As<float> nan = std::numeric_limits<float>::quiet_NaN();
  put(eighths(As<norm>(v.x), low, As<unorm>(low), half), {8, -8, 0, 4});
  put(eighths(half + half + half, low * half, -low, low - half), {8, -4, 8, -8});
  put(eighths(half + 1, unorm(0.25F) - half, half / unorm(0.25F), As<norm>(nan)), {12, 0, 8, 0});
  As<norm> n = half;
  put(As<int_4>(n<0.6F, n == half, low> n, amp::abs(low)), {1, 1, 0, 1});
  n -= 0.25F;
  const As<norm> before = n++;
  put(eighths(before, n, As<unorm>(nan), amp::max(low, before)), {2, 8, 0, 2});
  const As<norm_4> each(As<float_4>(v) / 8);
  put(As<int_4>(As<float_4>(each + half) * 8), {8, -3, 8, 6});
  put(As<int_4>(As<float_4>(As<unorm_4>(-each)) * 8), {0, 7, 0, 0});
}

template <template <class> class As, class Put>
void all_cases(const As<int_4>& v, Put put) {
  integer_arithmetic<As>(v, put);
  swizzles<As>(v, put);
  clamping<As>(v, put);
}

const int_4 input(12, -7, 5, 2);

}  // namespace

TEST_CASE("plain short vectors compute component by component") {
  all_cases<plain>(input, [](const int_4& got, const int_4& wanted) { CHECK(got == wanted); });
}

TEST_CASE("vals of short vectors compute at once on the host") {
  all_cases<val>(input, [](const val<int_4>& got, const int_4& wanted) { CHECK(got.value() == wanted); });
  std::ostringstream text;
  text << val(input) << val(input).zx << norm_2(0.5F, -3);
  CHECK(text.str() == "(12, -7, 5, 2)(5, 12)(0.5, -1)");
}

TEST_CASE("short vectors compute in a kernel") {
  std::vector<int_4> wanted;
  all_cases<plain>(input, [&](const int_4& /*got*/, const int_4& each) { wanted.push_back(each); });
  const std::vector<int_4> inputs(19, input);
  const amp::array_view<const int_4> in(inputs);
  const amp::array_view<int_4, 2> out(static_cast<int>(wanted.size()), 19);
  amp::parallel_for_each(in.extent, [=](amp::index<1> idx) {
    int row = 0;
    all_cases<val>(in[idx], [&](const val<int_4>& got, const int_4& /*wanted*/) { out(row++, idx[0]) = got; });
  });
  for (int row = 0; row < out.extent[0]; ++row) {
    CAPTURE(row);
    CHECK(out(row, 0) == wanted[static_cast<std::size_t>(row)]);
    CHECK(out(row, 18) == out(row, 0));
  }
}

TEST_CASE("short vectors live in elements, tile memory, arrays and loops") {
  std::vector<float_3> points(8);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = float_3(1, 10, 100) * i;
  const amp::array_view<float_3> view(points);
  const float_3 corners[2] = {{1, 2, 3}, {4, 5, 6}};
  amp::parallel_for_each(view.extent.tile<4>(), [=](amp::tiled_index<4> t) {
    amp::tile_static<float_3[4]> shared;
    amp::tile_static<float_3> first;
    shared[t.local[0]] = view[t];
    if (t.local[0] == 0) first = view[t];
    t.barrier.wait();
    val<float_3> sum = -first;
    for (val<int> k = 0; k <= t.local[0]; ++k) sum += shared[k];
    const val<float_3[2]> table(corners);
    view[t] = t.local[0] == 3 ? table[t.tile[0]] * 2 : amp::select(sum == 0, float_3(-1), sum);
    (&view[t])->xz = view[t].zx;
  });
  view.synchronize();
  CHECK(points == std::vector<float_3>{
                      -1, {100, 10, 1}, {300, 30, 3}, {6, 4, 2}, -1, {500, 50, 5}, {1100, 110, 11}, {12, 10, 8}});
  view[amp::index<1>(0)].yz += float_2(2, 3);
  CHECK(view[0] == float_3(-1, 1, 2));
}

TEST_CASE("structs of short vectors keep the host's layout, as elements and as captures") {
  std::vector<tagged> tags(3, {7, {1.5F, -2.5F}});
  std::vector<segment> segments(3, {'a', {{1, 2, 3}, {4, 5, 6}}, {0.1, 0.2}, unorm(0.5F)});
  const amp::array_view<tagged> tag_view(tags);
  const amp::array_view<segment> segment_view(segments);
  for (int round = 1; round <= 2; ++round) {
    const tagged tag{round, {round, 8}};
    const segment piece{'b', {{7, 8, round}, {9, 10, 11}}, {0.3, round}, unorm(0.25F)};
    amp::parallel_for_each(amp::extent<1>(1), [=](amp::index<1> idx) {
      tag_view[idx + 2] = tag_view[idx];
      tag_view[idx + 1] = tag;
      segment_view[idx + 1] = piece;
      val<segment> moved = segment_view[idx];
      moved.ends[idx[0] + 1].xy += tag.at;
      moved.fade += piece.fade;
      segment_view[idx + 2] = moved;
    });
    CHECK((tag_view[1].id == round && tag_view[1].at == tag.at && tag_view[2].at == float_2(1.5F, -2.5F)));
    const segment& captured = segment_view[1];
    CHECK((captured.kind == 'b' && captured.ends[0] == piece.ends[0] && captured.ends[1] == piece.ends[1]));
    CHECK((captured.weights == piece.weights && captured.fade == 0.25F));
    const segment& copied = segment_view[2];
    CHECK((copied.kind == 'a' && copied.ends[0] == float_3(1, 2, 3) && copied.ends[1] == float_3(4 + round, 13, 6)));
    CHECK((copied.weights == double_2(0.1, 0.2) && copied.fade == 0.75F));
  }
}

TEST_CASE("a kernel cannot write to an outside vector or read a device one on the host", "[lowering]") {
  const amp::array_view<float_2> view(1);
  val<float_2> outside;
  CHECK_THROWS_WITH(amp::parallel_for_each(view.extent, [&](amp::index<1> idx) { outside.yx += view[idx]; }),
                    mentions("vectors.cpp") && mentions("made outside"));
  CHECK_THROWS_AS(amp::parallel_for_each(view.extent, [=](amp::index<1> idx) { view[idx] = view[idx].value(); }),
                  amp::kernel_error);
}
