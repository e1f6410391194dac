// The forms of the library's routines that a GPU gets, for a race detector to watch. Sizes are about the least that
// give each kernel several tiles, the last of them ragged.
#include <amp/algorithm.hpp>
#include <amp/fft.hpp>
#include <amp/linalg.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <numeric>
#include <vector>

#include "check.hpp"
#include "support/small_budgets.hpp"

namespace {

// Whole numbers below 251, whose sums a float holds exactly.
template <class T>
std::vector<T> numbers(int count) {
  std::vector<T> made(static_cast<std::size_t>(count));
  for (std::size_t at = 0; at < made.size(); ++at) made[at] = static_cast<T>(at * at * 31 % 251);
  return made;
}

void reduce_and_scan() {
  std::vector<int> expected = numbers<int>(8100);
  amp::array<int> data(8100, expected.begin());
  CHECK(amp::reduce(data, 0) == std::reduce(expected.begin(), expected.end()));
  amp::exclusive_scan(data.section(0, 7900), data.section(0, 7900), 0);
  std::exclusive_scan(expected.begin(), expected.begin() + 7900, expected.begin(), 0);
  CHECK(std::vector<int>(data) == expected);
}

void histogram() {
  const std::vector<int> elements = numbers<int>(8300);
  amp::array<int> counts(200);
  amp::histogram(amp::array_view<const int>(elements), counts);
  for (int bin = 0; bin < 200; ++bin) CHECK(counts[bin] == std::count(elements.begin(), elements.end(), bin));
}

// The runs of equal keys have three elements each.
void runs() {
  constexpr int size = 3900;
  std::vector<int> thirds(size);
  for (int at = 0; int& each : thirds) each = at++ / 3;
  const amp::array_view<const int> keys(thirds);
  amp::array<int> firsts(size), totals(size);
  CHECK(amp::unique_copy(keys, firsts) == size / 3);
  for (int run = 0; run < size / 3; ++run) CHECK(firsts[run] == run);
  CHECK(amp::reduce_by_key(keys, keys, firsts, totals) == size / 3);
  for (int run = 0; run < size / 3; ++run) CHECK(firsts[run] == run && totals[run] == 3 * run);
  amp::copy(keys, totals);
  amp::inclusive_scan_by_key(keys, totals, totals);
  for (int at = 0; at < size; ++at) CHECK(totals[at] == at / 3 * (at % 3 + 1));
}

void partition() {
  const auto is_small = [](const auto& x) { return x < 100; };
  std::vector<int> expected = numbers<int>(3900);
  amp::array<int> data(3900, expected.begin());
  const int passing = amp::stable_partition(data, is_small);
  CHECK(std::stable_partition(expected.begin(), expected.end(), is_small) == expected.begin() + passing);
  CHECK(std::vector<int>(data) == expected);
}

// Teams of 128 work-items, and one segment that is long enough to be cut into chunks.
void segments() {
  const std::vector<int> elements = numbers<int>(4400), offsets{0, 0, 3, 90, 4200, 4201, 4390, 4400};
  amp::array<int> sums(7);
  amp::segmented_reduce(amp::array_view<const int>(elements), amp::array_view<const int>(offsets), sums, 1);
  for (int at = 0; at < 7; ++at)
    CHECK(sums[at] == std::reduce(elements.data() + offsets[at], elements.data() + offsets[at + 1], 1));
}

template <class Less>
void sort(int size, Less less) {
  std::vector<std::uint8_t> expected = numbers<std::uint8_t>(size);
  amp::array<std::uint8_t> keys(size, expected.begin());
  amp::sort(keys, less);
  std::sort(expected.begin(), expected.end());
  CHECK(std::vector<std::uint8_t>(keys) == expected);
}

template <int Each>
void products() {
  constexpr int rows = 130, terms = 18, columns = 3;
  const amp::array<float, 2> a(rows, terms, numbers<float>(rows * terms).begin());
  const amp::array<float, 2> b(terms, columns, numbers<float>(terms * columns).begin());
  amp::array<float, 2> c(rows, columns), a_turned(terms, rows), b_turned(columns, terms);
  amp::array<float> along(rows), down(rows);

  // `gemm` would give so small a product to a plain kernel.
  const amp::detail::linalg::product<float> work{c.accelerator_view, a, b, c, 1, 0};
  amp::detail::linalg::gpu_multiplier<float, Each>(work).launch();
  amp::transpose(a, a_turned);
  amp::transpose(b, b_turned);
  amp::gemv(a, b_turned[0], along);
  amp::gemv(amp::transposed(a_turned), b_turned[0], down);
  for (int row = 0; row < rows; ++row) {
    float sums[columns]{};
    for (int at = 0; at < terms * columns; ++at) sums[at % columns] += a(row, at / columns) * b.data()[at];
    CHECK(std::equal(sums, sums + columns, &c(row, 0)) && along[row] == sums[0] && down[row] == sums[0]);
  }
}

// A signal whose second point alone is set has the roots of unity as its transform.
void fourier(int signals, int length, bool in_columns) {
  amp::array<std::complex<float>, 2> data(in_columns ? length : signals, in_columns ? signals : length);
  const auto at = [&](int signal, int point) -> auto& { return in_columns ? data(point, signal) : data(signal, point); };
  for (int signal = 0; signal < signals; ++signal) at(signal, 1) = 1;
  in_columns ? amp::fft_columns(data) : amp::fft_rows(data);
  for (int signal = 0; signal < signals; ++signal)
    for (int point = 0; point < length; ++point) {
      const std::complex<double> root = std::polar(1.0, -2 * std::numbers::pi * point / length);
      CHECK(std::abs(std::complex<double>(at(signal, point)) - root) < 1e-5);
    }
}

}  // namespace

int main() {
  amp::set_vectorize(false);
  reduce_and_scan();
  histogram();
  runs();
  partition();
  segments();
  sort(4200, std::less<>());
  sort(2100, [](const auto& a, const auto& b) { return a < b; });
  products<4>();
  products<8>();
  fourier(3, 840, false);  // One pass, of the radices 8, 3, 5 and 7.
  fourier(7, 360, true);   // Two passes, in tiles that interleave their sequences.
}
