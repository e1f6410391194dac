// Selecting, searching, merging, indexing and the algorithms on runs and segments, against the standard library or a
// plain loop. With vectorisation off, these run the forms that a GPU gets. Cases share types and functors where they
// can, since each instantiation costs a compile and a build.
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include "algorithm/samples.hpp"
#include "support/catch.hpp"

using amp::val;

namespace {

using ints = std::vector<int>;

constexpr auto is_odd = [](const auto& x) { return (x & 1) != 0; };

// Applies the first map and then the second.
constexpr auto then = [](const auto& first, const auto& second) {
  auto both = second;
  both.scale *= first.scale;
  both.offset += first.offset * second.scale;
  return both;
};

std::vector<affine_map> maps_of(int size) {
  return sample_of(size, [](unsigned bits) { return affine_map{bits | 1, bits >> 7}; });
}

int length_of(const auto& values) { return static_cast<int>(values.size()); }

// Three keys that come back again and again, in runs of about `usual` elements.
ints keys_in_runs(int size, unsigned usual) {
  int key = 0;
  return sample_of(size, [&](unsigned bits) { return key = bits % usual == 0 ? (key + 1) % 3 : key; });
}

// Runs of one, short and long ones, ones that cross blocks, and a single run.
constexpr unsigned usual_runs[] = {1, 3, 101, 30011, UINT_MAX};

ints sorted_ints(int size) {
  ints numbers = small_ints(size);
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

void check_selections(int size) {
  CAPTURE(size);
  ints numbers = small_ints(size);
  amp::array<int> data = array_of(numbers);
  CHECK(amp::count_if(data, is_odd) == std::count_if(numbers.begin(), numbers.end(), is_odd));
  const auto passing = std::stable_partition(numbers.begin(), numbers.end(), is_odd);
  CHECK(amp::stable_partition(data, is_odd) == passing - numbers.begin());
  CHECK(has_elements(data, numbers));

  for (const unsigned usual : usual_runs) {
    const ints keys = keys_in_runs(size, usual);
    ints expected(keys.size(), -1);
    amp::array<int> out = array_of(expected);
    const auto end = std::unique_copy(keys.begin(), keys.end(), expected.begin());
    CHECK(amp::unique_copy(array_of(keys), out) == end - expected.begin());
    CHECK(has_elements(out, expected));
  }
}

template <class T, class Op>
void check_by_key(const ints& keys, const std::vector<T>& values, const T& init, Op op) {
  std::vector<T> inclusive, exclusive, totals;
  ints firsts;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const bool starts = at == 0 || keys[at] != keys[at - 1];
    exclusive.push_back(starts ? init : op(exclusive.back(), values[at - 1]));
    inclusive.push_back(starts ? values[at] : op(inclusive.back(), values[at]));
    if (starts) firsts.push_back(keys[at]), totals.emplace_back();
    totals.back() = inclusive.back();
  }
  const amp::array<int> labels = array_of(keys);
  amp::array<T> data = array_of(values);
  amp::inclusive_scan_by_key(labels, data, data, op);
  CHECK(has_elements(data, inclusive));
  data = array_of(values);
  amp::exclusive_scan_by_key(labels, data, data, init, op);
  CHECK(has_elements(data, exclusive));

  // The outputs have one element to spare, which must stay as it is.
  const int runs = length_of(firsts);
  amp::array<int> out_keys = array_of(ints(firsts.size() + 1, -1));
  amp::array<T> out_values = array_of(std::vector<T>(totals.size() + 1, init));
  CHECK(amp::reduce_by_key(labels, array_of(values), out_keys, out_values, op) == runs);
  firsts.push_back(-1), totals.push_back(init);
  CHECK(has_elements(out_keys, firsts));
  CHECK(has_elements(out_values, totals));
}

// Whole numbers, whose sums are exact in any order.
void check_segments(int size, const std::vector<std::size_t>& offsets) {
  CAPTURE(size, offsets.size());
  const auto numbers = sample_of(size, [](unsigned bits) { return static_cast<float>(bits % 201) - 100; });
  std::vector<float> expected;
  for (std::size_t at = 1; at < offsets.size(); ++at)
    expected.push_back(std::accumulate(numbers.data() + offsets[at - 1], numbers.data() + offsets[at], 7.0F));
  amp::array<float> out(length_of(expected));
  amp::segmented_reduce(array_of(numbers), array_of(offsets), out, 7);
  CHECK(has_elements(out, expected));
}

std::vector<std::size_t> offsets_of(int size, unsigned longest) {
  std::vector<std::size_t> offsets{0};
  while (offsets.back() < static_cast<std::size_t>(size))
    offsets.push_back(std::min<std::size_t>(offsets.back() + scattered(offsets.size()) % (longest + 1), size));
  return offsets;
}

void check_bounds(int size, int query_count) {
  CAPTURE(size, query_count);
  const ints sorted = sorted_ints(size);
  const ints queries = sample_of(query_count, [](unsigned bits) { return static_cast<int>(bits % 211) - 105; });
  ints lower, upper;
  for (const int query : queries) {
    lower.push_back(static_cast<int>(std::lower_bound(sorted.begin(), sorted.end(), query) - sorted.begin()));
    upper.push_back(static_cast<int>(std::upper_bound(sorted.begin(), sorted.end(), query) - sorted.begin()));
  }
  amp::array<int> out = array_of(queries);
  amp::lower_bound(array_of(sorted), out, out);
  CHECK(has_elements(out, lower));
  amp::upper_bound(array_of(sorted), array_of(queries), out);
  CHECK(has_elements(out, upper));
}

void check_merge(int first_size, int second_size) {
  CAPTURE(first_size, second_size);
  const auto by_scale = [](const auto& a, const auto& b) { return a.scale < b.scale; };
  auto all = sample_of(first_size + second_size, [](unsigned bits) { return affine_map{bits % 97, bits}; });
  std::sort(all.begin(), all.begin() + first_size, by_scale);
  std::sort(all.begin() + first_size, all.end(), by_scale);
  amp::array<affine_map> data = array_of(all);
  amp::merge(data.section(0, first_size), data.section(first_size, second_size), data, by_scale);
  std::inplace_merge(all.begin(), all.begin() + first_size, all.end(), by_scale);
  CHECK(has_elements(data, all));
}

void check_gather_and_scatter(int size) {
  CAPTURE(size);
  const ints numbers = small_ints(size);
  ints order(numbers.size()), expected;
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [](int a, int b) { return scattered(a) < scattered(b); });
  for (const int at : order) expected.push_back(numbers[at]);
  amp::array<int> data = array_of(numbers);
  amp::gather(array_of(order), data, data);
  CHECK(has_elements(data, expected));
  amp::scatter(data, array_of(order), data);
  CHECK(has_elements(data, numbers));
}

}  // namespace

