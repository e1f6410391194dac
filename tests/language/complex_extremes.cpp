// Complex functions at the ends of the finite range, against std::complex of a type in which those ends are ordinary.
#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include "probe.hpp"

namespace {

using wide = long double;
using wide_complex = std::complex<wide>;

// What an error is measured against.
enum class measure {
  each_part,  // The size of that part.
  whole,      // The size of the number, where one part may come of a cancellation.
  exponent    // That size times the size of its logarithm, for exp(w * log(z)).
};

template <class T>
struct function {
  using on_device = std::complex<val<T>>;

  const char* name;
  measure against;
  on_device (*tested)(const on_device&, const on_device&);
  wide_complex (*expected)(const wide_complex&, const wide_complex&);
};

// clang-format off
#define MEASURED(against, expression)                                                                                   \
  function<T>{#expression, measure::against,                                                                           \
              [](const auto& z, [[maybe_unused]] const auto& w) -> std::complex<val<T>> { return expression; },        \
              [](const auto& z, [[maybe_unused]] const auto& w) -> wide_complex { return expression; }}
// clang-format on

template <class T>
std::vector<std::complex<T>> numbers_from(const std::vector<T>& sizes) {
  std::vector<T> parts;
  for (const T size : sizes) parts.insert(parts.end(), {size, -size});
  std::vector<std::complex<T>> numbers;
  for (const T real : parts) {
    for (const T imag : parts) numbers.emplace_back(real, imag);
  }
  return numbers;
}

template <class T>
std::vector<std::complex<T>> extreme_numbers() {
  using limits = std::numeric_limits<T>;
  const T root = std::sqrt(limits::max());
  return numbers_from<T>({0, limits::denorm_min(), 5 * limits::denorm_min(), limits::min(), 1 / (3 * root),
                          static_cast<T>(0.7), 3, 5 * root, limits::max() / 3, limits::max()});
}

// An overflow must give an infinity of the right sign, or else a number that is as near as the error allows.
template <class T>
bool is_close(T actual, wide expected, wide allowed) {
  using limits = std::numeric_limits<T>;
  if (std::isnan(expected)) return !std::isfinite(actual);
  if (std::isinf(expected)) return actual == expected;
  if (std::isinf(actual)) return (actual > 0 ? expected : -expected) + allowed >= limits::max();
  return std::abs(actual - expected) <= allowed + 4 * wide{limits::denorm_min()};
}

template <class T>
bool is_close(std::complex<T> actual, wide_complex expected, measure against) {
  constexpr wide error = 16 * std::numeric_limits<T>::epsilon();
  wide size = std::abs(expected);
  if (against == measure::exponent && size > 0) size *= 8 + std::abs(std::log(size));
  if (!std::isfinite(size) && against != measure::each_part)
    return !std::isfinite(actual.real()) || !std::isfinite(actual.imag());
  const auto allowed = [&](wide part) { return error * (against == measure::each_part ? std::abs(part) : size); };
  return is_close(actual.real(), expected.real(), allowed(expected.real())) &&
         is_close(actual.imag(), expected.imag(), allowed(expected.imag()));
}

template <class T>
void compare(const std::vector<function<T>>& functions, const std::vector<std::complex<T>>& zs,
             const std::vector<std::complex<T>>& ws) {
  const amp::array_view<const std::complex<T>> z(zs);
  const amp::array_view<const std::complex<T>> w(ws);
  const amp::array_view<std::complex<T>, 3> out(static_cast<int>(functions.size()), w.extent[0], z.extent[0]);
  amp::parallel_for_each(amp::extent<2>(w.extent[0], z.extent[0]), [&](amp::index<2> idx) {
    for (int which = 0; const function<T>& each : functions) out[which++][idx] = each.tested(z[idx[1]], w[idx[0]]);
  });
  const std::complex<T>* result = out.data();
  for (const function<T>& each : functions) {
    std::ostringstream faults;
    for (const std::complex<T>& second : ws) {
      for (const std::complex<T>& first : zs) {
        const wide_complex expected = each.expected(first, second);
        if (!is_close(*result, expected, each.against))
          faults << "z " << first << ", w " << second << ": " << *result << ", not " << expected << '\n';
        ++result;
      }
    }
    INFO(each.name << '\n' << faults.str().substr(0, 600));
    CHECK(faults.str().empty());
  }
}

// Where long double is only a double, it cannot judge one.
template <class T>
constexpr bool has_wider_type = std::numeric_limits<wide>::max_exponent > std::numeric_limits<T>::max_exponent;

}  // namespace

TEMPLATE_TEST_CASE("complex functions hold at the ends of the finite range", "[real driver][libm]", float, double) {
  using T = TestType;
  using limits = std::numeric_limits<T>;
  if (!has_wider_type<T>) return;
  const T overflow = std::log(limits::max());
  std::vector<std::complex<T>> numbers = extreme_numbers<T>();
  for (const std::complex<T>& each :
       numbers_from<T>({0, limits::denorm_min(), limits::min(), static_cast<T>(1e-4), 1, static_cast<T>(1.5707963), 10,
                        30, overflow + static_cast<T>(0.25), overflow + 12, 2 * overflow, 3 * overflow}))
    numbers.push_back(each);
  compare<T>({MEASURED(each_part, std::abs(z)), MEASURED(each_part, std::arg(z)), MEASURED(each_part, std::sqrt(z)),
              MEASURED(each_part, std::exp(z)), MEASURED(whole, std::log(z)), MEASURED(whole, std::log10(z)),
              MEASURED(each_part, std::sinh(z)), MEASURED(each_part, std::cosh(z)), MEASURED(each_part, std::tanh(z)),
              MEASURED(each_part, std::sin(z)), MEASURED(each_part, std::cos(z)), MEASURED(each_part, std::tan(z))},
             numbers, {{}});
}

TEMPLATE_TEST_CASE("complex division holds at the ends of the finite range", "[real driver][libm]", float, double) {
  using T = TestType;
  if (!has_wider_type<T>) return;
  compare<T>({MEASURED(whole, z / w), MEASURED(each_part, z.real() / w), MEASURED(each_part, z / w.real())},
             extreme_numbers<T>(), extreme_numbers<T>());
}

TEMPLATE_TEST_CASE("complex powers hold at the ends of the finite range", "[real driver][libm]", float, double) {
  using T = TestType;
  if (!has_wider_type<T>) return;
  std::vector<std::complex<T>> bases = extreme_numbers<T>();
  std::erase(bases, std::complex<T>());  // Standard libraries disagree on these.
  compare<T>({MEASURED(exponent, std::pow(z, w)), MEASURED(exponent, std::pow(z, w.real()))}, bases,
             {{0, 0}, {0.5, 0}, {-0.5, 0}, {1, 0}, {-1, 0}, {2.5, 0}, {-3, 0}, {0.75, 0.25}});
}

TEST_CASE("complex powers of zero, and powers that vanish") {
  check_everywhere([](probe& check) {
    using number = std::complex<val<float>>;
    const number zero(check.hide(0.0F));
    const number huge(check.hide(1e30F), check.hide(1e30F));
    check(std::pow(zero, zero) == 1);
    check(std::pow(zero, number(2, -1)) == 0);
    check(isinf(std::pow(zero, number(-1)).real()));
    check(isnan(std::pow(zero, number(0, 1)).real()));
    check(std::pow(huge, -4) == 0);
    check(std::pow(-huge, -3e38F) == 0);
  });
}
