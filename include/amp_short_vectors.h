// For sources written for C++ AMP: the short vectors, with their macros and their names in `graphics::direct3d`.
#pragma once

#include <amp.h>

#define NORM_MIN (::amp::graphics::norm(-1.0F))
#define NORM_ZERO (::amp::graphics::norm(0.0F))
#define NORM_MAX (::amp::graphics::norm(1.0F))
#define UNORM_MIN (::amp::graphics::unorm(0.0F))
#define UNORM_ZERO (::amp::graphics::unorm(0.0F))
#define UNORM_MAX (::amp::graphics::unorm(1.0F))

namespace amp::direct3d {

/// `float4` is `float_4`, and so on.
#define AMP_DETAIL_SHADER_NAMES(scalar)   \
  using scalar##2 = graphics::scalar##_2; \
  using scalar##3 = graphics::scalar##_3; \
  using scalar##4 = graphics::scalar##_4;
AMP_DETAIL_SHADER_NAMES(int)
AMP_DETAIL_SHADER_NAMES(uint)
AMP_DETAIL_SHADER_NAMES(float)
AMP_DETAIL_SHADER_NAMES(double)
AMP_DETAIL_SHADER_NAMES(norm)
AMP_DETAIL_SHADER_NAMES(unorm)
#undef AMP_DETAIL_SHADER_NAMES

}  // namespace amp::direct3d

// One namespace under both names keeps `direct3d::` unambiguous where a program uses `concurrency` and `graphics`.
namespace amp::graphics {
namespace direct3d = amp::direct3d;
}
