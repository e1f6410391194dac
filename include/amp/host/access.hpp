// The ways in which a work-item can touch memory.
#pragma once

#include <cstdint>

namespace amp::detail::host {

enum class access : std::uint8_t { read, write, atomic };

}  // namespace amp::detail::host
