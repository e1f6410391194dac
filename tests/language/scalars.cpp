// Scalar vals have the types, conversions and results of C++.
#include <bit>
#include <cstdint>
#include <limits>
#include <locale>
#include <sstream>
#include <type_traits>

#include "probe.hpp"

namespace {

enum class colour : std::uint8_t { red = 1, green = 200 };
enum direction { backwards = -1, forwards = 1 };

template <class Expected, class Actual>
constexpr bool is_val_of = std::is_same_v<Actual, val<Expected>>;

static_assert(is_val_of<int, decltype(val(0))>);
static_assert(is_val_of<float, decltype(val<int>() * 0.5F)>);
static_assert(is_val_of<int, decltype(val<std::uint8_t>() + val<std::uint8_t>())>);
static_assert(is_val_of<unsigned, decltype(val<int>() + 1U)>);
static_assert(is_val_of<int, decltype(val<short>() << 1LL)>);
static_assert(is_val_of<float, decltype(val<amp::half>() * val<amp::half>())>);
static_assert(is_val_of<int, decltype(amp::select(val<bool>(), val<char>(), 1000))>);
static_assert(is_val_of<double, decltype(amp::min(val<int>(), 0.5))>);
static_assert(is_val_of<int, decltype(abs(val<int>()))>);
static_assert(std::is_same_v<decltype(val<bool>() && val<bool>()), bool>);
static_assert(std::is_convertible_v<val<int>, val<float>> && std::is_convertible_v<val<double>, val<float>>);
static_assert(!std::is_convertible_v<val<float>, val<int>> && std::is_constructible_v<val<int>, val<float>>);
static_assert(!std::is_convertible_v<float, val<int>> && !std::is_convertible_v<val<amp::half>, val<int>>);
static_assert(!std::is_constructible_v<float, val<int>> && !std::is_convertible_v<val<bool>, bool>);
static_assert(!std::is_convertible_v<val<colour>, val<int>> && std::is_constructible_v<val<int>, val<colour>>);
static_assert(std::numeric_limits<const val<short>>::max() == 32767 && std::numeric_limits<val<float>>::has_infinity);
static_assert(std::numeric_limits<amp::tile_static<int>>::lowest() == INT32_MIN);
static_assert(std::numeric_limits<val<amp::half>>::max().bits() == 0x7BFF &&
              std::numeric_limits<amp::half>::min().bits() == 0x0400 &&
              std::numeric_limits<amp::half>::denorm_min().bits() == 1 &&
              std::numeric_limits<amp::half>::infinity().bits() == 0x7C00);
static_assert(std::numeric_limits<amp::graphics::norm>::lowest() == -1.0F &&
              std::numeric_limits<amp::graphics::unorm>::lowest() == 0.0F);
static_assert(amp::clamp(7, 0.5, 2) == 2.0 && amp::half(0.333251953125).bits() == 0x3555);

template <class A, class B>
concept can_add_to = requires(A a, B b) {
  a += b;
};
static_assert(!can_add_to<float, val<float>> && can_add_to<val<int>, float>);

template <class T>
void check_integer(probe& check) {
  constexpr T high = std::numeric_limits<T>::max();
  constexpr T low = std::numeric_limits<T>::min() + 1;
  const val<T> top = check.hide(high);
  const val<T> bottom = check.hide(low);
  check(top / 7 == high / 7);
  check(bottom / 7 == low / 7);
  check(bottom % 7 == low % 7);
  check(bottom >> 2 == low >> 2);
  check(~top == ~high);
  check((top & bottom) == (high & low));
  check(bottom < top);
  check(amp::min(top, bottom) == low);
  check(amp::max(top, bottom) == high);
  check(val<double>(bottom) == static_cast<double>(low));
  check(val<std::uint64_t>(bottom) == static_cast<std::uint64_t>(low));
  check(val<T>(check.hide(std::int64_t{-0x123456789ABCDE85})) == static_cast<T>(-0x123456789ABCDE85));
  if constexpr (sizeof(T) < sizeof(int) || std::is_unsigned_v<T>) {
    val<T> wrapped = top;
    check(++wrapped == std::numeric_limits<T>::min());
  }
}

template <class T>
void check_bits(probe& check, T plain) {
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const val<bits> expected = check.hide(std::bit_cast<bits>(plain));
  check(amp::bit_cast<bits>(check.hide(plain)) == expected);
}

void check_constants(probe& check) {
  for (const float each : {0.1F, 1234567.5F, -0.0F, 0x1p-149F, -std::numeric_limits<float>::infinity(),
                           std::numeric_limits<float>::quiet_NaN()})
    check_bits(check, each);
  for (const double each : {0.1, -0.0, 0x1p-1074, std::numeric_limits<double>::infinity()}) check_bits(check, each);
  check_bits(check, INT64_MIN);
  check_bits(check, INT32_MIN);
}

struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("integers of every width behave as in C++") {
  check_everywhere([](probe& check) {
    check_integer<std::int8_t>(check);
    check_integer<std::uint8_t>(check);
    check_integer<std::int16_t>(check);
    check_integer<std::uint16_t>(check);
    check_integer<std::int32_t>(check);
    check_integer<std::uint32_t>(check);
    check_integer<std::int64_t>(check);
    check_integer<std::uint64_t>(check);
    check(abs(check.hide(-3)) - 5 < 0);
    check(check.hide<std::uint8_t>(200) + check.hide<std::uint8_t>(100) == 300);
    check(check.hide(-1) > 1U);
    check(check.hide(-1) < 1LL);
    check(check.hide(true) + check.hide(true) == 2);
    check(val<int>(check.hide(-2.9F)) == -2);
    check(val<bool>(check.hide(256)));
    check(val<std::uint8_t>(300) == 44);
    check(val<int>(0x100000007LL) == 7);
    check((check.item < 0 ? check.item : std::size_t{9}) == 9);
    check(amp::bit_cast<std::int8_t>(check.hide<std::uint8_t>(255)) == -1);
  });
}

TEST_CASE("constants arrive exactly, whatever the locale") {
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new decimal_comma));
  CHECK_NOTHROW(check_everywhere(check_constants));
  std::locale::global(before);
}

