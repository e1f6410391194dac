// A first look: lists the devices, renders a Julia set and multiplies matrices in tiles, checking both on the host.
#include <amp/amp.hpp>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "support/example.hpp"
#include "support/picture.hpp"

namespace {

using amp::val;

template <class Action>
double milliseconds_for(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// The first launch of a kernel also builds it, so the device gets two turns.
template <class Device, class Host>
void compare_times(Device on_device, Host on_host) {
  const double first = milliseconds_for(on_device), again = milliseconds_for(on_device);
  const double host = milliseconds_for(on_host);
  std::cout << std::fixed << std::setprecision(1) << "  device " << again << " ms (" << first
            << " ms the first time), plain loop on one core " << host << " ms\n";
}

void list_devices() {
  std::cout << "Devices\n";
  for (const amp::accelerator& device : amp::accelerator::get_all())
    std::cout << "  " << device.description << (device == amp::accelerator() ? "  (default)\n" : "\n");
}

constexpr int step_limit = 400;

// One text for both sides: the host calls it with int and float, the kernel with val<int> and val<float>.
template <class Int, class Float>
Int steps_to_escape(Float x, Float y) {
  Int steps = 0;
  while (steps < step_limit && x * x + y * y < 4.0f) {
    const Float next = x * x - y * y - 0.8f;
    y = 2 * x * y + 0.156f;
    x = next;
    ++steps;
  }
  return steps;
}

std::uint32_t colour_of(int steps) {
  const double heat = static_cast<double>(steps) / step_limit;
  const auto channel = [heat](double curve) { return static_cast<std::uint32_t>(255 * std::pow(heat, curve)); };
  return channel(1.1) | channel(0.7) << 8 | channel(0.4) << 16;
}

void render_julia_set(const std::string& path) {
  constexpr int width = 1600, height = 1000;
  constexpr float scale = 3.2f / width;
  std::cout << "Julia set, " << width << " x " << height << '\n';

  std::vector<int> result(width * height), expected;
  const amp::array_view<int, 2> steps(height, width, result);
  const auto on_device = [&] {
    steps.discard_data();
    amp::parallel_for_each(steps.extent, [=](amp::index<2> idx) {
      steps[idx] = steps_to_escape<val<int>, val<float>>(idx[1] * scale - 1.6f, idx[0] * scale - 1.0f);
    });
    steps.synchronize();
  };
  const auto on_host = [&] {
    for (int row = 0; row < height; ++row)
      for (int column = 0; column < width; ++column)
        expected.push_back(steps_to_escape<int>(float(column) * scale - 1.6f, float(row) * scale - 1.0f));
  };
  compare_times(on_device, on_host);
  example::check(result == expected, "every pixel equals the host's");

  std::vector<std::uint32_t> pixels;
  pixels.reserve(result.size());
  for (const int count : result) pixels.push_back(colour_of(count));
  example::write_png(path, width, height, pixels);
}

void multiply_in_tiles(amp::array_view<const float, 2> a, amp::array_view<const float, 2> b,
                       amp::array_view<float, 2> product) {
  constexpr int side = 16;
  product.discard_data();
  amp::parallel_for_each(product.extent.tile<side, side>(), [=](amp::tiled_index<side, side> t) {
    amp::tile_static<float[side][side]> a_tile, b_tile;
    auto row = t.local[0], column = t.local[1];
    val<float> sum = 0;
    for (val<int> start = 0; start < a.extent[1]; start += side) {
      a_tile[row][column] = a(t.global[0], start + column);
      b_tile[row][column] = b(start + row, t.global[1]);
      t.barrier.wait();
      for (int k = 0; k < side; ++k) sum += a_tile[row][k] * b_tile[k][column];
      t.barrier.wait();
    }
    product[t.global] = sum;
  });
  product.synchronize();
}

void multiply_matrices() {
  constexpr std::size_t n = 768;
  std::cout << "Matrix product in tiles, " << n << " x " << n << '\n';

  std::vector<float> a(n * n), b(n * n), result(n * n), expected(n * n);
  for (std::size_t i = 0; i < n * n; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 5);
  }
  const amp::extent<2> shape(int{n}, int{n});
  const auto on_device = [&] { multiply_in_tiles({shape, a}, {shape, b}, {shape, result}); };
  const auto on_host = [&] {
    for (std::size_t row = 0; row < n; ++row)
      for (std::size_t k = 0; k < n; ++k)
        for (std::size_t column = 0; column < n; ++column)
          expected[row * n + column] += a[row * n + k] * b[k * n + column];
  };
  compare_times(on_device, on_host);
  example::check(result == expected, "every element equals the host's");
}

}  // namespace

int main(int argc, char** argv) try {
  std::string path = "julia.png";
  example::parse(argc, argv, "Lists the devices, renders a Julia set and multiplies matrices.",
                 {example::file("OUTPUT", path, "The PNG file to write")});
  list_devices();
  render_julia_set(path);
  multiply_matrices();
} catch (const std::exception& error) {
  return example::fail(error);
}
