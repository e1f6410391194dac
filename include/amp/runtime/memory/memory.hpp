// What arrays and views need from the runtime. Ranges and regions count bytes from the start of their source.
//
// Everything here is thread-safe.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <memory>

#include "amp/runtime/memory/region.hpp"
#include "amp/runtime/memory/source.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/config.hpp"

namespace amp::detail::runtime {

// Zeroed storage of the library's own. An array names the queue whose device it belongs on, and a staging array
// also the one that it is associated with.
AMP_DETAIL_API std::shared_ptr<source> allocate(std::size_t bytes, std::size_t alignment,
                                                std::shared_ptr<queue> own_queue = {}, queue* associated = nullptr);

// The same, for a short use and with any contents. It may have more than `bytes`.
AMP_DETAIL_API std::shared_ptr<source> scratch(std::size_t bytes, std::size_t alignment,
                                               std::shared_ptr<queue> own_queue);

// The caller's memory. Writes back what other views have pending there, then takes the host's contents as current.
AMP_DETAIL_API std::shared_ptr<source> borrow(const void* host, std::size_t bytes, std::size_t alignment);

// Whether some view is over this byte of the caller's memory, which a device may then write at any time.
AMP_DETAIL_API bool is_borrowed(const void* host);

AMP_DETAIL_API std::shared_ptr<source> empty_source() noexcept;

// Call before the host touches `range`, unless `host_may` already allows it.
AMP_DETAIL_API void allow_host_access(source& of, byte_range range, intent wanted);

// Makes `part` current on the device of `target`, or where its source is if that is null.
AMP_DETAIL_API void synchronize(source& of, const region& part, std::shared_ptr<queue> target, intent wanted);
AMP_DETAIL_API std::shared_future<void> synchronize_async(source& of, const region& part, std::shared_ptr<queue> target,
                                                          intent wanted);

AMP_DETAIL_API void refresh(source& of, const region& part);
AMP_DETAIL_API void discard(source& of, const region& part);

// One end of a copy: part of a source or, when `of` is null, of plain memory at `host`.
struct copy_end {
  source* of = nullptr;
  region part;
  const void* host = nullptr;
};

// The ends have equally many bytes, and may overlap.
AMP_DETAIL_API void copy(const copy_end& from, const copy_end& to);

// `afterwards`, if any, runs before the future is ready, and lives until then.
AMP_DETAIL_API std::shared_future<void> copy_async(const copy_end& from, const copy_end& to,
                                                   std::function<void()> afterwards);

}  // namespace amp::detail::runtime

#ifndef AMP_COMPILED
#include "amp/runtime/memory/memory.ipp"
#endif
