// Renders ten spheres by path tracing, and checks the picture by running the same functions on the host.
#include <amp/amp.hpp>

#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/path_tracing.hpp"
#include "support/picture.hpp"

namespace {

constexpr const char* usage = R"(Usage: path_tracer [--width N] [--height N] [--samples N] [picture.png]
Renders matte, mirror and glass spheres in sunlight, and checks a sample of the pixels on the host.
The defaults are 640 x 360 pixels, 16 samples for each, and spheres.png.
)";

struct options {
  int width = 640;
  int height = 360;
  int samples = 16;
  std::string path = "spheres.png";
  bool help = false;
};

int count_in(std::string_view text, std::string_view option) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count < 1 || count > 16384)
    throw std::invalid_argument(std::string(option) + " needs a whole number from 1 to 16384");
  return count;
}

options parse(std::span<char*> words) {
  options given;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const auto count = [&] { return count_in(++at < words.size() ? words[at] : "", word); };
    if (word == "--width") {
      given.width = count();
    } else if (word == "--height") {
      given.height = count();
    } else if (word == "--samples") {
      given.samples = count();
    } else if (word == "--help") {
      given.help = true;
    } else if (word.starts_with('-')) {
      throw std::invalid_argument("unknown option " + std::string(word) + "; see --help");
    } else {
      given.path = word;
    }
  }
  return given;
}

bool look_alike(std::uint32_t a, std::uint32_t b) {
  for (int shift = 0; shift < 24; shift += 8)
    if (std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255)) > 2) return false;
  return true;
}

// A device may round sin and sqrt otherwise than the host, which now and then sends a ray another way.
void check_on_host(const tracing::scene& spheres, int samples, const amp::array_view<std::uint32_t, 2>& picture) {
  constexpr int side = 16;
  int agreeing = 0;
  for (int at = 0; at < side * side; ++at) {
    const int row = at / side * picture.extent[0] / side, column = at % side * picture.extent[1] / side;
    const std::uint32_t expected = shade(spheres, picture.extent, samples, amp::index<2>(row, column)).value();
    if (look_alike(picture(row, column), expected)) ++agreeing;
  }
  std::cout << agreeing << " of " << side * side << " pixels checked agree with the host\n";
  if (agreeing < side * side * 97 / 100) throw std::runtime_error("the device's picture differs from the host's");
}

}  // namespace

int main(int count, char** arguments) try {
  const options given = parse({arguments + 1, arguments + count});
  if (given.help) {
    std::cout << usage;
    return 0;
  }
  const std::vector<tracing::sphere> contents = tracing::sample_scene();
  const tracing::scene spheres(contents);
  const amp::array_view<std::uint32_t, 2> picture(given.height, given.width);

  const auto start = std::chrono::steady_clock::now();
  tracing::render(spheres, given.samples, picture);
  picture.synchronize();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::cout << "Rendered on " << amp::accelerator().description << " in " << taken.count() << " s, build included\n";

  check_on_host(spheres, given.samples, picture);
  write_png(given.path, given.width, given.height, {picture.data(), static_cast<std::size_t>(picture.extent.size())});
  std::cout << "Wrote " << given.path << '\n';
} catch (const std::exception& error) {
  std::cerr << "path_tracer: " << error.what() << '\n';
  return 1;
}
