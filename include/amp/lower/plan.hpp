// What lowering needs to know of a device, and what it decides about how the lowered kernel is launched.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include "amp/support/processors/processors.hpp"
#include "amp/support/quirks.hpp"

namespace amp::detail::passes {

// The widest vector that OpenCL C has.
inline constexpr int most_lanes = 16;

// The most work-items that run at once, in several such vectors. A mask of them fits in 64 bits.
inline constexpr int widest_group = 64;

// Drivers keep private memory on a thread's stack.
inline constexpr std::size_t most_private_bytes = std::size_t{1} << 20;

struct target {
  bool vectorize = false;  // Whether to use the CPU form, which runs many work-items in each of OpenCL's.
  int native_float_lanes = 1;
  std::size_t max_argument_bytes = 1024;
  int compute_units = 1;
  bool source_lines = false;  // Whether to write `#line` directives.
  bool has_double = false;
  driver_quirks quirks{};
  std::uint64_t cache_bytes = 0;
  bool is_cpu = false;
  bool always_streams = false;  // Whether to write past the cache wherever that is safe, even at a loss.
  bool is_direct = false;       // Whether the direct back end will run it.
  bool has_fma = true;
  bool has_exact_division = true;  // And square root, of floats.
  int forced_group = 0;            // For tests: 32 or 64 lanes, wherever that is safe.

  [[nodiscard]] processors::instruction_set processor() const {
    return processors::with_float_lanes(native_float_lanes);
  }
};

// Which dimensions of a launch go to which of OpenCL's. Any others are flattened into OpenCL's third.
struct axes {
  int rank = 1;
  int columns = 0;  // OpenCL's first dimension.
  int rows = -1;    // Its second; negative if the rank is one.

  // The dimensions that go to OpenCL's third, innermost first.
  [[nodiscard]] std::vector<int> flattened() const {
    std::vector<int> found;
    for (int dimension = rank - 1; dimension >= 0; --dimension) {
      if (dimension != columns && dimension != rows) found.push_back(dimension);
    }
    return found;
  }

  // How many of those the scalar form divides by with support/reciprocal.hpp: all but the outermost, unless the
  // arguments would be too many.
  [[nodiscard]] int reciprocals() const { return rank > 3 && rank <= 16 ? rank - 3 : 0; }

  static axes along(int columns, int rank) { return {rank, columns, columns == rank - 1 ? rank - 2 : rank - 1}; }
};

struct streaming_plan {
  std::set<std::uint64_t> inputs{};   // The memories to fetch ahead.
  std::set<std::uint64_t> outputs{};  // The memories to write past the cache, if the launch is large.
  std::size_t item_bytes = 0;         // Roughly the memory that a work-item is the first to touch.
};

// A lowered kernel's arguments are, in order:
// - every global and constant memory;
// - every parameter (a boolean as a uchar), or else one buffer that holds each parameter's bits in eight bytes;
// - its launch arguments, all int32. A launch without tiles has its extent. The scalar form follows that with the
//   multiplier of each of its `reciprocals`. The CPU form follows it with a chunk's columns, its rows if the rank is
//   over one, and whether to stream if it `can_stream`. Last comes a zero if it `takes_zero`.
struct launch_plan {
  int rank = 1;
  std::vector<int> tile{};
  int column_dimension = 0;     // The dimension of the launch that OpenCL's first follows.
  std::size_t tile_bytes = 0;   // The tile memory that the kernel uses.
  std::size_t item_bytes = 0;   // The private arrays of one work-item.
  bool prefers_blocks = false;  // Whether nearby rows use the same cache lines.
  bool parameters_in_buffer = false;
  bool divides_quickly = false;  // Whether division and square root need not be rounded correctly.
  bool takes_zero = false;       // See lower/driver/hidden_constants.hpp.

  // The rest describes the CPU form.
  int lanes = 0;  // Work-items of a row that run at once in one of OpenCL's, up to 64; zero in the scalar form.
  int rows_at_once = 1;
  bool sieves_loops = false;          // Whether a kernel of one lane tests the turns of some loop in vectors.
  bool prefers_large_chunks = false;  // Whether each chunk has a high fixed cost.
  std::size_t least_chunk = 1;        // Fewer work-items than this are done before another core could wake.
  streaming_plan streaming{};

  [[nodiscard]] axes layout() const { return axes::along(column_dimension, rank); }
  [[nodiscard]] bool is_tiled() const { return !tile.empty(); }
  [[nodiscard]] bool can_stream() const { return !streaming.outputs.empty(); }

  [[nodiscard]] std::size_t launch_arguments() const {
    const int of_form = lanes == 0 ? layout().reciprocals() : (rank > 1 ? 2 : 1) + (can_stream() ? 1 : 0);
    return static_cast<std::size_t>((is_tiled() ? 0 : rank + of_form) + (takes_zero ? 1 : 0));
  }

  // The extent; the reciprocals, or a chunk's columns and rows and whether to stream; and the zero.
  [[nodiscard]] std::size_t most_launch_arguments() const {
    return static_cast<std::size_t>(rank + std::max(layout().reciprocals(), 3) + 1);
  }

  // Whether each two adjacent arguments of four bytes, from the left, go as one. A CPU driver allocates for every
  // argument of every launch.
  [[nodiscard]] bool pairs_words() const { return lanes > 0; }
};

}  // namespace amp::detail::passes
