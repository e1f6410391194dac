// Reads through a number that may not be an address at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#ifdef __linux__
#include <sys/uio.h>
#include <unistd.h>
#endif

namespace amp::detail {

// Fills as much of `into` as is mapped. False if nothing is, or if the system has no way to ask without a fault.
inline bool read_foreign_memory([[maybe_unused]] std::uintptr_t address, [[maybe_unused]] std::span<std::byte> into) {
#ifdef __linux__
  const iovec local{into.data(), into.size()};
  const iovec remote{reinterpret_cast<void*>(address), into.size()};
  return process_vm_readv(getpid(), &local, 1, &remote, 1, 0) > 0;
#else
  return false;
#endif
}

}  // namespace amp::detail
