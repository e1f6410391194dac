// Lets the modules of a process (its program and shared libraries) agree on one copy of the library's state.
//
// Each may have its own copy of the library's code, and a linker joins neither hidden symbols nor those of DLLs.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "amp/support/config.hpp"
#include "amp/version.hpp"

namespace amp::detail {

// Modules that differ in this lay the state out differently, and so each keep their own. The sizes tell standard
// libraries, and their debugging modes, apart.
inline constexpr std::uint64_t state_layout =
    std::uint64_t{AMP_VERSION} << 16U | sizeof(std::string) << 8U | sizeof(std::map<int, int>);

// What `make` gave in the first module to ask for `name`. If it throws, the next call tries again.
AMP_DETAIL_API void* first_of_process(const char* name, void* (*make)());

}  // namespace amp::detail

#ifndef AMP_COMPILED
#include "amp/support/modules.ipp"
#endif
