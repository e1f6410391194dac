// Checks a saved frame of 200 x 200 pixels, in which the triangle has made a quarter turn anticlockwise.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "../../support/example.hpp"
#include "../../support/picture.hpp"

int main(int argc, char** argv) try {
  std::string path;
  example::parse(argc, argv, "Checks a frame of the triangle example.", {example::file("FRAME", path, "A PNG file")});
  const example::picture frame = example::read_picture(path);
  example::check(frame.width == 200 && frame.height == 200 && frame.channels == 3, "the frame has the size asked for");

  // The red corner is now at column 10 of row 100. Column 150 has the blue one at row 40 and the green one at row 160.
  int inside = 0, wrong = 0;
  for (std::size_t pixel = 0; pixel < frame.samples.size() / 3; ++pixel) {
    const std::size_t row = pixel / 200, column = pixel % 200;
    const double across = (static_cast<double>(column) + 0.5 - 10) / 140;
    const double down = (static_cast<double>(row) + 0.5 - 100) / 120;
    const double shares[] = {1 - across, across / 2 + down, across / 2 - down};
    const double least = std::fmin(shares[0], std::fmin(shares[1], shares[2]));
    if (std::abs(least) < 0.002) continue;
    inside += least > 0 ? 1 : 0;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const double expected = least > 0 ? 255 * shares[channel] : 0;
      wrong += std::abs(frame.samples[3 * pixel + channel] - expected) > 2 ? 1 : 0;
    }
  }
  example::check(inside > 8000 && wrong == 0, "every pixel has the colour that its place calls for");
} catch (const std::exception& error) {
  return example::fail(error);
}
