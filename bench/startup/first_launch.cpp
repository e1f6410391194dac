// Times what a process pays once for a kernel. measure.sh runs it with and without caches.
#include <amp/amp.hpp>
#include <amp/interop.hpp>

#include <cstdint>
#include <iostream>
#include <string_view>
#include <vector>

#include "examples/support/path_tracing.hpp"
#include "harness/meters.hpp"

namespace {

using amp::val;
using bench::seconds_for;

// Prints the milliseconds from a ready context to the first result, and the number of programs built from source.
void first_julia_set() {
  constexpr int side = 256;
  constexpr float scale = 3.0F / side;
  const amp::array_view<int, 2> steps(side, side);
  static_cast<void>(amp::opencl::get_context(amp::accelerator().default_view));
  const auto render = [&] {
    amp::parallel_for_each(steps.extent, [=](amp::index<2> idx) {
      val<float> x = idx[1] * scale - 1.5F, y = idx[0] * scale - 1.5F;
      val<int> n = 0;
      while (n < 256 && x * x + y * y < 4.0F) {
        auto next = x * x - y * y - 0.8F;
        y = 2 * x * y + 0.156F;
        x = next;
        ++n;
      }
      steps[idx] = n;
    });
    steps.synchronize();
  };
  const double time = 1e3 * seconds_for(render);
  std::cout << time << ' ' << amp::stats().programs_built << '\n';
}

// Prints the milliseconds to learn the path tracer, and those for the driver to build it.
void first_path_tracer() {
  const std::vector<tracing::sphere> spheres = tracing::sample_scene();
  const tracing::scene scene(spheres);
  const amp::array_view<std::uint32_t, 2> pixels(16, 16);
  const auto kernel = [=](amp::index<2> idx) { pixels[idx] = tracing::shade(scene, pixels.extent, 4, idx); };
  const auto run = [&](const auto& launched) {
    amp::parallel_for_each(pixels.extent, launched);
    pixels.synchronize();
  };
  run([=](amp::index<2> idx) { pixels[idx] = 0; });  // The driver loads its compiler.
  const double learning = 1e3 * seconds_for([&] { static_cast<void>(amp::is_proved(pixels.extent, kernel)); });
  const double generating = 1e3 * seconds_for([&] { static_cast<void>(amp::opencl_source(pixels.extent, kernel)); });
  std::cout << learning << ' ' << 1e3 * seconds_for([&] { run(kernel); }) - generating << '\n';
}

}  // namespace

int main(int count, char** arguments) {
  const std::string_view job = count == 2 ? arguments[1] : "";
  if (job == "julia") {
    first_julia_set();
  } else if (job == "path_tracer") {
    first_path_tracer();
  } else {
    std::cerr << "Usage: first_launch julia|path_tracer\n";
    return 2;
  }
}
