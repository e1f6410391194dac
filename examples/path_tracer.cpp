// A large kernel made of ordinary structs and functions, which run on the host as well. They are in path_tracing.hpp.
#include <amp/amp.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "support/example.hpp"
#include "support/path_tracing.hpp"
#include "support/picture.hpp"

namespace {

using picture_view = amp::array_view<std::uint32_t, 2>;

// A band of rows at a time, so that progress can be shown and no launch keeps a display's GPU for long.
void render_in_bands(const tracing::scene& spheres, int samples, const picture_view& picture) {
  const auto [height, width] = picture.extent;
  const int band_height = std::max(8, 4'000'000 / width / samples);
  for (int top = 0; top < height; top += band_height) {
    const picture_view band = picture.section(top, 0, std::min(band_height, height - top), width);
    amp::parallel_for_each(band.extent, [=](amp::index<2> idx) {
      band[idx] = shade(spheres, picture.extent, samples, amp::index<2>(amp::as_argument(top) + idx[0], idx[1]));
    });
    band.synchronize();
    example::show_progress(top + band.extent[0], height);
  }
}

bool look_alike(std::uint32_t a, std::uint32_t b) {
  for (int shift = 0; shift < 24; shift += 8)
    if (std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255)) > 2) return false;
  return true;
}

// A device may round sin and sqrt otherwise than the host, which now and then sends a ray another way.
void check_on_host(const tracing::scene& spheres, int samples, const picture_view& picture) {
  constexpr int side = 16;
  int agreeing = 0;
  for (int at = 0; at < side * side; ++at) {
    const int row = at / side * picture.extent[0] / side, column = at % side * picture.extent[1] / side;
    const std::uint32_t expected = shade(spheres, picture.extent, samples, amp::index<2>(row, column)).value();
    if (look_alike(picture(row, column), expected)) ++agreeing;
  }
  example::check(agreeing >= side * side * 97 / 100, "at least 97% of a sample of the pixels agree with the host's");
}

}  // namespace

int main(int argc, char** argv) try {
  int width = 640, height = 360, samples = 16;
  std::string path = "spheres.png";
  example::parse(argc, argv, "Renders matte, mirror and glass spheres in sunlight.",
                 {example::option("width", width, 1, 16384, "Columns of pixels"),
                  example::option("height", height, 1, 16384, "Rows of pixels"),
                  example::option("samples", samples, 1, 16384, "Rays for each pixel"),
                  example::file("OUTPUT", path, "The PNG file to write")});
  example::require_writable(path);

  const std::vector<tracing::sphere> contents = tracing::sample_scene();
  const tracing::scene spheres(contents);
  const picture_view picture(height, width);
  render_in_bands(spheres, samples, picture);

  check_on_host(spheres, samples, picture);
  example::write_png(path, width, height, {picture.data(), static_cast<std::size_t>(picture.extent.size())});
} catch (const std::exception& error) {
  return example::fail(error);
}
