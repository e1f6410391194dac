// The maths that the CPU form computes itself: its error bounds, its special values, and its independence of the lane.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "backend/against_host.hpp"

namespace {

using amp::val;
using limits = std::numeric_limits<float>;

// Special values, then floats of every size, then ordinary ones, then the neighbours of multiples of pi / 2.
std::vector<float> arguments() {
  std::vector<float> all{0.0F,
                         -0.0F,
                         1.0F,
                         -1.0F,
                         limits::denorm_min(),
                         limits::min(),
                         limits::max(),
                         limits::infinity(),
                         -limits::infinity(),
                         limits::quiet_NaN()};
  for (std::uint32_t step = 0; step < 20000; ++step) all.push_back(amp::bit_cast<float>(step * 214741U));
  for (int step = 0; step < 20000; ++step) all.push_back(static_cast<float>(step - 10000) / 91);
  for (int step = 0; step < 6000; ++step) all.push_back(static_cast<float>(step * std::acos(0.0)));
  return all;
}

// In units in the last place. Zeros, infinities and NaNs must match exactly.
double error_of(float actual, double exact) {
  const auto rounded = static_cast<float>(exact);
  if (exact == 0 || !std::isfinite(rounded) || !std::isfinite(actual)) {
    const bool same = actual == rounded && std::signbit(actual) == std::signbit(rounded);
    return same || (std::isnan(actual) && std::isnan(exact)) ? 0 : limits::infinity();
  }
  return std::abs(actual - exact) / std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
}

TEST_CASE("maths keeps OpenCL's error bounds", "[large][opencl]") {
  if (!amp::get_vectorize() || !amp::accelerator().is_cpu) return;  // The scalar form calls the driver's functions.
  const std::vector<float> xs = arguments();
  const int count = static_cast<int>(xs.size());
  const amp::array_view<const float> in(count, xs);
  const amp::array_view<float, 2> out(9, count);
  amp::parallel_for_each(in.extent, [=](amp::index<1> idx) {
    const val<int> at = idx[0];
    const val<float> x = in[idx];
    out(0, at) = log(x);
    out(1, at) = log2(x);
    out(2, at) = sin(x);
    out(3, at) = cos(x);
    out(4, at) = tan(x);
    out(5, at) = pow(x, in[at * 7 % count]);
    out(6, at) = pow(x, 5.0F);
    out(7, at) = amp::fast_math::rsqrt(amp::select(fabs(x) < limits::min(), 0.0F, x));
    out(8, at) = exp(x);
  });
  const double bounds[] = {3, 3, 4, 4, 5, 16, 16, 8, 3};
  for (int function = 0; function < 9; ++function) {
    double worst = 0;
    for (int at = 0; at < count; ++at) {
      const double x = in[at];
      const double y = in[at * 7 % count];
      const double exact[] = {
          std::log(x), std::log2(x),   std::sin(x),    std::cos(x),
          std::tan(x), std::pow(x, y), std::pow(x, 5), 1 / std::sqrt(std::abs(x) < limits::min() ? 0 : x),
          std::exp(x)};
      worst = std::max(worst, error_of(out(function, at), exact[function]));
    }
    CAPTURE(function);
    CHECK(worst <= bounds[function]);
  }
}

TEST_CASE("a result does not depend on the lane, the neighbours or the tail") {
  std::vector<float> xs(101, 0.7F);
  xs[40] = 1e20F;
  const amp::array_view<float> values(101, xs);
  amp::parallel_for_each(values.extent, [=](amp::index<1> idx) {
    const val<float> uniform_inside = amp::select(idx[0] < 50, 0.3F, 0.4F);
    values[idx] = sin(values[idx]) + tanh(uniform_inside) * erf(values[idx]);
  });
  values.synchronize();
  CHECK(std::count(xs.begin(), xs.end(), xs.front()) == 49);
  CHECK(std::count(xs.begin(), xs.end(), xs.back()) == 51);
}

TEST_CASE("a power is the same in the interior, where its exponent is known, as in the tail") {
  constexpr int columns = 37;
  const amp::array_view<float, 2> out(64, columns);
  amp::parallel_for_each(out.extent, [=](amp::index<2> idx) {
    out[idx] = pow(1.1F + 0.37F * idx[0], amp::select(idx[1] == 0, 2.5F, 7.0F));
  });
  int unequal_rows = 0;
  for (int row = 0; row < 64; ++row) unequal_rows += out(row, 20) != out(row, columns - 1) ? 1 : 0;
  CHECK(unequal_rows == 0);
}

TEMPLATE_TEST_CASE("division is exact at the ends of the range", "", std::int32_t, std::uint32_t) {
  backend::check_against_host<TestType>(amp::extent<1>(200), 400, [](auto idx, auto in, auto out) {
    const val<TestType> dividend = val<TestType>(val<std::uint32_t>(in[idx]) + 0x7ffffff0U);
    const val<TestType> divisor = amp::select(idx[0] % 2 == 0, in[idx + 200] | 2, dividend ^ 1) & ~TestType{1};
    out[idx] = dividend / divisor;
    out[idx + 200] = dividend % divisor;
  });
}

}  // namespace
