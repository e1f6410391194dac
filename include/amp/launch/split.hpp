// Runs one launch as several, each over some of its rows and on a queue of its own.
#pragma once

#include <span>

#include "amp/launch/domain.hpp"
#include "amp/runtime/types.hpp"
#include "amp/support/config.hpp"
#include "amp/trace/record/types.hpp"

namespace amp::detail::launch {

// Each run of `call` adds `first_step` to the work-item's row, or to its tile's. That is set here for each part.
AMP_DETAIL_API void run_split(std::span<runtime::queue* const> queues, const domain& items,
                              const trace::kernel_call& call, int& first_step);

}  // namespace amp::detail::launch

#ifndef AMP_COMPILED
#include "amp/launch/split.ipp"
#endif
