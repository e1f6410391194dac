// Keeps `dlclose` from unloading a shared library whose code the runtime will go on calling.
//
// All the modules of a process share the back ends and their devices, which are never destroyed. Their virtual
// functions lie in whichever module made them.
#pragma once

#include <cstdlib>  // Defines the version of glibc.

// Earlier glibc has these functions in a library that programs would have to link. musl never unloads, and on Windows
// support/process/modules.ipp keeps every module loaded.
#if defined(__APPLE__) || (defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234)
#define AMP_DETAIL_CAN_KEEP_LOADED
#include <dlfcn.h>
#endif

namespace amp::detail::runtime {

// The default argument is a string in the caller's module, wherever this function itself lies.
inline void keep_module_loaded([[maybe_unused]] const char* address_in_module = "in the caller") {
#ifdef AMP_DETAIL_CAN_KEEP_LOADED
  Dl_info module{};
  if (dladdr(address_in_module, &module) == 0) return;
  // The program itself may not be found by its name, but it is never unloaded. The error is not the application's.
  if (dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) dlerror();
#endif
}

}  // namespace amp::detail::runtime
