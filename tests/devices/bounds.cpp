// The bounds behind the proof hold every subscript that random integer code really computes.
//
// AMP_TEST_SEEDS sets how many programs are tried.
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <random>

#include "amp/amp.hpp"
#include "amp/launch/split_part.hpp"
#include "support/catch.hpp"
#include "support/small_budgets.hpp"

using amp::val;

namespace {

// Makes its choices again from the seed each time that it runs, in a kernel or on plain numbers.
class random_code {
 public:
  using number = val<int>;
  using store = std::function<void(const number&)>;

  random_code(unsigned seed, const amp::index<2>& at, store write) : seed_(seed), write_(std::move(write)) {
    known_ = {at[0], at[1], at[0] * 9 + at[1]};
  }

  void run() { statement(seed_, 3); }

 private:
  using choices = std::minstd_rand;

  static choices from(unsigned seed) { return choices(seed * 2654435761U >> 3); }
  static unsigned next(choices& among) { return static_cast<unsigned>(among()); }
  static int below(choices& among, unsigned count) { return static_cast<int>(next(among) / 7 % count); }

  number expression(unsigned seed, int depth) {
    choices among = from(seed);
    const int kind = below(among, depth == 0 ? 3 : 20), small = below(among, 12);
    if (kind < 2) return known_[next(among) % known_.size()];
    if (kind == 2) return small - 3;
    const number a = expression(next(among), depth - 1), b = expression(next(among), depth - 1);
    const val<unsigned> x(a), y(b);
    // clang-format off
    switch (kind) {
      case 3: return a + b;
      case 4: return a - b;
      case 5: return number(x * y) % 100000;
      case 6: return a / (small + 1);
      case 7: return a % amp::max(b, 1);
      case 8: return a & b;
      case 9: return a | b;
      case 10: return a ^ b;
      case 11: return a >> (b & 3);
      case 12: return number(x << (2 * small + 9) >> (2 * small + 7));
      case 13: return amp::min(a, b);
      case 14: return number(val<std::int8_t>(a * small));
      case 15: return number(amp::min(x - y, 50U));
      case 16: return number((val<std::uint64_t>(a) + val<std::uint64_t>(b)) % 1000U);
      case 17: return -a / amp::min(b, -1);
      case 18: return amp::select(condition(next(among), a, b), a, b);
      default: return a * (small - 4);
    }
    // clang-format on
  }

  static val<bool> condition(unsigned seed, const number& a, const number& b) {
    choices among = from(seed);
    // clang-format off
    switch (below(among, 7)) {
      case 0: return a < b;
      case 1: return a >= b;
      case 2: return a == b;
      case 3: return a != b;
      case 4: return val<unsigned>(a) < val<unsigned>(b);
      case 5: return val<std::int64_t>(a) - b > 2;
      default: return val<std::uint8_t>(a) <= b;
    }
    // clang-format on
  }

  void statement(unsigned seed, int depth) {
    choices among = from(seed);
    const int kind = depth == 0 ? 0 : 1 + below(among, 3), step = 1 + below(among, 3);
    const number a = expression(next(among), 2), b = expression(next(among), 1);
    const unsigned first = next(among), second = next(among), test = next(among);
    if (kind == 0) return write_(a);
    known_.push_back(a);
    if (kind == 1) {
      if (condition(test, a, b)) {
        statement(first, depth - 1);
      } else {
        statement(second, depth - 1);
      }
    } else {
      const number end = amp::min(b, 9);
      for (known_.back() = amp::max(a, -9); known_.back() < end; known_.back() += step) {
        if (kind == 2 && condition(test, known_.back(), known_[1])) break;
        statement(first, depth - 1);
      }
      write_(known_.back());
    }
    known_.pop_back();
  }

  unsigned seed_;
  store write_;
  std::deque<number> known_;
};

TEST_CASE("bounds hold every subscript of random code", "[lowering]") {
  namespace launch = amp::detail::launch;
  constexpr int middle = 1 << 24;
  const amp::array_view<std::uint8_t> out(2 * middle);
  const amp::extent<2> items(12, 5);
  const char* const asked = std::getenv("AMP_TEST_SEEDS");
  const auto seeds = static_cast<unsigned>(asked != nullptr ? std::atoi(asked) : 50);
  unsigned tight = 0;
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    const auto kernel = [&](const amp::index<2>& at) {
      random_code(seed, at, [&](const val<int>& position) { out[position + middle] = 1; }).run();
    };
    const amp::detail::family_member apart(seed, kernel);
    launch::split_part part(amp::detail::queue_of(amp::accelerator("host").default_view),
                            amp::detail::domain_traits<amp::extent<2>>::erased(items), 0, items[0]);
    part.bind(amp::detail::erase_kernel<amp::extent<2>>(apart, amp::detail::source_position::here()));
    for (const std::size_t which : {0U, 0U, 0U}) part.halve(which);

    for (const launch::band& band : part.bands) {
      const auto is_bounded = [](const launch::possible_access& each) { return each.bytes.high < 2 * middle - 1; };
      tight += std::all_of(band.accesses.begin(), band.accesses.end(), is_bounded) ? 1 : 0;
      for (int each = band.first * items[1]; each < (band.first + band.count) * items[1]; ++each) {
        random_code(seed, {each / items[1], each % items[1]}, [&](const val<int>& position) {
          const double byte = position.value() + middle;
          const auto holds = [&](const launch::possible_access& found) { return found.bytes.contains({byte, byte}); };
          if (std::none_of(band.accesses.begin(), band.accesses.end(), holds)) {
            FAIL("seed " << seed << ": work-item " << each << " writes at " << position.value());
          }
        }).run();
      }
    }
  }
  CHECK(tight > 3 * seeds);  // Of four bands each: bounds that said nothing would pass the rest.
}

}  // namespace
