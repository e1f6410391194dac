// A plain variable that changes under a device condition breaks the first rule, and still gives the right result.
#include <amp/amp.hpp>
#include <climits>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/errors.hpp"
#include "support/frames.hpp"
#include "support/output.hpp"

using amp::val;

namespace {

// Runs `work` on vals in a kernel and on ints on the host, and gives what the launch printed.
template <class Work>
std::string check_against_host(const std::vector<int>& inputs, Work work) {
  const amp::array_view<const int> in(inputs);
  const amp::array_view<int> out(in.extent);
  std::string printed = output_to(stderr, [&] {
    amp::parallel_for_each(out.extent, [=](amp::index<1> idx) { out[idx] = work(val<int>(in[idx])); });
  });
  for (int i = 0; i < in.extent[0]; ++i) CHECK(out[i] == work(inputs[static_cast<std::size_t>(i)]));
  return printed;
}

}  // namespace

TEST_CASE("a plain cap of any size holds, in whatever order the sizes come") {
  if (!sees_frames()) return;
  for (const int cap : {INT_MAX, 10, 50'000, 300, 1'000'000}) {
    check_against_host({0, 5, 11, 299, 301, 60'000}, [cap](auto left) {
      for (int turn = 0; turn < cap && left > 0; ++turn) --left;
      return left;
    });
  }
}

TEMPLATE_TEST_CASE("a plain tally is right at the one value that matters", "", std::uint8_t, short, int, std::int64_t,
                   float, double) {
  if (!sees_frames()) return;
  constexpr int wanted = sizeof(TestType) == 1 ? 200 : 3'000;
  check_against_host({wanted - 1, wanted, wanted + 1}, [](auto turns) {
    TestType matches = 0;
    for (decltype(turns) turn = 0; turn < turns; ++turn)
      if (turn >= 0) ++matches;
    return matches == wanted ? 1 : 0;
  });
}

TEST_CASE("a plain mask that many branches build is right") {
  if (!sees_frames()) return;
  check_against_host({0x5A5A5, 0x5A5A4, 0}, [](auto x) {
    unsigned mask = 0;
    for (int bit = 0; bit < 20; ++bit)
      if ((x >> bit & 1) != 0) mask |= 1U << bit;
    return mask == 0x5A5A5 ? 1 : 0;
  });
}

TEST_CASE("a kernel with too many plain values runs on the host, and says so once", "[lowering]") {
  if (!sees_frames()) return;
  const auto halve = [](auto x) {
    for (long turn = 0; turn < LONG_MAX && x > 1; ++turn) x /= 2;
    return x;
  };
  const std::string loop = line(-3);
  CHECK_THAT(check_against_host({1, 1000}, halve), mentions(loop) && mentions("runs on the host") && mentions("a val"));
  CHECK(check_against_host({7, 8}, halve).empty());

  const amp::array_view<int> out(4);
  const auto kernel = [=](amp::index<1> idx) { out[idx] = halve(idx[0] + 9); };
  CHECK_THAT(message_of<amp::kernel_error>([&] { (void)amp::opencl_source(out.extent, kernel); }), mentions(loop));
}

TEST_CASE("a kernel that keeps the rules stays on the device, whatever it has on the heap", "[lowering]") {
  const std::string printed = check_against_host({0, 3, 40}, [](auto turns) {
    decltype(turns) sum = 0;
    for (decltype(turns) turn = 0; turn < turns; ++turn) {
      std::vector<decltype(turns)> parts(3, turn);
      for (auto& each : parts)
        if (each % 2 == 1) sum += each;
    }
    return sum;
  });
  CHECK(printed.empty());
}

TEST_CASE("a short plain cap on the heap is found by testing") {
  check_against_host({5, 19, 21, 100}, [](auto left) {
    const auto turns = std::make_unique<volatile int>(0);
    while (left > 0 && (*turns = *turns + 1, *turns <= 20)) --left;
    return left;
  });
}

TEST_CASE("a long plain cap on the heap holds") {
#ifdef __linux__
  if (!sees_frames()) return;
  check_against_host({5, 20'001}, [](auto left) {
    std::vector<int> turns(10);
    while (left > 0 && ++turns[7] <= 20'000) --left;
    return left;
  });
#endif
}

TEST_CASE("a counter holds though it starts out unset, or looks so") {
  if (!sees_frames()) return;
  check_against_host({5, 9'001}, [](auto left) {
    std::optional<int> turns;
    for (; left > 0; --left) {
      turns = turns.value_or(0) + 1;
      if (*turns == 9'000) break;
    }
    return left;
  });
  check_against_host({5, 30'000}, [](auto left) {
    for (short turns = 0x6000 + amp::detail::trace::unset_byte; turns > 0 && left > 0; --turns) --left;
    return left;
  });
}

TEST_CASE("a cap holds that the first launch did not have") {
  if (!sees_frames()) return;
  for (const int cap : {0, 20, 0, 7}) {
    check_against_host({3, 100}, [cap](auto left) {
      for (int turns = 0; left > 0; --left)
        if (cap != 0 && ++turns == cap) break;
      return left;
    });
  }
  for (const int cap : {0, 100}) {
    check_against_host({3, 1'000}, [cap](auto left) {
      std::optional<int> allowed;
      if (cap != 0) allowed = cap;
      for (; left > 0; --left)
        if (allowed && --*allowed == 0) break;
      return left;
    });
  }
}

TEST_CASE("a counter with no end is not refused if the turns are of few kinds") {
  check_against_host({0, 1, 100}, [](auto left) {
    decltype(left) halves[2] = {1, 2};
    for (unsigned turn = 0; left > 0; ++turn, --left) halves[turn % 2] = halves[1 - turn % 2] + left;
    return halves[0] + halves[1];
  });
}

TEST_CASE("a cap holds on a counter that a plain flag moves") {
  if (!sees_frames()) return;
  check_against_host({10, 900, 1'100}, [](auto left) {
    bool was_even = false;
    for (int rises = 0; left > 0; --left) {
      const bool is_even = static_cast<bool>(left % 2 == 0);
      if (is_even && !was_even && ++rises == 500) break;
      was_even = is_even;
    }
    return left;
  });
}

TEST_CASE("a tally on the heap holds in a plain loop") {
#ifdef __linux__
  if (!sees_frames()) return;
  check_against_host({0, 37, 38}, [](auto x) {
    std::vector<int> below(1);
    for (int k = 0; k < 40; ++k)
      if (k < x) ++below[0];
    return below[0] == 37 ? 1 : 0;
  });
  check_against_host({0, 37, 38}, [](auto x) {
    std::vector<int> hits;
    for (int k = 0; k < 40; ++k)
      if (k < x) hits.push_back(k);
    return hits.size() == 37 ? 1 : 0;
  });
#endif
}

TEST_CASE("a plain loop over vals on the heap stays on the device", "[lowering]") {
  const std::string printed = check_against_host({0, 9, 40}, [](auto x) {
    std::vector<decltype(x)> parts(16, x);
    for (int k = 0; k < 16; ++k)
      if (x > k) parts[static_cast<std::size_t>(k)] += k;
    return parts[3] + parts[15];
  });
  CHECK_THAT(printed, !mentions("runs on the host"));
}

TEST_CASE("a plain loop that points into a captured table stays on the device", "[lowering]") {
  std::vector<int> table(40);
  std::iota(table.begin(), table.end(), 1);
  const std::string printed = check_against_host({0, 9, 40}, [&table](auto x) {
    for (std::size_t k = 0; k < table.size(); ++k) {
      if (x % 3 == 0) continue;
      const int* const weight = &table[k];
      x += *weight;
    }
    return x;
  });
  CHECK_THAT(printed, !mentions("runs on the host"));
}

TEST_CASE("two small tallies that matter only together") {
  if (!sees_frames()) return;
  check_against_host({0x3FFFF, 0x1FFFF, 0}, [](auto bits) {
    int ones = 0, runs = 0;
    for (int at = 0; at < 20; ++at) {
      if ((bits >> at & 1) != 0) ++ones;
      if ((bits >> at & 7) == 7) ++runs;
    }
    return ones == 18 && runs == 16 ? 1 : 0;
  });
}

TEST_CASE("a counter that a flag moves is right in a loop whose turns are long") {
  if (!sees_frames()) return;
  check_against_host({112, 114, 116}, [](auto turns) {
    int edges = 0;
    bool was_odd = false;
    decltype(turns) sum = 0;
    for (decltype(turns) turn = 0; turn < turns; ++turn) {
      for (int tap = 0; tap < 200; ++tap) sum = (sum * 31 + tap) & 0xFFFF;
      const bool is_odd = static_cast<bool>((turn & 1) != 0);
      if (is_odd && !was_odd) ++edges;
      was_odd = is_odd;
    }
    return 2 * sum + (edges == 57 ? 1 : 0);
  });
}