TEST_CASE("transform and transform_reduce take two inputs") {
  for (const int size : awkward_sizes) {
    CAPTURE(size);
    ints numbers = small_ints(size + 1);
    amp::array<int> data = array_of(numbers);
    const auto earlier = data.section(0, size), later = data.section(1, size);
    CHECK(amp::transform_reduce(earlier, later, 5) ==
          std::inner_product(numbers.begin() + 1, numbers.end(), numbers.begin(), 5));
    CHECK(amp::transform_reduce(earlier, later, 5, std::bit_xor<>{}, std::minus<>{}) ==
          std::inner_product(numbers.begin(), numbers.end() - 1, numbers.begin() + 1, 5, std::bit_xor<>{},
                             std::minus<>{}));
    amp::transform(later, earlier, later, std::minus<>{});
    std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
    CHECK(has_elements(data, numbers));
  }
}

TEST_CASE("count_if, stable_partition and unique_copy") {
  for (const int size : awkward_sizes) check_selections(size);
}

TEST_CASE("a partition's predicate may read its pivot from the data") {
  amp::array<int> data = array_of<int>({5, 9, 1, 7, 3});
  CHECK(amp::stable_partition(data, [&](val<int> x) { return x < data[val(0)]; }) == 2);
  CHECK(has_elements(data, {1, 3, 5, 9, 7}));
}

TEST_CASE("any_of and all_of find one element wherever it is") {
  amp::array<int, 2> data(701, 503);
  CHECK_FALSE(amp::any_of(data, is_odd));
  CHECK_FALSE(amp::any_of(data.section(0, 0, 5, 0), is_odd));
  CHECK(amp::all_of(data.section(0, 0, 0, 5), is_odd));
  for (const int row : {0, 130, 131, 652, 653, 700}) {  // A CPU looks at 131 rows, then 522, and then the rest.
    CAPTURE(row);
    for (const int others : {0, 1}) {
      amp::fill(data, others);
      CHECK(amp::all_of(data, is_odd) == (others == 1));
      data(row, row % 503) = 1 - others;
      CHECK(amp::any_of(data, is_odd));
      CHECK_FALSE(amp::all_of(data, is_odd));
    }
  }
}

