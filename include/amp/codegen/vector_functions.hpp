// The OpenCL C functions that only the CPU form needs. Each of these defines one, and returns its name. The portable
// text is here, and support/processors has what particular processors do instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "amp/codegen/prelude.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/ir/type.hpp"
#include "amp/support/processors/processors.hpp"

namespace amp::detail::codegen {

using processors::idiom;
using processors::text_for_each;

inline std::size_t bytes_of(ir::type of) { return ir::size_of(of.element) * of.lanes; }

// Defines a function whose text may name the `$vector` type `of`, its number of `$lanes`, and the types through which
// memory is accessed as an `$element` or as `$any` whole vector.
inline std::string define_for(prelude& helpers, const std::string& prefix, ir::type of, std::string text) {
  if (text.find("$element") != std::string::npos)
    text = fill_in(text, {{"$element", helpers.aliasing_type({of.element})}});
  if (text.find("$any") != std::string::npos) text = fill_in(text, {{"$any", helpers.aliasing_type(of)}});
  const std::string lanes = of.lanes > 1 ? std::to_string(of.lanes) : "";
  return helpers.define(prefix + type_name(of), fill_in(text, {{"$vector", type_name(of)}, {"$lanes", lanes}}));
}

// (x) gives 1 / sqrt(x): the processor's estimate, and one step of Newton's method. For zero and infinity that step
// would give NaN, so its factor is bounded, which leaves the estimate's infinity or zero.
inline std::string fast_rsqrt_function(prelude& helpers, ir::type of) {
  // A driver may use another instruction, with another estimate, for each size of vector. So it gets only one size.
  const std::string portable = of.lanes == 16  ? "(float16)(native_rsqrt(x.lo), native_rsqrt(x.hi))"
                               : of.lanes == 8 ? "native_rsqrt(x)"
                                               : "native_rsqrt((float8)(x, x)).lo";
  return define_for(
      helpers, "fast_rsqrt_", of,
      "static $vector $name($vector x) {\n" +
          text_for_each(idiom::rsqrt_estimate, bytes_of(of), "  const $vector estimate = " + portable + ";\n") +
          "  const $vector minus_two = " + helpers.multiply_add() + R"((x * estimate, estimate, ($vector)(-3.0f));
  return -0.5f * estimate * (minus_two < -1.0f ? minus_two : -1.0f);
}
)");
}

// (mask) gives one bit a lane.
inline std::string mask_bits_function(prelude& helpers, int lanes) {
  std::string portable = "  return (mask.lo & 1) | (mask.hi & 2);\n";
  if (lanes > 2) {
    portable = fill_in("  return $half(mask.lo) | $half(mask.hi) << $count;\n",
                       {{"$half", mask_bits_function(helpers, lanes / 2)}, {"$count", std::to_string(lanes / 2)}});
  }
  const std::string count = std::to_string(lanes);
  const std::string body = text_for_each(idiom::mask_bits, 4 * static_cast<std::size_t>(lanes), portable);
  return helpers.define("mask_bits" + count, "static uint $name(int" + count + " mask) {\n" + body + "}\n");
}

// The type of a variable that holds a mask of 16 lanes. It is assigned through KEEP_MASK, and read through KEPT_MASK.
inline std::string kept_mask_type(prelude& helpers) {
  return helpers.define("kept_mask", text_for_each(idiom::kept_mask, 64,
                                                   "typedef int16 kept_mask;\n#define KEEP_MASK(mask) (mask)\n"
                                                   "#define KEPT_MASK(mask) (mask)\n"));
}

// (mask) gives whether any lane is set.
inline std::string any_lane_function(prelude& helpers, int lanes) {
  const std::string count = std::to_string(lanes);
  const std::string body =
      fill_in(text_for_each(idiom::any_lane, 4 * static_cast<std::size_t>(lanes), "  return any(mask);\n"),
              {{"$bits", mask_bits_function(helpers, lanes)}});
  return helpers.define("any_lane" + count, "static bool $name(int" + count + " mask) {\n" + body + "}\n");
}

