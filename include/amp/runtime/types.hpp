// The plain data that the runtime exchanges with the layers above it, and the names of its opaque classes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "amp/support/error.hpp"
#include "amp/support/quirks.hpp"

namespace amp::detail::runtime {

class device;   // A device of some back end, or the host. Never destroyed.
class queue;    // An in-order stream of work on a device: what an accelerator_view refers to.
class program;  // A built kernel.
class home;     // A range of bytes, with its copies on devices and the record of which are current.

// The error codes that the runtime itself gives. Exceptions promise OpenCL's numbers, so every back end uses those.
namespace error_code {
inline constexpr int none = 0;
inline constexpr int device_not_available = -2;
inline constexpr int invalid_buffer_size = -61;
}  // namespace error_code

// A direct device cannot build a program, through no fault of the program's. The message gives the cause.
class AMP_DETAIL_EXPORTED cannot_build : public runtime_exception {
 public:
  using runtime_exception::runtime_exception;
};

// A program whose source starts with this may be built with quick division and square root.
inline constexpr const char* quick_division_mark = "// Division and square root need not be rounded correctly.\n";

struct device_info {
  std::string backend;  // The name of its back end, such as "opencl". Empty for the host.
  std::string name;
  std::string path;        // Unique in the process: "direct", "opencl:0:1" (platform and device), or "host".
  unsigned version = 0;    // Of OpenCL: the major number in the high 16 bits, the minor in the low.
  bool is_host = false;    // No back end: the lambda itself runs, and nothing can be built or enqueued.
  bool is_direct = false;  // Of the direct back end, which runs only the CPU form. Its queues have twins for the rest.
  bool is_simulator = false;  // It claims to be of every type, as Oclgrind does.
  bool is_cpu = false;        // The CPU bit of the device's type, so true of a simulator too.
  bool is_gpu = false;        // The GPU bit alone.
  bool has_double = false;
  bool has_int64_atomics = false;
  bool has_sub_groups = false;  // It claims an instruction that shuffles among 32 work-items.
  bool has_unified_memory = false;
  bool has_fma = true;
  bool has_exact_division = true;  // It can round division and square root of floats correctly.
  unsigned float_lanes = 1;
  unsigned compute_units = 1;
  std::size_t max_group_size = 0;
  std::array<std::size_t, 3> max_item_sizes{};  // In OpenCL's order of dimensions.
  std::size_t max_argument_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t global_memory_bytes = 0;
  std::uint64_t cache_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  driver_quirks quirks;
};

// The bytes of a home from a view's first element to its last, and whether the kernel may write among them.
struct access {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  bool written = false;
};

// A pointer parameter of a kernel. It points at the first byte of a home or, when `home` is null, of a read-only copy
// of `blob`.
struct buffer_argument {
  void* home = nullptr;
  std::span<const access> accesses;
  std::span<const std::byte> blob;
};

// A value parameter of a kernel: the low `bytes` (1, 2, 4 or 8) of `bits`.
struct scalar_argument {
  std::uint64_t bits = 0;
  std::size_t bytes = 0;
};

// The work-items of a launch, in OpenCL's order of dimensions. A `local[0]` of zero lets the driver choose.
struct ndrange {
  unsigned dimensions = 1;
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{};
  bool may_be_cut = false;  // The kernel works alike if it is launched in pieces, each with an offset.
};

// A launch that is ready to be enqueued. The program's parameters are `buffers` and then `scalars`.
struct job {
  queue* target = nullptr;
  program* built = nullptr;
  std::span<const buffer_argument> buffers;
  std::span<const scalar_argument> scalars;
  ndrange range;
};

}  // namespace amp::detail::runtime
