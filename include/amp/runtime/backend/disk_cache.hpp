// Keeps built programs in files, which any number of processes may share.
//
// A file is a checksum, the whole key, and the binary. It is written under another name, renamed, and verified when
// read, so one that is damaged, half written or meant for another key is merely a miss. Failing to write is never an
// error.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "amp/runtime/process/unique_number.hpp"

namespace amp::detail::runtime {

// 64-bit FNV-1a, as 16 hexadecimal digits.
inline std::string digest(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char each : bytes) hash = (hash ^ static_cast<unsigned char>(each)) * 0x100000001b3;
  std::string digits(16, '0');
  for (char& digit : digits) {
    digit = "0123456789abcdef"[hash >> 60U];
    hash <<= 4U;
  }
  return digits;
}

inline bool write_file(const std::filesystem::path& path, std::string_view contents) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream file(path, std::ios::binary);
  file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  file.close();
  return !file.fail();
}

// For a key. A generated kernel's name holds its line, and a kernel that has only moved should be found again.
inline std::string without_kernel_name(std::string source, const std::string& name) {
  const std::string_view opening = "kernel void ";
  const std::size_t at = source.find(std::string(opening) + name + '(');
  return at == std::string::npos ? name + '\n' + source : source.erase(at + opening.size(), name.size());
}

class disk_cache {
 public:
  static constexpr std::uintmax_t default_max_bytes = std::uintmax_t{256} << 20U;

  explicit disk_cache(const std::string& folder, std::uintmax_t max_bytes = default_max_bytes)
      : folder_(folder), max_bytes_(max_bytes) {}

  [[nodiscard]] std::optional<std::string> load(const std::string& key) const {
    const std::filesystem::path path = path_of(key);
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path, error);
    if (error || bytes > max_bytes_ || bytes < checksum_bytes) return std::nullopt;
    std::string contents(static_cast<std::size_t>(bytes), '\0');
    std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(bytes));
    const std::string_view body = std::string_view(contents).substr(checksum_bytes);
    const std::string header = header_of(key);
    if (!contents.starts_with(digest(body)) || !body.starts_with(header)) return std::nullopt;
    std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), error);
    return std::string(body.substr(header.size()));
  }

  void store(const std::string& key, const std::string& binary) const {
    const std::string body = header_of(key) + binary;
    const std::filesystem::path draft = path_of(key + unique_text());
    std::error_code error;
    if (write_file(draft, digest(body) + body)) std::filesystem::rename(draft, path_of(key), error);
    std::filesystem::remove(draft, error);
    trim();
  }

 private:
  static constexpr std::size_t checksum_bytes = 16;
  static constexpr const char* extension = ".ampcl";

  static std::string header_of(const std::string& key) {
    return " ampcl cache 1 " + std::to_string(key.size()) + '\n' + key;
  }

  // Differs between threads and, through the clock and the stack's address, between processes.
  static std::string unique_text() {
    const auto ticks = std::chrono::steady_clock::now().time_since_epoch().count();
    return std::to_string(ticks) + ' ' + std::to_string(reinterpret_cast<std::uintptr_t>(&ticks)) + ' ' +
           std::to_string(unique_number());
  }

  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const {
    return folder_ / (digest(key) + extension);
  }

  // Removes the entries that have gone unused longest, until the rest fit. Files that are not ours stay.
  void trim() const {
    struct entry {
      std::filesystem::file_time_type used;
      std::uintmax_t bytes;
      std::filesystem::path path;
    };
    std::vector<entry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator each(folder_, error), end; !error && each != end; each.increment(error)) {
      if (each->path().extension() != extension) continue;
      std::error_code vanished;
      const entry found{each->last_write_time(vanished), each->file_size(vanished), each->path()};
      if (!vanished) entries.push_back(found);
    }
    std::sort(entries.begin(), entries.end(), [](const entry& a, const entry& b) { return a.used > b.used; });
    std::uintmax_t total = 0;
    for (const entry& each : entries) {
      total += each.bytes;
      if (total > max_bytes_) std::filesystem::remove(each.path, error);
    }
  }

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
};

}  // namespace amp::detail::runtime
