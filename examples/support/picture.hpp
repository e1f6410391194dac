// Reads and writes pictures for the examples. A failure throws std::runtime_error with the file and the cause.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace example {

struct picture {
  int width = 0;
  int height = 0;
  int channels = 0;                   // Grey; grey and alpha; red, green and blue; or those and alpha.
  std::vector<std::uint8_t> samples;  // By row from the top, then by column, then by channel.
};

// Reads a PNG or JPEG, and turns a photo upright. Of a 16-bit sample it keeps the upper 8 bits.
picture read_picture(const std::string& path);

// Fails before a long run, and not after it. It leaves the file as it was.
void require_writable(const std::string& path);

void write_png(const std::string& path, const picture& image);

// Writes rows of pixels, each 0xBBGGRR.
void write_png(const std::string& path, int width, int height, std::span<const std::uint32_t> pixels);

}  // namespace example