TEST_CASE("enums, selection and control flow") {
  check_everywhere([](probe& check) {
    const val<colour> chosen = amp::select(check.item % 2 == 0, colour::red, colour::green);
    check((chosen == colour::green) == (check.item % 2 == 1));
    check(chosen <= colour::green);
    check(val<int>(check.hide(colour::green)) == 200);
    check(check.hide(backwards) * 3 == -3);

    const val<float> nan = check.hide(std::numeric_limits<float>::quiet_NaN());
    check(amp::min(1, nan) == 1);
    check(isnan(amp::min(nan, 1)));
    check(isnan(amp::clamp(nan, 0, 1)));
    check(amp::clamp(check.item, 3, 5.5) ==
          amp::select(check.item < 3, 3, amp::select(check.item > 5, 5.5, check.item)));
    check(amp::select(check.item >= 0, 1000, check.hide<std::int8_t>(1)) == 1000);
    check(std::max(check.item, val(5)) == amp::max(check.item, 5));
    check(val<int>(std::clamp(check.item, val(2), val(5))) == amp::clamp(check.item, 2, 5));

    val<int> sum;
    for (val<int> turn = 0; turn < check.hide(4); ++turn) {
      val<int> fresh{};
      fresh += 1;
      sum += fresh;
    }
    check(sum == 4);

    const val<bool> guarded = check.item != 0 && 72 / check.item > 35;
    check(guarded == ((check.item == 1) | (check.item == 2)));
  });
}

