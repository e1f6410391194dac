#include "picture.hpp"

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

void write_png(const std::string& path, int width, int height, std::span<const std::uint32_t> pixels) {
  constexpr int channels = 3;
  std::vector<std::uint8_t> bytes;
  bytes.reserve(pixels.size() * channels);
  for (const std::uint32_t pixel : pixels)
    for (int channel = 0; channel < channels; ++channel)
      bytes.push_back(static_cast<std::uint8_t>(pixel >> (8 * channel)));
  if (stbi_write_png(path.c_str(), width, height, channels, bytes.data(), width * channels) == 0)
    throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}
