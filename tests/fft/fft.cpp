// The transforms against FFTW's, computed in double. With vectorisation off, these run the form that a GPU gets.
#include <amp/fft.hpp>

#include <fftw3.h>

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

TEST_CASE("other lengths and directions build nothing more") {
  const auto builds_after = [](std::initializer_list<int> lengths) {
    for (const int length : lengths) check_signal<float>(length);
    return amp::stats().programs_built + amp::stats().cache_hits;
  };
  const auto builds = builds_after({6, 11, 64, 80, 5000});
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