TEST_CASE("scans and reductions by key keep the order of their operands") {
  for (const int size : awkward_sizes)
    for (const unsigned usual : usual_runs) {
      CAPTURE(size, usual);
      check_by_key(keys_in_runs(size, usual), maps_of(size), affine_map{3, 5}, then);
    }
}

// They refuse a test of keys in place of `op`, which is where Thrust takes one.
using amp::detail::algorithms::compares;
static_assert(compares<std::equal_to<>, float> && compares<std::equal_to<int>, int> &&
              !compares<std::equal_to<>, bool> && !compares<std::logical_or<>, int> &&
              !compares<std::logical_and<int>, int>);

TEST_CASE("unique_copy and reduce_by_key work in place") {
  amp::array<int> keys = array_of<int>({4, 4, 2, 4, 4, 4});
  amp::array<affine_map> maps = array_of<affine_map>({{1, 1}, {1, 2}, {1, 3}, {1, 4}, {1, 5}, {1, 6}});
  amp::array<int> copied = keys;
  CHECK(amp::unique_copy(copied, copied) == 3);
  CHECK(amp::reduce_by_key(keys, maps, keys, maps, then) == 3);
  CHECK(has_elements(copied, {4, 2, 4, 4, 4, 4}));
  CHECK(has_elements(keys, {4, 2, 4, 4, 4, 4}));
  CHECK(has_elements<affine_map>(maps, {{1, 3}, {1, 3}, {1, 15}, {1, 4}, {1, 5}, {1, 6}}));
}

TEST_CASE("segmented_reduce, of empty, short and very long segments") {
  check_segments(0, {});
  check_segments(0, {0, 0, 0});
  check_segments(5, {2});
  for (const unsigned longest : {2U, 50U, 3000U}) check_segments(70001, offsets_of(70001, longest));
  check_segments(140001, {3, 3, 40, 16384, 49152, 49153, 100000, 139999});
  check_segments(65536, {0, 65536});
}

TEST_CASE("lower_bound and upper_bound") {
  for (const int size : awkward_sizes) check_bounds(size, 1031);
  for (const int queries : {0, 1, 13}) check_bounds(1024, queries);
}

TEST_CASE("merge is stable, and may write over its inputs") {
  for (const int first_size : awkward_sizes)
    for (const int second_size : {0, 1, 1031, 20011}) check_merge(first_size, second_size);
}

TEST_CASE("searches and merges place NaNs as sort does") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const amp::array<float> a = array_of<float>({3, 1, nan, nan, nan}), b = array_of<float>({2, 0, nan});
  amp::array<std::size_t> places(3);
  amp::upper_bound(a, b, places, std::greater<>{});
  CHECK(has_elements<std::size_t>(places, {1, 2, 5}));
  amp::array<float> both(8);
  amp::merge(a, b, both, std::greater<>{});
  for (int at = 0; at < 8; ++at) CHECK((at < 4 ? both[at] == static_cast<float>(3 - at) : std::isnan(both[at])));
}

TEST_CASE("gather and scatter") {
  for (const int size : awkward_sizes) check_gather_and_scatter(size);
}

TEST_CASE("an index that scatter meets many times gets one whole element") {
  const auto maps = sample_of(70001, [](unsigned bits) { return affine_map{bits, ~bits}; });
  amp::array<affine_map> out(4);
  amp::scatter(array_of(maps), array_of(sample_of(70001, [](unsigned bits) { return static_cast<int>(bits % 3); })),
               out);
  for (unsigned at = 0; at < 3; ++at) CHECK((out[at].scale % 3 == at && out[at].offset == ~out[at].scale));
  CHECK(out[3] == affine_map{});
}

