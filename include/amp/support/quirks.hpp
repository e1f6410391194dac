// The faults of particular drivers, which lowering, code generation and the runtime work round.
//
// runtime/opencl/quirks.hpp decides which driver has which.
#pragma once

namespace amp::detail {

struct driver_quirks {
  // Oclgrind runs commands on whichever thread waits for them, and crashes if two do. Where it is present, asynchronous
  // operations finish before they return.
  bool needs_one_thread = false;

  // Oclgrind cannot run all that its optimiser writes: it lacks rotations, and widens a true lane to 255 and not 1.
  bool needs_optimiser_off = false;

  // Oclgrind reports the plain load that gives a loop of compare-and-exchange its first guess.
  bool reports_harmless_races = false;

  // PoCL cuts a kernel into regions, at barriers and also around loops. Versions after 3 may repeat a load in a later
  // region, after the memory has changed, and mangle some loops. It leaves alone the functions that a kernel calls,
  // so the work goes in one. A kernel that needs the driver's tiles has volatile memory and variables instead.
  bool mangles_regions = false;

  // PoCL 6 aborts on some such kernels unless their named values are volatile too. That makes version 7 give every
  // work-item the same `v * v`.
  bool needs_volatile_values = false;

  // PoCL copies the code that follows a barrier in a branch, and may then apply one work-item's later tests to all.
  // Closing barriers, too, are safe only in a kernel with no such barrier.
  bool needs_simple_barriers = false;

  // PoCL 7 claims shuffles for a CPU. A shuffle that falls back on tile memory has barriers of its own, which would
  // stand in the branches between phases, and PoCL aborts on those.
  bool must_not_shuffle = false;

  // Intel's CPU runtime may lose a loop's last turn if the loop has a barrier and none follows it. Recent versions of
  // PoCL get the same cure, to be safe.
  bool needs_closing_barriers = false;

  // PoCL 3.1 aborts if it loads a kernel while one with the same source is running; see
  // runtime/opencl/launch_guard.hpp. Version 7.1 does not, and those between are assumed to.
  bool confuses_kernel_copies = false;

  // PoCL 6 on LLVM 18 aborts while compiling a rare kernel. Asking for a binary has it compile each kernel once more,
  // in another form, so the disk cache is not worth the risk.
  bool may_abort_compiling = false;

  // PoCL allocates a buffer when it is first used, and aborts if it cannot. CL_MEM_ALLOC_HOST_PTR makes it do so at
  // once, and report a failure. On a CPU the memory is the same either way.
  bool allocates_late = false;

  // PoCL makes machine code on one of its own threads, between a kernel's first submission and its start.
  bool compiles_at_first_launch = false;

  // Intel's CPU runtime finishes every queue as the process exits, which in a forked child may never end.
  bool waits_when_unloaded = false;

  // Intel's CPU runtime gives the divisor, and not zero, for `fmod` of a multiple of a subnormal number.
  bool fmod_gives_divisor = false;

  // Intel's CPU runtime vectorises a scalar kernel by itself. It then calls one maths routine for operands that differ
  // among work-items, and another, with other last bits, for those that do not. It also joins a scalar `sin` and `cos`
  // of one operand into a third routine. And it widens a vector of consecutive ints from its first lane alone,
  // which is wrong if that lane is idle and has overflowed.
  bool vectorises_maths_unevenly = false;

  // PoCL prints a double as a float unless the format has an `l`, which OpenCL C leaves undefined for a scalar.
  bool needs_long_formats = false;

  // NVIDIA's driver is said to report a limit of 256 work-items for kernels that can have more. Its compiler fits a
  // kernel to the work-group that the source demands, so that size is tried, and the driver may still refuse it.
  bool may_understate_groups = false;

  // Mesa's rusticl learns that arithmetic must be exact only from a floating-point addition in the kernel. With none it
  // takes liberties, such as dropping the rounding in `(double)(float)x`. So each kernel gets one whose sum is unused.
  bool needs_an_addition = false;
};

}  // namespace amp::detail
