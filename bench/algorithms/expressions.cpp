// Fused expressions beside the same work written as one lambda.
#include <amp/algorithm.hpp>
#include <amp/program.hpp>

#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "algorithms/race.hpp"

namespace bench::library {
namespace {

constexpr int fused_size = 1 << 24;

// `a * b + shift(c, 1)`.
struct fused_work {
  fused_work() {
    for (std::uint64_t seed = 4; amp::array<float> * each : {&a, &b, &c})
      amp::copy(units<float>(fused_size, seed++).begin(), *each);
    for (int at = 0; float& each : expected) {
      each = a[at] * b[at] + (at + 1 < fused_size ? c[at + 1] : 0);
      ++at;
    }
  }

  [[nodiscard]] amp::val<float> by_hand(const amp::val<int>& at) const {
    return a[at] * b[at] + (at + 1 < fused_size ? c[at + 1] : 0.0F);
  }

  amp::array<float> a{fused_size}, b{fused_size}, c{fused_size};
  std::vector<float> expected = std::vector<float>(fused_size);
};

void fused_map(const std::string& name) {
  const fused_work work;
  amp::array<float> out(fused_size);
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
  const amp::array_view<float> partial(fused_size / block * lanes);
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

const bool has_expressions = add_rows({{"fused/map/16M", fused_map}, {"fused/sum/16M", fused_sum}});

}  // namespace
}  // namespace bench::library
