#include "picture.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <utility>

#include "orientation.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_SIMD  // Its intrinsics take longer to compile than they save.
#include <stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace example {
namespace {

std::runtime_error cannot_write(const std::string& path) {
  return std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

// Enough of the start of a file to hold its Exif data. Nothing, for a pipe.
std::string start_of(std::FILE* file) {
  std::string start(1 << 18, '\0');
  start.resize(std::fseek(file, 0, SEEK_SET) == 0 ? std::fread(start.data(), 1, start.size(), file) : 0);
  return start;
}

}  // namespace

picture read_picture(const std::string& path) {
  const auto failure = [&](const std::string& cause) {
    return std::runtime_error("cannot read " + path + ": " + cause);
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> source(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!source) throw failure(std::strerror(errno));

  picture image;
  const std::unique_ptr<stbi_uc, void (*)(void*)> samples(
      stbi_load_from_file(source.get(), &image.width, &image.height, &image.channels, 0), stbi_image_free);
  if (std::ferror(source.get()) != 0) throw failure(std::strerror(errno));
  if (!samples) {
    const std::string reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
    if (reason == "unknown image type") throw failure("it is not a PNG or JPEG file");
    if (reason == "too large" || reason == "outofmem") throw failure("the picture is too large");
    throw failure("it is cut short, damaged or of an unsupported kind" + (reason.empty() ? "" : " (" + reason + ")"));
  }
  image.samples.assign(samples.get(), samples.get() + std::ptrdiff_t{image.width} * image.height * image.channels);
  return upright(std::move(image), start_of(source.get()));
}

void require_writable(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_fifo(path, ignored)) return;  // Closing it would end its reader's input.
  const bool is_new = std::filesystem::symlink_status(path, ignored).type() == std::filesystem::file_type::not_found;
  if (!std::ofstream(path, std::ios::app)) throw cannot_write(path);
  if (is_new) std::filesystem::remove(path, ignored);
}

void write_png(const std::string& path, const picture& image) {
  std::ofstream destination(path, std::ios::binary);
  const auto append = [](void* stream, void* bytes, int count) {
    static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  const bool is_written = destination &&
                          stbi_write_png_to_func(append, &destination, image.width, image.height, image.channels,
                                                 image.samples.data(), 0) != 0 &&
                          destination.flush();
  if (!is_written) throw cannot_write(path);
  std::cout << "Wrote " << path << '\n';
}

void write_png(const std::string& path, int width, int height, std::span<const std::uint32_t> pixels) {
  picture image{width, height, 3, {}};
  image.samples.reserve(3 * pixels.size());
  for (const std::uint32_t pixel : pixels)
    for (int shift = 0; shift < 24; shift += 8) image.samples.push_back(static_cast<std::uint8_t>(pixel >> shift));
  write_png(path, image);
}

}  // namespace example
