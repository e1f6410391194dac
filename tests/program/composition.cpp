// Functions and comparisons of expressions, and algorithms that read expressions. Each distinct expression costs a
// build in each kernel that reads it, so most functions are tried on the host, where the same code computes an element.
#include <amp/algorithm.hpp>
#include <amp/fft.hpp>
#include <amp/linalg.hpp>
#include <amp/program.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "algorithm/samples.hpp"
#include "support/catch.hpp"

using amp::val;

namespace {

using ints = std::vector<int>;

template <class T>
std::vector<T> on_host(const amp::expression<T>& source) {
  std::vector<T> elements(source.get_extent().size());
  for (int at = 0; at < source.get_extent()[0]; ++at) elements[at] = source[val(at)].value();
  return elements;
}

template <class Action>
std::uint64_t launches_of(Action action) {
  const std::uint64_t before = amp::stats().launches;
  action();
  return amp::stats().launches - before;
}

}  // namespace

TEST_CASE("comparisons and logic give truth values") {
  const amp::array<int> a = array_of<int>({1, 2, 4}), b = array_of<int>({2, 2, 0});
  using truths = std::vector<bool>;
  CHECK(on_host(a == b) == truths{false, true, false});
  CHECK(on_host(a != b) == truths{true, false, true});
  CHECK(on_host(a < b) == truths{true, false, false});
  CHECK(on_host(a <= b) == truths{true, true, false});
  CHECK(on_host(2 > a) == truths{true, false, false});
  CHECK(on_host(a >= 1.5) == truths{false, true, true});
  CHECK(on_host(a && b) == truths{true, true, false});
  CHECK(on_host(a * 0.25F && b) == truths{true, true, false});
  CHECK(on_host(!b || a == 1) == truths{true, false, true});
  CHECK(on_host(((a & b) | (a << 4)) ^ (~b >> 1)) == ints{16 ^ -2, 34 ^ -2, 64 ^ -1});
  CHECK_THROWS_WITH(a < amp::array<int>(5), mentions("operator<") && mentions("(3)") && mentions("(5)"));
}

TEST_CASE("bitwise operators keep truth values, so that ~ negates a mask") {
  const amp::array<int> a = array_of<int>({1, 2, 4});
  using truths = std::vector<bool>;
  CHECK(on_host(~(a > 1)) == truths{true, false, false});
  CHECK(on_host(~((a > 1) & (a < 4))) == truths{true, false, true});
  CHECK(on_host(((a > 1) ^ (a > 2)) | (a < 2)) == truths{true, true, false});
  CHECK(on_host((a > 1) | a) == ints{1, 3, 5});
}

TEST_CASE("functions of expressions are those of their elements") {
  const amp::array<float> x = array_of<float>({-4, 0.25F, 9});
  using floats = std::vector<float>;
  CHECK(on_host(sqrt(abs(x))) == floats{2, 0.5F, 3});
  CHECK(on_host(amp::precise_math::pow(x, 2.0F)) == floats{16, 0.0625F, 81});
  CHECK(on_host(fma(x, 2.0F, floor(x))) == floats{-12, 0.5F, 27});
  CHECK(on_host(amp::clamp(x, 0, amp::max(x / 3, 1))) == floats{0, 0.25F, 3});
  CHECK(on_host(amp::select(isnan(log(x)), 7, amp::min(x, 1))) == floats{7, 0.25F, 1});
  CHECK(on_host(lround(x)) == std::vector<long>{-4, 0, 9});
  const auto z = array_of<std::complex<float>>({{3, -4}, {2, 0}});
  CHECK(on_host(abs(z)) == floats{5, 2});
  CHECK(on_host(real(z) * 10 + imag(conj(z))) == floats{34, 20});
  CHECK(on_host(arg(z)) == floats{std::atan2(-4.0F, 3.0F), 0});
  const auto words = array_of<std::uint64_t>({std::uint64_t{7} << 40});
  CHECK(on_host(popcount(words) * 100 + countl_zero(words)) == ints{321});
  CHECK(on_host(mul_hi(words, words)) == std::vector<std::uint64_t>{49 << 16});
  CHECK_THROWS_WITH(hypot(x, amp::array<float>(5)), mentions("hypot") && mentions("(3)") && mentions("(5)"));

  // An integer counts as a double, but as a float in fast_math.
  const amp::array<int> whole = array_of<int>({16});
  CHECK(on_host(sqrt(whole)) == std::vector<double>{4});
  using namespace amp::fast_math;
  CHECK(on_host(sqrt(whole)) == floats{4});
}

