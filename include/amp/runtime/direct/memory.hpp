// The buffers of the direct back end. Kernels work on host memory in place, unless AMP_ZERO_COPY is off.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "amp/runtime/backend/blocks.hpp"
#include "amp/runtime/backend/context.hpp"
#include "amp/support/error.hpp"

namespace amp::detail::runtime::direct {

// What a buffer's handle points at. A queued command keeps a copy, and with it any memory that the buffer owns.
using memory = std::shared_ptr<std::byte>;

inline const memory& memory_of(const buffer& given) { return *static_cast<const memory*>(given.handle.get()); }

inline buffer as_buffer(memory held) {
  return {{new memory(std::move(held)), [](void* handle) { delete static_cast<memory*>(handle); }}};
}

inline buffer buffer_over(std::byte* host) { return as_buffer(memory(std::shared_ptr<void>(), host)); }

inline buffer zeroed_buffer(std::size_t bytes) {
  const memory held(static_cast<std::byte*>(std::calloc(bytes, 1)), [](std::byte* start) { std::free(start); });
  if (!held) throw out_of_memory("the host could not allocate " + std::to_string(bytes) + " bytes.");
  return as_buffer(held);
}

inline void copy_block(const std::byte* from, std::byte* to, const block& what) {
  for (std::size_t row = 0; row < what.rows; ++row) {
    std::memcpy(to + what.to.offset + row * what.to.pitch, from + what.from.offset + row * what.from.pitch,
                what.row_bytes);
  }
}

inline void copy_blocks(const std::byte* from, std::byte* to, const block_list& what) {
  for (const block& each : what.blocks()) copy_block(from, to, each);
}

}  // namespace amp::detail::runtime::direct
