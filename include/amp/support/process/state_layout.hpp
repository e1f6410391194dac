// Tells whether two modules of a process (its program and shared libraries) can share the library's state.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "amp/version.hpp"

namespace amp::detail {

// Modules that differ in this lay the state out differently, and so each keep their own. The sizes tell standard
// libraries, and their debugging modes, apart.
inline constexpr std::uint64_t state_layout =
    std::uint64_t{AMP_VERSION} << 16U | sizeof(std::string) << 8U | sizeof(std::map<int, int>);

}  // namespace amp::detail
