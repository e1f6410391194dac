// What the CPU form knows of a family of processors. Each family has one file in this folder, and nothing else in the
// library names its instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace amp::detail::processors {

// The steps of vector code for which a processor may have something better than portable OpenCL C. Each is some
// text of a function in codegen/vector_functions.hpp, with the names given here. A mask has an int for each lane.
enum class idiom : std::uint8_t {
  mask_bits,       // Returns one bit for each lane of `mask`.
  any_lane,        // Returns whether any lane of `mask` is set. The function `$bits` gives its bits.
  kept_mask,       // Defines the type `kept_mask`, and the macros KEEP_MASK and KEPT_MASK that convert to and from it.
  masked_load,     // Returns the `$vector` at `at`, as far as `$mask` has its words set. No other word may fault.
  masked_store,    // Likewise stores `data`.
  load_in_page,    // Returns the whole `$vector` at `at`, through the type `$any`, if that lies in one page.
  rsqrt_estimate,  // Defines `estimate`, with 12 bits of 1 / sqrt(x). It must be the same for every size of vector.
  store_past_cache,  // Stores `data` at `at` and returns, if that address allows it.
  continue_stream,   // Gives `stream` the 16 `words` that belong at `at`. It may keep some of them back.
  flush_stream,      // Stores what `stream` has kept back, if it has an `at`.
  finish_streams,    // Lets other cores see such stores.
  prefetch,          // Fetches the line at `ahead`, which need not be valid.
  gather,            // Returns the `$vector` of the words `base[index]`, as far as `mask` is set.
  look_up            // Returns `table[index]`, as words. See codegen/vector_functions.hpp.
};

struct instruction_set {
  std::string_view guard;  // The preprocessor's test for it. Only the driver's compiler knows what it builds for.
  int float_lanes = 4;
  int vector_registers = 16;
  bool has_masked_loads = false;
  bool has_table_lookups = false;
  bool has_gathers = false;  // That are worth using.

  // The text of an idiom for a vector, or a table, of so many bytes. Empty if there is none.
  std::string (*text_of)(idiom, std::size_t bytes) = nullptr;
};

}  // namespace amp::detail::processors