TEST_CASE("functions, comparisons and a selection are one launch") {
  const amp::array<int> a = array_of(small_ints(1031));
  amp::array<float> out(a.extent);
  CHECK(launches_of([&] { out = select(a > 0 && a != 7, exp(a / 50.0F), -abs(a)); }) == 1);
  for (int at = 0; at < 1031; ++at)
    REQUIRE(out[at] == Approx(a[at] > 0 && a[at] != 7 ? std::exp(a[at] / 50.0) : -std::abs(a[at])));
}

TEST_CASE("a function of an algorithm takes the components of a tuple") {
  const auto points = amp::grid(amp::extent<2>(9, 61));
  CHECK(amp::count_if(points, std::greater<>{}) == 36);
  amp::array<int, 2> out(9, 61);
  amp::transform(points, out + 5, out, [](val<int> row, val<int> column, val<int> x) { return row * column + x; });
  CHECK((out(0, 60) == 5 && out(8, 60) == 485));
}

TEST_CASE("an algorithm fuses an expression, unless its output would spoil that") {
  constexpr int size = 1031;
  const ints numbers = small_ints(size);
  ints expected(numbers.size());
  std::inclusive_scan(numbers.begin(), numbers.end() - 1, expected.begin() + 1);
  amp::array<int> data = array_of(numbers), out(size);
  const std::uint64_t of_array = launches_of([&] { amp::inclusive_scan(amp::shift(data, -1), out); });
  CHECK(has_elements(out, expected));
  CHECK(launches_of([&] { amp::inclusive_scan(data, out); }) == of_array);
  amp::inclusive_scan(amp::shift(data, -1), data);
  CHECK(has_elements(data, expected));

  data = array_of(numbers);
  amp::gather(size - 1 - amp::grid(data.extent), -data, data);
  std::transform(numbers.rbegin(), numbers.rend(), expected.begin(), std::negate<>{});
  CHECK(has_elements(data, expected));
  CHECK_THROWS_WITH(amp::gather(size - amp::grid(data.extent), -data, data), mentions("index 1031 at position 0"));
}

TEST_CASE("a product reads expressions, and gemv fuses its matrix") {
  const amp::array<float> numbers = array_of<float>({1, 2, 3, 4, 5, 6});
  const auto a = numbers.view_as(amp::extent<2>(2, 3));
  amp::array<float> x = array_of<float>({1, 0, 2}), y(2);
  CHECK(launches_of([&] { amp::gemv(a - 1, x, y); }) == 2);
  CHECK(has_elements<float>(y, {4, 13}));
  amp::gemv(amp::transposed(a - 1), amp::take(x, 2) + 1, x);
  CHECK(has_elements<float>(x, {3, 6, 9}));
  CHECK_THROWS_WITH(amp::gemv(amp::transposed(a - 1), x + 1, x), mentions("(3, 2) as transposed by (3)"));
  CHECK((a - 1)(val(1), 2).value() == 5);
}

TEST_CASE("copy takes an expression") {
  amp::array<int> data = array_of<int>({1, 2, 3});
  ints copied(3);
  amp::copy(-data, copied.begin());
  CHECK(copied == ints{-1, -2, -3});
  amp::copy(-data.section(0, 2), data.section(1, 2));
  CHECK(has_elements(data, {1, -1, -2}));
}

