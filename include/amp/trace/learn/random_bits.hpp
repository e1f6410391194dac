// A small generator whose sequence is the same everywhere, so that a kernel is always tested alike.
#pragma once

#include <cstddef>
#include <cstdint>

#include "amp/trace/record/event.hpp"

namespace amp::detail::trace {

class random_bits {
 public:
  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>((mix(mix(++count_, 7), 11) >> 8) % bound);
  }

 private:
  std::uint64_t count_ = 0;
};

}  // namespace amp::detail::trace
