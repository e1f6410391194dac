// Lets the modules of a process (its program and shared libraries) agree on one copy of the library's state.
//
// Each may have its own copy of the library's code, and a linker joins neither hidden symbols nor those of DLLs.
#pragma once

#include "amp/support/config.hpp"
#include "amp/support/process/state_layout.hpp"

namespace amp::detail {

// What `make` gave in the first module to ask for `name`. If it throws, the next call tries again.
AMP_DETAIL_API void* first_of_process(const char* name, void* (*make)());

}  // namespace amp::detail

#ifndef AMP_COMPILED
#include "amp/support/process/modules.ipp"
#endif
