// The data behind a view: an array's storage, a range of host memory or an adopted buffer. A view's copies and
// sections share its source.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "amp/runtime/types.hpp"

namespace amp::detail::runtime {

// In increasing order: what allows writing allows reading.
enum class intent : unsigned char { none, read, write };

// The part that views read directly. The runtime keeps the rest.
struct source {
  std::byte* host = nullptr;  // The first byte in host memory, whether or not it is current. Never changes.
  std::size_t bytes = 0;

  // What the host may do to every byte without asking the runtime.
  std::atomic<intent> host_may{intent::none};

  // Where the source lies in its home. Sources that overlap share one, so these change when homes merge, and may be
  // read only while a `stable_homes` exists.
  home* current_home = nullptr;
  std::size_t home_offset = 0;
  std::size_t home_bytes = 0;
};

}  // namespace amp::detail::runtime
