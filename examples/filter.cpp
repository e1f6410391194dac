// A stencil on your own picture: bytes in a view of rank 3, of any size and with any number of channels.
#include <amp/amp.hpp>

#include <cstdint>
#include <iostream>
#include <string>

#include "support/example.hpp"
#include "support/picture.hpp"

namespace {

using amp::val;

// By row, column and channel.
using samples = amp::array_view<const std::uint8_t, 3>;

bool has_alpha(const samples& in) { return in.extent[2] % 2 == 0; }

// A neighbour's sample. Beyond the picture, its border goes on.
val<int> beside(const samples& in, const amp::index<3>& at, const val<int>& down, const val<int>& right) {
  const auto& [row, column, channel] = at;
  return in(amp::clamp(row + down, 0, in.extent[0] - 1), amp::clamp(column + right, 0, in.extent[1] - 1), channel);
}

// A mean whose weights fall off with distance. Colours also count by their opacity, so that hidden ones do not bleed.
val<int> blurred(const samples& in, const amp::index<3>& at, int radius) {
  const amp::index<3> alpha(at[0], at[1], in.extent[2] - 1);
  val<float> sum = 0, total = 0;
  for (val<int> down = -radius; down <= radius; ++down) {
    for (val<int> right = -radius; right <= radius; ++right) {
      val<int> weight = (radius + 1 - abs(down)) * (radius + 1 - abs(right));
      if (has_alpha(in)) weight *= amp::select(at == alpha, 1, beside(in, alpha, down, right));
      sum += weight * beside(in, at, down, right);
      total += weight;
    }
  }
  return val<int>(sum / amp::max(total, 1) + 0.5F);
}

// The length of the gradient, by Sobel's operator. Opacity is kept.
val<int> edge_strength(const samples& in, const amp::index<3>& at) {
  if (has_alpha(in) && at[2] == in.extent[2] - 1) return in[at];
  val<float> across = 0, along = 0;
  for (int side = -1; side <= 1; ++side) {
    const int weight = side == 0 ? 2 : 1;
    across += weight * (beside(in, at, side, 1) - beside(in, at, side, -1));
    along += weight * (beside(in, at, 1, side) - beside(in, at, -1, side));
  }
  return val<int>(amp::min(sqrt(across * across + along * along) + 0.5F, 255));
}

// Makes a picture of `filter(in, index)`, and checks a sample of it by calling the same function on the host.
template <class Filter>
example::picture filtered(const example::picture& original, Filter filter) {
  example::picture result = original;
  const samples in(original.height, original.width, original.channels, original.samples);
  const amp::array_view<std::uint8_t, 3> out(in.extent, result.samples);
  out.discard_data();

  // The launch is by pixel, since a last dimension as short as the channels would leave a CPU's vectors idle.
  amp::parallel_for_each(amp::extent<2>(original.height, original.width), [=](amp::index<2> pixel) {
    for (int channel = 0; channel < in.extent[2]; ++channel) {
      const amp::index<3> at(pixel[0], pixel[1], channel);
      out[at] = filter(in, at);
    }
  });
  out.synchronize();

  bool agree = true;
  for (int i = 0; i < 256; ++i) {
    const amp::index<3> at(i / 16 * (original.height - 1) / 15, i % 16 * (original.width - 1) / 15,
                           i % original.channels);
    agree &= abs(filter(in, at) - out[at]).value() <= 1;
  }
  example::check(agree, "a sample of the pixels, corners included, agrees with the host's");
  return result;
}

}  // namespace

int main(int argc, char** argv) try {
  int radius = 4;
  std::string input, blur_path = "blurred.png", edges_path = "edges.png";
  example::parse(argc, argv, "Blurs a picture, and finds its edges. The results have 8 bits for each channel.",
                 {example::option("radius", radius, 0, 32, "Of the blur, in pixels"),
                  example::file("INPUT", input, "A PNG or JPEG file, grey or in colour, with or without alpha"),
                  example::file_option("blurred", blur_path, "The PNG file to write the blurred picture to"),
                  example::file_option("edges", edges_path, "The PNG file to write the edges to")});
  example::require_writable(blur_path);
  example::require_writable(edges_path);

  const example::picture original = example::read_picture(input);
  std::cout << input << ": " << original.width << " x " << original.height << " x " << original.channels << '\n';
  const auto blur = [radius](const samples& in, const amp::index<3>& at) { return blurred(in, at, radius); };
  example::write_png(blur_path, filtered(original, blur));
  example::write_png(edges_path, filtered(original, edge_strength));
} catch (const std::exception& error) {
  return example::fail(error);
}
