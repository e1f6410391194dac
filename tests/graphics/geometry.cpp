// The functions of short vectors, and small matrices, on plain values and in kernels.
#include <amp/geometry.hpp>

#include <cmath>
#include <random>
#include <sstream>
#include <type_traits>
#include <vector>

#include "language/probe.hpp"

namespace geometry {

using amp::graphics::double_3x3, amp::graphics::float_2x2, amp::graphics::float_3x3, amp::graphics::float_4x4;
using amp::graphics::float_2, amp::graphics::float_3, amp::graphics::float_4, amp::graphics::int_3;

struct pose {
  float_3x3 turn;
  float_3 place;
};

}  // namespace geometry

AMP_STRUCT(geometry::pose, turn, place)

namespace geometry {

static_assert(sizeof(float_3x3) == 36 && sizeof(val<float_3x3>) == 36 && std::is_trivially_copyable_v<float_4x4>);
static_assert(dot(int_3(1, 2, 3), int_3(4, 5, 6)) == 32 && determinant(float_2x2(1, 2, 3, 4)) == -2);
static_assert(std::is_same_v<decltype(float_2x2() * val<float_2>()), val<float_2>>);
static_assert(std::is_same_v<decltype(lerp(float_2(), float_2(), val<float>())), val<float_2>>);
static_assert(!std::is_constructible_v<float_3x3, float, float, float>);
static_assert(!std::is_convertible_v<double_3x3, float_3x3> && std::is_constructible_v<float_3x3, double_3x3>);

// `one` is 1, as a plain number or as a val, and makes the operands so too.
template <class Scalar, class Check>
void check_vectors(const Scalar& one, Check& check) {
  const auto a = float_3(2, -3, 6) * one;
  const auto wide = float_4(1, 2, 2, 4) * one;
  const float_3 b(1, 0, -2);
  check(dot(a, b) == -10);
  check(dot(wide.xy, a.zx) == 10);
  check(cross(a, b) == float_3(6, 10, 3));
  check(amp::abs(length(a) - 7) < 1e-5F);
  check(amp::abs(distance(wide.xyz, float_3(1, -1, 6)) - 5) < 1e-5F);
  check(distance(normalize(wide), float_4(0.2, 0.4, 0.4, 0.8)) < 1e-6F);
  check(reflect(a, float_3(0, 1, 0)) == float_3(2, 3, 6));
  check(lerp(b, a, 0.25) == float_3(1.25, -0.75, 0));
  check(amp::lerp(a, b, float_3(0, 1, 2)) == float_3(2, 0, -10));
  check(min(a, b) == float_3(1, -3, -2));
  check(amp::max(one, b) == float_3(1, 1, 1));
  check(clamp(a, b, 5) == float_3(2, 0, 5));
  check(amp::abs(a.yz) == float_2(3, 6));
}

template <class Scalar, class Check>
void check_matrices(const Scalar& one, Check& check) {
  auto m = float_2x2({1, 2}, {3, 4}) * one;
  const float_2x2 swap(0, 1, 1, 0);
  check(m * float_2(1, 10) == float_2(21, 43));
  check(float_2(1, 10) * m == float_2(31, 42));
  check(m * swap == float_2x2(2, 1, 4, 3));
  check(swap * m != m * swap);
  check(transpose(m) == float_2x2(1, 3, 2, 4));
  check(2 * m - swap + -m / 2 == float_2x2(1.5, 2, 3.5, 6));
  check(amp::inverse(m) == float_2x2(-2, 1, 1.5, -0.5));
  m *= m;
  m += decltype(m)::identity();
  m(1, 0) = m[0].y;
  check(m == float_2x2(8, 10, 10, 23));
  check(determinant(float_3x3(2, -3, 1, 2, 0, -1, 1, 4, 5) * one) == 49);
  check(determinant(float_4x4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0) * one) == 30);
}

TEST_CASE("geometry has the same results on plain values and on vals") {
  const auto on_host = [](bool holds, amp::detail::source_position where = amp::detail::source_position::here()) {
    CAPTURE(where.line);
    CHECK(holds);
  };
  check_vectors(1.0F, on_host);
  check_matrices(1.0F, on_host);
  check_everywhere([](probe& check) {
    check_vectors(check.hide(1.0F), check);
    check_matrices(check.hide(1.0F), check);
  });
  CHECK(std::isnan(normalize(float_2()).x));
  CHECK(!std::isfinite(inverse(float_2x2(1, 2, 2, 4))(0, 0)));
  CHECK((std::ostringstream() << val(float_2x2(1, 2, 3, 4))).str() == "((1, 2), (3, 4))");
}

TEMPLATE_TEST_CASE("a matrix in a view times its inverse is the identity", "", double_3x3, float_4x4) {
  std::mt19937 engine;
  std::uniform_real_distribution<float> spread(-1, 1);
  std::vector<TestType> matrices(probe_items, 4 * TestType::identity());
  constexpr int side = TestType::size;
  for (TestType& each : matrices)
    for (int at = 0; at < side * side; ++at) each(at / side, at % side) += spread(engine);

  const amp::array_view<const TestType> in(matrices);
  const amp::array_view<TestType> products(probe_items);
  amp::parallel_for_each(in.extent, [=](amp::index<1> idx) { products[idx] = inverse(in[idx]) * in[idx]; });
  for (int i = 0; i < probe_items; ++i) {
    const TestType error = products[i] - TestType::identity();
    for (int row = 0; row < side; ++row) REQUIRE(length(error[row]) < 1e-5);
  }
}

TEST_CASE("a matrix is a member, a tile variable and an argument") {
  const amp::array_view<float_3> points(8);
  const amp::compiled_kernel move([](amp::tiled_index<4> t, amp::array_view<float_3> out, val<pose> by) {
    amp::tile_static<float_3x3> shared;
    if (t.local[0] == 0) shared = amp::select(t.tile[0] == 0, by.turn, transpose(by.turn));
    t.barrier.wait();
    out[t.global] = shared * val<float_3>(t.global[0], 0, 0) + by.place;
  });
  move(points.extent.tile<4>(), points, pose{{0, -1, 0, 1, 0, 0, 0, 0, 1}, {0, 0, 9}});
  CHECK(points[3] == float_3(0, 3, 9));
  CHECK(points[6] == float_3(0, -6, 9));
}

}  // namespace geometry
