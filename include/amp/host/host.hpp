// The host accelerator, which runs the lambda itself on the launching thread, one work-item at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "amp/host/access.hpp"
#include "amp/support/config.hpp"
#include "amp/support/declaration.hpp"
#include "amp/support/process/process.hpp"
#include "amp/support/source_position.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::host {

class scheduler;
class checker;

AMP_DETAIL_PER_THREAD(scheduler*, active_scheduler)
AMP_DETAIL_PER_THREAD(checker*, active_checker)

// Whether this thread is inside a kernel on the host accelerator, and whether with checks on.
inline bool is_running() noexcept { return active_scheduler() != nullptr; }
inline bool is_checking() noexcept { return active_checker() != nullptr; }

// `tile` is empty for a simple launch.
AMP_DETAIL_API void run(std::span<const int> extent, std::span<const int> tile, const trace::kernel_call& call);

// While running.
AMP_DETAIL_API void barrier(std::uint64_t fences, source_position where);

// Gives the tile's storage for a variable. If it is `in_place`, each work-item uses its own copy at `owner` instead,
// which is kept in step with that storage (see `tile_declaration`).
AMP_DETAIL_API void* declare_tile_memory(void* owner, trace::footprint object, bool in_place, const declaration& where);
AMP_DETAIL_API void release_tile_memory(const void* owner) noexcept;

// While checking.
AMP_DETAIL_API void note_position(source_position where);
AMP_DETAIL_API void note_access(const void* scalar, access kind);
AMP_DETAIL_API void note_global_memory(const void* first, std::size_t bytes);
AMP_DETAIL_API bool check_subscript(const trace::subscript& at, std::int64_t extent, std::uint16_t checked);
AMP_DETAIL_API void fail_assertion(source_position where);

// Each gives the element or pointer to use: the one asked for, or a harmless one if it is out of bounds.
AMP_DETAIL_API void* checked_element(const void* array, std::int64_t position, bool inside, trace::footprint element,
                                     source_position where);
AMP_DETAIL_API const void* checked_advance(const void* from, std::int64_t by, trace::footprint element,
                                           source_position where);
AMP_DETAIL_API const void* checked_pointee(const void* pointer, trace::footprint element, source_position where);

}  // namespace amp::detail::host

#ifndef AMP_COMPILED
#include "amp/host/host.ipp"
#endif
