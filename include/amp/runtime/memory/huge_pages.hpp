// Asks for large allocations to have huge pages, where the system gives them only on request.
//
// The first touch of fresh memory is then several times as quick, and scattered accesses miss the TLB far less often.
#pragma once

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace amp::detail::runtime {

// Only a hint: nothing is touched, and a refusal changes nothing.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace amp::detail::runtime
