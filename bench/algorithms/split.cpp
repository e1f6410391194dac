// A launch that is split over two sub-devices of one core each, beside the same launch on one of them.
#include <amp/split.hpp>

#include <cstdio>
#include <string>
#include <vector>

#include "algorithms/race.hpp"

namespace bench::library {
namespace {

template <class Kernel>
void race_split(const std::string& name, amp::array<float, 2>& out, const Kernel& kernel) try {
  const std::vector<amp::accelerator> cores = amp::accelerator().sub_devices(2, 1);
  const auto on_one = [&] {
    amp::parallel_for_each(cores[0].default_view, out.extent, kernel);
    cores[0].default_view.wait();
  };
  const auto on_two = [&] {
    amp::parallel_for_each(cores, out.extent, kernel);
    for (const amp::accelerator& each : cores) each.default_view.wait();
  };
  on_one();
  const std::vector<float> expected = out, zeros(expected.size());
  const auto is_right = [&] { return expected != zeros && std::vector<float>(out) == expected; };
  const auto clear = [&] { amp::copy(zeros.begin(), out); };
  race(name, 30, {{"two cores", on_two, is_right, clear}, {"one core", on_one, is_right, clear}});
} catch (const amp::unsupported_feature& error) {
  std::printf("%-28s left out: %s\n", name.c_str(), error.what());
}

void mandelbrot(const std::string& name, int size) {
  amp::array<float, 2> steps(size, size);
  const float scale = 2.5F / static_cast<float>(size);
  race_split(name, steps, [&](amp::index<2> idx) {
    const amp::val<float> re = idx[1] * scale - 2.0F, im = idx[0] * scale - 1.25F;
    amp::val<float> x, y;
    amp::val<int> count = 0;
    for (; count < 256 && x * x + y * y < 4.0F; ++count) {
      const amp::val<float> next = x * x - y * y + re;
      y = 2 * x * y + im;
      x = next;
    }
    steps[idx] = count;
  });
}

const bool has_split = add_rows({{"split/mandelbrot/2048", [](const std::string& name) { mandelbrot(name, 2048); }},
                                 {"split/mandelbrot/128", [](const std::string& name) { mandelbrot(name, 128); }}});

}  // namespace
}  // namespace bench::library
