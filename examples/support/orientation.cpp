#include "orientation.hpp"

#include <cstddef>
#include <utility>

namespace example {
namespace {

using namespace std::string_view_literals;

// Zero if the bytes end too soon.
std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t length, bool is_big_endian = true) {
  if (at > bytes.size() || length > bytes.size() - at) return 0;
  std::size_t number = 0;
  for (std::size_t i = 0; i < length; ++i)
    number = number << 8 | static_cast<unsigned char>(bytes[at + (is_big_endian ? i : length - 1 - i)]);
  return number;
}

// A JPEG file is a start mark and then segments, each a mark, a length and contents.
std::string_view exif_of(std::string_view file) {
  if (!file.starts_with("\xff\xd8")) return {};
  for (std::size_t at = 2; at + 4 <= file.size() && file[at] == '\xff'; at += 2 + number_at(file, at + 2, 2)) {
    const std::string_view contents = file.substr(at + 4, number_at(file, at + 2, 2) - 2);
    if (file[at + 1] == '\xe1' && contents.starts_with("Exif\0\0"sv)) return contents.substr(6);
  }
  return {};
}

// Exif data starts with its byte order and the place of a table, which has a count and then entries of 12 bytes.
std::size_t orientation_in(std::string_view exif) {
  constexpr std::size_t orientation_tag = 0x112;
  const auto number = [&](std::size_t at, std::size_t length) {
    return number_at(exif, at, length, exif.starts_with("MM"));
  };
  const std::size_t table = number(4, 4);
  for (std::size_t entry = 0; entry < number(table, 2); ++entry)
    if (const std::size_t at = table + 2 + 12 * entry; number(at, 2) == orientation_tag) return number(at + 8, 2);
  return 1;
}

}  // namespace

picture upright(picture stored, std::string_view file) {
  const std::size_t code = orientation_in(exif_of(file));
  if (code < 2 || code > 8) return stored;
  const bool transposes = code >= 5;
  const bool reverses_columns = code == 2 || code == 3 || code == 7 || code == 8;
  const bool reverses_rows = code == 3 || code == 4 || code == 6 || code == 7;

  picture shown{stored.width, stored.height, stored.channels, {}};
  if (transposes) std::swap(shown.width, shown.height);
  shown.samples.reserve(stored.samples.size());
  for (int y = 0; y < shown.height; ++y) {
    for (int x = 0; x < shown.width; ++x) {
      std::ptrdiff_t row = transposes ? x : y, column = transposes ? y : x;
      if (reverses_rows) row = stored.height - 1 - row;
      if (reverses_columns) column = stored.width - 1 - column;
      const auto pixel = stored.samples.begin() + (row * stored.width + column) * stored.channels;
      shown.samples.insert(shown.samples.end(), pixel, pixel + stored.channels);
    }
  }
  return shown;
}

}  // namespace example
