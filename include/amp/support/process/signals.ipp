// Saves and restores the handling of signals. Only on Linux do drivers change it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "amp/support/process/process.hpp"
#include "amp/support/process/signals.hpp"

#ifdef __linux__
#include <pthread.h>
#include <signal.h>
#endif

namespace amp::detail {

#ifdef __linux__

inline std::uintptr_t handler_address(const struct sigaction& action) {
  return (action.sa_flags & SA_SIGINFO) != 0 ? reinterpret_cast<std::uintptr_t>(action.sa_sigaction)
                                             : reinterpret_cast<std::uintptr_t>(action.sa_handler);
}

inline bool is_driver_library(std::string_view path, const driver_handlers& drivers) {
  const std::string_view file = path.substr(path.find_last_of('/') + 1);
  return std::any_of(drivers.libraries.begin(), drivers.libraries.end(),
                     [&](std::string_view start) { return file.starts_with(start); });
}

// The system's list of mappings says which file an address lies in. Calls that would say the same need another library
// or <elf.h>, whose thousands of macros would reach the user's code.
inline bool is_in_driver(std::uintptr_t address, const driver_handlers& drivers) {
  std::FILE* const mappings = std::fopen("/proc/self/maps", "re");
  if (mappings == nullptr) return true;  // Far more likely than a change by another thread at this very time.
  bool found = false;
  for (std::array<char, 8192> line{}; std::fgets(line.data(), static_cast<int>(line.size()), mappings) != nullptr;) {
    char* dash = nullptr;
    const unsigned long long first = std::strtoull(line.data(), &dash, 16);
    if (*dash != '-' || address < first || address >= std::strtoull(dash + 1, nullptr, 16)) continue;
    found = is_driver_library(line.data(), drivers);
    break;
  }
  std::fclose(mappings);
  return found;
}

// Whether the user has asked the driver for its handler.
inline bool is_handler_requested(int number, const driver_handlers& drivers) {
  const char* const variable = number == SIGFPE    ? drivers.sigfpe_request
                               : number == SIGUSR2 ? drivers.sigusr2_request
                                                   : nullptr;
  return variable != nullptr && environment_variable(variable) == "1";
}

struct kept_signal_handlers::snapshot {
  snapshot() {
    for (int number = 1; number < standard_signals; ++number) sigaction(number, nullptr, &action_of(number));
    sigaltstack(nullptr, &stack);
  }

  void restore(const driver_handlers& drivers) {
    for (int number = 1; number < standard_signals; ++number) {
      struct sigaction now {};
      if (sigaction(number, nullptr, &now) != 0 || handler_address(now) == handler_address(action_of(number))) continue;
      if (is_in_driver(handler_address(now), drivers) && !is_handler_requested(number, drivers))
        sigaction(number, &action_of(number), nullptr);
    }
    stack_t now{};
    if (pthread_equal(thread, pthread_self()) != 0 && sigaltstack(nullptr, &now) == 0 && now.ss_sp != stack.ss_sp)
      sigaltstack(&stack, nullptr);
  }

  struct sigaction& action_of(int number) {
    return actions[static_cast<std::size_t>(number)];
  }

  static constexpr int standard_signals = 32;  // No driver is known to touch a real-time one.
  std::array<struct sigaction, standard_signals> actions{};
  stack_t stack{};
  pthread_t thread = pthread_self();
};

struct blocked_signals::mask {
  // Left out are the signals that a thread raises by a fault of its own, and those that profilers sample threads with.
  mask() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP, SIGPROF, SIGVTALRM})
      sigdelset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
  }

  void restore() const { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

  sigset_t before{};
};

#else

struct kept_signal_handlers::snapshot {
  void restore(const driver_handlers& /*drivers*/) {}
};

struct blocked_signals::mask {
  void restore() {}
};

#endif

AMP_DETAIL_API kept_signal_handlers::kept_signal_handlers(const driver_handlers& drivers)
    : drivers_(drivers), before_(std::make_unique<snapshot>()) {}
AMP_DETAIL_API kept_signal_handlers::~kept_signal_handlers() { before_->restore(drivers_); }

AMP_DETAIL_API blocked_signals::blocked_signals() : before_(std::make_unique<mask>()) {}
AMP_DETAIL_API blocked_signals::~blocked_signals() { before_->restore(); }

}  // namespace amp::detail
