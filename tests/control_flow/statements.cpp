// Each kind of C++ control flow gives on the device what the same text gives with plain ints.
#include <algorithm>
#include <amp/amp.hpp>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/kernel_text.hpp"

using amp::val;

namespace {

// `function` is generic: it is called with a val<int> in a kernel, and with an int for the expected value.
template <class Function>
void check_against_plain(Function function) {
  constexpr int count = 83;
  const amp::array_view<int, 1> out(count);
  amp::parallel_for_each(out.extent, [=](amp::index<1> idx) { out[idx] = function(idx[0]); });
  std::vector<int> expected(count);
  for (int i = 0; i < count; ++i) expected[i] = function(i);
  CHECK(std::vector<int>(out.data(), out.data() + count) == expected);
}

template <class Int>
Int smallest_factor(Int number) noexcept {
  for (Int divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0) return divisor;
  return number;
}

template <class Int>
Int many_choices(Int x) {
  Int y = x * 7 % 11;
  return x + (x > 1 ? x : y) + (x > 2 ? x + 1 : 0) + (x > 3 ? 1 : 2) + (x > 14 ? y - x : 0) +
         (x > 5 && y > 1 ? y * 2 + 1 : x) + (x > 26 ? (y > 2 ? x : y + 1) : 3) + (y > 7 ? x : y) +
         (x > 38 ? x + 1 : 0) + (y > 9 ? 1 : 2) + (x > 50 ? x / 3 : 0) + (x > 61 ? 0 : y * 2 + 1);
}

val<int>& at(const amp::array_view<int, 2>& view, const val<int>& row, const val<int>& column) {
  return view(row, column);
}

}  // namespace

TEST_CASE("nested loops with break, continue and return") {
  check_against_plain([]<class Int>(Int x) -> Int {
    Int sum = 0;
    for (Int i = 0; i < x; ++i) {
      if (i % 3 == 1) continue;
      Int j = i;
      do {
        if (j * i == 60) return -sum;
        if (j % 7 == 6) break;
        sum += smallest_factor<Int>(j + x);
      } while (--j > 0);
    }
    return sum;
  });
}

TEST_CASE("short circuits guard a division, and a kept condition stays a condition") {
  check_against_plain([]<class Int>(Int x) -> Int {
    const Int divisor = x % 4;
    Int calls = 0;
    const auto counted = [&](Int value) {
      ++calls;
      return value > 5;
    };
    const decltype(x < 1) either = divisor == 0 || counted(100 / divisor - x);
    if (divisor != 0 && x / divisor > 9 && counted(x - 30)) calls += 10;
    return either ? calls : -calls;
  });
}

TEST_CASE("plain state that takes a few values under device conditions is followed") {
  check_against_plain([]<class Int>(Int x) -> Int {
    bool flipped = x % 2 == 1 ? true : false;  // NOLINT(readability-simplify-boolean-expr): this makes it plain.
    Int total = 0;
    while (x > 0) {
      total = flipped ? total * 3 % 1000 : total + x;
      if (x % 5 != 0) flipped = !flipped;
      --x;
    }
    return total;
  });
}

TEST_CASE("a plain loop may branch on device data, also where all its turns look alike") {
  check_against_plain([]<class Int>(Int x) -> Int {
    for (int turn = 0; turn < 40 && x != 1; ++turn) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    return x;
  });
}

TEST_CASE("std::min, std::max and std::swap work on vals") {
  check_against_plain([]<class Int>(Int x) -> Int {
    Int a = x % 7;
    Int b = x % 5;
    for (Int i = 0; i < x % 4; ++i) std::swap(a, b);
    return std::min(a, b) * 100 + std::max(a, x) + 1000 * a;
  });
}

TEST_CASE("a condition that was only cast to an rvalue can be used again") {
  check_against_plain([]<class Int>(Int x) -> Int {
    Int rest = x % 3;
    if (static_cast<Int&&>(rest)) return rest + 10;
    return rest - 10;
  });
}

TEST_CASE("twelve conditional operators in one expression lower to code of linear size", "[lowering]") {
  check_against_plain([](auto x) { return many_choices(x); });
  const amp::array_view<int, 1> out(16);
  const auto source = testing::kernel_text(out.extent, [=](amp::index<1> idx) { out[idx] = many_choices(idx[0]); });
  CHECK(std::count(source.begin(), source.end(), '\n') < 130);
}

TEST_CASE("auto copies an element, auto& aliases it, and a reference survives a loop in the same helper") {
  std::vector<int> cells(20 * 6, 1);
  const amp::array_view<int, 2> grid(20, 6, cells);
  amp::parallel_for_each(amp::extent<1>(20), [=](amp::index<1> idx) {
    val<int> column = 0;
    auto& held = at(grid, idx[0], column);
    const auto copied = held;
    while (++column < idx[0] % 4 + 1) at(grid, idx[0], column) += 1;
    held = 50 + column;
    auto& chosen = idx[0] % 2 == 0 ? grid(idx[0], 4) : grid(idx[0], 5);
    chosen = copied + 6;
    std::swap(at(grid, idx[0], 4), at(grid, idx[0], 5));
  });
  for (int row = 0; row < 20; ++row) {
    CHECK(grid(row, 0) == 51 + row % 4);
    for (int column = 1; column < 4; ++column) CHECK(grid(row, column) == (column <= row % 4 ? 2 : 1));
    CHECK(grid(row, 4) == (row % 2 == 0 ? 1 : 7));
    CHECK(grid(row, 5) == (row % 2 == 0 ? 7 : 1));
  }
}