TEST_CASE("the other products, transpose and the real transforms take expressions", "[.][large]") {
  using floats = std::vector<float>;
  amp::array<float> numbers = array_of<float>({1, 2, 3, 4}), out(4);
  const auto a = numbers.view_as(amp::extent<2>(2, 2)), c = out.view_as(a.extent);
  amp::gemm(amp::transposed(-a), a, c);
  CHECK(has_elements(out, floats{-10, -14, -14, -20}));
  const auto batch = numbers.view_as(amp::extent<3>(2, 1, 2));
  amp::gemm(batch, amp::transposed(-batch), out.view_as(amp::extent<3>(2, 1, 1)));
  CHECK(has_elements(out, floats{-5, -25, -14, -20}));
  amp::transpose(-a, a);
  CHECK(has_elements(numbers, floats{-1, -3, -2, -4}));
  const amp::csr_matrix diagonal({4, 4}, amp::grid(out.extent + 1), amp::grid(out.extent), numbers);
  amp::gemv(diagonal, -numbers, out);
  CHECK(has_elements(out, floats{-1, -9, -4, -16}));

  amp::array<std::complex<float>> spectrum(3);
  amp::real_fft(-numbers, spectrum);
  CHECK(has_elements<std::complex<float>>(spectrum, {{10, 0}, {-1, 1}, {-4, 0}}));
  amp::inverse_real_fft(conj(spectrum), out);
  CHECK(has_elements(out, floats{1, 4, 2, 3}));
}

TEST_CASE("every algorithm that reads a view takes an expression", "[.][large]") {
  const auto i = amp::grid(amp::extent<1>(6));  // 0 to 5.
  const amp::expression<int> halves = i / 2;    // 0, 0, 1, 1, 2, 2.
  amp::array<int> out(6), three(3), twelve(12);
  CHECK(amp::transform_reduce(i, halves, 0) == 23);
  CHECK((amp::min_element(abs(i - 4)) == 4 && amp::max_element(halves) == 4));
  CHECK((amp::count_if(i > 3) == 2 && amp::any_of(i == 5) && !amp::all_of(i < 5)));
  CHECK(amp::count_if(halves * 0.25F) == 4);
  CHECK(amp::dot(i * 1.0F, halves * 0.5F) == 11.5F);

  amp::exclusive_scan(i, out, 1);
  CHECK(has_elements(out, {1, 1, 2, 4, 7, 11}));
  amp::inclusive_scan_by_key(halves, i, out);
  CHECK(has_elements(out, {0, 1, 2, 5, 4, 9}));
  amp::exclusive_scan_by_key(halves, i, out, 1);
  CHECK(has_elements(out, {1, 1, 1, 3, 1, 5}));
  CHECK(amp::reduce_by_key(halves, i, out, three) == 3);
  CHECK(has_elements(three, {1, 5, 9}));
  CHECK(amp::copy_if(i * i, three, [](val<int> x) { return x > 4; }) == 3);
  CHECK(has_elements(three, {9, 16, 25}));
  CHECK(amp::unique_copy(halves, three) == 3);
  CHECK(has_elements(three, {0, 1, 2}));
  amp::histogram(i / 4, three);
  CHECK(has_elements(three, {4, 2, 0}));
  amp::segmented_reduce(i, amp::take(i * 2, 4), three, 0);
  CHECK(has_elements(three, {1, 5, 9}));
  amp::lower_bound(halves, i, out);
  CHECK(has_elements(out, {0, 2, 4, 6, 6, 6}));
  amp::upper_bound(halves, i, out);
  CHECK(has_elements(out, {2, 4, 6, 6, 6, 6}));
  amp::merge(i, halves, twelve);
  CHECK(has_elements(twelve, {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 5}));
  amp::scatter(halves, 5 - i, out);
  CHECK(has_elements(out, {2, 2, 1, 1, 0, 0}));

  amp::array<int, 2> matrix(3, 40);
  amp::reduce_rows(matrix + 2, three, 1);
  CHECK(has_elements(three, {81, 81, 81}));
  amp::reduce_columns(amp::take(matrix + 2, {2, 3}), three, 1);
  CHECK(has_elements(three, {5, 5, 5}));
  amp::array<float> y(6);
  amp::axpy(2, halves * 1.0F, y);
  CHECK(has_elements<float>(y, {0, 0, 2, 2, 4, 4}));
}

// A comparison is not one truth value, and so cannot be mistaken for a comparison of the handles.
static_assert(!std::equality_comparable<amp::array_view<int>> && !std::constructible_from<bool, amp::expression<bool>>);
