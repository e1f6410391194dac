// What a GPU is given: the shapes of its work-groups, the pieces of a long launch, and some of the source. No device
// runs.
#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "amp/codegen/generate.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/runtime/opencl/pieces.hpp"
#include "amp/runtime/opencl/quirks.hpp"
#include "amp/support/reciprocal.hpp"
#include "support/catch.hpp"
#include "support/ir_text.hpp"

namespace {

namespace codegen = amp::detail::codegen;
namespace opencl = amp::detail::runtime::opencl;

using sides = std::array<std::size_t, 3>;

constexpr codegen::target gpu{};

codegen::launch_geometry geometry_of(const std::vector<int>& extent,
                                     codegen::group_shape shape = codegen::group_shapes[0]) {
  const int rank = static_cast<int>(extent.size());
  return codegen::geometry_for({.rank = rank, .column_dimension = rank - 1}, extent, gpu, 1024, {1024, 1024, 64},
                               shape);
}

TEST_CASE("a GPU's work-groups are at least a warp, however narrow the extent") {
  CHECK(geometry_of({100'000, 2, 2}).local == sides{2, 2, 64});
  CHECK(geometry_of({100'000, 3, 3}).local == sides{3, 3, 16});
  CHECK(geometry_of({100'000, 1, 1}).local == sides{1, 1, 64});
  CHECK(geometry_of({100'000, 3}).local == sides{3, 64, 1});
  CHECK(geometry_of({1000, 1000}).local == sides{64, 4, 1});
  CHECK(geometry_of({20, 30, 16, 16}).local == sides{16, 16, 1});
}

TEST_CASE("every shape of work-group covers the extent, and keeps each index an int") {
  const std::vector<int> extent = GENERATE(std::vector{INT_MAX}, std::vector{INT_MAX, 3}, std::vector{INT_MAX, 3, 5},
                                           std::vector{INT_MAX, 3, 1, 1}, std::vector{7, 33, 65});
  for (const codegen::group_shape shape : codegen::group_shapes) {
    const codegen::launch_geometry made = geometry_of(extent, shape);
    CHECK(made.local[0] * made.local[1] * made.local[2] <= shape.items);
    CHECK(made.global[0] >= static_cast<std::size_t>(extent.back()));
    const std::size_t inner_planes = extent.size() == 4 ? 3 : 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      CHECK(made.global[axis] % made.local[axis] == 0);
      CHECK((made.global[axis] - 1) / (axis == 2 ? inner_planes : 1) <= INT_MAX);
    }
  }
}

TEST_CASE("a launch with more than 65,535 work-groups across is cut into pieces") {
  amp::detail::runtime::ndrange range{3, {1 << 30, 4 * 65'535, 2 * 65'535}, {64, 4, 2}, true};
  CHECK(!opencl::needs_pieces(range));
  range.global = {128, 4 * 65'536, 2 * 140'000};
  REQUIRE(opencl::needs_pieces(range));
  const std::vector<opencl::launch_piece> pieces = opencl::pieces_of(range);
  REQUIRE(pieces.size() == 6);
  CHECK(pieces.back().offset == sides{0, 4 * 65'535, 4 * 65'535});
  CHECK(pieces.back().global == sides{128, 4, 2 * (140'000 - 2 * 65'535)});
  range.may_be_cut = false;
  CHECK(!opencl::needs_pieces(range));
}

TEST_CASE("a tiled kernel demands its work-group, and counts tiles from the launch's offset") {
  const auto kernel =
      testing::kernel_of("kernel tiled rank 2 tile 8 32\nmemory 0 global\n%t: i32 = tile_index[0]\nstore[0] %t %t");
  CHECK_THAT(codegen::generate(kernel, gpu, 0).source,
             mentions("reqd_work_group_size(32, 8, 1)") && mentions("get_group_id(1) + get_global_offset(1) / 8"));
}

TEST_CASE("a GPU's loop has its first two tests at the top, unless the second loads") {
  const auto source_with = [](const std::string& operand) {
    return codegen::generate(testing::kernel_of(R"(
      memory 0 global
      variable 0 i32 carried
      %i: i32 = global_index[0]
      %most: i32 = constant[99]
      assign[0] %i
      loop[1]
        %n: i32 = read[0]
        %is_past: bool = greater %n %most
        branch %is_past
          exit[1]
        %other: i32 = )" + operand + R"(
        %is_found: bool = equal %other %i
        branch %is_found
          exit[1]
        store[0] %n %other
        %next: i32 = add %n %other
        assign[0] %next
    )"),
                             gpu, 0)
        .source;
  };
  CHECK_THAT(source_with("multiply %n %n"), mentions("while (x0 <= 99 && x0 * x0 != v0)") && !mentions("break"));
  CHECK_THAT(source_with("load[0] %n"), mentions("while (x0 <= 99)"));
}

TEST_CASE("a reciprocal divides every int exactly") {
  for (const int divisor : {1, 2, 3, 7, 10, 255, 256, 257, 641, 65'537, (1 << 30) + 1, INT_MAX - 1, INT_MAX}) {
    const amp::detail::reciprocal of(divisor);
    const int last_multiple = INT_MAX / divisor * divisor;
    for (const int dividend : {0, 1, divisor - 1, divisor, last_multiple - 1, last_multiple, INT_MAX}) {
      CAPTURE(dividend, divisor);
      CHECK(static_cast<int>(static_cast<std::uint64_t>(dividend) * of.multiplier >> of.shift) == dividend / divisor);
    }
  }
}

TEST_CASE("only PoCL is given an l in the format of a double") {
  CHECK(codegen::without_long_floats("%lf %ld %%lf %-8.3lg lf %") == "%f %ld %%lf %-8.3g lf %");
  CHECK(opencl::quirks_of("OpenCL 3.0 PoCL 3.1+debian  Linux", true).needs_long_formats);
  CHECK(!opencl::quirks_of("OpenCL 3.0 CUDA 12.4", false).needs_long_formats);
  CHECK(opencl::quirks_of("OpenCL 3.0 CUDA 12.4", false).may_understate_groups);
}

}  // namespace
