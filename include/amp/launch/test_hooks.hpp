// What the library's own tests may change about every launch. Nothing else sets these, and they are not for users.
#pragma once

#include <atomic>
#include <cstddef>

#include "amp/support/process/process.hpp"

namespace amp::detail::launch {

struct test_hooks {
  // Divides the tracer's budgets for checking a graph, which would take most of the time of a test of something else.
  std::atomic<std::size_t> budget_divisor = 1;

  // Off, kernels are learned as on a processor whose frames the tracer cannot read.
  std::atomic<bool> reads_frames = true;

  // Off, a kernel is not affected by the values that it had in other processes.
  std::atomic<bool> remembers_values = true;

  // Makes a kernel that is built from now on write past the cache, which a small launch would not.
  std::atomic<bool> always_streams = false;

  // Unless zero: 32 or 64, the lanes of a kernel that is built from now on, wherever that is safe.
  std::atomic<int> forced_group = 0;

  // Unless zero: how many floats a device's vectors are taken to hold, for a kernel that is built from now on.
  std::atomic<int> native_float_lanes = 0;
};

inline test_hooks& hooks() { return immortal<test_hooks>(); }

}  // namespace amp::detail::launch
