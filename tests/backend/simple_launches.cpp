// Kernels without tiles, each aimed at one part of the vectoriser. Sizes leave a tail.
#include <climits>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "amp/launch/test_hooks.hpp"
#include "backend/against_host.hpp"

namespace {

using amp::extent;
using amp::val;
using backend::check_against_host;

TEST_CASE("lanes leave nested loops by different exits") {
  check_against_host<int>(extent<1>(203), 203, [](auto idx, auto in, auto out) {
    val<int> sum = 0;
    for (val<int> outer = 0; outer < 5; ++outer) {
      if (in[idx] == outer) continue;
      for (val<int> inner = in[idx]; inner < 20; inner += 3) {
        if (inner == 7 + outer) return;
        if (inner % 5 == 0) break;
        sum += inner * outer;
      }
      if (sum > 150) break;
    }
    out[idx] = sum;
  });
}

TEST_CASE("idle lanes neither divide nor go out of bounds") {
  check_against_host<int>(extent<1>(77), 77, [](auto idx, auto in, auto out) {
    const val<int> x = in[idx];
    if (x != 0) out[idx] = 1000 / x + 1000 % x;
    if (x > 25) out[idx] += in[(x - 26) * 100'000'000 * val<int>(x < 26) + x];
    if (x > 1000) out[idx] = in[val(2'000'000'000)];
  });
}

TEST_CASE("strided, reversed and gathered accesses") {
  check_against_host<float>(extent<1>(101), 505, [](auto idx, auto in, auto out) {
    const val<int> i = idx[0];
    val<float> x = in[2 * i] + in[3 * i + 1] * in[4 * i + 2] - in[5 * i] + in[100 - i] + in[val<int>(in[i]) + 9];
    for (int step = 0; step < 20; ++step) x = x * 0.5f + 1.0f;
    out[100 - i] = x;
    out[200 + 3 * i] = -x;
  });
}

TEMPLATE_TEST_CASE("adjacent elements that move as pairs, and some that must not", "", float, std::int64_t) {
  check_against_host<TestType>(extent<1>(53), 600, [](auto idx, auto in, auto out) {
    const val<int> i = idx[0];
    const val<int> scattered = val<int>(in[i]) + 9;
    val<TestType> x = in[scattered + 1] * 3 - in[scattered] + out[2 * i] * 5 - out[2 * i + 1];
    for (int step = 0; step < 30; ++step) x = amp::max(x - 1, -x);
    out[2 * i + 1] = x;
    out[2 * i] = x + 1;

    // A store lies between these loads, and a load between these stores.
    const val<int> own = 110 + 9 * i;
    const val<TestType> before = out[own];
    out[own + 1] = x;
    out[own + 2] = out[own + 1 + val<int>(x > 5)] - before;
    if (i < 16 || x > 12) {
      const val<TestType> sum = out[own + 3] * 2 + out[own + 4];
      out[own + 5] = sum;
      out[own + 6] = -sum;
    }
  });
}

TEST_CASE("adjacent stores of which only the first seems to differ between lanes") {
  check_against_host<int>(extent<1>(53), 60, [](auto idx, auto in, auto out) {
    val<int> length = in[idx];
    for (int step = 0; step < 30; ++step) length = amp::max(length - 1, -length);
    const val<int> end = 55 + length;
    if (idx[0] == 21) {
      out[end - length] = 77;
      out[val(56)] = 88;
    }
  });
}

TEST_CASE("indices that clamp, wrap round or are unsigned") {
  for (const int width : {5, 70, 131}) {
    check_against_host<int>(extent<1>(3 * width), 3 * width, [width](auto idx, auto in, auto out) {
      const val<int> i = idx[0];
      const val<unsigned> u(i);
      out[idx] = in[amp::clamp(i - 2, 0, width)] + 2 * in[(i + width - 1) % width] + 3 * in[i / width] +
                 5 * in[i < 3 ? i + width : i - 3] + 7 * in[amp::select(i < 1, 0, i - 1)];
      if (u > 0U) out[idx] += 11 * in[u - 1U];
    });
  }
}

TEST_CASE("tests on an index that would overflow in the work-items that skip them") {
  check_against_host<int>(extent<1>(64), 64, [](auto idx, auto in, auto out) {
    if (idx[0] + in[idx] / 100 > 25) return;
    const val<int> rising = idx[0] + (INT_MAX - 25);
    out[idx] = val<int>(rising > INT_MAX - 5);
  });
  check_against_host<int>(extent<1>(64), 64, [](auto idx, auto in, auto out) {
    if (idx[0] + in[idx] / 100 > 25) return;
    const val<std::int64_t> falling(INT_MIN + 25 - idx[0]);
    out[idx] = val<int>(falling < INT_MIN + 5LL);
  });
}

TEST_CASE("an index that is widened after it would overflow, and then brought back into range") {
  check_against_host<int>(extent<1>(64), 64, [](auto idx, auto in, auto out) {
    if (idx[0] + in[idx] / 100 > 41) return;
    const val<std::int64_t> wide(idx[0] + (INT_MAX - 41));
    const val<std::int64_t> column = wide - (INT_MAX - 41LL);
    out[idx] = val<int>(column >= 37) + 2 * val<int>(column == 35) + 4 * val<int>(amp::min(column, 39));
  });
  check_against_host<int>(extent<1>(64), 64, [](auto idx, auto in, auto out) {
    if (idx[0] + in[idx] / 100 < 21) return;
    const val<std::int64_t> column(idx[0]);
    const val<std::int64_t> same_for_all = val<std::int64_t>(idx[0] - 21 + INT_MIN) - column;
    out[idx] = val<int>(column > same_for_all + INT_MAX + 47);
  });
}

TEST_CASE("a loop from the least 64-bit integer to the greatest is not taken for a short one") {
  check_against_host<int>(extent<1>(64), 64, [](auto idx, auto in, auto out) {
    for (val<std::int64_t> k = INT64_MIN; k < INT64_MAX; ++k) {
      if (k + idx[0] > INT64_MIN + 70 + in[idx]) break;
      out[idx] += 1;
    }
  });
}

TEST_CASE("pairs and fields that are reached through 64-bit subscripts") {
  check_against_host<int>(extent<1>(37), 111, [](auto idx, auto in, auto out) {
    const val<std::int64_t> item(idx[0]);
    const val<int> lower = in[2 * item], upper = in[2 * item + 1];
    out[3 * item + 2] = lower;
    out[3 * item] = upper;
    out[3 * item + 1] = lower - upper;
  });
}

TEST_CASE("a loop that starts from the index") {
  check_against_host<double>(extent<1>(37), 400, [](auto idx, auto in, auto out) {
    for (val<int> k = idx[0]; k < 400; k += 37) out[k] = in[k] * 0.1 + k;
  });
}

TEMPLATE_TEST_CASE("masks fit elements of each size", "", std::int8_t, std::uint16_t, std::int64_t) {
  check_against_host<TestType>(extent<1>(53), 53, [](auto idx, auto in, auto out) {
    const val<TestType> x = in[idx];
    const val<bool> odd = (x & 1) != 0;
    if (x > 3) out[idx] = amp::select(odd, x, val<TestType>(x * 9 + val<int>(odd < (x > 20))));
  });
}

TEST_CASE("each work-item has its own array") {
  check_against_host<int>(extent<1>(45), 45, [](auto idx, auto in, auto out) {
    val<int[8]> own;
    for (val<int> k = 0; k < 8; ++k) {
      if (k != in[idx]) own[k] = k * in[idx] + k * k * idx[0];
    }
    own[in[idx] & 7] += 100;
    val<int> sum = 0;
    for (val<int> k = 0; k < 8; ++k) sum = sum * 3 + own[k];
    out[idx] = sum;
  });
}

TEST_CASE("large private arrays do not overflow a thread's stack", "[large]") {
  check_against_host<int>(extent<1>(300), 300, [](auto idx, auto in, auto out) {
    val<int[20000]> own;
    own[idx[0] * 60] = in[idx];
    out[idx] = own[idx[0] * 60 + in[idx] / 100] + 1;
  });
}

TEST_CASE("rows that share loads, with rows and columns left over") {
  for (const int rows : {2, 71}) {
    check_against_host<float>(extent<2>(rows, 83), 71 * 83, [](auto idx, auto in, auto out) {
      val<float> sum = 0;
      for (val<int> k = 0; k < 9; ++k) sum += in[idx[0] * 9 + k] * in[k * 83 + idx[1]];
      out[idx[0] * 83 + idx[1]] += sum;
    });
  }
}

TEST_CASE("narrow and high-rank launches visit each index once") {
  const int lengths[] = {2, 3, 67, 2, 3};
  check_against_host<int>(extent<5>(lengths), 2412, [](auto idx, auto, auto out) {
    out[(((idx[0] * 3 + idx[1]) * 67 + idx[2]) * 2 + idx[3]) * 3 + idx[4]] += 1 + idx[0] + idx[2] * idx[4];
  });
}

TEST_CASE("atomic updates inside and beyond a thread's own table") {
  check_against_host<int>(extent<1>(9001), 9001, [](auto idx, auto in, auto out) {
    amp::atomic_fetch_add(&out[(in[idx] + 9) * 200], idx[0] - 4000);
  });
  check_against_host<int>(extent<1>(901), 901,
                          [](auto idx, auto in, auto out) { amp::atomic_fetch_min(&out[in[idx] + 9], 20 - idx[0]); });
}

TEST_CASE("atomic updates to a thread's own table from some lanes of a vector") {
  check_against_host<int>(extent<1>(901), 901, [](auto idx, auto in, auto out) {
    val<int> mixed = idx[0];
    for (int round = 0; round < 12; ++round) mixed = ((mixed * 5) ^ (mixed >> 3)) & 1023;
    if (in[idx] > 3) amp::atomic_fetch_xor(&out[in[idx]], mixed);
  });
}

TEST_CASE("all lanes update one element") {
  check_against_host<int>(extent<1>(203), 203, [](auto idx, auto in, auto out) {
    if (in[idx] > 2) amp::atomic_fetch_add(&out[val(0)], in[idx]);
    amp::atomic_fetch_min(&out[val(1)], in[idx] * idx[0]);
    if (in[idx] < 5) amp::atomic_fetch_xor(&out[val(2)], idx[0]);
  });
}

TEMPLATE_TEST_CASE("lanes that count on one element get different tickets", "", int, float) {
  const std::vector<int> input = backend::noise<int>(203, 0, 3);
  const int total = std::accumulate(input.begin(), input.end(), 0);
  const amp::array_view<const int> wanted(203, input);
  std::vector<TestType> counter(1);
  const amp::array_view<TestType> next(1, counter);
  const amp::array_view<int> tickets(203);
  amp::parallel_for_each(wanted.extent, [=](amp::index<1> idx) {
    if (wanted[idx] > 0) tickets[idx] = val<int>(amp::atomic_fetch_add(&next[val(0)], val<TestType>(wanted[idx])));
  });
  std::vector<int> uses(static_cast<std::size_t>(total));
  for (int at = 0; at < 203; ++at) {
    for (int k = 0; k < wanted[at]; ++k) ++uses.at(static_cast<std::size_t>(tickets[at] + k));
  }
  CHECK(next[0] == static_cast<TestType>(total));
  CHECK(uses == std::vector<int>(uses.size(), 1));
}

TEST_CASE("windows written as loops") {
  constexpr int width = 101;
  check_against_host<int>(extent<2>(2, width), 2 * width, [](auto idx, auto in, auto out) {
    val<int> sum = 0;
    for (val<int> dx = -2; dx <= 2; ++dx) {
      if (idx[1] + dx == 50) break;
      if (idx[1] + dx >= 0 && idx[1] + dx < width) sum = 3 * sum + in[idx[0] * width + idx[1] + dx];
    }
    for (val<int> x = idx[1] + 3; x > idx[1] - 3; x -= 2) sum = 2 * sum + in[amp::clamp(x, 0, width - 1)];
    out[idx[0] * width + idx[1]] = sum;
  });
}

TEMPLATE_TEST_CASE("stores that fill a struct for each lane", "", std::uint8_t, float) {
  check_against_host<TestType>(extent<1>(101), 909, [](auto idx, auto in, auto out) {
    const val<int> i = idx[0];
    for (const int field : {2, 0, 1}) out[3 * i + field] = val<TestType>(in[i + field] + out[3 * i + 1]);
    if (in[i / 32] > 5) {
      for (const int field : {0, 1, 3, 2}) out[303 + 4 * i + field] = in[2 * i + field];
    }
    out[707 + 2 * i] = in[i];
    out[707 + 2 * i] = in[i + 1];
    out[708 + 2 * i] = val<TestType>(out[707 + 2 * i] + 1);
  });
}

TEMPLATE_TEST_CASE("stores past the cache, aligned or not", "", std::uint8_t, double) {
  amp::detail::launch::hooks().always_streams = true;
  check_against_host<TestType>(extent<2>(17, 67), 17 * 67, [](auto idx, auto in, auto out) {
    if (idx[1] > 3) out[idx[0] * 67 + idx[1]] = val<TestType>(in[idx[1]] + in[idx[0]]);
  });
  amp::detail::launch::hooks().always_streams = false;
}

TEST_CASE("a conversion that would be out of range where it is not reached") {
  check_against_host<int>(extent<1>(101), 303, [](auto idx, auto in, auto out) {
    const val<float> limit = std::numeric_limits<float>::infinity();
    const val<int> i = idx[0];
    out[i] = limit < 1e6F && i > val<int>(limit) ? val(2) : in[i] + 1;
    out[101 + i] = in[i] > limit && in[i] < val<int>(limit) + 3 ? val(2) : val(3);
    if (in[i] > 100) {
      out[202 + i] = 4;
      if (i < val<int>(limit)) out[202 + i] = 5;
    }
  });
}

TEST_CASE("a lock taken by every work-item", "[opencl]") {
  // Work-items in a driver's group need not make progress on their own.
  if (!amp::get_vectorize() || !amp::accelerator().is_cpu) return;
  std::vector<int> state(2);
  const amp::array_view<int> view(2, state);
  amp::parallel_for_each(extent<1>(100), [=](amp::index<1>) {
    while (amp::atomic_exchange(&view[val(0)], 1) == 1) {
    }
    amp::atomic_fetch_add(&view[val(1)], 1);
    amp::atomic_exchange(&view[val(0)], 0);
  });
  CHECK(view[1] == 100);
}

}  // namespace
