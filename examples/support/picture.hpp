// Writes pictures for the examples.
#pragma once

#include <cstdint>
#include <span>
#include <string>

// Writes rows of pixels, each 0xBBGGRR, as a PNG. Throws std::runtime_error with the cause if it cannot.
void write_png(const std::string& path, int width, int height, std::span<const std::uint32_t> pixels);
