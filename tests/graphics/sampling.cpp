// Sampling and gathering, against a reference that works in doubles and whole periods.
#include <algorithm>
#include <amp/amp.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/catch.hpp"

using namespace amp::graphics;

namespace {

template <class View>
concept can_sample = requires(View view) {
  view.sample(0.5F);
};

template <class View>
concept can_gather_green = requires(View view) {
  view.gather_green(0.5F);
};

static_assert(can_sample<texture_view<const unorm, 1>> && !can_sample<texture_view<float, 1>>);
static_assert(!can_sample<texture_view<const int, 1>> && can_gather_green<texture_view<const float_2, 2>>);
static_assert(!can_gather_green<texture_view<const float, 2>> && !can_gather_green<texture_view<const float_2, 1>>);

constexpr int rows = 3;
constexpr int columns = 5;
const float_4 border(-1, -2, -3, -4);

float texel_at(int row, int column) { return static_cast<float>(10 * row + column * column); }

// -1 for the border.
int addressed(int at, int size, address_mode mode) {
  const int in_two_periods = (at % (2 * size) + 2 * size) % (2 * size);
  if (mode == address_wrap) return in_two_periods % size;
  if (mode == address_mirror) return in_two_periods < size ? in_two_periods : 2 * size - 1 - in_two_periods;
  if (mode == address_clamp) return std::clamp(at, 0, size - 1);
  return at >= 0 && at < size ? at : -1;
}

double reference_texel(double row, double column, address_mode mode) {
  const int i = addressed(static_cast<int>(std::floor(row)), rows, mode);
  const int j = addressed(static_cast<int>(std::floor(column)), columns, mode);
  return i < 0 || j < 0 ? border.y : texel_at(i, j);
}

double reference_sample(const sampler& how, const double_2& point) {
  const auto at = [&](double row, double column) { return reference_texel(row, column, how.address_mode); };
  if (how.filter_mode == filter_point) return at(point.y * rows, point.x * columns);
  const double row = point.y * rows - 0.5;
  const double column = point.x * columns - 0.5;
  const auto along = [&](double i) { return std::lerp(at(i, column), at(i, column + 1), column - std::floor(column)); };
  return std::lerp(along(row), along(row + 1), row - std::floor(row));
}

texture<float_2, 2> picture() {
  std::vector<float_2> texels;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) texels.emplace_back(row * columns + column, texel_at(row, column));
  return {rows, columns, texels.begin(), texels.end()};
}

}  // namespace

TEST_CASE("a sampler has C++ AMP's defaults") {
  sampler how;
  CHECK((how.filter_mode == filter_linear && how.get_address_mode() == address_clamp && how.border_color == 0));
  how = sampler(address_border, border);
  CHECK((how.get_filter_mode() == filter_linear && how.address_mode == address_border));
  CHECK(how.get_border_color() == border);
}

TEST_CASE("every filter and address mode matches the reference, in a kernel and on the host") {
  const texture_view<const float_2, 2> view(picture());
  std::vector<sampler> samplers;
  for (const filter_mode filter : {filter_point, filter_linear})
    for (const address_mode address : {address_wrap, address_mirror, address_clamp, address_border})
      samplers.emplace_back(filter, address, border);

  // Sixty-fourths are exact, so the reference agrees on which side of an edge a point lies.
  std::vector<float_2> points;
  for (int i = -150; i < 150; ++i) points.push_back(float_2(i, i * 37 % 131) / 64);
  const int ordinary = static_cast<int>(points.size());
  points.emplace_back(std::numeric_limits<float>::quiet_NaN(), 1e30F);
  points.emplace_back(-std::numeric_limits<float>::infinity(), -1e-30F);

  const amp::array_view<const float_2> in(points);
  const amp::array_view<float, 2> out(8, in.extent[0]);
  const amp::array_view<float_4> gathered(in.extent);
  amp::parallel_for_each(in.extent, [&](amp::index<1> idx) {
    int row = 0;
    for (const sampler& how : samplers) out(row++, idx[0]) = view.sample(how, in[idx]).y;
    gathered[idx] = view.gather_green<address_mirror>(in[idx]);
  });

  int wrong = 0;
  for (int i = 0; i < in.extent[0]; ++i) {
    int row = 0;
    for (const sampler& how : samplers) {
      const float found = out(row++, i);
      const double wanted = i < ordinary ? reference_sample(how, double_2(in[i])) : found;
      wrong += !(std::abs(found - wanted) < 1e-4 && std::abs(view.sample(how, in[i]).y.value() - wanted) < 1e-4);
    }
    if (i >= ordinary) continue;
    const auto at = [&](double down, double right) {
      return reference_texel(in[i].y * rows + down, in[i].x * columns + right, address_mirror);
    };
    wrong += gathered[i] != float_4(at(0.5, -0.5), at(0.5, 0.5), at(-0.5, 0.5), at(-0.5, -0.5));
  }
  CHECK(wrong == 0);
  CHECK(view.gather_red(samplers[3], float_2(1, 1.0F / 3)).value() == float_4(9, -1, -1, 4));
}

TEST_CASE("sampling works in one and three dimensions, on narrow texels and between levels") {
  const std::uint8_t corners[] = {0, 51, 102, 153, 204, 255, 0, 255};
  const texture_view<const unorm, 3> cube(texture<unorm, 3>(2, 2, 2, corners, sizeof corners, 8U));
  texture<float, 1> line(amp::extent<1>(4), 16U, 0U);
  for (unsigned level = 0; level < line.mipmap_levels; ++level) {
    const texture_view<float, 1> each(line, level);
    for (int i = 0; i < each.extent[0]; ++i) each.set(amp::index<1>(i), static_cast<int>(100 * level) + i);
  }
  const texture_view<const float, 1> levels(line);

  const std::vector<float> wanted{0.5F, 0.8F, 0.2F, 1.5F, 26.25F, 101, 200, 1.5F};
  const amp::array_view<float> out(8);
  amp::parallel_for_each(amp::extent<1>(1), [=](amp::index<1> idx) {
    const amp::val<float> half = idx[0] + 0.5F;
    out[idx] = cube.sample(half);
    out[idx + 1] = cube.sample<filter_point>(amp::val<float_3>(0, 0, half));
    out[idx + 2] = cube.sample<filter_point, address_wrap>(amp::val<float_3>(-half, 1, 2));
    out[idx + 3] = levels.sample(half);
    out[idx + 4] = levels.sample(half, half / 2);
    out[idx + 5] = levels.sample<filter_point>(half, half + 0.1F);
    out[idx + 6] = levels.sample(half, half * 1e20F);
    out[idx + 7] = levels.sample(half, -half);
  });
  CHECK_THAT(std::vector<float>(out.data(), out.data() + 8), Catch::Matchers::Approx(wanted));
}
