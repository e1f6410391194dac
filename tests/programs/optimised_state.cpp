// An optimiser keeps plain variables in registers, and merges the calls of a helper from different arms. The tracer must
// follow both.
#include <amp/amp.hpp>
#include <amp/trace/record/frames.hpp>

#include <array>
#include <cstdio>

#include "check.hpp"

namespace {

using amp::val;

constexpr int depth = 6;
constexpr int leaves = 1 << depth;
using gains = std::array<int, leaves>;

gains global_gains;

// Each level sends a work-item on by one bit of its index, so that it ends at the leaf of that number. `Path` is how a
// level tells the next where it is, and `gain_at` reads the capture only inside the innermost loop.
template <int Level, class Path, class Step, class Read>
void descend(const val<int>& item, val<int>& sum, Path path, Step step, Read gain_at) {
  if constexpr (Level == 0) {
    for (val<int> turn = 0; turn < 3; ++turn) sum += gain_at(path);
  } else if ((item >> (Level - 1) & 1) != 0) {
    descend<Level - 1>(item, sum, step(path, Level - 1, 1), step, gain_at);
  } else {
    descend<Level - 1>(item, sum, step(path, Level - 1, 0), step, gain_at);
  }
}

// All the gains start equal. Then one changes at a time, and the one before goes back.
template <class Launch>
void check_parting(gains& changing, Launch launch) {
  const amp::array_view<int> out(leaves);
  for (const int changed : {-1, 37, 10}) {
    changing.fill(2);
    if (changed >= 0) changing[static_cast<std::size_t>(changed)] = 9;
    launch(out);
    for (int item = 0; item < leaves; ++item) CHECK(out[item] == (item == changed ? 27 : 6));
  }
}

template <class Path, class Step, class Read>
void run_nest(const amp::array_view<int>& out, Path start, Step step, Read gain_at) {
  amp::parallel_for_each(out.extent, [=](amp::index<1> idx) {
    val<int> sum = 0;
    descend<depth>(idx[0], sum, start, step, gain_at);
    out[idx] = sum;
  });
}

void captures_that_part() {
  const auto add_bit = [](auto path, int bit, int side) { return path + (side << bit); };
  gains local{};
  check_parting(local, [&](const auto& out) {
    run_nest(out, local.data(), add_bit, [](const int* gain) { return *gain; });
  });
  check_parting(global_gains, [&](const auto& out) {
    run_nest(out, 0, add_bit, [](int leaf) { return global_gains[static_cast<std::size_t>(leaf)]; });
  });
  // By value: each level hands on half of its gains.
  const auto halve = [](gains all, int bit, int side) {
    for (std::size_t at = 0; at < std::size_t{1} << bit; ++at) all[at] = all[at + (static_cast<std::size_t>(side) << bit)];
    return all;
  };
  check_parting(local, [&](const auto& out) { run_nest(out, local, halve, [](const gains& all) { return all[0]; }); });
}

void caps_and_tallies() {
  const amp::array_view<int> out(3);
  for (const int size : {1'000'000, 700}) {
    amp::parallel_for_each(out.extent, [=](amp::index<1> idx) {
      val<int> left = size + idx[0] - 1;
      for (int turn = 0; turn < size && left > 0; ++turn) --left;
      out[idx] = left;
    });
    CHECK(out[0] == 0 && out[1] == 0 && out[2] == 1);
    amp::parallel_for_each(out.extent, [=](amp::index<1> idx) {
      int turns = 0;
      for (val<int> left = size + idx[0] - 1; left > 0; --left) ++turns;
      out[idx] = turns == size;
    });
    CHECK(out[0] == 0 && out[1] == 1 && out[2] == 0);
  }
}

}  // namespace

int main() {
  if (!amp::detail::trace::can_read_frames) return std::puts("The tracer cannot read frames here.") < 0;
  captures_that_part();
  caps_and_tallies();
}
