// The transforms against FFTW's, computed in double. With vectorisation off, these run the form that a GPU gets.
#include <amp/fft.hpp>

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <future>
#include <initializer_list>
#include <limits>
#include <vector>

#include "debugging/checking.hpp"
#include "support/catch.hpp"
#include "support/small_budgets.hpp"

namespace {

using samples = std::vector<std::complex<double>>;

// The bound that docs/fft.md states, in units of the type's epsilon. For double, FFTW's own error is part of it.
constexpr double most_error = 6;

// Parts between -1 and 1 with no pattern, which a float holds exactly.
samples noise(int rows, int columns) {
  samples points(static_cast<std::size_t>(rows) * static_cast<std::size_t>(columns));
  std::uint64_t state = 1;
  const auto next = [&] {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<double>(state >> 40) * 0x1p-23 - 1;
  };
  for (std::complex<double>& each : points) each = {next(), next()};
  return points;
}

enum class along { rows, columns, both };

samples by_fftw(samples points, int rows, int columns, along axes, int sign) {
  if (points.empty()) return points;
  const fftw_iodim down{rows, columns, columns};
  const fftw_iodim across{columns, 1, 1};
  const fftw_iodim dimensions[]{axes == along::rows ? across : down, axes == along::rows ? down : across};
  const int rank = axes == along::both ? 2 : 1;
  auto* const data = reinterpret_cast<fftw_complex*>(points.data());
  auto* const plan = fftw_plan_guru_dft(rank, dimensions, 2 - rank, dimensions + 1, data, data, sign, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  const double length = (axes == along::rows ? 1.0 : rows) * (axes == along::columns ? 1 : columns);
  if (sign == FFTW_BACKWARD)
    for (std::complex<double>& each : points) each /= length;
  return points;
}

// The root-mean-square error against that of the result, in units of epsilon.
template <class T>
double error_of(const std::vector<std::complex<T>>& actual, const samples& expected) {
  double error = 0;
  double size = std::numeric_limits<double>::min();
  for (std::size_t at = 0; at < expected.size(); ++at) {
    error += std::norm(std::complex<double>(actual[at]) - expected[at]);
    size += std::norm(expected[at]);
  }
  return std::sqrt(error / size) / std::numeric_limits<T>::epsilon();
}

template <class T>
void transform(const amp::array_view<std::complex<T>, 2>& matrix, along axes, int sign) {
  const bool forward = sign == FFTW_FORWARD;
  if (axes == along::rows) return forward ? amp::fft_rows(matrix) : amp::inverse_fft_rows(matrix);
  if (axes == along::columns) return forward ? amp::fft_columns(matrix) : amp::inverse_fft_columns(matrix);
  return forward ? amp::fft(matrix) : amp::inverse_fft(matrix);
}

template <class T>
void check_signal(int length) {
  const samples input = noise(1, length);
  for (const int sign : {FFTW_FORWARD, FFTW_BACKWARD}) {
    CAPTURE(length, sign);
    amp::array<std::complex<T>> data(length, std::vector<std::complex<T>>(input.begin(), input.end()).begin());
    sign == FFTW_FORWARD ? amp::fft(data) : amp::inverse_fft(data);
    CHECK(error_of<T>(data, by_fftw(input, 1, length, along::rows, sign)) <= most_error);
  }
}

// The matrix is a section, with a border that must stay as it is.
template <class T>
void check_matrix(int rows, int columns, along axes) {
  const samples input = noise(rows, columns);
  const std::vector<std::complex<T>> narrowed(input.begin(), input.end());
  const std::vector<std::complex<T>> border(static_cast<std::size_t>((rows + 2) * (columns + 3)), {7, 9});
  for (const int sign : {FFTW_FORWARD, FFTW_BACKWARD}) {
    CAPTURE(rows, columns, axes, sign);
    std::vector<std::complex<T>> memory = border;
    std::vector<std::complex<T>> result(input.size());
    {
      const auto matrix =
          amp::array_view<std::complex<T>, 2>(rows + 2, columns + 3, memory).section(1, 2, rows, columns);
      amp::copy(narrowed.begin(), matrix);
      transform(matrix, axes, sign);
      amp::copy(matrix, result.begin());
      amp::copy(border.begin(), matrix);
    }
    CHECK(error_of(result, by_fftw(input, rows, columns, axes, sign)) <= most_error);
    CHECK((memory == border));
  }
}

// The frequencies that a real transform keeps, from the complex transform of the same signals.
samples first_half(const samples& whole, int rows, int columns) {
  samples half;
  for (auto row = whole.begin(); rows-- > 0; row += columns) half.insert(half.end(), row, row + columns / 2 + 1);
  return half;
}

// Both matrices are sections, inside borders of `margin` columns that must stay as they are.
template <class T>
void check_real(int rows, int columns, along axes, int margin) {
  CAPTURE(rows, columns, axes, margin);
  samples input = noise(rows, columns);
  std::vector<T> reals;
  for (std::complex<double>& each : input) reals.push_back(static_cast<T>((each = each.real()).real()));
  const int kept = columns / 2 + 1;
  amp::array<T, 2> signal_memory(rows + 2, columns + 2 * margin);
  amp::array<std::complex<T>, 2> spectrum_memory(rows + 2, kept + 2 * margin);
  const auto signal = signal_memory.section(1, margin, rows, columns);
  const auto spectrum = spectrum_memory.section(1, margin, rows, kept);
  const auto wipe = [](const auto& part) { amp::fill(part, {}); };

  amp::copy(reals.begin(), signal);
  axes == along::rows ? amp::real_fft_rows(signal, spectrum) : amp::real_fft(signal, spectrum);
  std::vector<std::complex<T>> result(spectrum.extent.size()), afterwards = result;
  amp::copy(spectrum, result.begin());
  CHECK(error_of(result, first_half(by_fftw(input, rows, columns, axes, FFTW_FORWARD), rows, columns)) <= most_error);

  wipe(signal);
  axes == along::rows ? amp::inverse_real_fft_rows(spectrum, signal) : amp::inverse_real_fft(spectrum, signal);
  amp::copy(signal, reals.begin());
  CHECK(error_of(std::vector<std::complex<T>>(reals.begin(), reals.end()), input) <= 2 * most_error);
  amp::copy(spectrum, afterwards.begin());
  CHECK((afterwards == result));

  wipe(signal), wipe(spectrum);
  CHECK((std::vector<T>(signal_memory) == std::vector<T>(signal_memory.extent.size())));
  CHECK((std::vector<std::complex<T>>(spectrum_memory) == std::vector<std::complex<T>>(spectrum_memory.extent.size())));
}

template <class T>
void check_real_lengths() {
  for (const int length : {1, 2, 3, 4, 6, 9, 22, 37, 74, 128, 1024, 2000, 4096, 8192, 70560})
    check_real<T>(1, length, along::rows, 1);
  for (const int margin : {0, 1})
    for (const int length : {1, 2, 15, 30, 256})
      for (const along axes : {along::rows, along::both}) check_real<T>(11, length, axes, margin);
}

}  // namespace

TEMPLATE_TEST_CASE("fft and inverse_fft of short lengths", "", float, double) {
  for (int length = 0; length <= 21; ++length) check_signal<TestType>(length);
  for (const int length : {32, 33, 49, 56, 64, 72}) check_signal<TestType>(length);
}

TEMPLATE_TEST_CASE("lengths that are smooth, prime, and on each side of what one pass can hold", "", float, double) {
  for (const int length : {1000, 1024, 1031, 2025, 2048, 2187, 2401, 4096, 4116, 8192, 10007, 70560})
    check_signal<TestType>(length);
}

TEMPLATE_TEST_CASE("rows, columns and two dimensions, of a section", "", float, double) {
  const amp::extent<2> shapes[]{{0, 5}, {5, 0}, {1, 1}, {1, 6}, {19, 64}, {30, 11}, {300, 21}, {3, 4375}};
  for (const amp::extent<2>& shape : shapes) {
    for (const along axes : {along::rows, along::columns, along::both})
      check_matrix<TestType>(shape[0], shape[1], axes);
  }
  check_matrix<TestType>(2100, 9, along::columns);
  check_matrix<TestType>(1031, 3, along::columns);
  check_matrix<TestType>(131, 37, along::rows);  // On a CPU, each tile convolves several of these.
}

TEST_CASE("real transforms and their inverses") { check_real_lengths<float>(); }

TEST_CASE("a real inverse ignores the imaginary parts of the first and the last frequency") {
  for (const int length : {5, 6, 128}) {
    CAPTURE(length);
    amp::array<std::complex<float>> spectrum(length / 2 + 1);
    amp::array<float> signal(length);
    spectrum[0] = {static_cast<float>(length), NAN};
    if (length % 2 == 0) spectrum[length / 2] = {0, NAN};
    amp::inverse_real_fft(spectrum, signal);
    for (const float each : std::vector<float>(signal)) CHECK(each == Approx(1));
  }
}

TEST_CASE("a spectrum may lie over its signal") {
  amp::array<std::complex<float>> spectrum(3);
  const auto signal = spectrum.reinterpret_as<float>().section(1, 4);
  const std::vector<float> points{1, 2, 3, 4};
  amp::copy(points.begin(), signal);
  amp::real_fft(signal, spectrum);
  CHECK(std::vector<std::complex<float>>(spectrum) == std::vector<std::complex<float>>{{10, 0}, {-2, 2}, {-2, 0}});
  amp::inverse_real_fft(spectrum, signal);
  CHECK(std::equal(points.begin(), points.end(), signal.data()));
}

TEST_CASE("real transforms of nothing, and of extents that do not fit") {
  amp::array<float> signal(8);
  amp::array<std::complex<float>> spectrum(4, std::vector<std::complex<float>>(4, 7).begin());
  CHECK_THROWS_WITH(amp::real_fft(signal, spectrum), mentions("(8)") && mentions("(4)") && mentions("(5)"));
  CHECK_THROWS_WITH(amp::inverse_real_fft(spectrum, signal), mentions("(8)") && mentions("(4)"));
  amp::real_fft(signal.section(0, 0), spectrum.section(0, 0));
  amp::inverse_real_fft(spectrum.section(0, 1), signal.section(0, 0));
  amp::real_fft(signal.section(0, 0), spectrum.section(1, 1));
  CHECK(std::vector<std::complex<float>>(spectrum) == std::vector<std::complex<float>>{7, 0, 7, 7});
  CHECK(std::vector<float>(signal) == std::vector<float>(8));
}

TEST_CASE("the exponent is negative, and quarter turns are exact") {
  using points = std::vector<std::complex<float>>;
  points memory{{5, 5}, {0, 0}, {1, 0}, {0, 0}, {0, 0}, {6, 6}};
  amp::fft(amp::array_view<std::complex<float>>(memory).section(1, 4));
  CHECK(memory == points{{5, 5}, {1, 0}, {0, -1}, {-1, 0}, {0, 1}, {6, 6}});
}

TEST_CASE("the kernel for short rows stays within its bounds") {
  if (!amp::get_vectorize()) return;
  const checking on;
  for (const int length : {64, 2048, 4096}) check_matrix<float>(2, length, along::rows);
  for (const int length : {80, 1000, 4032}) check_matrix<float>(2, length, along::rows);
}

TEST_CASE("the kernels for short real rows and convolutions stay within their bounds", "[.][large]") {
  const checking on;
  for (const int length : {128, 160, 4032, 4096}) check_real<float>(2, length, along::rows, 1);
  for (const int length : {29, 2039}) check_matrix<float>(2, length, along::rows);
}

TEST_CASE("real transforms in double, and past 2^24 points", "[.][large]") {
  check_real_lengths<double>();
  check_real<float>(1, 1 << 25, along::rows, 0);
  check_real<float>(2100, 4116, along::both, 1);
}

TEST_CASE("other lengths and directions build nothing more") {
  const auto builds_after = [](std::initializer_list<int> lengths) {
    for (const int length : lengths) check_signal<float>(length);
    return amp::stats().programs_built + amp::stats().cache_hits;
  };
  const auto builds = builds_after({6, 11, 64, 80, 101, 5000});
  CHECK(builds_after({2, 9, 97, 128, 360, 2187, 4099, 16384}) == builds);
}

TEST_CASE("threads transform at once, through more lengths than the cache holds, and get the same bits") {
  const auto transform_many = [] {
    std::vector<std::complex<float>> all;
    for (int length = 64; length < 640; length += 8) {
      if (!amp::detail::fourier::is_smooth(length) && length > 100) continue;
      const samples input = noise(1, length);
      std::vector<std::complex<float>> points(input.begin(), input.end());
      amp::fft(amp::array_view<std::complex<float>>(points));
      all.insert(all.end(), points.begin(), points.end());
    }
    return all;
  };
  const auto expected = transform_many();
  std::vector<std::future<std::vector<std::complex<float>>>> results(3);
  for (auto& each : results) each = std::async(std::launch::async, transform_many);
  for (auto& each : results) CHECK((each.get() == expected));
}

TEST_CASE("the cache of tables is bounded, and drops the least recently used") {
  struct table {
    std::size_t size;
    [[nodiscard]] std::size_t bytes() const { return size; }
  };
  using cache = amp::detail::fourier::recent_values<int, table>;
  cache tables;
  const auto is_made = [&](int key, std::size_t bytes) {
    bool made = false;
    CHECK(tables.get(key, [&] { return made = true, table{bytes}; })->size == bytes);
    return made;
  };
  constexpr std::size_t half = cache::most_bytes / 2;
  CHECK((is_made(1, half) && is_made(2, half) && !is_made(1, half)));
  CHECK((is_made(3, half) && !is_made(1, half) && is_made(2, half)));
  CHECK((is_made(4, 3 * half) && is_made(4, 3 * half) && !is_made(2, half)));
  for (int key = 10; key <= 10 + static_cast<int>(cache::most_entries); ++key) is_made(key, 1);
  CHECK((!is_made(11, 1) && is_made(10, 1)));
}

TEST_CASE("a length whose convolution no extent can count is refused") {
  CHECK(amp::detail::fourier::padded_length(900'000'011) == 7 << 28);
  CHECK_THROWS_WITH(amp::detail::fourier::padded_length(1'000'000'007), mentions("1000000007") && mentions("Pad"));
}

TEST_CASE("transforms past 2^24 points", "[.][large]") {
  check_signal<float>(1 << 25);
  check_signal<float>((1 << 24) + 43);  // A prime.
  check_signal<double>(17'146'080);     // 2^5 3^7 5 7^2.
  check_matrix<float>(4100, 4116, along::both);
}

TEST_CASE("batches that are transformed a part at a time", "[.][large]") {
  check_matrix<float>(4201, 1000, along::rows);
  check_matrix<float>(900, 5000, along::rows);
  check_matrix<double>(5000, 900, along::columns);
  check_signal<double>(1'000'003);
}

template <class Data>
concept transformable = requires(Data data) {
  amp::fft(data);
};

static_assert(transformable<amp::array<std::complex<double>, 2>> && !transformable<amp::array<float>> &&
              !transformable<amp::array_view<const std::complex<float>>> &&
              !transformable<amp::array<std::complex<float>, 3>>);
