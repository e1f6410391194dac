// Every algorithm against the standard library's. With vectorisation off, these run the forms that a GPU gets.
// They share one file, and element types where they can, since each instantiation costs a compile and a build.
#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <concepts>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include "algorithm/samples.hpp"
#include "support/catch.hpp"

using amp::val;

TEST_CASE("fill, iota and transform") {
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    amp::array<int> data(size);
    std::vector<int> expected(static_cast<std::size_t>(size), size);
    amp::fill(data, size);
    CHECK(has_elements(data, expected));

    amp::iota(data, -size);
    amp::transform(data, data, std::negate<>{});
    std::iota(expected.rbegin(), expected.rend(), 1);
    CHECK(has_elements(data, expected));
  }
}

TEST_CASE("an output may overlap the input") {
  std::vector<int> numbers = small_ints(1031);
  std::vector<int> expected = numbers;
  std::transform(numbers.begin(), numbers.end() - 1, expected.begin() + 1, std::negate<>{});
  std::exclusive_scan(expected.begin() + 1, expected.end(), expected.begin(), 0);
  const amp::array_view<int> view(numbers);
  amp::transform(view.section(0, 1030), view.section(1, 1030), std::negate<>{});
  amp::exclusive_scan(view.section(1, 1030), view.section(0, 1030), 0);
  view.synchronize();
  CHECK((numbers == expected));
}

TEST_CASE("reduce, with one build for all sizes") {
  const auto before = amp::stats();
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    const std::vector<int> numbers = small_ints(size);
    CHECK(amp::reduce(array_of(numbers), 7) == std::reduce(numbers.begin(), numbers.end(), 7));
  }
  CHECK(amp::stats().programs_built + amp::stats().cache_hits <= before.programs_built + before.cache_hits + 1);
}

TEST_CASE("a floating-point sum over a section is close, and repeats exactly") {
  const auto numbers = sample_of(1031 * 211, [](unsigned bits) { return static_cast<float>(bits) * 0x1p-32F; });
  const amp::array_view<const float, 2> matrix(1031, 211, numbers);
  const auto square = [](val<float> x) { return x * x; };
  for (const int width : {3, 199}) {
    double expected = 0;
    for (int row = 0; row < 1031; ++row)
      for (int column = 0; column < width; ++column) expected += std::pow(matrix(row, column + 5), 2);
    const auto sum = [&] {
      return amp::transform_reduce(matrix.section(0, 5, 1031, width), 0.0F, std::plus<>{}, square);
    };
    const float first = sum();
    CHECK(first == Approx(expected).epsilon(1e-6));
    for (int run = 0; run < 5; ++run) CHECK(sum() == first);
  }
}

TEST_CASE("reduce of structs, by an operation that branches") {
  const auto op = []<class Map>(const Map& a, const Map& b) {
    return a.scale < b.scale ? Map{b.scale, a.offset + b.offset} : Map{a.scale, a.offset + b.offset};
  };
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    const auto maps = sample_of(size, [](unsigned bits) { return affine_map{bits, bits >> 9}; });
    CHECK(amp::reduce(array_of(maps), affine_map{3, 4}, op) ==
          std::reduce(maps.begin(), maps.end(), affine_map{3, 4}, op));
  }
}

TEST_CASE("reductions along an axis") {
  for (const amp::extent<2> shape : {amp::extent<2>(0, 9), {9, 0}, {1, 1}, {17, 16}, {263, 1031}}) {
    CAPTURE(shape[0], shape[1]);
    const std::vector<int> numbers = small_ints(shape[0] * shape[1]);
    const amp::array_view<const int, 2> matrix(shape, numbers);
    std::vector<int> of_rows(static_cast<std::size_t>(shape[0]), 5);
    std::vector<int> of_columns(static_cast<std::size_t>(shape[1]), 6);
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      of_rows[at / of_columns.size()] += numbers[at];
      of_columns[at % of_columns.size()] += numbers[at];
    }
    amp::array<int> rows(shape[0]);
    amp::array<int> columns(shape[1]);
    amp::reduce_rows(matrix, rows, 5);
    amp::reduce_columns(matrix, columns, 6);
    CHECK(has_elements(rows, of_rows));
    CHECK(has_elements(columns, of_columns));
  }
}

