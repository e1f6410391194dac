// Times the algorithms beside Boost.Compute's and the standard library's, and expressions beside hand-written kernels.
// Boost.Compute runs on ampcl's own queue. Every result is checked. An argument picks the rows whose name contains it.
#include <amp/algorithm.hpp>
#include <amp/interop.hpp>
#include <amp/program.hpp>
#include <amp/random.hpp>

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/contenders.hpp"

namespace bench {
namespace {

namespace compute = boost::compute;

constexpr int size = 1 << 24;

compute::command_queue& queue() {
  static auto& shared = *new compute::command_queue(amp::opencl::get_queue(amp::accelerator().default_view));
  return shared;
}

struct contender {
  std::string name;
  std::function<void()> run;
  std::function<bool()> is_right;
  std::function<void()> prepare = [] {};
};

// The contenders take turns, so that all meet the same noise. The first is ampcl.
void race(const std::string& name, int rounds, const std::vector<contender>& all) {
  std::vector<double> best(all.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round)
    for (std::size_t each = 0; each < all.size(); ++each) {
      all[each].prepare();
      amp::accelerator().default_view.wait();
      best[each] = std::min(best[each], seconds_for([&] {
                              all[each].run();
                              amp::accelerator().default_view.wait();
                              queue().finish();
                            }));
      if (round == 0 && !all[each].is_right()) throw std::runtime_error(name + ": " + all[each].name + " is wrong");
    }
  std::printf("%-18s %7.2f ms", name.c_str(), best[0] * 1e3);
  for (std::size_t each = 1; each < all.size(); ++each)
    std::printf("   %5.2fx %s (%.2f ms)", best[each] / best[0], all[each].name.c_str(), best[each] * 1e3);
  std::printf("\n");
}

template <class T>
struct numbers {
  std::vector<T> host = std::vector<T>(size);
  amp::array<T> ours{size};
  compute::vector<T> theirs{size, queue().get_context()};

  void upload() {
    amp::copy(host.begin(), ours);
    compute::copy(host.begin(), host.end(), theirs.begin(), queue());
  }

  [[nodiscard]] std::vector<T> from_theirs() const {
    std::vector<T> fetched(size);
    compute::copy(theirs.begin(), theirs.end(), fetched.begin(), queue());
    return fetched;
  }
};

// -1, 0 and 1, whose sums are exact in any order.
template <class T>
std::vector<T> units(std::uint64_t seed) {
  std::vector<T> values(size);
  for (int at = 0; T & each : values) each = static_cast<T>(static_cast<int>(amp::philox(seed).bits(at++)[0] % 3) - 1);
  return values;
}

template <class T>
void reduce(const std::string& name) {
  numbers<T> in{units<T>(1)};
  in.upload();
  T total{};
  const auto is_right = [&] {
    return std::exchange(total, T{}) == std::accumulate(in.host.begin(), in.host.end(), T{});
  };
  race(name, 30,
       {{"ampcl", [&] { total = amp::reduce(in.ours, T{}); }, is_right},
        {"Boost.Compute", [&] { compute::reduce(in.theirs.begin(), in.theirs.end(), &total, queue()); }, is_right}});
}

template <class T>
void scan(const std::string& name) {
  numbers<T> in{units<T>(2)};
  numbers<T> out;
  in.upload();
  std::partial_sum(in.host.begin(), in.host.end(), out.host.begin());
  race(
      name, 30,
      {{"ampcl", [&] { amp::inclusive_scan(in.ours, out.ours); }, [&] { return std::vector<T>(out.ours) == out.host; }},
       {"Boost.Compute",
        [&] { compute::inclusive_scan(in.theirs.begin(), in.theirs.end(), out.theirs.begin(), queue()); },
        [&] { return out.from_theirs() == out.host; }}});
}

void sort(const std::string& name) {
  numbers<unsigned> keys;
  for (int at = 0; unsigned& each : keys.host) each = amp::philox(3).bits(at++)[0];
  std::vector<unsigned> expected = keys.host;
  std::sort(expected.begin(), expected.end());
  std::vector<unsigned> plain;
  const auto upload = [&] { keys.upload(); };
  race(name, 3,
       {{"ampcl", [&] { amp::sort(keys.ours); }, [&] { return std::vector<unsigned>(keys.ours) == expected; }, upload},
        {"Boost.Compute", [&] { compute::sort(keys.theirs.begin(), keys.theirs.end(), queue()); },
         [&] { return keys.from_theirs() == expected; }, upload},
        {"std::sort", [&] { std::sort(plain.begin(), plain.end()); }, [&] { return plain == expected; },
         [&] { plain = keys.host; }}});
}

// `a * b + shift(c, 1)`.
struct fused_work {
  fused_work() {
    for (std::uint64_t seed = 4; amp::array<float> * each : {&a, &b, &c})
      amp::copy(units<float>(seed++).begin(), *each);
    for (int at = 0; float& each : expected) {
      each = a[at] * b[at] + (at + 1 < size ? c[at + 1] : 0);
      ++at;
    }
  }

  [[nodiscard]] amp::val<float> by_hand(const amp::val<int>& at) const {
    return a[at] * b[at] + (at + 1 < size ? c[at + 1] : 0.0F);
  }

  amp::array<float> a{size}, b{size}, c{size};
  std::vector<float> expected = std::vector<float>(size);
};

void fused_map(const std::string& name) {
  const fused_work work;
  amp::array<float> out(size);
  const auto by_hand = [&] {
    amp::parallel_for_each(out.extent, [&](amp::index<1> idx) { out[idx] = work.by_hand(idx[0]); });
  };
  const auto is_right = [&] { return std::vector<float>(out) == work.expected; };
  const auto clear = [&] { amp::fill(out, 0); };
  race(name, 30,
       {{"ampcl", [&] { out = work.a * work.b + amp::shift(work.c, 1); }, is_right, clear},
        {"one lambda", by_hand, is_right, clear}});
}

void fused_sum(const std::string& name) {
  const fused_work work;
  constexpr int lanes = 16;
  constexpr int block = 65536;
  const amp::array_view<float> partial(size / block * lanes);
  float total = 0;
  const auto by_hand = [&] {
    amp::parallel_for_each(partial.extent.tile<lanes>(), [&](amp::tiled_index<lanes> item) {
      amp::val<float> sum;
      for (amp::val<int> at = 0; at < block; at += lanes)
        sum += work.by_hand(item.tile[0] * block + at + item.local[0]);
      partial[item] = sum;
    });
    total = std::reduce(partial.data(), partial.data() + partial.extent[0]);
  };
  const auto is_right = [&] {
    return std::exchange(total, 0.0F) == std::reduce(work.expected.begin(), work.expected.end());
  };
  race(name, 30,
       {{"ampcl", [&] { total = amp::sum(work.a * work.b + amp::shift(work.c, 1)); }, is_right},
        {"one lambda", by_hand, is_right}});
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) try {
  const std::pair<std::string, void (*)(const std::string&)> rows[]{
      {"reduce float", bench::reduce<float>}, {"reduce int", bench::reduce<int>}, {"scan float", bench::scan<float>},
      {"scan int", bench::scan<int>},         {"sort unsigned", bench::sort},     {"fused map", bench::fused_map},
      {"fused sum", bench::fused_sum}};
  std::printf("%d elements on %s: ampcl's best time, and its speed against each peer\n", bench::size,
              std::string(amp::accelerator().description).c_str());
  for (const auto& [name, run] : rows)
    if (count < 2 || name.find(arguments[1]) != std::string::npos) run(name);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
