// The algorithms on 16M elements, each beside its twin from the standard library, or a plain loop, on one core.
#include <amp/algorithm.hpp>
#include <amp/linalg.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "algorithms/race.hpp"

namespace bench::library {
namespace {

constexpr int everyday_size = 1 << 24;

// The same elements twice: for ampcl, and for its twin.
template <class T>
struct twins {
  explicit twins(int count) : plain(static_cast<std::size_t>(count)), ours(count) {}
  explicit twins(const std::vector<T>& elements) : plain(elements), ours(length(), plain.begin()) {}

  [[nodiscard]] int length() const { return static_cast<int>(plain.size()); }
  [[nodiscard]] bool agree() const { return std::vector<T>(ours) == plain; }

  std::vector<T> plain;
  amp::array<T> ours;
};

std::vector<int> random_below(int limit, std::uint64_t seed, int count = everyday_size) {
  std::vector<int> numbers(static_cast<std::size_t>(count));
  for (int at = 0; int& each : numbers)
    each = static_cast<int>(amp::philox(seed).bits(at++)[0] % static_cast<unsigned>(limit));
  return numbers;
}

std::vector<int> in_order(std::vector<int> numbers) {
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

// Runs of about `usual` equal keys.
std::vector<int> keys_in_runs(int usual) { return in_order(random_below(everyday_size / usual, 1)); }

// Of ranges of about `usual` elements.
std::vector<int> offsets_of_ranges(int usual) {
  std::vector<int> offsets = in_order(random_below(everyday_size, 2, everyday_size / usual + 1));
  offsets.front() = 0;
  offsets.back() = everyday_size;
  return offsets;
}

// The twin runs first, so that `agree` has both results to compare.
void race_twin(
    const std::string& name, const std::function<void()>& ours, const std::function<void()>& twin,
    const std::function<bool()>& agree, const std::function<void()>& prepare_ours = [] {},
    const std::function<void()>& prepare_twin = [] {}) {
  prepare_twin();
  twin();
  race(name, 7, {{"ampcl", ours, agree, prepare_ours}, {"one core", twin, agree, prepare_twin}});
}

constexpr auto is_odd = [](const auto& x) { return (x & 1) != 0; };

void transform_pairs(const std::string& name) {
  const twins a(units<float>(everyday_size, 1)), b(units<float>(everyday_size, 2));
  twins<float> out(everyday_size);
  race_twin(
      name, [&] { amp::transform(a.ours, b.ours, out.ours, std::minus<>{}); },
      [&] { std::transform(a.plain.begin(), a.plain.end(), b.plain.begin(), out.plain.begin(), std::minus<>{}); },
      [&] { return out.agree(); });
}

// For an algorithm that gives one value.
template <class Ours, class Twin>
void race_values(const std::string& name, const Ours& ours, const Twin& twin) {
  decltype(ours()) actual{};
  decltype(twin()) expected{};
  race_twin(
      name, [&] { actual = ours(); }, [&] { expected = twin(); }, [&] { return actual == expected; });
}

void reduce_pairs(const std::string& name) {
  const twins a(units<float>(everyday_size, 1)), b(units<float>(everyday_size, 2));
  race_values(
      name, [&] { return amp::transform_reduce(a.ours, b.ours, 0.0F); },
      [&] { return std::transform_reduce(a.plain.begin(), a.plain.end(), b.plain.begin(), 0.0F); });
}

void count_odd(const std::string& name) {
  const twins in(random_below(1000, 1));
  race_values(
      name, [&] { return amp::count_if(in.ours, is_odd); },
      [&] { return std::count_if(in.plain.begin(), in.plain.end(), is_odd); });
}

// Neither finds what would end it early.
void look_through(const std::string& name, bool wants_all) {
  const twins in(std::vector<int>(everyday_size, wants_all ? 1 : 2));
  const auto first = in.plain.begin(), end = in.plain.end();
  race_values(
      name, [&] { return wants_all ? amp::all_of(in.ours, is_odd) : amp::any_of(in.ours, is_odd); },
      [&] { return wants_all ? std::all_of(first, end, is_odd) : std::any_of(first, end, is_odd); });
}

void copy_unique(const std::string& name, int usual) {
  const twins in(keys_in_runs(usual));
  twins<int> out(everyday_size);
  race_twin(
      name, [&] { amp::unique_copy(in.ours, out.ours); },
      [&] { std::unique_copy(in.plain.begin(), in.plain.end(), out.plain.begin()); }, [&] { return out.agree(); });
}

void partition_odd(const std::string& name) {
  const std::vector<int> numbers = random_below(1000, 1);
  twins data(numbers);
  race_twin(
      name, [&] { amp::stable_partition(data.ours, is_odd); },
      [&] { std::stable_partition(data.plain.begin(), data.plain.end(), is_odd); }, [&] { return data.agree(); },
      [&] { amp::copy(numbers.begin(), data.ours); }, [&] { data.plain = numbers; });
}

void total_runs(const std::string& name, int usual) {
  const twins keys(keys_in_runs(usual));
  const twins values(units<float>(everyday_size, 3));
  twins<int> firsts(everyday_size);
  twins<float> totals(everyday_size);
  const auto twin = [&] {
    std::size_t run = 0;
    for (std::size_t at = 0; at < everyday_size; ++run) {
      const int key = firsts.plain[run] = keys.plain[at];
      float total = 0;
      for (; at < everyday_size && keys.plain[at] == key; ++at) total += values.plain[at];
      totals.plain[run] = total;
    }
  };
  race_twin(
      name, [&] { amp::reduce_by_key(keys.ours, values.ours, firsts.ours, totals.ours); }, twin,
      [&] { return firsts.agree() && totals.agree(); });
}

template <bool IsInclusive>
void scan_runs(const std::string& name, int usual) {
  const twins keys(keys_in_runs(usual));
  const twins values(units<float>(everyday_size, 3));
  twins<float> out(everyday_size);
  const auto ours = [&] {
    IsInclusive ? amp::inclusive_scan_by_key(keys.ours, values.ours, out.ours)
                : amp::exclusive_scan_by_key(keys.ours, values.ours, out.ours, 0);
  };
  const auto twin = [&] {
    float total = 0;
    for (std::size_t at = 0; at < everyday_size; ++at) {
      const float before = at > 0 && keys.plain[at] == keys.plain[at - 1] ? total : 0;
      total = before + values.plain[at];
      out.plain[at] = IsInclusive ? total : before;
    }
  };
  race_twin(name, ours, twin, [&] { return out.agree(); });
}

// Sets each of `out` to the sum of `term(at)` over its range of `offsets`.
template <class Term>
void sum_ranges(const std::vector<int>& offsets, std::vector<float>& out, const Term& term) {
  for (std::size_t range = 0; range < out.size(); ++range) {
    float total = 0;
    for (int at = offsets[range]; at < offsets[range + 1]; ++at) total += term(static_cast<std::size_t>(at));
    out[range] = total;
  }
}

void total_segments(const std::string& name, int usual) {
  const twins in(units<float>(everyday_size, 3));
  const twins offsets(offsets_of_ranges(usual));
  twins<float> out(offsets.length() - 1);
  race_twin(
      name, [&] { amp::segmented_reduce(in.ours, offsets.ours, out.ours, 0); },
      [&] { sum_ranges(offsets.plain, out.plain, [&](std::size_t at) { return in.plain[at]; }); },
      [&] { return out.agree(); });
}

void multiply_sparse(const std::string& name, int usual) {
  const twins offsets(offsets_of_ranges(usual));
  const int side = offsets.length() - 1;
  const twins columns(random_below(side, 4));
  const twins values(units<float>(everyday_size, 5)), x(units<float>(side, 6));
  const amp::csr_matrix a({side, side}, offsets.ours, columns.ours, values.ours);
  twins<float> y(side);
  const auto term = [&](std::size_t at) { return values.plain[at] * x.plain[columns.plain[at]]; };
  race_twin(
      name, [&] { amp::gemv(a, x.ours, y.ours); }, [&] { sum_ranges(offsets.plain, y.plain, term); },
      [&] { return y.agree(); });
}

void multiply_batch(const std::string& name, int side) {
  const amp::extent<3> shape(everyday_size / (side * side), side, side);
  const twins a(units<float>(everyday_size, 7)), b(units<float>(everyday_size, 8));
  twins<float> c(everyday_size);
  const auto twin = [&] {
    for (int row = 0; row < everyday_size; row += side) {
      float* const sums = &c.plain[row];
      const float* from_b = &b.plain[row - row % (side * side)];
      std::fill_n(sums, side, 0.0F);
      for (int term = 0; term < side; ++term, from_b += side) {
        const float from_a = a.plain[row + term];
        for (int column = 0; column < side; ++column) sums[column] += from_a * from_b[column];
      }
    }
  };
  race_twin(
      name, [&] { amp::gemm(a.ours.view_as(shape), b.ours.view_as(shape), c.ours.view_as(shape)); }, twin,
      [&] { return c.agree(); });
}

template <bool IsLower>
void search_sorted(const std::string& name, int table_size) {
  const twins table(in_order(random_below(1 << 30, 1, table_size))), queries(random_below(1 << 30, 2));
  twins<int> out(everyday_size);
  const auto ours = [&] {
    IsLower ? amp::lower_bound(table.ours, queries.ours, out.ours)
            : amp::upper_bound(table.ours, queries.ours, out.ours);
  };
  const auto place_of = [first = table.plain.begin(), end = table.plain.end()](int query) {
    return static_cast<int>((IsLower ? std::lower_bound(first, end, query) : std::upper_bound(first, end, query)) -
                            first);
  };
  race_twin(
      name, ours, [&] { std::transform(queries.plain.begin(), queries.plain.end(), out.plain.begin(), place_of); },
      [&] { return out.agree(); });
}

void merge_halves(const std::string& name) {
  const twins a(in_order(random_below(1 << 30, 1, everyday_size / 2)));
  const twins b(in_order(random_below(1 << 30, 2, everyday_size / 2)));
  twins<int> out(everyday_size);
  race_twin(
      name, [&] { amp::merge(a.ours, b.ours, out.ours); },
      [&] { std::merge(a.plain.begin(), a.plain.end(), b.plain.begin(), b.plain.end(), out.plain.begin()); },
      [&] { return out.agree(); });
}

template <bool Gathers>
void permute(const std::string& name) {
  std::vector<int> shuffled(everyday_size);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937());
  const twins indices(shuffled);
  const twins in(units<float>(everyday_size, 1));
  twins<float> out(everyday_size);
  const auto twin = [&] {
    for (int at = 0; const int other : indices.plain) {
      out.plain[Gathers ? at : other] = in.plain[Gathers ? other : at];
      ++at;
    }
  };
  race_twin(
      name,
      [&] { Gathers ? amp::gather(indices.ours, in.ours, out.ours) : amp::scatter(in.ours, indices.ours, out.ours); },
      twin, [&] { return out.agree(); });
}

std::vector<row> everyday_rows() {
  std::vector<row> rows{{"transform/two inputs", transform_pairs},
                        {"transform_reduce/two inputs", reduce_pairs},
                        {"count_if", count_odd},
                        {"any_of", [](const std::string& name) { look_through(name, false); }},
                        {"all_of", [](const std::string& name) { look_through(name, true); }},
                        {"stable_partition", partition_odd},
                        {"merge", merge_halves},
                        {"gather", permute<true>},
                        {"scatter", permute<false>}};
  const auto add_each = [&](const std::string& name, auto run, std::initializer_list<int> sizes) {
    for (const int size : sizes)
      rows.push_back({name + std::to_string(size), [=](const std::string& full_name) { run(full_name, size); }});
  };
  add_each("unique_copy/runs of ", copy_unique, {4, 1024});
  add_each("reduce_by_key/runs of ", total_runs, {4, 1024});
  add_each("inclusive_scan_by_key/runs of ", scan_runs<true>, {4, 1024});
  add_each("exclusive_scan_by_key/runs of ", scan_runs<false>, {4, 1024});
  add_each("segmented_reduce/ranges of ", total_segments, {16, 1024, 1 << 22});
  add_each("lower_bound/among ", search_sorted<true>, {1000, everyday_size});
  add_each("upper_bound/among ", search_sorted<false>, {1000000});
  add_each("sparse gemv/rows of ", multiply_sparse, {16, 256});
  add_each("batched gemm/side ", multiply_batch, {4, 8, 16, 64});
  for (row& each : rows) each.name = "16M/" + each.name;
  return rows;
}

const bool has_everyday_rows = add_rows(everyday_rows());

}  // namespace
}  // namespace bench::library