TEST_CASE("half converts as IEEE 754 says", "[large]") {
  const auto exact = [](int bits) {
    const int exponent = bits >> 10 & 31;
    const float magnitude = exponent == 0 ? std::ldexp(static_cast<float>(bits & 1023), -24)
                                          : std::ldexp(static_cast<float>(1024 + (bits & 1023)), exponent - 25);
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
  };
  // Each finite half, and the floats at and either side of the tie between it and the next.
  std::vector<amp::half> halves;
  std::vector<float> floats;
  std::vector<int> rounded;
  for (int bits = 0; bits < 0x10000; ++bits) {
    if ((bits & 0x7C00) == 0x7C00) continue;
    const float tie = (exact(bits) + exact(bits + 1)) / 2;
    halves.insert(halves.end(), 3, amp::bit_cast<amp::half>(static_cast<std::uint16_t>(bits)));
    floats.insert(floats.end(), {std::nextafter(tie, 0.0F), tie, std::nextafter(tie, 2 * tie)});
    rounded.insert(rounded.end(), {bits, bits + bits % 2, bits + 1});
  }
  const std::vector<amp::half> old_halves = halves;
  const std::vector<float> old_floats = floats;
  {
    const amp::array_view<amp::half, 1> narrow(halves);
    const amp::array_view<float, 1> wide(floats);
    amp::parallel_for_each(wide.extent, [=](amp::index<1> idx) {
      const val<float> widened = narrow[idx];
      narrow[idx] = wide[idx];
      wide[idx] = widened;
    });
  }
  int wrong = 0;
  for (std::size_t at = 0; at < halves.size(); ++at) {
    const auto widened = std::bit_cast<std::uint32_t>(exact(old_halves[at].bits()));
    const bool on_device = halves[at].bits() == rounded[at] && std::bit_cast<std::uint32_t>(floats[at]) == widened;
    const bool on_host = amp::half(old_floats[at]).bits() == rounded[at] &&
                         std::bit_cast<std::uint32_t>(float{old_halves[at]}) == widened;
    wrong += on_device && on_host ? 0 : 1;
  }
  CHECK(wrong == 0);

  check_everywhere([](probe& check) {
    val<amp::half> sum = check.item;
    sum += check.hide<amp::half>(0.25);
    check(sum * 4 == check.item * 4 + 1);
    check(sqrt(check.hide<amp::half>(2.25)) == 1.5F);
    check(isinf(val<amp::half>(check.hide(1e9F))));
    check(isnan(val<amp::half>(check.hide(std::numeric_limits<float>::quiet_NaN()))));
    check(check.hide<amp::half>(-0.0F) ? val(false) : val(true));
  });
}

TEST_CASE("a val outside a kernel can be read and printed") {
  std::ostringstream out;
  out << val(7) / 2 << ' ' << val(0.5F) << ' ' << val<amp::half>(1.5);
  CHECK(out.str() == "3 0.5 1.5");
  const val<int> outside = 41;
  check_on_device([&](probe& check) { check(outside + check.hide(1) == outside.value() + 1); });
}

TEST_CASE("mistakes with scalars name the line and the fix", "[lowering]") {
  CHECK_THAT(refusal_of([](const val<int>& i) { return i.value(); }),
             mentions("scalars.cpp:") && mentions("amp::printf"));
  CHECK_THAT(refusal_of([](const val<int>& i) { return i > 0 ? val<std::uint8_t>(i) : 300; }),
             mentions("scalars.cpp:") && mentions("amp::select"));
  CHECK_THAT(refusal_of([](const val<int>& i) { return i > 0 ? i : 5'000'000'000LL; }),
             mentions("scalars.cpp:") && mentions("5000000000") && mentions("amp::select"));
  CHECK_THAT(refusal_of([](const val<int>& i) { return i > 0 ? val<unsigned>(i) : -1LL; }), mentions("amp::select"));
  CHECK_THROWS_AS([]() -> val<short> { return 70000; }(), amp::kernel_error);
  val<int> outside;
  CHECK_THAT(refusal_of([&](const val<int>& i) { outside = amp::clamp(sqrt(i), 0, 1) > 0; }),
             mentions("scalars.cpp:") && mentions("outside"));
  CHECK(outside.value() == 0);
}
