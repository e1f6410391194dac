// Calls the library's collectives for a program that runs as a kernel.
#pragma once

#include <amp/amp.hpp>

#include <variant>

#include "program.hpp"

namespace differential {

// A work-item of one of the `shapes_with_collectives`. It holds null in any other launch.
using collective_item =
    std::variant<const amp::tiled_index<37>*, const amp::tiled_index<64>*, const amp::tiled_index<4, 16>*>;

// For the collectives that take a condition.
amp::val<unsigned> vote_on_device(const collective_item& item, const node& call, const amp::val<bool>& condition,
                                  amp::detail::source_position where);

// For the others.
template <shared_number T>
amp::val<T> share_on_device(const collective_item& item, const node& call, const amp::val<T>& mine,
                            const amp::val<int>& extra, amp::detail::source_position where);

}  // namespace differential
