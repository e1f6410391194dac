// Lets a forked child exit although a driver's destructor would wait for threads that only the parent has.
//
// `exit` runs the program's exit handlers and static destructors, and then the destructor functions of each module.
// Those of the program and the libraries that it links come before a driver's, so ours ends the child there.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>

namespace amp::detail::runtime {

#ifdef __GLIBC__

// Not an `immortal`: the module that sets it reads it, when the others may be gone.
inline constinit std::optional<int> early_exit_status;

[[gnu::destructor]] inline void exit_early_if_asked() {
  if (!early_exit_status) return;
  std::fflush(nullptr);
  std::_Exit(*early_exit_status);
}

// Call this from an exit handler.
inline void exit_before_drivers() {
  on_exit([](int status, void* /*unused*/) { early_exit_status = status; }, nullptr);
}

#else

inline void exit_before_drivers() {}

#endif

}  // namespace amp::detail::runtime
