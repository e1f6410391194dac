// A table from hashes to small numbers. Learning makes millions of lookups, which std::unordered_map would make too
// slow in a user's debug build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace amp::detail::trace {

class hash_table {
 public:
  // The number for `hash`, which starts as zero. The reference holds until the next call.
  std::uint32_t& operator[](std::uint64_t hash) {
    if (2 * used_ >= size_) grow();
    hash += hash == 0 ? 1 : 0;
    entry* at = entries_ + (hash & (size_ - 1));
    while (at->hash != hash && at->hash != 0) at = at + 1 == entries_ + size_ ? entries_ : at + 1;
    used_ += at->hash == 0 ? 1 : 0;
    at->hash = hash;
    return at->number;
  }

  [[nodiscard]] std::size_t size() const { return used_; }

  hash_table() = default;
  hash_table(hash_table&&) = default;
  hash_table& operator=(hash_table&&) = default;

 private:
  struct entry {
    std::uint64_t hash = 0;  // Zero marks a free entry.
    std::uint32_t number = 0;
  };

  void grow() {
    size_ = size_ == 0 ? 64 : 4 * size_;
    const std::vector<entry> old = std::exchange(storage_, std::vector<entry>(size_));
    entries_ = storage_.data();
    used_ = 0;
    for (const entry& each : old)
      if (each.hash != 0) (*this)[each.hash] = each.number;
  }

  std::vector<entry> storage_;
  entry* entries_ = nullptr;
  std::size_t size_ = 0;
  std::size_t used_ = 0;
};

}  // namespace amp::detail::trace
