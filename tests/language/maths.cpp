// Every maths function against the host's, at ordinary and special values, within OpenCL's error bounds.
#include <algorithm>
#include <climits>
#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <numbers>
#include <span>
#include <type_traits>

#include "probe.hpp"

namespace {

namespace precise = amp::precise_math;
using wide = long double;

constexpr wide infinity = std::numeric_limits<wide>::infinity();
constexpr wide not_a_number = std::numeric_limits<wide>::quiet_NaN();
constexpr wide pi = 3.141592653589793238462643383279502884L;  // libc++'s pi_v has only the digits of a double.

template <class T>
struct function {
  const char* name;
  double ulps;  // 0.5 for a correctly rounded result.
  val<T> (*tested)(const val<T>&, const val<T>&);
  wide (*expected)(T, T);
};

// Both expressions may use x and y. The second sees them as `wide`, and as a and b in their own type.
#define COMPARE(ulps, tested, expected)                                                                               \
  function<T> {                                                                                                       \
#tested, ulps, []([[maybe_unused]] const val<T>& x, [[maybe_unused]] const val<T>& y) -> val<T> { return tested; }, \
        [](T a, T b) {                                                                                        \
          [[maybe_unused]] const wide x = a, y = b;                                                           \
          return static_cast<wide>(expected);                                                                 \
        } \
  }
#define UNARY(ulps, name) COMPARE(ulps, name(x), std::name(x))
#define BINARY(ulps, name) COMPARE(ulps, name(x, y), std::name(x, y))

// What a function stores through its pointer.
template <class T, class Call>
val<T> stored_by(Call call) {
  val<T> stored;
  call(&stored);
  return stored;
}

template <class T, class Call>
T stored_on_host(Call call) {
  T stored{};
  call(&stored);
  return stored;
}

// The r at which a decreasing function reaches `target`, by bisection.
wide solve(wide (*decreasing)(wide), wide target) {
  wide low = -30;
  wide high = 30;
  for (int step = 0; step < 120; ++step) (decreasing((low + high) / 2) > target ? low : high) = (low + high) / 2;
  return low;
}

wide inverse_erfc(wide x) {
  if (!(x > 0 && x < 2)) return x == 0 ? infinity : x == 2 ? -infinity : not_a_number;
  return x == 1 ? 0 : x > 1 ? -inverse_erfc(2 - x) : solve(erfcl, x);
}

wide inverse_erf(wide x) {
  if (std::fabs(x) < 1e-10L) return x * std::sqrt(pi) / 2;
  if (!(std::fabs(x) < 0.5L)) return std::copysign(inverse_erfc(1 - std::fabs(x)), x);
  return solve([](wide r) { return -std::erf(r); }, -x);
}

wide sine_of_turns(wide x) { return std::isfinite(x) && x == std::trunc(x) ? 0 * x : std::sin(pi * std::fmod(x, 2)); }
wide cosine_of_turns(wide x) { return std::fabs(std::fmod(x, 1)) == 0.5L ? 0 : std::cos(pi * std::fmod(x, 2)); }

template <class T>
std::vector<function<T>> built_in_functions() {
  return {UNARY(4, acos),
          UNARY(4, acosh),
          UNARY(4, asin),
          UNARY(4, asinh),
          UNARY(5, atan),
          UNARY(5, atanh),
          UNARY(2, cbrt),
          UNARY(0, ceil),
          UNARY(4, cos),
          UNARY(4, cosh),
          UNARY(16, erf),
          UNARY(16, erfc),
          UNARY(3, exp),
          UNARY(3, exp2),
          UNARY(3, expm1),
          UNARY(0, fabs),
          UNARY(0, floor),
          UNARY(3, log),
          UNARY(3, log10),
          UNARY(2, log1p),
          UNARY(3, log2),
          UNARY(0, logb),
          UNARY(0, rint),
          UNARY(0, round),
          UNARY(4, sin),
          UNARY(4, sinh),
          UNARY(3, sqrt),
          UNARY(5, tan),
          UNARY(5, tanh),
          UNARY(16, tgamma),
          UNARY(0, trunc),
          BINARY(6, atan2),
          BINARY(0, copysign),
          BINARY(0.5, fdim),
          BINARY(0, fmod),
          BINARY(4, hypot),
          BINARY(16, pow),
          BINARY(0, remainder),
          UNARY(1000, lgamma),                              // OpenCL gives it no bound.
          COMPARE(0, fmin(x, y) + 0, std::fmin(x, y) + 0),  // Either zero may win.
          COMPARE(0, fmax(x, y) + 0, std::fmax(x, y) + 0),
          COMPARE(0, fma(x, y, -x), std::fma(a, b, -a)),
          COMPARE(0, nextafter(x, y), std::nextafter(a, b)),
          COMPARE(2, rsqrt(x), 1 / std::sqrt(x)),
          COMPARE(3, exp10(x), std::pow(10.0L, x)),
          COMPARE(4, sinpi(x) + 0, sine_of_turns(x) + 0),  // PoCL 3.1 gives these three zeros of the wrong sign.
          COMPARE(4, cospi(x) + 0, cosine_of_turns(x)),
          COMPARE(6, tanpi(x) + 0, sine_of_turns(x) / cosine_of_turns(x) + 0)};
}

template <class T>
std::vector<function<T>> composed_functions() {
  return {UNARY(0, abs),
          UNARY(0, nearbyint),
          UNARY(0, isnan),
          UNARY(0, isinf),
          UNARY(0, isfinite),
          UNARY(0, signbit),
          BINARY(0, isgreater),
          BINARY(0, isgreaterequal),
          BINARY(0, isless),
          BINARY(0, islessequal),
          BINARY(0, islessgreater),
          BINARY(0, isunordered),
          COMPARE(0, isnormal(x), std::isnormal(a)),
          COMPARE(0, fpclassify(x), std::fpclassify(a)),
          COMPARE(0.5, ilogb(x), std::ilogb(a)),
          COMPARE(0.5, lround(fmin(fabs(x), 1e6F)), std::lround(std::fmin(std::fabs(x), 1e6L))),
          COMPARE(0.5, llrint(fmin(fabs(x), 1e6F)), std::llrint(std::fmin(std::fabs(x), 1e6L))),
          COMPARE(0, stored_by<int>([&](auto e) { frexp(x, e); }),
                  std::isfinite(a) ? stored_on_host<int>([&](int* e) { std::frexp(a, e); }) : 0),
          COMPARE(0, frexp(x, &val<int[1]>()[0]), std::frexp(a, std::array<int, 1>().data())),
          COMPARE(0, stored_by<T>([&](auto whole) { modf(x, whole); }), std::trunc(x)),
          COMPARE(0, modf(x, &val<T[1]>()[0]), std::modf(a, std::array<T, 1>().data())),
          COMPARE(0, ldexp(x, ilogb(y)), std::ldexp(a, std::ilogb(b))),
          COMPARE(0, scalbln(x, ilogb(y) * -2LL), std::scalbln(a, std::ilogb(b) * -2L)),
          COMPARE(0, scalb(x, trunc(y)),
                  std::isfinite(y) ? std::scalbn(a, static_cast<int>(std::clamp(y, -1e5L, 1e5L))) : x * std::exp2(y)),
          COMPARE(0, stored_by<int>([&](auto q) { remquo(x, y, q); }),
                  stored_on_host<int>([&](int* q) { std::remquo(a, b, q); }) % 8),
          COMPARE(0, stored_by<int>([&](auto sign) { lgamma(x, sign); }),
                  std::signbit(std::tgamma(std::fmax(x, -1000))) && (x == 0 || (x < 0 && x != std::trunc(x))) ? -1 : 1),
          COMPARE(4, stored_by<T>([&](auto sine) { sincos(x, sine, &val<T[1]>()[0]); }), std::sin(x)),
          COMPARE(4, stored_by<T>([&](auto cosine) { sincos(x, &val<T[1]>()[0], cosine); }), std::cos(x)),
          COMPARE(0, lerp(3, 7, x), std::isnan(a) ? a : std::lerp(T{3}, T{7}, a)),
          COMPARE(8, hypot(x, y, 1), std::hypot(std::hypot(x, y), 1.0L)),
          COMPARE(5, rcbrt(x), 1 / std::cbrt(x)),
          COMPARE(16, erfinv(x), inverse_erf(x)),
          COMPARE(16, erfcinv(amp::select(isnormal(x), x, 0)), inverse_erfc(std::isnormal(a) ? x : 0)),
          COMPARE(32, precise::phi(fmax(x, -3)), std::erfc(-std::fmax(x, -3) / std::sqrt(2.0L)) / 2),
          COMPARE(20, precise::probit(amp::select(isnormal(x), x, 0)),
                  0 - std::sqrt(2.0L) * inverse_erfc(std::isnormal(a) ? 2 * x : 0))};
}

// Only on positive arguments of moderate size, where even a native function should be right to three digits.
#define FAST(name) \
  COMPARE(8192, amp::fast_math::name##f(fmin(fabs(x), 1) / 4 + 0.5F), std::name(std::fmin(std::fabs(x), 1) / 4 + 0.5L))

template <class T>
std::vector<function<T>> fast_functions() {
  return {FAST(cos),  FAST(exp), FAST(exp2), FAST(log), FAST(log10),
          FAST(log2), FAST(sin), FAST(sqrt), FAST(tan), FAST(tanh)};
}

template <class T>
bool is_close(T actual, wide expected, double ulps) {
  const auto rounded = static_cast<T>(expected);
  if (std::isnan(rounded) || std::isnan(actual)) return std::isnan(rounded) && std::isnan(actual);
  if (actual == rounded) return std::signbit(actual) == std::signbit(rounded);
  const int exponent = std::max(std::ilogb(expected), std::numeric_limits<T>::min_exponent - 1);
  return std::fabs(actual - expected) <= ulps * std::ldexp(1.0L, exponent + 1 - std::numeric_limits<T>::digits) &&
         std::isfinite(expected);
}

template <class T>
void compare_in_one_kernel(std::span<const function<T>> functions) {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{limits::quiet_NaN()};
  for (const double each : {0.0,
                            1e-20,
                            1e-3,
                            0.3,
                            0.499,
                            0.5,
                            0.75,
                            0.9999,
                            1.0,
                            1.5,
                            1.9,
                            2.0,
                            2.5,
                            3.0,
                            7.7,
                            33.25,
                            1e4,
                            1e20,
                            double{limits::denorm_min()},
                            double{limits::min()} * 0.7,
                            double{limits::min()},
                            double{limits::max()},
                            double{limits::infinity()}})
    values.insert(values.end(), {static_cast<T>(each), static_cast<T>(-each)});
  const amp::array_view<const T, 1> in(values);
  const int count = in.extent[0];
  const amp::array_view<T, 3> out(static_cast<int>(functions.size()), count, count);
  amp::parallel_for_each(amp::extent<2>(count, count), [&](amp::index<2> idx) {
    for (int which = 0; const function<T>& each : functions) out[which++][idx] = each.tested(in[idx[1]], in[idx[0]]);
  });
  for (int which = 0; const function<T>& each : functions) {
    const T* const results = &out(which++, 0, 0);
    const bool uses_y = std::string_view(each.name).find(" y") != std::string_view::npos ||
                        std::string_view(each.name).find("(y") != std::string_view::npos;
    std::ostringstream faults;
    faults.precision(limits::max_digits10);
    for (int at = 0; at < (uses_y ? count * count : count); ++at) {
      const T x = in[at % count];
      const T y = in[at / count];
      const wide expected = each.expected(x, y);
      const T at_once = each.tested(x, y).value();
      if (!is_close(results[at], expected, each.ulps) || !is_close(at_once, expected, each.ulps))
        faults << "x " << x << ", y " << y << ": " << results[at] << " and " << at_once << ", not " << expected << '\n';
    }
    INFO(each.name << '\n' << faults.str().substr(0, 600));
    CHECK(faults.str().empty());
  }
}

// Some drivers take minutes to build one kernel that has them all.
template <class T>
void compare_with_host(const std::vector<function<T>>& functions) {
  constexpr std::size_t in_one_kernel = 20;
  for (std::size_t first = 0; first < functions.size(); first += in_one_kernel)
    compare_in_one_kernel<T>(std::span(functions).subspan(first, std::min(in_one_kernel, functions.size() - first)));
}

template <class T>
std::vector<function<T>> all_functions() {
  std::vector<function<T>> all = built_in_functions<T>();
  for (const function<T>& each : composed_functions<T>()) all.push_back(each);
  return all;
}

static_assert(std::is_same_v<decltype(sqrt(val<int>())), val<double>>);
static_assert(std::is_same_v<decltype(pow(val<float>(), 2)), val<double>>);
static_assert(std::is_same_v<decltype(powf(val<double>(), 2)), val<float>>);
static_assert(std::is_same_v<decltype(amp::fast_math::pow(val<float>(), 2)), val<float>>);
static_assert(std::is_same_v<decltype(precise::sqrt(2.0F)), float>);

}  // namespace

TEST_CASE("maths on float is within OpenCL's bounds", "[real driver][libm]") {
  std::vector<function<float>> functions = all_functions<float>();
  for (const function<float>& each : fast_functions<float>()) functions.push_back(each);
  compare_with_host(functions);
}

TEST_CASE("maths on double is within OpenCL's bounds", "[real driver][libm]") {
  compare_with_host(all_functions<double>());
}

TEST_CASE("maths does not clash with the standard library under using-directives", "[lowering]") {
  using namespace std;
  using namespace amp;
  using namespace amp::fast_math;
  using namespace amp::direct3d;
  int exponent = 0;
  CHECK(sqrt(4) + sqrt(4.0F) + sqrtf(4) + pow(2.0F, 1) + abs(-2) + abs(-2.0) + min(2, 3) + max(1, 2.0) == 16);
  CHECK((frexp(8, &exponent) + ldexp(1, 2) + hypot(2, 3, 6) + clamp(9, 0, 1) == 12.5 && exponent == 4));
  CHECK((isnan(precise_math::nan(0)) && !signbit(1) && erfinv(0.0F) == 0));
  const array_view<float, 1> data(4);
  const string source = scalar_source(data.extent, [=](amp::index<1> idx) {
    sincos(data[idx], &data[idx], &data[idx + 1]);
    data[idx] += exp(data[idx]) + precise_math::log(data[idx]);
  });
  CHECK_THAT(source, mentions("native_exp") && mentions("native_sin") && !mentions("native_log"));
}

TEST_CASE("direct3d's functions") {
  using namespace amp::direct3d;
  CHECK(countbits(0xF1U) + reversebits(1U << 31) == 6);
  CHECK(smoothstep(0, 2, 1) + radians(180.0) == 0.5 + std::numbers::pi);
  check_everywhere([](probe& check) {
    check(countbits(check.hide(-2)) == 31);
    check(firstbithigh(check.hide(40)) == 5);
    check(firstbithigh(check.hide(-40)) == 5);
    check(firstbithigh(check.hide(~0U)) == 31);
    check(firstbithigh(check.hide(0)) == -1);
    check(firstbitlow(check.hide(40)) == 3);
    check(firstbitlow(check.hide(0)) == -1);
    check(reversebits(check.hide(0x12345678U)) == 0x1E6A2C48U);
    check(imin(check.hide(-1), 1) + imax(check.hide(-1), 3) == 2);
    check(umin(check.hide(-1), 1) == 1);
    check(umax(check.hide(-1), 1) == UINT_MAX);
    check(mad(check.item, 2, 0.5F) == 2 * check.item + 0.5F);
    check(sign(check.item - 3) == clamp(check.item - 3, -1, 1));
    check(radians(check.hide(180.0F)) == std::numbers::pi_v<float>);
    check(rcp(check.hide(4)) == 0.25F);
    check(saturate(check.item - 0.5F) == clamp(check.item - 0.5F, 0, 1));
    check(step(3, check.item) == (check.item >= 3));
    check(smoothstep(1, 5, check.hide(2)) == 0.15625F);
  });
}

TEST_CASE("std::complex of vals agrees with std::complex of floats", "[libm]") {
  using number = std::complex<float>;
  const auto results_for = []<class Complex>(const Complex& z, const Complex& w) {
    const auto x = w.real();
    Complex updated = z;
    updated *= updated;
    updated /= 2;
    updated -= w;
    updated += x;
    return std::array<Complex, 24>{updated,
                                   z + w,
                                   -z - w,
                                   z * w,
                                   z / w,
                                   2.0F * z - 1.0F,
                                   x / z + x * w,
                                   number(0, 1) * x,
                                   z * number(1, 2),
                                   Complex(std::abs(z), std::arg(z)),
                                   std::conj(z) * std::norm(w),
                                   std::polar(x * x, z.imag()),
                                   std::exp(z),
                                   std::log10(z),
                                   std::sqrt(z),
                                   std::pow(z, w),
                                   std::pow(z, 2.5F),
                                   Complex(std::pow(z, -3)),
                                   std::pow(2.0F, z),
                                   std::sin(z),
                                   std::cos(z),
                                   std::tan(z),
                                   std::tanh(z * 100.0F),
                                   Complex(z == w, z != 0.5F)};
  };
  const std::vector<number> inputs{{0.5F, 0}, {-2, 0}, {0.3F, -1.2F}, {-1.5F, 0.7F}, {0, 2}};
  const amp::array_view<const number, 1> in(inputs);
  const amp::array_view<number, 3> out(5, 5, 24);
  amp::parallel_for_each(amp::extent<2>(5, 5), [=](amp::index<2> idx) {
    const std::complex<val<float>> z = in[idx[0]];
    const std::complex<val<float>> w = in[idx[1]];
    for (int which = 0; const auto& result : results_for(z, w)) out(idx[0], idx[1], which++) = result;
  });
  for (int pair = 0; pair < 25; ++pair) {
    for (int which = 0; const number& expected : results_for(in[pair / 5], in[pair % 5])) {
      INFO("pair " << pair << ", result " << which);
      REQUIRE(std::abs(out(pair / 5, pair % 5, which++) - expected) <= 1e-5F * (1 + std::abs(expected)));
    }
  }
  CHECK(val<number>(in[amp::index<1>(4)] * in[amp::index<1>(4)]).value() == number(-4, 0));
}
