// One of a kernel's memories, which checks every element that is accessed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "support/undefined_behaviour.hpp"

namespace testing {

// What memories, variables and the idle lanes of a masked load hold in place of a value.
inline constexpr std::uint64_t garbage = 0x5a5a5a5a5a5a5a5a;

class checked_memory {
 public:
  checked_memory() = default;
  explicit checked_memory(std::span<std::byte> bytes) : bytes_(bytes) {}

  void fill_with_garbage() {
    if (!bytes_.empty()) std::memset(bytes_.data(), garbage & 0xff, bytes_.size());
  }

  // An index counts elements of type T. A negative one arrives as a huge number.
  template <class T>
  [[nodiscard]] T load(std::uint64_t index) const {
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> element{};
    std::memcpy(&element, bytes_.data() + offset_of<T>(index), sizeof element);
    return static_cast<T>(element);
  }

  template <class T>
  void store(std::uint64_t index, T element) {
    std::memcpy(bytes_.data() + offset_of<T>(index), &element, sizeof element);
  }

  // Notes a plain store. Work-groups run at the same time on a device, so two must not store to one element, even if
  // one of them only puts back what it has loaded. Run in turn, as they are here, they would leave no trace of that.
  template <class T>
  void claim(std::uint64_t index, std::size_t group) {
    if (writers_.empty()) writers_.resize(bytes_.size(), nobody);
    std::size_t& writer = writers_[offset_of<T>(index)];
    require_defined(writer == nobody || writer == group, "two work-groups store to one element");
    writer = group;
  }

 private:
  static constexpr std::size_t nobody = ~std::size_t{0};

  template <class T>
  [[nodiscard]] std::size_t offset_of(std::uint64_t index) const {
    require_defined(index < bytes_.size() / sizeof(T), "an access is out of bounds");
    return index * sizeof(T);
  }

  std::span<std::byte> bytes_;
  std::vector<std::size_t> writers_;  // By the offset of an element.
};

}  // namespace testing