TEST_CASE("min_element and max_element give the first of equals") {
  const auto by_scale = [](const auto& a, const auto& b) { return a.scale < b.scale; };
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    const std::vector<int> numbers = small_ints(size);
    CHECK(amp::min_element(array_of(numbers)) == std::min_element(numbers.begin(), numbers.end()) - numbers.begin());
  }
  const auto maps = sample_of(70001, [](unsigned bits) { return affine_map{bits % 9001, bits}; });
  CHECK(amp::max_element(array_of(maps), by_scale) ==
        std::max_element(maps.begin(), maps.end(), by_scale) - maps.begin());
}

TEST_CASE("min_element and max_element pass over NaNs") {
  std::vector<float> numbers(5003, NAN);
  CHECK(amp::min_element(array_of(numbers)) == 0);
  numbers[17] = 2;
  numbers[18] = numbers[4001] = 3;
  numbers[5001] = -1;
  CHECK(amp::min_element(array_of(numbers)) == 5001);
  CHECK(amp::max_element(array_of(numbers), std::less<float>()) == 18);
}

TEST_CASE("exclusive_scan in place") {
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    std::vector<int> expected = small_ints(size);
    amp::array<int> data = array_of(expected);
    amp::exclusive_scan(data, data, size);
    std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), size);
    CHECK(has_elements(data, expected));
  }
}

TEST_CASE("inclusive_scan computes in the output's type, and keeps the order of operands") {
  const auto then = []<class Map>(const Map& f, const Map& g) {
    return Map{f.scale * g.scale, f.offset * g.scale + g.offset};
  };
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    auto maps = sample_of(size, [](unsigned bits) { return affine_map{bits | 1, bits >> 7}; });
    amp::array<affine_map> composed(size);
    amp::inclusive_scan(array_of(maps), composed, then);
    std::partial_sum(maps.begin(), maps.end(), maps.begin(), then);
    CHECK(has_elements(composed, maps));

    const auto bytes = sample_of(size, [](unsigned bits) { return static_cast<std::uint8_t>(bits); });
    amp::array<float> sums(size);
    amp::inclusive_scan(array_of(bytes), sums);
    std::vector<float> expected(bytes.size());
    std::inclusive_scan(bytes.begin(), bytes.end(), expected.begin(), std::plus<>{}, 0.0F);
    CHECK(has_elements(sums, expected));
  }
}

TEST_CASE("copy_if keeps the order and the rest of the output, and checks that there is room") {
  const auto wanted = [](auto x) { return x > -50 && x % 3 == 0; };
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    const std::vector<int> numbers = small_ints(size);
    std::vector<int> expected(numbers.size(), 1000);
    amp::array<int> kept = array_of(expected);
    const auto end = std::copy_if(numbers.begin(), numbers.end(), expected.begin(), wanted);
    CHECK(amp::copy_if(array_of(numbers), kept, wanted) == end - expected.begin());
    CHECK(has_elements(kept, expected));
  }
  const amp::array<int> numbers = array_of<int>({3, 4, 6, 7, 9});
  amp::array<int> kept(3);
  CHECK_THROWS_WITH(amp::copy_if(numbers, kept.section(0, 2), wanted), mentions("(5)") && mentions("(2)"));
  CHECK(has_elements(kept, {0, 0, 0}));
  CHECK(amp::copy_if(numbers, kept, wanted) == 3);
  CHECK(has_elements(kept, {3, 6, 9}));
}

