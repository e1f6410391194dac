// The OpenCL C functions that only the scalar form needs: wide loads, conversions of halves, and shuffles.
// Each of these defines one, and returns its name. The runtime defines the AMP_ macros where a device has an
// instruction of its own: see runtime/opencl/vendor_functions.hpp.
#pragma once

#include <string>

#include "amp/codegen/prelude.hpp"
#include "amp/codegen/spelling.hpp"
#include "amp/ir/type.hpp"

namespace amp::detail::codegen {

// (pointer) gives 16 bytes of global memory. Only NVIDIA's instruction for that needs an aligned address.
inline std::string wide_load_function(prelude& helpers, ir::type of) {
  const std::string text = R"(static $vector $name(global const $element* at) {
#ifdef AMP_NATIVE_ALIGNED_LOAD
  if ((size_t)at % 16 == 0) return as_$vector(AMP_NATIVE_ALIGNED_LOAD(at));
#endif
  return *(global const $any*)at;
}
)";
  return helpers.define("load_" + type_name(of), fill_in(text, {{"$vector", type_name(of)},
                                                                {"$element", helpers.aliasing_type({of.element})},
                                                                {"$any", helpers.aliasing_type(of)}}));
}

// (bits of a half) gives a float, or (bits of a float) gives those of a half. OpenCL fixes every bit of the result
// except a NaN's, so those are made as the host makes them. The sign is copied since AMD's compiler joins a product
// with the conversion, in an instruction that turns -0 into +0.
inline std::string half_conversion_function(prelude& helpers, ir::type result) {
  if (result.element == ir::scalar::float32) {
    return helpers.define("float_from_half", R"(static float $name(ushort bits) {
  const float number = vload_half(0, (const private half*)&bits);
  return isnan(number) ? as_float((uint)as_short(bits) << 13 | 0x7F800000U) : number;
}
)");
  }
  return helpers.define("half_from_float", R"(static uint $name(uint bits) {
  ushort nearest;
  vstore_half_rte(as_float(bits), 0, (private half*)&nearest);
  return (bits >> 16 & 0x8000U) | (isnan(as_float(bits)) ? 0x7E00U : nearest);
}
)");
}

// (tile memory, word, lane) gives the word of that lane of the sub-group. The whole tile calls it together.
inline std::string shuffle_function(prelude& helpers) {
  return helpers.define("shuffle_word", R"(#ifndef AMP_SUB_GROUP_ATTRIBUTES
#define AMP_SUB_GROUP_ATTRIBUTES
#endif
static uint $name(local uint* words, uint word, uint lane) {
#ifdef AMP_NATIVE_SHUFFLE
  if (AMP_CAN_SHUFFLE) return AMP_NATIVE_SHUFFLE(word, lane);
#endif
  const uint item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  words[item] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  word = words[item - item % 32 + lane];
  barrier(CLK_LOCAL_MEM_FENCE);
  return word;
}
)");
}

}  // namespace amp::detail::codegen
