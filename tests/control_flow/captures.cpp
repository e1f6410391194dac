// Results follow captured values from launch to launch, and few programs are built for it.
#include <algorithm>
#include <amp/amp.hpp>
#include <cstdint>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/frames.hpp"

using amp::val;

namespace {

std::uint64_t programs() { return amp::stats().programs_built + amp::stats().cache_hits; }

int global_step = 0;

struct scaler {
  amp::array_view<int, 1> out;
  int factor;

  void operator()(amp::index<1> idx) const { out[idx] = idx[0] * factor; }
};

}  // namespace

TEST_CASE("captures change by value, by reference, through this and as globals") {
  const amp::array_view<int, 1> whole(64);
  const auto before = programs();
  for (int launch = 0; launch < 1000; ++launch) {
    const int by_value = launch;
    int by_reference = launch * 3;
    global_step = launch % 7;
    const auto part = whole.section(launch % 5, 20 + launch % 30);
    amp::parallel_for_each(part.extent, [=, &by_reference](amp::index<1> idx) {
      part[idx] = idx[0] % 2 == 0 ? idx[0] * global_step + by_value : val<int>(by_reference);
    });
    REQUIRE(part[4] == 4 * global_step + launch);
    REQUIRE(part[19] == launch * 3);
  }
  CHECK(programs() - before <= 1 + 3);  // At most one more for each value that starts to vary.
  for (const int factor : {2, 5, 2}) {
    amp::parallel_for_each(whole.extent, scaler{whole, factor});
    CHECK(whole[7] == 7 * factor);
  }
}

TEST_CASE("captures that happen to be equal do not stay merged") {
  const amp::array_view<int, 1> out(8);
  const auto before = programs();
  for (const auto& pair : {std::pair{1, 1}, {2, 2}, {3, 4}, {5, 5}, {7, 6}}) {
    amp::parallel_for_each(out.extent, [=](amp::index<1> idx) {
      const auto finish = [&](int value) {
        if (idx[0] % 2 == 0) out[idx] = value;
      };
      if (idx[0] > 3) {
        finish(pair.first);
      } else {
        finish(pair.second);
      }
    });
    CHECK(out[6] == pair.first);
    CHECK(out[2] == pair.second);
  }
  CHECK(programs() - before <= 3);
}

TEST_CASE("a capture that decides a plain branch gives one form for each way") {
  const amp::array_view<int, 1> out(8);
  const auto before = programs();
  for (int launch = 0; launch < 60; ++launch) {
    const int t = launch % 20;
    amp::parallel_for_each(out.extent, [=](amp::index<1> idx) { out[idx] = t >= 10 ? idx[0] * t : idx[0] - t; });
    REQUIRE(out[3] == (t >= 10 ? 3 * t : 3 - t));
  }
  CHECK(programs() - before <= 4);
}

TEST_CASE("kernels that differ in one operand, or in which views alias, are not confused") {
  std::vector<int> first(4, 3), second(4, 5);
  const amp::array_view<int, 1> d(4, first), e(4, second), one(4), two(4);
  const auto launch_both = [](auto a, auto b) {
    amp::parallel_for_each(amp::extent<1>(4), a);
    amp::parallel_for_each(amp::extent<1>(4), b);
  };
  launch_both([=](auto i) { one[i] = d[i] * e[i] - d[i]; }, [=](auto i) { two[i] = d[i] * e[i] - e[i]; });
  CHECK(one[0] == 12);
  CHECK(two[0] == 10);

  const auto store_then_load = [&](const amp::array_view<int, 1>& a, const amp::array_view<int, 1>& b) {
    amp::parallel_for_each(one.extent, [=](auto i) {
      a[i] = 1;
      b[i] = 2;
      one[i] = a[i];
    });
    return one[0];
  };
  CHECK(store_then_load(d, e) == 1);
  CHECK(store_then_load(d, d) == 2);
  CHECK(store_then_load(e, d) == 1);
}