TEST_CASE("histogram skips what is out of range") {
  for (const int bins : {0, 1, 4096, 4099})
    for (const int size : {0, 13, 70001}) {
      CAPTURE(bins, size);
      const auto numbers = sample_of(size, [](unsigned bits) { return static_cast<int>(bits % 4200) - 50; });
      amp::array<int> counts = array_of(small_ints(bins));
      std::vector<int> expected(static_cast<std::size_t>(bins));
      for (const int each : numbers)
        if (each >= 0 && each < bins) ++expected[static_cast<std::size_t>(each)];
      amp::histogram(array_of(numbers), counts);
      CHECK(has_elements(counts, expected));
    }
}

TEST_CASE("sort of integers") {
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    auto expected = sample_of(size, [](unsigned bits) { return static_cast<int>(bits); });
    amp::array<int> keys = array_of(expected);
    amp::sort(keys);
    std::sort(expected.begin(), expected.end());
    CHECK(has_elements(keys, expected));
  }
  // With every key under one digit, or two, queues fill at every place in a group.
  for (const unsigned kinds : {1U, 2U})
    for (const int size : {128, 129, 131, 132, 135, 267, 2003}) {
      CAPTURE(kinds, size);
      auto expected =
          sample_of(size, [&](unsigned bits) { return static_cast<int>(bits % kinds + (bits >> 24 << 16)); });
      amp::array<int> keys = array_of(expected);
      amp::sort(keys);
      std::sort(expected.begin(), expected.end());
      CHECK(has_elements(keys, expected));
    }
}

TEST_CASE("sort_by_key of floating-point keys treats the zeros as equal, and puts NaNs last") {
  using limits = std::numeric_limits<double>;
  const std::vector special{0.0,
                            -0.0,
                            limits::infinity(),
                            -limits::infinity(),
                            limits::quiet_NaN(),
                            -limits::quiet_NaN(),
                            limits::denorm_min()};
  const auto keys = sample_of(40009, [&](unsigned bits) {
    return bits % 64 < special.size() ? special[bits % 64] : (bits % 9973 - 5000.0) / 7;
  });
  check_sort_by_key(keys, std::greater<double>{},
                    [](double a, double b) { return !std::isnan(a) && (std::isnan(b) || a > b); });
}

TEST_CASE("sort_by_key of structs, by an ordering that branches") {
  const auto less = [](const auto& a, const auto& b) {
    return a.scale < b.scale || (a.scale == b.scale && a.offset % 4 > b.offset % 4);
  };
  for (const int size : {0, 1, 2, 13, 1031, 9001})
    check_sort_by_key(sample_of(size, [](unsigned bits) { return affine_map{bits % 37, bits}; }), less, less);
}

TEST_CASE("radix keys order as the numbers do") {
  const auto check = []<class Key>(std::vector<Key> ascending) {
    const auto bits = [&]<bool Descending>(std::bool_constant<Descending>, std::size_t at) {
      const std::uint64_t all = amp::detail::algorithms::ordered_bits<Descending>(val(Key(ascending[at]))).value();
      return all << (64 - 8 * sizeof(Key));
    };
    for (std::size_t at = 1; at < ascending.size(); ++at) {
      CHECK(bits(std::false_type{}, at - 1) < bits(std::false_type{}, at));
      CHECK(bits(std::true_type{}, at - 1) > bits(std::true_type{}, at));
    }
  };
  check(std::vector{false, true});
  check(std::vector<std::int8_t>{-128, -1, 0, 127});
  check(std::vector<std::uint16_t>{0, 32767, 32768, 65535});
  check(std::vector<std::int64_t>{INT64_MIN, -1, 0, INT64_MAX});
  check(std::vector{-INFINITY, -1.0F, -1e-45F, 0.0F, 1e-45F, 2.0F, INFINITY});
  check(std::vector<amp::half>{-INFINITY, -1.0F, -6e-8F, 0.0F, 6e-8F, 2.0F, INFINITY});
}

