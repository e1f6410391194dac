// Indices, extents and the shapes of launches.
#include <amp/amp.hpp>
#include <array>
#include <cstdint>
#include <type_traits>

#include "support/catch.hpp"

using amp::val;

TEST_CASE("extents and indices do arithmetic on the host") {
  amp::extent<2> shape(6, 9);
  CHECK(shape.size() == 54);
  CHECK((shape * 2 - amp::extent<2>(1, 2)) % 7 == amp::extent<2>(4, 2));
  CHECK(20 - shape / 3 == amp::extent<2>(18, 17));
  CHECK(shape++ == amp::extent<2>(6, 9));
  CHECK(--shape + amp::index<2>(1, 1) == amp::extent<2>(7, 10));
  CHECK(amp::extent<3>(65536, 65536, 4).size() == std::uint64_t{1} << 34);
  CHECK(shape.contains(amp::index<2>(5, 8)).value());
  CHECK_FALSE(shape.contains(amp::index<2>(-1, 0)).value());
  CHECK_FALSE(shape.contains(amp::index<2>(0, 9)).value());

  const auto tiled = shape.tile<4, 3>();
  CHECK(tiled.pad() == amp::extent<2>(8, 9));
  CHECK(tiled.truncate() == amp::extent<2>(4, 9));
  CHECK(tiled.get_tile_extent() == amp::extent<2>(4, 3));
  STATIC_REQUIRE(decltype(tiled)::tile_dim1 == 3);
  CHECK_THROWS_AS(amp::extent<1>(INT32_MAX).tile<16>().pad(), amp::invalid_compute_domain);

  const int components[4] = {1, 2, 3, 4};
  amp::index<4> point(components);
  point *= 3;
  point -= amp::index<4>(components);
  CHECK((++point)[3].value() == 9);
  CHECK((point != amp::index<4>()).value());
  STATIC_REQUIRE(amp::index<4>::rank == 4);
  STATIC_REQUIRE_FALSE(std::is_convertible_v<int, amp::index<1>>);
}

TEST_CASE("index arithmetic and the parts of a tiled index are right in a kernel") {
  const amp::array_view<int, 3> out(4, 6, 10);
  amp::parallel_for_each(out.extent.tile<2, 3, 5>(), [=](amp::tiled_index<2, 3, 5> t) {
    amp::index<3> moved = (t.tile_origin + t.local) * 2 + 1;
    moved /= 2;
    amp::all_memory_fence(t.barrier);
    if (t.local[2] == 1) amp::global_memory_fence(t.barrier);
    if (t.local[2] == 2) amp::tile_static_memory_fence(t.barrier);
    t.barrier.wait_with_all_memory_fence();
    t.barrier.wait_with_global_memory_fence();
    out[t] = moved == t.global ? t.tile[0] * 100 + t.tile[1] * 10 + t.tile[2] + 1000 * (t.local % 4)[2] : -1;
  });
  for (int i = 0; i < 4 * 6 * 10; ++i)
    CHECK(out.data()[i] == i / 120 * 100 + i / 30 % 2 * 10 + i / 5 % 2 + 1000 * (i % 5 % 4));
}

TEST_CASE("a launch of rank 128 visits every index once") {
  std::array<int, 128> sides{};
  sides.fill(1);
  sides[0] = 2, sides[77] = 3, sides[127] = 5;
  const amp::array_view<int, 3> out(2, 3, 5);
  amp::parallel_for_each(amp::extent<128>(sides.data()),
                         [=](const amp::index<128>& idx) { out(idx[0], idx[77], idx[127]) += 1 + idx[64]; });
  for (int i = 0; i < 30; ++i) CHECK(out.data()[i] == 1);
}

TEST_CASE("a launch of 65,535 x 65,537 does not wrap", "[large]") {
  const amp::array_view<int, 1> corners(2);
  amp::parallel_for_each(amp::extent<2>(65535, 65537), [=](amp::index<2> idx) {
    if (idx[0] % 65534 == 0 && idx[1] == 65536) corners[idx[0] / 65534] = idx[0] + idx[1];
  });
  CHECK(corners[0] == 65536);
  CHECK(corners[1] == 65534 + 65536);
}
