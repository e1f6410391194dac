// Gives a child of `fork` its own copy of host memory that a driver has allocated.
//
// A driver may map such memory so that a child lacks it, or shares it with its parent. The child would then crash on
// it, or change the parent's data. So it is copied just before a fork, and the child puts ordinary pages in its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "amp/support/process/process.hpp"

#ifndef _WIN32
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace amp::detail {

class foreign_pages {
 public:
  foreign_pages() {
#ifndef _WIN32
    pthread_atfork([] { immortal<foreign_pages>().save(); }, [] { immortal<foreign_pages>().release(); },
                   [] { immortal<foreign_pages>().replace(); });
#endif
  }

  void add(void* start, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    blocks_[static_cast<std::byte*>(start)] = {bytes, {}};
  }

  void remove(void* start) {
    const std::lock_guard lock(mutex_);
    blocks_.erase(static_cast<std::byte*>(start));
  }

 private:
  struct block {
    std::size_t bytes = 0;
    std::vector<std::byte> saved;
  };

#ifndef _WIN32
  void save() {
    mutex_.lock();
    for (auto& [start, each] : blocks_) each.saved.assign(start, start + each.bytes);
  }

  void release() {
    for (auto& [start, each] : blocks_) each.saved = std::vector<std::byte>();
    mutex_.unlock();
  }

  // Two blocks may share a page, so all pages are replaced before any block is filled.
  void replace() {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    for (const auto& [start, each] : blocks_) {
      const std::size_t before = reinterpret_cast<std::uintptr_t>(start) % page;
      constexpr int ordinary = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
      // A handler cannot throw, and a child that went on might change its parent's data.
      if (mmap(start - before, before + each.bytes, PROT_READ | PROT_WRITE, ordinary, -1, 0) == MAP_FAILED)
        std::abort();
    }
    for (const auto& [start, each] : blocks_) std::memcpy(start, each.saved.data(), each.bytes);
    blocks_.clear();
    mutex_.unlock();
  }
#endif

  std::mutex mutex_;
  std::map<std::byte*, block> blocks_;
};

}  // namespace amp::detail