TEST_CASE("a typed standard functor converts its operands and its result as in C++") {
  // Outside a kernel, by the code that a kernel runs.
  const auto check = []<class... Functors>(auto a, auto b, Functors... functors) {
    const auto check_one = [](auto functor, auto... operands) {
      CHECK(amp::detail::call<double>(functor, val(operands)...).value() == static_cast<double>(functor(operands...)));
    };
    const auto check_any = [&]<class Functor>(Functor functor) {
      if constexpr (std::invocable<Functor, decltype(a)>) {
        check_one(functor, a);
      } else {
        check_one(functor, a, b);
      }
    };
    (check_any(functors), ...);
  };
  using byte = std::uint8_t;
  check(byte{200}, byte{99}, std::plus<byte>(), std::minus<int>(), std::multiplies<byte>(), std::divides<double>(),
        std::modulus<int>(), std::negate<byte>(), std::bit_and<int>(), std::bit_or<bool>(), std::bit_xor<byte>(),
        std::bit_not<byte>(), std::logical_and<int>(), std::logical_or<bool>(), std::logical_not<float>());
  check(true, byte{2}, std::equal_to<bool>(), std::not_equal_to<int>(), std::less<bool>(), std::greater<int>(),
        std::less_equal<int>(), std::greater_equal<bool>());

  const std::vector<int> numbers = small_ints(1031);
  const auto wrapped = static_cast<byte>(std::reduce(numbers.begin(), numbers.end(), 7));
  CHECK(amp::reduce(array_of(numbers), 7, std::plus<byte>()) == wrapped);

  amp::array<int> keys = array_of<int>({-1, 5, -7, 0});
  amp::sort(keys, std::less<unsigned>());
  CHECK(has_elements(keys, {0, 5, -7, -1}));
}

TEST_CASE("reduce, scan and sort past 2^24 elements", "[large]") {
  // The GPU forms are slow on a CPU. They get just enough to outgrow their shortest blocks.
  const int size = amp::get_vectorize() ? (1 << 24) + 43 : (1 << 21) + 17;
  amp::array<int> data(size);
  int* numbers = data.data();
  // A permutation of the numbers from -size / 2 up, since the step is coprime with the size.
  for (int at = 0, next = 0; at < size; ++at, next = (next + 5'000'011) % size) numbers[at] = next - size / 2;
  amp::sort(data);
  numbers = data.data();
  int wrong = 0;
  for (int at = 0; at < size; ++at) wrong += numbers[at] != at - size / 2 ? 1 : 0;
  CHECK(wrong == 0);

  amp::fill(data, 3);
  CHECK(amp::reduce(data, 0) == 3 * size);
  amp::exclusive_scan(data, data, 0);
  numbers = data.data();
  for (int at = 0; at < size; ++at) wrong += numbers[at] != 3 * at ? 1 : 0;
  CHECK(wrong == 0);
}

