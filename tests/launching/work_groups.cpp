// Launches whose work-groups are unusual on a GPU: as large as can be, narrow, very many, and tuned.
#include <amp/algorithm.hpp>
#include <amp/launch/group_tuner.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <numeric>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace {

using amp::val;

TEST_CASE("a tile of 1,024 work-items runs", "[large]") {
  if (amp::detail::largest_tile_of(amp::accelerator().default_view) < 1024) {
    WARN("Skipped: the device has no tiles of 1,024.");
    return;
  }
  const amp::array_view<int, 2> data(64, 64);
  std::iota(data.data(), data.data() + 64 * 64, 0);
  amp::parallel_for_each(data.extent.tile<32, 32>(), [=](amp::tiled_index<32, 32> t) {
    amp::tile_static<int[32][33]> turned;
    turned[t.local[0]][t.local[1]] = data[t.global];
    t.barrier.wait();
    data[t.global] = turned[t.local[1]][t.local[0]];
  });
  CHECK(data(33, 5) == 37 * 64 + 1);
  CHECK(data(63, 32) == 32 * 64 + 63);
}

// Whether each element is reached once, by the work-item with its index.
template <int N>
bool numbers_in_order(const std::array<int, N>& lengths) {
  const amp::extent<N> shape(lengths.data());
  std::vector<int> found(shape.size()), expected = found;
  std::iota(expected.begin(), expected.end(), 1);
  const amp::array_view<int, N> data(shape, found);
  amp::parallel_for_each(shape, [=](amp::index<N> i) {
    val<int> number = 0;
    for (int d = 0; d < N; ++d) number = number * shape[d] + i[d];
    data[i] += number + 1;
  });
  data.synchronize();
  return found == expected;
}

TEST_CASE("narrow extents of any rank reach each element once") {
  CHECK(numbers_in_order<2>({301, 3}));
  CHECK(numbers_in_order<3>({101, 3, 3}));
  CHECK(numbers_in_order<4>({7, 11, 1, 2}));
  CHECK(numbers_in_order<6>({3, 1, 7, 5, 2, 3}));
}

TEST_CASE("a launch may have more than 65,535 work-groups in every dimension", "[large]") {
  CHECK(numbers_in_order<2>({270'000, 64}));
  CHECK(numbers_in_order<3>({4'200'000, 1, 1}));
  const amp::array_view<int, 2> tile_numbers(140'000, 1);
  amp::parallel_for_each(tile_numbers.extent.tile<2, 1>(),
                         [=](amp::tiled_index<2, 1> t) { tile_numbers[t.global] = t.tile[0]; });
  CHECK(tile_numbers(131'069, 0) == 65'534);
  CHECK(tile_numbers(131'070, 0) == 65'535);
  CHECK(tile_numbers(139'999, 0) == 69'999);
}

// Sets the switches for tuning, with a cache of its own.
class tuning {
 public:
  tuning() {
    std::filesystem::remove_all(folder_);
    amp::set_cache_directory(folder_.string());
    amp::set_vectorize(false);
    amp::set_tune(true);
  }

  tuning(const tuning&) = delete;
  tuning& operator=(const tuning&) = delete;

  ~tuning() {
    amp::set_tune(false);
    amp::set_vectorize(was_vectorised_);
    amp::set_cache_directory(cache_);
  }

  [[nodiscard]] bool has_winner() const { return std::filesystem::exists(folder_ / "tuning"); }

 private:
  bool was_vectorised_ = amp::get_vectorize();
  std::string cache_ = amp::get_cache_directory();
  std::filesystem::path folder_ =
      std::filesystem::path(cache_.empty() ? "." : cache_) / (was_vectorised_ ? "tuned-a" : "tuned-b");
};

TEST_CASE("tuning runs each launch once, and saves a winner after twelve", "[opencl][large]") {
  const tuning switches;
  const amp::array_view<int, 2> counts(37, 70);
  for (int launch = 1; launch <= 14; ++launch) {
    amp::parallel_for_each(counts.extent, [=](amp::index<2> i) { ++counts[i]; });
    CHECK(switches.has_winner() == (launch >= 12));
  }
  CHECK(std::count(counts.data(), counts.data() + 37 * 70, 14) == 37 * 70);
}

TEST_CASE("a tuner keeps the quickest shape for extents of about one size, and another finds it saved", "[large]") {
  using amp::detail::launch::group_tuner;
  const tuning switches;
  const std::array extent{600, 40}, like_it{1000, 33}, other{600, 400};
  const auto named = [](const char* name) { return [name] { return std::string(name); }; };
  group_tuner first, second, third;
  for (int trial = 0; trial < 12; ++trial) {
    const group_tuner::choice chosen = first.choose(extent, named("one"));
    REQUIRE(chosen.is_trial);
    first.report(extent, chosen.shape, chosen.shape == 3 && trial > 5 ? 1 : chosen.shape == 4 ? 0.99 : 2);
  }
  for (group_tuner* each : {&first, &second}) {
    CHECK(each->choose(like_it, named("one")).shape == 3);
    CHECK(!each->choose(like_it, named("one")).is_trial);
    CHECK(each->choose(other, named("one")).is_trial);
  }
  CHECK(third.choose(extent, named("two")).is_trial);
}

}  // namespace
