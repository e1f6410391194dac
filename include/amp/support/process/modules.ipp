// The directory of a process's shared objects, and how a module finds it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "amp/support/error.hpp"
#include "amp/support/process/fork.hpp"
#include "amp/support/process/modules.hpp"

#ifdef _WIN32
// As <windows.h> has them, without its macros.
struct HINSTANCE__;
extern "C" {
__declspec(dllimport) unsigned short __stdcall AddAtomA(const char*);
__declspec(dllimport) unsigned __stdcall GetAtomNameA(unsigned short, char*, int);
__declspec(dllimport) int __stdcall GetModuleHandleExA(unsigned long, const char*, HINSTANCE__**);
}
#endif

namespace amp::detail {

#ifdef _WIN32

// Gives the first address that any module offered. A process's table of atoms matches names in either case and keeps
// the first spelling, so the case of a name's letters can hold the bits.
inline void* first_offered(void* own) {
  // The state will point into this module, so it is never unloaded.
  constexpr unsigned long pin_by_address = 0x1 | 0x4;
  static const char in_this_module = 0;
  HINSTANCE__* pinned = nullptr;
  GetModuleHandleExA(pin_by_address, &in_this_module, &pinned);

  constexpr std::size_t bits = 8 * sizeof(void*);
  std::string name;
  for (std::size_t bit = 0; bit < bits; ++bit) name += (reinterpret_cast<std::uintptr_t>(own) >> bit & 1U) ? 'A' : 'a';
  name += " ampcl " + std::to_string(state_layout);
  if (GetAtomNameA(AddAtomA(name.c_str()), name.data(), static_cast<int>(name.size() + 1)) != name.size())
    throw runtime_exception("Windows refused the atom through which DLLs share the library's state.");
  std::uintptr_t first = 0;
  for (std::size_t bit = 0; bit < bits; ++bit) first |= std::uintptr_t{name[bit] == 'A'} << bit;
  return reinterpret_cast<void*>(first);
}

#else

template <std::uint64_t Layout>
AMP_DETAIL_EXPORTED inline constinit std::atomic<void*> first_offer{nullptr};

// Gives the first address that any module offered.
inline void* first_offered(void* own) {
  void* earlier = nullptr;
  return first_offer<state_layout>.compare_exchange_strong(earlier, own) ? own : earlier;
}

#endif

class object_directory {
 public:
  static object_directory& of_process() {
    // Threads that race here all get the first offer, with no lock that a forked child could find taken.
    static constinit std::atomic<object_directory*> shared{nullptr};
    if (shared == nullptr) {
      auto own = std::make_unique<object_directory>();
      void* const first = first_offered(own.get());
      shared = first == own.get() ? own.release() : static_cast<object_directory*>(first);
    }
    return *shared;
  }

  // Making one object may ask for others, so each has its own lock.
  void* find(const char* name, void* (*make)()) {
    std::unique_lock listing(mutex_);
    entry& found = entries_[name];
    listing.unlock();
    const std::lock_guard making(found.mutex);
    if (found.object == nullptr) found.object = make();
    return found.object;
  }

 private:
  struct entry {
    fork_aware_mutex mutex;
    void* object = nullptr;
  };

  fork_aware_mutex mutex_;
  std::map<std::string, entry> entries_;
};

AMP_DETAIL_API void* first_of_process(const char* name, void* (*make)()) {
  return object_directory::of_process().find(name, make);
}

}  // namespace amp::detail
