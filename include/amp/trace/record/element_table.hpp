// The element references that one run hands out, as `a[i]` does.
//
// A reference has no destructor, so the tracer cannot tell when it dies. If elements had slots in the list of live
// values they would pile up there, and no two turns of a loop would record the same events. An element is named instead
// by a key (mainly the source position of its subscript) and by its age: how many elements with that key have been made
// since. In the IR each key becomes a short shift register of offsets. Any choice of key gives a correct kernel; a good
// one keeps the ages small.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "amp/support/process/stack.hpp"
#include "amp/trace/record/memory_table.hpp"

namespace amp::detail::trace {

struct element {
  std::uintptr_t start = 0;
  std::uint64_t key = 0;
  std::uint32_t birth = 0;  // How many elements with this key came before it.
  std::uint32_t unit = 0;   // The bytes that one step of its offset covers.
  memory_id memory = no_memory;
  source_position where{};
};

class element_table {
 public:
  // Starts a run. Runs with different salts give their elements different addresses and births. If such a number is
  // left on the kernel's stack, it then differs between two runs along one path. A real variable of the kernel never
  // does, so the learner can tell the two apart.
  void clear(std::uint32_t salt = 0) {
    for (chunk& each : chunks_) each.clear();
    current_ = 0;
    if (keys_ > 0) std::fill(counts_.begin(), counts_.end(), key_count{});
    keys_ = 0;
    first_birth_ = 0x01010101U * salt;
    for (std::uint32_t each = 0; each < salt; ++each) add({}, {0x108, 1});
  }

  // Gives the element an address range of its own.
  void* add(element added, footprint object) {
    added.birth = count_of(added.key)++;
    const std::size_t room = object.size + object.alignment;
    while (current_ < chunks_.size() && chunks_[current_].size - chunks_[current_].used < room) ++current_;
    if (current_ == chunks_.size()) add_chunk(room);
    return chunks_[current_].add(added, object);
  }

  // A quick test, which is true of every address that `find` knows.
  [[nodiscard]] bool may_hold(std::uintptr_t address) const { return lowest_ <= address && address < highest_; }

  [[nodiscard]] bool holds(std::uintptr_t address) const { return may_hold(address) && find(address) != nullptr; }

  // The element that `address` lies in, or null.
  [[nodiscard]] const element* find(std::uintptr_t address) const {
    for (const chunk& each : chunks_) {
      if (address - address_number(each.bytes.get()) >= each.used) continue;
      if (each.elements.back().start <= address) return &each.elements.back();
      if (address < each.elements.front().start) return nullptr;
      const auto after = std::upper_bound(each.elements.begin(), each.elements.end(), address,
                                          [](std::uintptr_t at, const element& e) { return at < e.start; });
      return &after[-1];
    }
    return nullptr;
  }

  std::uint32_t age(const element& of) { return count_of(of.key) - 1 - of.birth; }

  [[nodiscard]] std::size_t reserved_bytes() const { return chunks_.empty() ? 0 : chunks_.back().size; }

 private:
  static constexpr std::size_t first_chunk_bytes = 16'384;

  // The bytes are reserved for their addresses alone, and never touched.
  struct chunk {
    explicit chunk(std::size_t capacity) : bytes(new std::byte[capacity]), size(capacity) {}

    void clear() {
      used = 0;
      elements.clear();
    }

    void* add(element added, footprint object) {
      const std::size_t padding = (0 - address_number(bytes.get() + used)) & (object.alignment - 1);
      std::byte* const address = bytes.get() + used + padding;
      used += padding + object.size;
      added.start = address_number(address);
      elements.push_back(added);
      return address;
    }

    std::unique_ptr<std::byte[]> bytes;
    std::size_t size;
    std::size_t used = 0;
    std::vector<element> elements;
  };

  void add_chunk(std::size_t room) {
    const chunk& added =
        chunks_.emplace_back(std::max(room, chunks_.empty() ? first_chunk_bytes : 2 * chunks_.back().size));
    lowest_ = std::min(lowest_, address_number(added.bytes.get()));
    highest_ = std::max(highest_, address_number(added.bytes.get()) + added.size);
  }

  struct key_count {
    std::uint64_t key = 0;
    std::uint32_t count = 0;  // Zero marks a free entry.
  };

  key_count& entry_for(std::uint64_t key) {
    const std::size_t mask = counts_.size() - 1;
    std::size_t at = static_cast<std::size_t>(key) & mask;
    while (counts_[at].count != 0 && counts_[at].key != key) at = (at + 1) & mask;
    return counts_[at];
  }

  // A hash table with open addressing, since a run is short and must not spend its time allocating.
  std::uint32_t& count_of(std::uint64_t key) {
    if (2 * keys_ >= counts_.size()) {
      const std::vector<key_count> old = std::exchange(counts_, std::vector<key_count>(2 * counts_.size()));
      for (const key_count& each : old)
        if (each.count != 0) entry_for(each.key) = each;
    }
    key_count& found = entry_for(key);
    if (found.count == 0) {
      ++keys_;
      found = {key, first_birth_};
    }
    return found.count;
  }

  std::vector<chunk> chunks_;
  std::size_t current_ = 0;
  std::vector<key_count> counts_ = std::vector<key_count>(32);
  std::size_t keys_ = 0;
  std::uint32_t first_birth_ = 0;
  std::uintptr_t lowest_ = UINTPTR_MAX;
  std::uintptr_t highest_ = 0;
};

}  // namespace amp::detail::trace
