// A loop that each work-item leaves in its own time, on std::complex, in one template for the device and the host.
#include <amp/amp.hpp>

#include <cmath>
#include <complex>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "support/example.hpp"
#include "support/picture.hpp"

namespace {

constexpr int step_limit = 400;

struct julia_set {
  std::complex<float> constant;
  std::complex<float> corner;  // The point at the top left of the picture.
  float pixel_size;

  // The host calls this with int and float, the kernel with val<int> and val<float>.
  template <class Int, class Float>
  [[nodiscard]] Int steps_to_escape(Int row, Int column) const {
    std::complex<Float> z(corner.real() + Float(column) * pixel_size, corner.imag() - Float(row) * pixel_size);
    Int steps = 0;
    while (steps < step_limit && norm(z) < 4) {
      z = z * z + constant;
      ++steps;
    }
    return steps;
  }
};

std::uint32_t colour_of(int steps) {
  const double heat = static_cast<double>(steps) / step_limit;
  const auto channel = [heat](double curve) { return static_cast<std::uint32_t>(255 * std::pow(heat, curve)); };
  return channel(1.1) | channel(0.7) << 8 | channel(0.4) << 16;
}

}  // namespace

int main(int argc, char** argv) try {
  int width = 1600, height = 1000;
  float real = -0.8F, imaginary = 0.156F;
  std::string path = "julia.png";
  example::parse(argc, argv, "Renders the Julia set of z * z + c, and again with a plain loop.",
                 {example::option("width", width, 1, 16384, "Columns of pixels"),
                  example::option("height", height, 1, 16384, "Rows of pixels"),
                  example::option("real", real, -2, 2, "The real part of c"),
                  example::option("imaginary", imaginary, -2, 2, "The imaginary part of c"),
                  example::file("OUTPUT", path, "The PNG file to write")});
  example::require_writable(path);

  std::cout << "Julia set, " << width << " x " << height << '\n';
  const float pixel_size = 3.2F / static_cast<float>(width);
  const julia_set set{{real, imaginary}, {-1.6F, static_cast<float>(height) * pixel_size / 2}, pixel_size};
  std::vector<int> result(width * height), expected;
  const amp::array_view<int, 2> steps(height, width, result);

  const auto on_device = [&] {
    steps.discard_data();
    amp::parallel_for_each(steps.extent, [=](amp::index<2> idx) {
      steps[idx] = set.steps_to_escape<amp::val<int>, amp::val<float>>(idx[0], idx[1]);
    });
    steps.synchronize();
  };
  const auto on_host = [&] {
    for (int row = 0; row < height; ++row) {
      for (int column = 0; column < width; ++column) expected.push_back(set.steps_to_escape<int, float>(row, column));
      if (result.size() > 4'000'000) example::show_progress(row + 1, height);
    }
  };
  example::compare_times(on_device, on_host);
  example::check(result == expected, "every pixel equals the host's");

  std::vector<std::uint32_t> pixels;
  pixels.reserve(result.size());
  for (const int count : result) pixels.push_back(colour_of(count));
  example::write_png(path, width, height, pixels);
} catch (const std::exception& error) {
  return example::fail(error);
}
