// The folders that machine code passes through on its way into the process. No other user may be able to change it.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

#include "amp/runtime/backend/context.hpp"

namespace amp::detail::runtime::direct {

inline std::string last_error() { return std::generic_category().message(errno); }

// Owns a file descriptor, which is negative if the call that gave it failed.
class descriptor {
 public:
  explicit descriptor(int number) : number_(number) {}
  ~descriptor() { reset(); }
  descriptor(const descriptor&) = delete;
  descriptor& operator=(const descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }

  void reset() {
    if (number_ >= 0) ::close(std::exchange(number_, -1));
  }

 private:
  int number_;
};

inline bool others_can_write(const struct ::stat& file) { return (file.st_mode & (S_IWGRP | S_IWOTH)) != 0; }

// Whether code can be loaded from below this folder, and no other user can rename it, a folder above it, or what we put
// in it. In a sticky folder such as /tmp, users can rename only what is theirs. The path has no symbolic links.
inline bool is_safe_for_code(const std::filesystem::path& folder) {
  struct ::statvfs mount {};
  if (::statvfs(folder.c_str(), &mount) != 0 || (mount.f_flag & ST_NOEXEC) != 0) return false;
  std::filesystem::path above;
  for (const std::filesystem::path& step : folder) {
    struct ::stat found {};
    if (::lstat((above /= step).c_str(), &found) != 0) return false;
    if (found.st_uid != 0 && found.st_uid != geteuid()) return false;
    if (others_can_write(found) && (found.st_mode & S_ISVTX) == 0) return false;
  }
  return true;
}

// A new folder that only this user can enter. It is removed with its contents.
class scratch_folder {
 public:
  // Throws `cannot_build` if `parent` is missing, unsafe, full or read-only.
  explicit scratch_folder(const std::string& parent) {
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::canonical(parent, error);
    if (error) throw cannot_build("the folder \"" + parent + "\" cannot be used: " + error.message());
    if (!is_safe_for_code(resolved)) {
      throw cannot_build("the folder \"" + parent + "\" is open to other users, or mounted noexec");
    }
    std::string pattern = resolved / "ampcl-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw cannot_build("cannot write in \"" + parent + "\": " + last_error());
    path_ = pattern;
  }

  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// This user's own part of the kernel cache. It is held open and named by its descriptor, so that the folder which was
// checked is the one which is read, whoever can write the folders above it.
class private_cache {
 public:
  explicit private_cache(const std::string& cache) : folder_(cache.empty() ? -1 : open_in(cache)) {
    struct ::stat found {};
    if (::fstat(folder_.number(), &found) != 0 || found.st_uid != geteuid() || others_can_write(found)) folder_.reset();
  }

  [[nodiscard]] bool is_usable() const { return folder_.number() >= 0; }
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(folder_.number()); }

 private:
  static int open_in(const std::filesystem::path& cache) {
    std::error_code ignored;
    std::filesystem::create_directories(cache, ignored);
    const std::filesystem::path own = cache / ("direct-" + std::to_string(geteuid()));
    ::mkdir(own.c_str(), S_IRWXU);
    return ::open(own.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  }

  descriptor folder_;
};

}  // namespace amp::detail::runtime::direct