// (pointer, mask), or (pointer, vector, mask), moves the global memory of the lanes that are set. Each width is built
// from two halves, except where one instruction does it all.
inline std::string exact_masked_access(prelude& helpers, ir::type of, bool stores) {
  const std::size_t size = ir::size_of(of.element);
  std::string body = stores ? "  if (mask) *at = data;\n" : "  return mask ? *at : 0;\n";
  if (of.lanes > 1) {
    body = fill_in(
        stores ? "  $half(at, data.lo, mask.lo);\n  $half(at + $lanes / 2, data.hi, mask.hi);\n"
               : "  return ($vector)($half(at, mask.lo), $half(at + $lanes / 2, mask.hi));\n",
        {{"$half", exact_masked_access(helpers, {of.element, static_cast<std::uint8_t>(of.lanes / 2)}, stores)}});
  }
  if (size >= 4) {
    const std::string by_word = "as_int" + std::to_string(2 * of.lanes) + "(convert_long$lanes(mask))";
    body = fill_in(text_for_each(stores ? idiom::masked_store : idiom::masked_load, bytes_of(of), body),
                   {{"$mask", size == 8 ? by_word : "mask"}});
  }
  const char* const head = stores ? "static void $name(global $element* at, $vector data, int$lanes mask) {\n"
                                  : "static $vector $name(global const $element* at, int$lanes mask) {\n";
  return define_for(helpers, stores ? "store_some_" : "load_some_", of, head + body + "}\n");
}

inline std::string masked_store_function(prelude& helpers, ir::type of) {
  return exact_masked_access(helpers, of, true);
}

inline std::string masked_load_function(prelude& helpers, ir::type of) {
  std::string exact = exact_masked_access(helpers, of, false);
  if (ir::size_of(of.element) >= 4) return exact;
  // Narrow elements go one by one. But some lane is always set, so a load within one page cannot fault.
  return define_for(helpers, "load_at_least_", of,
                    "static $vector $name(global const $element* at, int$lanes mask) {\n" +
                        text_for_each(idiom::load_in_page, bytes_of(of)) + "  return " + exact + "(at, mask);\n}\n");
}

// (pointer, vector) stores at least 16 bytes past the cache.
inline std::string store_past_cache_function(prelude& helpers, ir::type of) {
  return define_for(helpers, "store_past_cache_", of,
                    "__attribute__((always_inline))\nstatic void $name(global $element* at, $vector data) {\n" +
                        text_for_each(idiom::store_past_cache, bytes_of(of)) + "  *(global $any*)at = data;\n}\n");
}

// The type of a *stream*, which holds back the last 64 bytes for an output until the next are ready. A load must wait
// for an earlier store whose address has the same last 12 bits, and a store past the cache takes long. A stencil's load
// of its left neighbour would often be such a load.
inline std::string stream_type(prelude& helpers) {
  return helpers.define("output_stream", "typedef struct { global int* at; int16 words; } $name;\n");
}

// (stream) stores what it has held back.
inline std::string flush_stream_function(prelude& helpers) {
  const std::string type = stream_type(helpers);
  const std::string portable =
      "  " + store_past_cache_function(helpers, {ir::scalar::int32, 16}) + "(stream->at, stream->words);\n";
  return helpers.define("flush_stream", "__attribute__((always_inline))\nstatic void $name(" + type +
                                            "* stream) {\n  if (stream->at == 0) return;\n" +
                                            text_for_each(idiom::flush_stream, 64, portable) +
                                            "  stream->at = 0;\n}\n");
}