TEST_CASE("bad indices and offsets throw, say where they are, and write nothing") {
  const amp::array<int> in = array_of<int>({1, 2, 3});
  amp::array<int> out = array_of<int>({7, 8, 9});
  CHECK_THROWS_WITH(amp::gather(array_of<int>({0, 3, -1}), in, out), mentions("index 3 at position 1"));
  CHECK_THROWS_WITH(amp::gather(array_of<int>({0, 0, 0}), in.section(0, 0), out), mentions("the extent (0)"));
  CHECK_THROWS_WITH(amp::scatter(in, array_of<int>({0, 1, -1}), out), mentions("index -1 at position 2"));
  CHECK_THROWS_WITH(amp::gather(array_of<std::int64_t>({1LL << 32, 1, 2}), in, out), mentions("index 4294967296"));
  CHECK(has_elements(out, {7, 8, 9}));

  amp::array<float> sums = array_of<float>({7, 8});
  const auto reduce_with = [&](const std::vector<std::size_t>& offsets) {
    amp::segmented_reduce(amp::array<float>(5), array_of(offsets), sums, 0);
  };
  CHECK_THROWS_WITH(reduce_with({0, 3, 2}), mentions("offsets 3 and 2 at positions 1 and 2"));
  CHECK_THROWS_WITH(reduce_with({0, 3, 6}), mentions("3 and 6") && mentions("from 0 to 5"));
  CHECK_THROWS_WITH(reduce_with({SIZE_MAX, 3, 5}), mentions("positions 0 and 1"));
  CHECK_THROWS_WITH(reduce_with({0, 3, (std::size_t{1} << 32) + 4}), mentions("4294967300"));
  CHECK_THROWS_WITH(reduce_with({0, 1, 2, 3}), mentions("(4)") && mentions("(2)"));
  CHECK(has_elements<float>(sums, {7, 8}));
}

TEST_CASE("extents that do not fit throw, name both, and write nothing") {
  amp::array<int> five = array_of<int>({1, 2, 3, 4, 5}), three = array_of<int>({0, 1, 2}), spare(5);
  amp::array<affine_map> five_maps(5), three_maps(3);
  const auto first = mentions("(5)"), second = mentions("(3)");
  const auto both = first && second;
  CHECK_THROWS_WITH(amp::transform(five, three, five, std::minus<>{}), both);
  CHECK_THROWS_WITH(amp::transform_reduce(five, three, 0), both);
  CHECK_THROWS_WITH(amp::unique_copy(five, three), both);
  CHECK_THROWS_WITH(amp::gather(three, five, five), both);
  CHECK_THROWS_WITH(amp::scatter(five, three, five), both);
  CHECK_THROWS_WITH(amp::lower_bound(five, five, three), both);
  CHECK_THROWS_WITH(amp::merge(three, three, five), both);
  CHECK_THROWS_WITH(amp::inclusive_scan_by_key(three, five_maps, five_maps, then), both);
  CHECK_THROWS_WITH(amp::exclusive_scan_by_key(five, five_maps, three_maps, {}, then), both);
  CHECK_THROWS_WITH(amp::reduce_by_key(five, three_maps, spare, five_maps, then), both);
  CHECK_THROWS_WITH(amp::reduce_by_key(five, five_maps, three, five_maps, then), both);
  CHECK_THROWS_WITH(amp::reduce_by_key(five, five_maps, spare, three_maps, then), both);
  CHECK_THROWS_WITH(amp::reduce_by_key(three, three_maps, five_maps.reinterpret_as<int>(), five_maps, then),
                    mentions("share memory"));
  CHECK(has_elements(five, {1, 2, 3, 4, 5}));
  CHECK(has_elements(three, {0, 1, 2}));
  CHECK(has_elements(spare, ints(5)));
}

// Each is a case of its own, since the bundle limits the time of a case.
constexpr int large_size = (1 << 24) + 43;

TEST_CASE("selections past 2^24", "[.][large]") { check_selections(large_size); }

TEST_CASE("algorithms by key past 2^24", "[.][large]") {
  for (const unsigned usual : usual_runs)
    check_by_key(keys_in_runs(large_size, usual), small_ints(large_size), 5, std::plus<>{});
}

TEST_CASE("segments past 2^24", "[.][large]") {
  for (const unsigned longest : {5U, 1000000U}) check_segments(large_size, offsets_of(large_size, longest));
}

TEST_CASE("searches past 2^24", "[.][large]") { check_bounds(large_size, large_size); }
TEST_CASE("merges past 2^24", "[.][large]") { check_merge(large_size / 3, large_size - large_size / 3); }

TEST_CASE("gathers and scatters past 2^24", "[.][large]") { check_gather_and_scatter(large_size); }