TEST_CASE("more changing captures than a device takes arguments all arrive") {
  const amp::array_view<double, 1> out(4);
  std::vector<double> weights(25 * 8);
  for (int launch = 0; launch < 3; ++launch) {
    double expected = 0;
    for (std::size_t k = 0; k < weights.size(); ++k) expected += weights[k] = static_cast<double>(k * 3) + launch;
    amp::parallel_for_each(out.extent, [&](amp::index<1> idx) {
      val<double> sum = 0;
      for (std::size_t k = 0; k < weights.size(); ++k) {
        sum += weights[k];
        if (k % 25 == 24 && idx[0] == 3) sum = 0;
      }
      out[idx] = sum;
    });
    CHECK(out[0] == expected);
  }
}

TEST_CASE("eight threads launch one kernel with different arguments", "[real driver]") {
  std::vector<int> wrong(8);
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int id = 0; id < 8; ++id)
    threads.emplace_back([id, &wrong] {
      const amp::array_view<int, 1> out(33 + id);
      for (int launch = 0; launch < 40; ++launch) {
        amp::parallel_for_each(out.extent, [=](amp::index<1> idx) { out[idx] = idx[0] > id ? launch * id : -1; });
        if (out[32] != launch * id || out[id] != -1) ++wrong[id];
      }
    });
  for (std::thread& each : threads) each.join();
  CHECK(wrong == std::vector<int>(8));
}

TEST_CASE("a table that ten plain flags subscript may be refilled with one entry unlike the rest") {
  if (!sees_frames()) return;
  const amp::array_view<int> out(1024);
  std::vector<int> table(1024, 1);
  const auto kernel = [&](amp::index<1> idx) {
    [&]<int... Bit>(std::integer_sequence<int, Bit...>) {
      int flags[sizeof...(Bit)] = {};
      ((idx[0] >> Bit & 1 ? flags[Bit] = 1 : 0), ...);
      out[idx] = table[((flags[Bit] << Bit) | ...)];
    }
    (std::make_integer_sequence<int, 10>());
  };
  amp::parallel_for_each(out.extent, kernel);
  table.assign(1024, 2);
  table[341] = 7;
  amp::parallel_for_each(out.extent, kernel);
  CHECK(out[341] == 7);
  CHECK(out[340] == 2);
}

TEST_CASE("one entry of a table of equal captures may change, where two plain subscripts choose it") {
  if (!sees_frames()) return;
  const amp::array_view<int> out(100);
  std::vector<int> table(100);
  for (const int changed : {-1, 77}) {
    for (int at = 0; at < 100; ++at) table[at] = at == changed ? 5 : 1;
    amp::parallel_for_each(out.extent, [&table, out](amp::index<1> idx) {
      for (int row = 0; row < 10; ++row) {
        if (idx[0] / 10 != row) continue;
        for (int column = 0; column < 10; ++column) {
          if (idx[0] % 10 != column) continue;
          if (idx[0] >= 0) out[idx] = table[row * 10 + column];
          return;
        }
      }
    });
    for (int at = 0; at < 100; ++at) REQUIRE(out[at] == table[at]);
  }
}

namespace {

// Hands down a reference, which each level swaps for one to `zero` unless its bit of `bits` is that of `key`.
template <int Level>
void hand_down(const val<int>& bits, int key, const int& handed, const int& zero, val<int>& result) {
  if constexpr (Level == 0) {
    for (val<int> turn = 0; turn < (bits & 1) + 1; ++turn) result += handed;
  } else {
    const bool is_set = static_cast<bool>((bits & (1 << Level)) != 0);
    hand_down<Level - 1>(bits, key, is_set == ((key >> Level & 1) != 0) ? handed : zero, zero, result);
  }
}

}  // namespace

TEST_CASE("a plain local is followed through references to it, along one path of thousands") {
  if (!sees_frames()) return;
  static constexpr int levels = 14, first_bit = 2 << levels;
  const int key = GENERATE(0, 0x2A54, 0x7FFE), chosen_side = GENERATE(0, first_bit);
  const amp::array_view<int> out(2 * first_bit);
  amp::parallel_for_each(out.extent, [=](amp::index<1> idx) {
    const int zero = 0, local = (idx[0] & first_bit) == chosen_side ? 11 : 0;
    val<int> result = 0;
    hand_down<levels>(idx[0], key, local, zero, result);
    out[idx] = result;
  });
  std::vector<int> expected(out.extent.size());
  expected[chosen_side + key] = 11;
  expected[chosen_side + key + 1] = 22;
  CHECK(std::equal(expected.begin(), expected.end(), out.data()));
}