// (stream, pointer, vector, whether to go past the cache) stores at least 16 bytes.
inline std::string streamed_store_function(prelude& helpers, ir::type of) {
  const std::string flush = flush_stream_function(helpers);
  std::string past_cache = "  " + flush + "(stream);\n  " + store_past_cache_function(helpers, of) + "(at, data);\n";
  if (bytes_of(of) >= 64) {
    const std::string next = helpers.define(
        "continue_stream",
        "__attribute__((always_inline))\nstatic void $name(output_stream* stream, global int* at, int16 words) {\n" +
            fill_in(text_for_each(idiom::continue_stream, 64, "  $flush(stream);\n"), {{"$flush", flush}}) +
            "  stream->at = at;\n  stream->words = words;\n}\n");
    const auto with = [&](const char* at, const char* data) {
      return "  " + next + "(stream, (global int*)at" + at + ", as_int16(data" + data + "));\n";
    };
    past_cache = bytes_of(of) == 64 ? with("", "") : with("", ".lo") + with(" + 16", ".hi");
  }
  return define_for(helpers, "stream_", of, R"(__attribute__((always_inline))
static void $name(output_stream* stream, global $element* at, $vector data, int past_cache) {
  if (!past_cache) {
    *(global $any*)at = data;
    return;
  }
)" + past_cache + "}\n");
}

// () ends a kernel that stores past the cache. Until it has run, other cores need not see those stores.
inline std::string finish_streams_function(prelude& helpers) {
  return helpers.define("finish_streams",
                        "static void $name(void) {\n" + text_for_each(idiom::finish_streams, 0) + "}\n");
}

// (pointer) prefetches the memory a little way ahead. That need not be in bounds, since a prefetch never faults.
inline std::string prefetch_function(prelude& helpers) {
  return helpers.define("prefetch_ahead",
                        "static void $name(global const void* at) {\n  const size_t ahead = (size_t)at + 2048;\n" +
                            text_for_each(idiom::prefetch, 0) + "}\n");
}

// (base, indices, mask) loads an element of four bytes for each of 16 lanes that is set.
inline std::string gather_function(prelude& helpers, ir::type of) {
  std::string one_by_one;
  for (std::size_t lane = 0; lane < of.lanes; ++lane)
    one_by_one += fill_in(lane == 0 ? "mask.s$ ? base[index.s$] : 0" : ", mask.s$ ? base[index.s$] : 0",
                          {{"$", hexadecimal(lane, 1)}});
  return define_for(helpers, "gather_", of,
                    "static $vector $name(global const $element* base, int16 index, int16 mask) {\n" +
                        text_for_each(idiom::gather, 64, "  return ($vector)(" + one_by_one + ");\n") + "}\n");
}

// (table, indices) looks 16 indices up in a table of at most 256 bytes. A processor that can do so in registers finds
// the `$word` that holds each element, calls those `found`, and returns what is `$in_found`.
inline std::string look_up_function(prelude& helpers, ir::type of, std::size_t table_bytes) {
  std::string one_by_one;
  for (std::size_t lane = 0; lane < of.lanes; ++lane)
    one_by_one += (lane == 0 ? "table[index.s" : ", table[index.s") + hexadecimal(lane, 1) + ']';
  // An index is shifted by 2, 1 or 0 to name its word. OpenCL takes a shift's count modulo 32, which leaves of
  // `index << (5 - shift)` just the element's place in that word.
  const std::size_t size = ir::size_of(of.element);
  const std::string body =
      fill_in(text_for_each(idiom::look_up, table_bytes, "  return ($vector)(" + one_by_one + ");\n"),
              {{"$word", "(index >> $shift)"},
               {"$in_found", "as_$vector(__builtin_convertvector(found >> (index << (5 - $shift)), $bits))"},
               {"$shift", std::to_string(2 - size / 2)},
               {"$bits", type_name({ir::integer_of(size, false), of.lanes})}});
  return define_for(
      helpers, "look_up_in_" + std::to_string(table_bytes) + '_', of,
      "__attribute__((always_inline))\nstatic $vector $name(global const $element* table, int16 index) {\n" + body +
          "}\n");
}

}  // namespace amp::detail::codegen