TEST_CASE("the other algorithms past 2^24 elements", "[.][large]") {
  constexpr int size = (1 << 24) + 43;  // A prime.
  const std::vector<int> numbers = small_ints(size);
  const amp::array<int> data = array_of(numbers);
  amp::array<int> out(size);
  std::vector<int> expected(numbers.size());

  amp::iota(out, -5);
  std::iota(expected.begin(), expected.end(), -5);
  CHECK(has_elements(out, expected));
  CHECK(amp::max_element(out) == size - 1);
  amp::transform(out, out, std::negate<>{});
  CHECK(amp::min_element(out) == size - 1);

  amp::inclusive_scan(data, out);
  std::partial_sum(numbers.begin(), numbers.end(), expected.begin());
  CHECK(has_elements(out, expected));

  const auto wanted = [](auto x) { return x != 7; };
  const auto end = std::copy_if(numbers.begin(), numbers.end(), expected.begin(), wanted);
  CHECK(amp::copy_if(data, out, wanted) == end - expected.begin());
  CHECK(has_elements(out, expected));

  amp::array<std::int64_t> counts(2);
  amp::histogram(data, counts, [](val<int> x) { return x > 100; });
  CHECK(has_elements<std::int64_t>(counts, {size, 0}));

  const int total = std::reduce(numbers.begin(), numbers.end());
  amp::array<int> line(1);
  amp::reduce_rows(data.view_as(amp::extent<2>(1, size)), line, 0);
  CHECK(line[0] == total);
  amp::reduce_columns(data.view_as(amp::extent<2>(size, 1)), line, 1);
  CHECK(line[0] == total + 1);

  // A running float sum would be out by several percent.
  const auto tenth = [](val<int> x) { return amp::abs(x) * 0.1F; };
  const float sum = amp::transform_reduce(data, 0.0F, std::plus<>{}, tenth);
  const double exact = std::transform_reduce(numbers.begin(), numbers.end(), 0.0, std::plus<>{},
                                             [](int x) { return std::abs(x) * 0.1; });
  CHECK(sum == Approx(exact).epsilon(1e-5));
  for (int run = 0; run < 5; ++run) CHECK(amp::transform_reduce(data, 0.0F, std::plus<>{}, tenth) == sum);

  check_sort_by_key(numbers, std::less<>{}, std::less<>{});
  const auto by_size = [](const auto& a, const auto& b) { return a * a < b * b; };
  check_sort_by_key(numbers, by_size, by_size);
}

TEMPLATE_TEST_CASE("sort of keys of each width", "[.][large]", std::int8_t, std::uint16_t, float, std::int64_t) {
  for (const int size : awkward_sizes) {
    const auto keys = sample_of(
        size, [](unsigned bits) { return static_cast<TestType>(static_cast<int>(bits) * std::int64_t{1001}); });
    check_sort_by_key(keys, std::less<>{}, std::less<>{});
  }
}

TEST_CASE("sort of halves puts NaNs last", "[.][large]") {
  const auto keys =
      sample_of(40009, [](unsigned bits) { return amp::bit_cast<amp::half>(static_cast<std::uint16_t>(bits)); });
  check_sort_by_key(keys, std::less<>{}, [](float a, float b) { return !std::isnan(a) && (std::isnan(b) || a < b); });
}

TEST_CASE("mismatched shapes throw, name both, and write nothing") {
  amp::array<int> five = array_of<int>({5, 4, 3, 2, 1});
  amp::array<int> three = array_of<int>({3, 2, 1});
  const amp::array<int, 2> matrix(4, 7);
  const auto both = mentions("(5) and (3)");
  CHECK_THROWS_WITH(amp::transform(five, three, std::negate<>{}), both);
  CHECK_THROWS_WITH(amp::exclusive_scan(five, three, 0), both);
  CHECK_THROWS_WITH(amp::inclusive_scan(five, three), both);
  CHECK_THROWS_WITH(amp::sort_by_key(five, three), both);
  CHECK_THROWS_WITH(amp::sort_by_key(five, five), mentions("share memory"));
  CHECK_THROWS_WITH(amp::reduce_rows(matrix, three, 0), mentions("(4, 7)") && mentions("(3)"));
  CHECK_THROWS_WITH(amp::reduce_columns(matrix, three, 0), mentions("(4, 7)") && mentions("(3)"));
  CHECK(has_elements(five, {5, 4, 3, 2, 1}));
  CHECK(has_elements(three, {3, 2, 1}));
}

template <class In, class T>
concept reducible = requires(In in, T init) {
  amp::reduce(in, init);
};

// std::reduce would truncate each partial sum.
static_assert(reducible<amp::array<int>, float> && !reducible<amp::array<float>, int>);

// A typed functor needs the operator, for vals of its type.
static_assert(amp::detail::combines<std::multiplies<std::complex<float>>, std::complex<float>> &&
              amp::detail::combines<std::plus<amp::graphics::float_3>, amp::graphics::float_3> &&
              !amp::detail::combines<std::modulus<float>, float> && !amp::detail::combines<std::negate<int>, int> &&
              !amp::detail::orders<std::less<affine_map>, affine_map>);
